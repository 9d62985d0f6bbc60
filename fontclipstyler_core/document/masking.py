"""Steps that correct a document's mask. The blocks keep their words and looks."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from fontclipstyler_core.document.document import Document
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging.windows import grown, intersection, whole_window
from fontclipstyler_core.lettering.blocks import group_lines, in_reading_order
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.lines import Lettering, Line, draw_lines, lines_in

NEAR = 0.5  # letter heights: new strokes that are nearer than this to a line are a part of it
SUBPIXELS = 4  # as bits, which is how OpenCV draws between pixels
LEAST_NEW = 0.1  # of the strokes that are found under a scribble; with less, they were in the mask already


def brushed(document: Document, points: np.ndarray, radius: float) -> Document:
    """With a stroke through (N, 2) points added to the line that it lies by, or else as a new block."""
    mark = brush_mark(points, radius, document.photo.size)
    return _with_strokes(document, [mark]) if mark else document


def unbrushed(document: Document, points: np.ndarray, radius: float) -> Document:
    """With all that lies under such a stroke taken out of the mask."""
    if not (mark := brush_mark(points, radius, document.photo.size)):
        return document
    return document.updated(
        replace(block, lines=tuple(filter(None, (line.without(mark) for line in block.lines))))
        for block in document.blocks
    )


def with_text_found(document: Document, points: np.ndarray, radius: float) -> Document:
    """With the letters that MaskNet finds under such a stroke."""
    from fontclipstyler_core.lettering.finding.scribble import find_near  # which imports torch

    photo, mark = document.photo, brush_mark(points, radius, document.photo.size)
    found = find_near(photo, Lettering(photo.size, ()), Lettering(photo.size, (mark,)).mask).lines if mark else ()
    if not found:
        raise UserError("No letters were found there. Drag along the middle of the line, or paint it with the brush.")
    missing = []
    for line in found:
        rest: Line | None = line
        for known in lines_in(document.lines, line.window):
            rest = rest and rest.without(known.thickened(0.4, photo.size) or known)
        if rest and rest.strokes.sum() > LEAST_NEW * line.strokes.sum():
            missing.append(rest)
    if not missing:
        raise UserError("That text is in the mask already.")
    return _with_strokes(document, missing)


def with_lettering(document: Document, lettering: Lettering) -> Document:
    """With another mask altogether. Each of its lines goes to the block whose strokes it shares most of."""
    given: dict[int | None, list[Line]] = {}
    for line in lettering.lines:
        shared = {
            block.number: int(np.minimum(draw_lines(near, line.window), line.strokes).sum())
            for block in document.blocks
            if (near := lines_in(block.lines, line.window))
        }
        given.setdefault(max(shared, key=shared.__getitem__) if any(shared.values()) else None, []).append(line)
    strays = Lettering(lettering.size, tuple(given.get(None, ())))
    relined = [replace(block, lines=in_reading_order(given.get(block.number, []))) for block in document.blocks]
    return document.with_new_blocks(group_lines(document.photo, strays)).updated(relined)


def brush_mark(points: np.ndarray, radius: float, size: tuple[int, int]) -> Line | None:
    """What a round brush leaves in a photo of this size, if anything."""
    (left, top), (right, bottom) = (
        np.floor(points.min(0)).astype(int).tolist(),
        np.ceil(points.max(0)).astype(int).tolist(),
    )
    if not (window := intersection(grown((slice(top, bottom), slice(left, right)), radius + 3), whole_window(size))):
        return None
    rows, columns = window
    strokes = np.zeros((rows.stop - rows.start, columns.stop - columns.start), np.uint8)
    path = np.round((np.vstack([points[:1], points]) - (columns.start, rows.start)) * 2**SUBPIXELS).astype(np.int32)
    cv2.polylines(strokes, [path], False, (255,), max(1, round(2 * radius)), cv2.LINE_AA, SUBPIXELS)
    return Line.measure(strokes, columns.start, rows.start, None) if strokes.max() > 127 else None


def _with_strokes(document: Document, marks: Sequence[Line]) -> Document:
    for mark in marks:
        homes = [(_share_beside(line, mark), block, line) for block in document.blocks for line in block.lines]
        share, block, line = max(homes, key=lambda home: home[0], default=(0, None, None))
        if block and line and share > 0.5:
            lines = tuple(Line.joined([line, mark]) if own is line else own for own in block.lines)
            document = document.changed([block.number], lines=lines)
        else:
            document = document.with_new_blocks([(mark,)])
    return document


def _share_beside(line: Line, mark: Line) -> float:
    """How much of the mark lies in the line's row. What lies in the line's own box counts for a little more."""
    box: Box = line.box
    if not box.grown(NEAR * line.height, NEAR * line.height).overlap(mark.box):
        return 0
    row = box.grown(mark.box.length, NEAR * line.height)
    return (row.overlap(mark.box) + 0.2 * box.overlap(mark.box)) / mark.box.area
