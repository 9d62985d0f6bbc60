"""Take lines of text out of a photo."""

from dataclasses import dataclass

import numpy as np

from fontclipstyler_core.editing.inpainting import inpaint
from fontclipstyler_core.editing.planes import cut, paste
from fontclipstyler_core.editing.trim import Trim, scraps
from fontclipstyler_core.lettering.lines import Lettering, Line, draw_lines, require_strokes
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.raster import Window, distance_from

SURROUNDINGS = 0.7  # letter heights of ground to rebuild from


@dataclass(frozen=True, eq=False)
class Erased:
    """One line before and after, in a window of the photo."""

    window: Window
    before: np.ndarray  # planes
    after: np.ndarray
    strokes: np.ndarray  # (h, w) uint8
    trim: Trim


def erase(photo: Photo, lettering: Lettering) -> Photo:
    """The photo without these lines, their outlines or their shadows."""
    require_strokes(photo, lettering)
    picture, remaining = photo.copy(), sorted(lettering.lines, key=lambda line: line.height)
    while remaining:  # the largest first
        erase_line(picture, remaining.pop(), [*remaining, *lettering.left_out])
    return picture


def erase_line(picture: Photo, line: Line, others: list[Line]) -> Erased:
    """Erase one line in place. The other lines are neither touched nor copied from."""
    margin = SURROUNDINGS * line.height + 8
    window = line.box.grown(margin, margin).window(picture.pixels.shape)
    before, strokes, other_strokes = cut(picture, window), draw_lines([line], window), draw_lines(others, window)
    trim = Trim.measure(before, strokes, other_strokes, line, window)
    to_own, to_others = distance_from(strokes > 127), distance_from(other_strokes > 127)
    hole, lettered = trim.covering(strokes), to_others <= trim.width
    hole |= scraps(before, hole, hole | lettered, line.height)
    after = inpaint(before, ~(hole | lettered), line.height, line.box.angle)
    hole &= (to_own <= trim.reach) & (to_own < to_others)
    after = np.where(hole[..., None], after, before)
    paste(picture, window, after, hole)
    return Erased(window, before, after, strokes, trim)
