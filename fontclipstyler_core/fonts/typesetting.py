"""Set text as ink. Everything here lies along its reading direction: a column is on its side, top to the left."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex
import uharfbuzz as hb

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import EM, Font
from fontclipstyler_core.fonts.library import default_font
from fontclipstyler_core.fonts.shaping import Glyph, Spacing, language_of, shape

MAX_CHARACTERS = 500
BLOCK, MAX_SIZE = 1000, 1000  # HarfBuzz draws at most 4,096 pixels on a side, so long text is drawn in blocks
MAX_SIDE = 32000  # and OpenCV warps at most about this many
LEADING = 1.25  # ems from one line to the next
CLEARANCE = 0.12  # and at least this between their ink, for scripts with tall marks


def check_text(text: str, font: Font | None = None) -> str:
    """Composed, with plain spaces and line breaks, or empty if nothing of it shows. Refuses what no font can set."""
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"The text is over {MAX_CHARACTERS} characters. Shorten it.")
    lines = unicodedata.normalize("NFC", text.encode(errors="ignore").decode()).strip().splitlines()
    text = "\n".join(regex.sub(r"\p{Cc}", " ", line).strip() for line in lines)
    return text if typeset(text, font or default_font()).extent.all() else ""


def require_text(text: str, font: Font | None = None) -> str:
    if not (text := check_text(text, font)):
        raise UserError("The text is empty. Type the new words; to remove text, use erase.")
    return text


@dataclass(frozen=True, eq=False)
class Ink:
    pixels: np.ndarray  # (h, w) uint8
    left: int  # of those, from the text's origin
    top: int
    size: float  # pixels to the em


@dataclass(frozen=True, eq=False)
class TypesetText:
    """Glyphs in their places."""

    text: str
    glyphs: list[Glyph]
    stacked: bool = False
    slant: float = 0  # added to the font's own: ems to the right for each em up

    def draw(self, size: float) -> Ink:
        """At `size` pixels to the em, or as near to it as HarfBuzz and OpenCV can go."""
        span = np.ptp([(glyph.x, glyph.y) for glyph in self.glyphs] or [(0, 0)], axis=0).max() + 3
        size, blocks = min(size, MAX_SIZE, MAX_SIDE / span), defaultdict(list)
        for glyph in self.glyphs:
            blocks[int(glyph.x * size / BLOCK), int(glyph.y * size / BLOCK)].append(glyph)
        inks = [self._draw(glyphs, size) for glyphs in blocks.values() or [[]]]
        left, top = min(ink.left for ink in inks) - 1, min(ink.top for ink in inks) - 1
        bottom, right = np.max([np.add(ink.pixels.shape, (ink.top, ink.left)) for ink in inks], 0) + 1
        pixels = np.zeros((bottom - top, right - left), np.uint8)
        for ink in inks:
            part = pixels[ink.top - top :, ink.left - left :][: len(ink.pixels), : ink.pixels.shape[1]]
            np.maximum(part, ink.pixels, out=part)
        return Ink(pixels, left, top, size)

    def _draw(self, glyphs: list[Glyph], size: float) -> Ink:
        raster, scale = hb.RasterDraw(), size / EM
        for font, number, x, y, turned in glyphs:
            if turned:
                raster.transform = scale, 0, 0, -scale, y * size, -x * size
            elif self.stacked:
                raster.transform = 0, -scale, -scale, 0, y * size, -x * size
            else:
                raster.transform = scale, 0, self.slant * scale, -scale, (x - self.slant * y) * size, y * size
            raster.draw_glyph(font.shaper, number)
        image = raster.render()
        extents = image.extents
        pixels = np.frombuffer(image.buffer, np.uint8).reshape(extents.height, extents.stride)[:, : extents.width]
        return Ink(pixels, extents.x_origin, extents.y_origin, size)

    @cached_property
    def bounds(self) -> np.ndarray:
        """(2, 2): the ink's first and last x and y, in ems. All zeros if there is none."""
        ink = self.draw(64)
        return (ink_extent(ink.pixels) + (ink.left, ink.top)) / ink.size if ink.pixels.max() > 16 else np.zeros((2, 2))

    @property
    def extent(self) -> np.ndarray:
        """(2,): the ink's length and height, in ems."""
        return self.bounds[1] - self.bounds[0]


def ink_extent(pixels: np.ndarray) -> np.ndarray:
    """(2, 2): the first and last x and y of uint8 ink, to a fraction of a pixel."""
    sides = []
    for profile in (pixels.max(0), pixels.max(1)):
        first, last = np.flatnonzero(profile > 16)[[0, -1]]
        sides.append((first + 1 - profile[first] / 255, last + profile[last] / 255))
    return np.array(sides).T


def typeset(text: str, font: Font, spacing: Spacing | None = None, slant: float = 0, language: str = "") -> TypesetText:
    """Lines are centred on each other. Columns hang from one height, from right to left."""
    spacing, lines = spacing or Spacing(), text.split("\n")
    if len(lines) == 1:
        return TypesetText(text, shape(text, font, spacing, language)[0], spacing.stacked, slant)
    shaped = [shape(line, font, spacing, language or language_of(text)) for line in lines]
    tops, bottoms = np.array([TypesetText(text, glyphs, spacing.stacked).bounds[:, 1] for glyphs, _ in shaped]).T
    step = max(LEADING, float((bottoms[:-1] - tops[1:]).max()) + CLEARANCE)
    placed = []
    for row, (glyphs, length) in enumerate(shaped):
        x, y = (-row * step, 0) if spacing.stacked else (slant * row * step - length / 2, row * step)
        placed += [glyph._replace(x=glyph.x + x, y=glyph.y + y) for glyph in glyphs]
    return TypesetText(text, placed, spacing.stacked, slant)
