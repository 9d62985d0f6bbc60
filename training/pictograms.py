"""Arrows, icons, logos and drawings: what stands in a line of text and is no letter."""

from functools import cache

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageOps

from training.typefaces import installed, set_line

PICTOGRAMS = (  # a family, and its first and last code point
    ("FontAwesome", 0xF000, 0xF0B2),
    ("DejaVu Sans", 0x2794, 0x27BE),
    ("Material Icons", 0xE52D, 0xE572),
    ("DejaVu Sans", 0x2B05, 0x2B0B),
    ("DejaVu Sans", 0x2190, 0x2199),
    ("DejaVu Sans", 0x2722, 0x274B),
    ("FontAwesome", 0xF0F0, 0xF19E),
)
LOOKALIKES = {  # icons that are letters or punctuation, or as good as
    *(0xF000, 0xF002, 0xF00D, 0xF011, 0xF016, 0xF017, 0xF01E, 0xF04C, 0xF053, 0xF054, 0xF05E, 0xF067, 0xF068, 0xF076),
    *(0xF094, 0xF096, 0xF09A, 0xF10A, 0xF10B, 0xF10C, 0xF10D, 0xF10E, 0xF116, 0xF117, 0xF136, 0xF141, 0xF142, 0xF167),
    *(0xF170, 0xF173, 0xF196, 0xF198, 0xF19B, 0xF19E, 0xE54F, *range(0xF031, 0xF03A), *range(0xF128, 0xF12D)),
    *range(0xF153, 0xF15B), *range(0xF15D, 0xF164), 0xF195, 0x1F311, 0x1F312, 0x1F319, 0x1F369,
}  # fmt: skip
EMOJI, EMOJI_SIZE = "Noto Color Emoji", 109  # it has bitmaps of one size
DRAWINGS = ((0x1F300, 0x1F3F0), (0x1F400, 0x1F49F), (0x1F680, 0x1F6B2), (0x1F950, 0x1F9AE))  # things, beasts, vehicles


def _arrow(rng: Generator, size: int) -> np.ndarray:
    """As road signs have them: a shaft with an open or a solid head, turned by eighths."""
    sheet, middle, width = Image.new("L", (3 * size, 3 * size)), 1.5 * size, round(size * rng.uniform(0.08, 0.3))
    draw, tip, back = ImageDraw.Draw(sheet), 2.2 * size, size * rng.uniform(0.35, 0.7)
    head = [(tip - back, middle - size / 2), (tip, middle), (tip - back, middle + size / 2)]
    draw.line([(tip - size * rng.uniform(0.9, 1.7), middle), (tip - width, middle)], 255, width)
    if rng.random() < 0.6:
        draw.line(head, 255, width, "curve")
    else:
        draw.polygon(head, 255)
    sheet = sheet.rotate(
        float(rng.choice([0, 0, 0, 180, 180, 180, 90, 270, 45, 135, 225, 315])), Image.Resampling.BILINEAR
    )
    return _tight(np.asarray(sheet))


def _curve(rng: Generator, size: int) -> np.ndarray:
    """(2 size, 2 size): a brush stroke that swells and tapers, such as a wave, a wing or a leaf."""
    sheet, steps = np.zeros((2 * size, 2 * size), np.uint8), 60
    knots = np.stack([np.linspace(0.1, 1.9, 4), np.ones(4)], 1) + rng.normal(0, (0.2, 0.4), (4, 2))
    path = cv2.resize(knots, (2, steps), interpolation=cv2.INTER_CUBIC) * size
    widths = cv2.resize(rng.uniform(0, (0.08, 0.3, 0.3, 0.08))[:, None], (1, steps), interpolation=cv2.INTER_CUBIC)
    for start, end, width in zip(path.astype(int), path[1:].astype(int), widths.ravel() * size, strict=False):
        cv2.line(sheet, start.tolist(), end.tolist(), 255, max(2, round(1.3 * width)))
    return sheet


def _rosette(rng: Generator, size: int) -> np.ndarray:
    """One shape, repeated about a centre, as many trade marks are."""
    arm = Image.new("L", (2 * size, 2 * size))
    if rng.random() < 0.5:
        arm.paste(Image.fromarray(_curve(rng, size // 2)), (size * 4 // 5, size // 4))
    else:
        corners = (rng.uniform((0.9, 0.35), (1.7, 1.1), (rng.integers(3, 6), 2)) * size).ravel().tolist()
        ImageDraw.Draw(arm).line(corners, 255, round(size * rng.uniform(0.08, 0.25)), "curve")
    turns = np.linspace(0, 360, rng.choice([3, 3, 4, 5, 6]), endpoint=False) + rng.uniform(0, 360)
    return _tight(np.max([np.asarray(arm.rotate(turn)) for turn in turns], 0))


def _tight(ink: np.ndarray) -> np.ndarray:
    left, top, width, height = cv2.boundingRect(ink)
    return ink[top : top + height, left : left + width]


@cache
def icons_in(family: str, first: int, last: int) -> list[str]:
    """Without the gaps in the font, which are drawn as a box much like an O."""
    present = TTFont(installed(family)[0].path).getBestCmap()
    return [chr(code) for code in range(first, last + 1) if code in present and code not in LOOKALIKES]


@cache
def _emoji(character: str) -> np.ndarray:
    sheet = Image.new("RGBA", (2 * EMOJI_SIZE,) * 2)
    ImageDraw.Draw(sheet).text((0, 0), character, font=installed(EMOJI)[0].at(EMOJI_SIZE), embedded_color=True)
    return np.asarray(sheet.crop(sheet.getbbox()))


def drawing(rng: Generator) -> np.ndarray:
    """(H, W, 4) uint8: a picture of a thing, in colour, with its alpha."""
    characters = [character for span in DRAWINGS for character in icons_in(EMOJI, *span)]
    return _emoji(characters[rng.integers(len(characters))])[:, :: rng.choice([1, -1])]


def _stencil(rng: Generator) -> np.ndarray:
    """A drawing in one ink: its silhouette, with or without its inner lines, or those lines alone."""
    picture = np.pad(drawing(rng), ((4, 4), (4, 4), (0, 0)))
    edges = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((rng.integers(3, 7),) * 2, np.uint8)).max(2) > 55
    solid = picture[..., 3] > 127
    choices = [ink for ink in (solid, solid & ~edges, edges) if ink.sum() > solid.sum() / 4]
    return _tight(choices[rng.integers(len(choices))] * np.uint8(255))


def _icon(rng: Generator, size: int) -> np.ndarray:
    kind = rng.random()
    if kind < 0.4:
        return _stencil(rng) if kind < 0.25 else _rosette(rng, size)
    family, first, last = PICTOGRAMS[rng.integers(len(PICTOGRAMS))]
    return set_line(str(rng.choice(icons_in(family, first, last))), installed(family)[0].at(size))


def badge(rng: Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Ink of a disc or a tile, and of the device on it."""
    plate, device, side = Image.new("L", (2 * size, 2 * size)), Image.new("L", (2 * size, 2 * size)), 2 * size - 1
    ImageDraw.Draw(plate).rounded_rectangle((0, 0, side, side), size * rng.choice([0.1, 0.4, 1, 1]), 255)
    if rng.random() < 0.4:
        curves = np.max([_curve(rng, size) for _ in range(rng.choice([1, 1, 2]))], 0)
        device = Image.fromarray(curves).rotate(rng.normal(0, 30))
    else:
        device.paste(ImageOps.pad(Image.fromarray(_icon(rng, size)), (size * 4 // 3,) * 2), (size // 3, size // 3))
    return np.asarray(plate), np.minimum(np.asarray(device), np.asarray(plate))


def pictogram(rng: Generator, size: int) -> np.ndarray:
    """Ink of an arrow, an icon or a logo."""
    kind = rng.random()
    if kind < 0.22:
        return _arrow(rng, size)
    return np.subtract(*badge(rng, size)) if kind < 0.36 else _icon(rng, size)
