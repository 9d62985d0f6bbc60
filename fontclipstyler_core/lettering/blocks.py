"""Gather lines into blocks: a sign's title, a paragraph, a speech bubble."""

from collections.abc import Sequence

import cv2
import numpy as np

from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import grown, union
from fontclipstyler_core.lettering.lines import Lettering, Line, lines_in
from fontclipstyler_core.lettering.recognition import is_hiragana

# Two lines are one block only if they are set alike. Joining by hand is one click; a wrong join surprises.
SIZE_RATIO, WEIGHT_RATIO = 1.35, 1.25
TURN = 0.08  # radians
LEADING = 1.15  # the widest gap between them, in letter heights; capitals and columns leave the widest
COLOUR = 45  # of 255
FURIGANA_SIZE, FURIGANA_GAP = (0.25, 0.58), 0.3  # in the heights of the letters that they explain


def group_lines(photo: Photo, lettering: Lettering) -> list[tuple[Line, ...]]:
    """The blocks from the top down, each with its lines in the order that they are read."""
    inks = {line: ink_colour(photo, line) for line in lettering.lines}
    blocks: list[list[Line]] = []
    for line in lettering.lines:
        near = [other for other in lines_in(inks, grown(line.window, 2 * line.height)) if other is not line]
        alike = [
            other
            for other in near
            if np.abs(inks[line] - inks[other]).max() < COLOUR
            and (_stacked_alike(line, other) or _is_furigana(line, other) or _is_furigana(other, line))
        ]
        home, *others = [block for block in blocks if any(other in block for other in alike)] or [[]]
        if not home:
            blocks.append(home)
        home += [*(member for block in others for member in block), line]
        blocks = [block for block in blocks if not any(block is other for other in others)]
    return [in_reading_order(block) for band in _bands(blocks) for block in band]


def _bands(blocks: list[list[Line]]) -> list[list[list[Line]]]:
    """Blocks of columns that stand side by side are read from the right."""
    bands: list[list[list[Line]]] = []
    foot = -1
    for block in blocks:
        rows, _ = union(line.window for line in block)
        is_columns = max(block, key=lambda line: line.prominence).box.vertical
        if not is_columns or (rows.start + rows.stop) / 2 > foot:
            bands.append([])
        bands[-1] = sorted([*bands[-1], block], key=lambda block: -block[0].box.x)
        foot = rows.stop if is_columns else -1
    return bands


def ink_colour(photo: Photo, line: Line) -> np.ndarray:
    """(3,): of the strokes' cores, since thin ones take much of the ground's colour."""
    strokes = line.strokes > 127
    pixels = photo.pixels[line.window].astype(np.float32)
    ground = cv2.mean(pixels, (~strokes).view(np.uint8))[:3]
    colours = pixels[strokes][:: int(strokes.sum()) // 2000 + 1]
    contrast = np.abs(colours - ground).sum(1)
    return colours[contrast >= np.median(contrast)].mean(0)


def in_reading_order(lines: Sequence[Line]) -> tuple[Line, ...]:
    """Rows from the top down, or columns from the right. Furigana come last."""
    small = furigana_in(lines)
    main = [line for line in lines if line not in small]
    if all(line.box.vertical for line in main):
        return *sorted(main, key=lambda line: -line.box.x), *small
    return *Lettering.of((0, 0), main).lines, *small


def furigana_in(lines: Sequence[Line]) -> dict[Line, Line]:
    """The small readings among these lines, each with the line that it explains."""
    return {small: main for small in lines for main in lines if _is_furigana(small, main)}


def main_lines(lines: Sequence[Line]) -> list[Line]:
    """Without their furigana."""
    small = furigana_in(lines)
    return [line for line in lines if line not in small]


def set_alike(first: Line, second: Line) -> bool:
    """Whether two lines have one size, weight and direction."""

    def within(ratio: float, a: float, b: float) -> bool:
        return max(a, b) < ratio * min(a, b)

    return (
        abs(first.box.angle - second.box.angle) <= TURN
        and within(SIZE_RATIO, first.height, second.height)
        and within(WEIGHT_RATIO, first.stroke_width, second.stroke_width)
    )


def _is_furigana(small: Line, main: Line) -> bool:
    """A few hiragana, close above a row or to the right of a column."""
    if not FURIGANA_SIZE[0] < small.height / main.height < FURIGANA_SIZE[1] or small.box.length > 7 * small.height:
        return False
    (start, top), (end, foot) = np.sort(main.box.local(small.box.corners), 0)[[0, -1]] / main.height
    edge, half = -main.box.height / main.height / 2, main.box.length / main.height / 2 + 0.3
    is_close = edge - FURIGANA_GAP < foot < edge + 0.1 and foot - top < 0.7 and -half < start and end < half
    return bool(is_close) and is_hiragana(small)


def _stacked_alike(first: Line, second: Line) -> bool:
    along, across = np.abs(first.box.local(np.array([second.box.x, second.box.y])))
    gap = across - (first.box.height + second.box.height) / 2
    return bool(
        set_alike(first, second)
        and -0.4 * first.height < gap < LEADING * min(first.height, second.height)
        and along < abs(first.box.length - second.box.length) / 2 + min(first.height, second.height)
    )
