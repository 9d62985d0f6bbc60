"""Gather lines into blocks: a sign's title, a paragraph, a speech bubble."""

import cv2
import numpy as np

from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Lettering, Line

# Two lines are one block only if they are set alike. Joining by hand is one click; a wrong join surprises.
SIZE_RATIO, WEIGHT_RATIO = 1.35, 1.25
TURN = 0.08  # radians
LEADING = 0.8  # the widest gap between them, in letter heights
COLOUR = 45  # of 255


def group_lines(photo: Photo, lettering: Lettering) -> list[tuple[Line, ...]]:
    """The blocks from the top down, each with its lines in the order that they are read."""
    inks = {
        line: cv2.mean(photo.pixels[line.window], (line.strokes > 127).view(np.uint8))[:3] for line in lettering.lines
    }
    blocks: list[list[Line]] = []
    for line in lettering.lines:
        alike = [other for other in inks if other is not line and _stacked_alike(line, other)]
        alike = [other for other in alike if np.abs(np.subtract(inks[line], inks[other])).max() < COLOUR]
        home, *others = [block for block in blocks if any(other in block for other in alike)] or [[]]
        if not home:
            blocks.append(home)
        home += [*(member for block in others for member in block), line]
        blocks = [block for block in blocks if not any(block is other for other in others)]
    return [in_reading_order(block) for block in blocks]


def in_reading_order(lines: list[Line]) -> tuple[Line, ...]:
    """Rows from the top down, or columns from the right."""
    if all(line.box.vertical for line in lines):
        return tuple(sorted(lines, key=lambda line: -line.box.x))
    return Lettering.of((0, 0), lines).lines


def _stacked_alike(first: Line, second: Line) -> bool:
    def within(ratio: float, a: float, b: float) -> bool:
        return max(a, b) < ratio * min(a, b)

    if abs(first.box.angle - second.box.angle) > TURN or not within(SIZE_RATIO, first.height, second.height):
        return False
    along, across = np.abs(first.box.local(np.array([second.box.x, second.box.y])))
    gap = across - (first.box.height + second.box.height) / 2
    return bool(
        within(WEIGHT_RATIO, first.stroke_width, second.stroke_width)
        and -0.4 * first.height < gap < LEADING * min(first.height, second.height)
        and along < abs(first.box.length - second.box.length) / 2 + min(first.height, second.height)
    )
