"""Steps that reword text which is named by its words, or by a box around it."""

from dataclasses import replace

import numpy as np

from fontclipstyler_core.document.blocks import Block, Reword
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.editing.reword import selection
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.typesetting import require_text
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Bounds, Window, bounds_of, window_of
from fontclipstyler_core.lettering.blocks import in_reading_order
from fontclipstyler_core.lettering.lines import Lettering, Line, require_strokes


def replacing(
    photo: Photo,
    lettering: Lettering,
    text: str,
    *,
    find: str | None = None,
    box: Bounds | None = None,
    reads: str | None = None,
    font: Font | None = None,
) -> Document:
    """A document in which `text` takes the place of the words `find`, of what is in `box`, or of the largest line."""
    fate = Reword(require_text(text, font), font, keep_same_words=False)
    if find is not None and box is not None:
        raise UserError("Give the words to find or a box, not both.")
    if find is not None and reads is not None:
        raise UserError("What the text really reads goes with a box or a line, not with words to find.")
    document = Document.of_lines(photo, lettering)
    if box is not None:
        window = window_of(box, photo.size)
        return _detached(document, _lines_in(photo, lettering, window), replace(fate, within=bounds_of(window)), reads)
    require_strokes(photo, lettering)
    if find is None:
        return _detached(document, (lettering.largest,), fate, reads)
    for found in selection.occurrences(photo, lettering.lines, find, fate.text):
        document = _detached(document, (found.line,), replace(fate, text=found.new), found.old)
    return document


def _detached(document: Document, lines: tuple[Line, ...], fate: Reword, reads: str | None) -> Document:
    """With these strokes taken out of their blocks, into a new one."""
    blocks = document.blocks
    for line in lines:
        blocks = tuple(
            replace(block, lines=tuple(filter(None, (own.without(line) for own in block.lines)))) for block in blocks
        )
    return document.with_blocks([*blocks, Block(document.next_number, lines, fate, reads=reads)])


def _lines_in(photo: Photo, lettering: Lettering, window: Window) -> tuple[Line, ...]:
    within, _ = selection.split_by_window(lettering.lines, window)
    if not within and selection.split_by_window(lettering.left_out, window)[0]:
        raise UserError("The text in the box is not among the lines that were chosen.")
    if not within:  # the detector missed it
        from fontclipstyler_core.lettering.finding.scribble import find_near  # which imports torch

        scribble = np.zeros(photo.size[::-1], np.uint8)
        scribble[window] = 1
        within, _ = selection.split_by_window(find_near(photo, lettering, scribble).lines, window)
    if not within:
        raise UserError("No text was found in the box. To add text there, use write.")
    rows: list[Line] = []
    for line in sorted(within, key=lambda line: -line.prominence):  # words that were found apart are one row
        level = [row for row in rows if abs(row.box.local(np.array([line.box.x, line.box.y]))[1]) < row.height / 3]
        rows = [*(row for row in rows if row not in level[:1]), Line.joined([level[0], line]) if level else line]
    return in_reading_order(rows)
