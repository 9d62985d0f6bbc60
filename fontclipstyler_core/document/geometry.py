"""Where a document's blocks lie in the picture: their outlines, the one under a pointer, and their handles."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from fontclipstyler_core.document.blocks import Block, Write
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.rendering import Rendering
from fontclipstyler_core.editing.write.placement import Placement
from fontclipstyler_core.editing.write.writing import runs_down
from fontclipstyler_core.lettering.lines import Line, draw_lines

MARGIN = 0.12  # of the letters' height, between them and their outline


def reading_frame(fate: Write) -> Placement:
    """The added text's place, turned the way that it is read."""
    return fate.placement.as_column() if runs_down(fate.text, fate.placement, fate.vertical) else fate.placement


def replaced(document: Document, number: int, change: Callable[[Placement], Placement]) -> Document:
    """With a block of added text in another place. `change` works on its reading frame."""
    fate = document.block(number).fate
    if not isinstance(fate, Write):
        return document
    down = runs_down(fate.text, fate.placement, fate.vertical)
    frame = change(reading_frame(fate))
    return document.with_fate(number, replace(fate, placement=frame.as_column(-1) if down else frame))


def outlines(rendering: Rendering, block: Block) -> list[np.ndarray]:
    """(N, 2) polygons round the block's text, or round where its erased text was."""
    if isinstance(block.fate, Write):
        return [reading_frame(block.fate).outline()]
    return [line.box.grown(MARGIN * line.height, MARGIN * line.height).corners for line in _lines(rendering, block)]


def block_at(rendering: Rendering, x: float, y: float, slack: float) -> int | None:
    """The number of the block whose stroke is at a point, or else the smallest around it, or the nearest in `slack`."""
    pixel = slice(round(y), round(y) + 1), slice(round(x), round(x) + 1)
    ranked = []
    for block in rendering.document.blocks[::-1]:  # the topmost wins a tie
        if draw_lines(_lines(rendering, block), pixel).max() > 127 and block.shows_text:
            return block.number
        for polygon in outlines(rendering, block):
            polygon = polygon.astype(np.float32)
            distance = max(0, -cv2.pointPolygonTest(polygon, (x, y), True))
            if distance <= slack:
                ranked.append((distance, cv2.contourArea(polygon), block.number))
    return min(ranked)[2] if ranked else None


def _lines(rendering: Rendering, block: Block) -> tuple[Line, ...]:
    return rendering.lines[block.number] or block.lines
