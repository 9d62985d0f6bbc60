"""Write new text in a box, or along a brushed stroke."""

import cv2
import numpy as np
import regex
from PIL import ImageColor

from fontclipstyler_core.editing.edit import Bounds, Edit, lay_letters, window_of
from fontclipstyler_core.editing.finish import Finish
from fontclipstyler_core.editing.matching import flat_to_ink
from fontclipstyler_core.editing.path import Path
from fontclipstyler_core.editing.warp import sample
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.library import default_font
from fontclipstyler_core.fonts.shaping import SEPARATE, SQUARE, UNSPACED, Spacing, scripts_in
from fontclipstyler_core.fonts.typesetting import Setting, check_text, typeset
from fontclipstyler_core.lettering.box import UPRIGHT_RATIO
from fontclipstyler_core.lettering.conditions import grain_of
from fontclipstyler_core.lettering.lines import Lettering, require_size
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.raster import Window

PADDING = 0.1  # ems left free inside a box, for a style's outline to grow into
WRAP_GAIN = 1.5  # text is broken into more lines only if that makes it this much larger
# Lines break at spaces, and between Japanese or Chinese characters unless the second may not start a line.
BREAK = regex.compile(f" +|(?<=[{UNSPACED}、。])(?=[{UNSPACED}「（])(?![ぁぃぅぇぉっゃゅょァィゥェォッャュョ々])")


def write(
    photo: Photo,
    text: str,
    box: Bounds | None = None,
    *,
    along: np.ndarray | None = None,
    font: Font | None = None,
    color: str | None = None,
    vertical: bool | None = None,
) -> Edit:
    """Fill a box with text, or lay it along the stroke in a (H, W) uint8 mask.

    The colour is a name or a CSS value; by default black or white, whichever shows. Japanese, Chinese and Korean run
    downwards in a tall box or along an upright stroke, unless `vertical` says otherwise.
    """
    text, font = check_text(text, font), font or default_font()
    if not text:
        raise UserError("The text is empty. Type what to write; to remove text, use erase.")
    if (box is None) == (along is None):
        raise UserError("Say where the text goes: in a box, or along a stroke.")
    if vertical and not scripts_in(text) <= SEPARATE:
        raise UserError("The letters of this script are joined, so they cannot be stacked in a column.")
    if along is not None:
        require_size(photo, along)
        window, setting, flat, size = _along(Path.through(along), photo, text, font, vertical)
    else:
        window = window_of(box or (), photo)
        setting, flat, size = _boxed(window, text, font, vertical)
    ink = setting.draw(size if size > 100 else 2 * size)
    strokes = sample(ink.pixels, flat_to_ink(ink, setting.bounds), flat)

    ground, picture = cv2.cvtColor(photo.seen[window], cv2.COLOR_RGB2GRAY), photo.copy()
    clear = photo.alpha is not None and photo.alpha[window].mean() < 127
    colour = _colour(color or ("black" if clear or cv2.mean(ground, strokes)[0] > 135 else "white"), photo)
    finish = Finish.plain(colour, 255 * grain_of(ground))
    line = lay_letters(picture, window, strokes, finish, flat, angle=np.pi / 2 if setting.stacked else None)
    mask = Lettering(photo.size, (line,)).mask
    return Edit(picture, Lettering.from_mask(mask) if "\n" in setting.text else Lettering(photo.size, (line,)))


def _colour(name: str, photo: Photo) -> np.ndarray:
    try:
        rgb = ImageColor.getrgb(f"#{name}" if regex.fullmatch("[0-9a-fA-F]{6}", name) else name.strip())[:3]
    except ValueError:
        raise UserError(f"{name} is not a colour. Use a name such as gold, or a value such as #c0392b.") from None
    own = photo.from_srgb(np.array([[rgb]]).clip(0, 255).astype(np.uint8))[0, 0]
    return np.array([*own, 255][: 3 if photo.alpha is None else 4], np.float32)


def _downwards(text: str, vertical: bool | None, *, tall: bool) -> Spacing:
    scripts = scripts_in(text)
    return Spacing(stacked=tall and bool(scripts & SQUARE) and scripts <= SEPARATE if vertical is None else vertical)


def _boxed(window: Window, text: str, font: Font, vertical: bool | None) -> tuple[Setting, np.ndarray, float]:
    """The setting, each pixel's flat coordinates, and the pixels to the em."""
    height, width = (side.stop - side.start for side in window)
    spacing = _downwards(text, vertical, tall=height > UPRIGHT_RATIO * width)
    space = np.array((height, width) if spacing.stacked else (width, height))

    def size(setting: Setting) -> float:
        return float(np.min((space - 2) / (setting.extent + 2 * PADDING)))

    setting = single = typeset(text, font, spacing)
    longest = max(map(len, text.split("\n")))
    for count in range(2, 13):
        paragraphs = (_wrapped(line, round(count * len(line) / longest)) for line in text.split("\n"))
        wrapped = typeset("\n".join(paragraphs), font, spacing)
        if size(wrapped) > max(WRAP_GAIN * size(single), 1.1 * size(setting)):
            setting = wrapped
    y, x = np.indices((height, width), np.float32) - np.array([height - 1, width - 1], np.float32)[:, None, None] / 2
    local = np.dstack((y, -x) if spacing.stacked else (x, y))
    return setting, local / (setting.extent * size(setting) / 2).astype(np.float32), size(setting)


def _wrapped(text: str, count: int) -> str:
    """In up to `count` lines of about one length."""
    breaks = [found.start() for found in BREAK.finditer(text)]
    cuts = {min(breaks, key=lambda place: abs(place - len(text) * k / count), default=0) for k in range(1, count)}
    ends = sorted({0, *cuts, len(text)})
    return "\n".join(text[start:end].strip() for start, end in zip(ends, ends[1:], strict=False))


def _along(
    path: Path, photo: Photo, text: str, font: Font, vertical: bool | None
) -> tuple[Window, Setting, np.ndarray, float]:
    spacing = _downwards(text, vertical, tall=path.upright)
    setting = typeset(text, font, spacing)
    tallest = min(
        path.tallest, max(12, 1.8 * float(np.minimum(path.points, np.subtract(photo.size, path.points)).min()))
    )
    size = min(path.length / setting.extent[0], tallest / setting.extent[1])
    window, local = path.coordinates(0.8 * size * setting.extent[1] + 4, photo.size)
    return window, setting, local / (setting.extent * size / 2).astype(np.float32), size
