"""Steps that reword text which is named by its words, or by a box around it."""

from dataclasses import replace
from functools import cache
from itertools import groupby, product

import numpy as np

from fontclipstyler_core.document.blocks import Block, Reword
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.editing.reword import selection
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.typesetting import require_text
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Bounds, Window, bounds_of, window_of
from fontclipstyler_core.lettering.blocks import furigana_in, group_lines, in_reading_order, main_lines
from fontclipstyler_core.lettering.lines import Lettering, Line, require_strokes
from fontclipstyler_core.lettering.recognition import read_line, skim_line

LONG_TEXT = 400  # letter heights of lines, end to end: more than this is skimmed before it is read
SHORT_BLOCK = 8  # lines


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
    text = require_text(text, font)
    fate = Reword(text, font, picked=((0, len(text)),))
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
        small = [line for line, main in furigana_in(lettering.lines).items() if main is lettering.largest]
        return _detached(document, (lettering.largest, *small), fate, reads)
    for lines, old, new, spans in _occurrences(photo, lettering, find, fate.text):
        document = _detached(document, lines, replace(fate, text=new, picked=spans), old)
    return document


def _occurrences(
    photo: Photo, lettering: Lettering, old: str, new: str
) -> list[tuple[tuple[Line, ...], str, str, tuple[selection.Span, ...]]]:
    """Each block that says `old`, by the strictest reading that finds one: its lines, its two texts, and the spans."""
    groups, said = group_lines(photo, lettering), cache(lambda line: read_line(photo, line).text)
    searches = [groups]
    if sum(line.box.length / line.height for line in lettering.lines) > LONG_TEXT:
        searches.insert(0, [part for group in groups for part in _likely_parts(photo, group, old)])
    for pattern, blocks in product(selection.patterns_for(old), searches):
        found = []
        for lines in blocks:
            text = "\n".join(map(said, main_lines(lines)))
            changed, spans = selection.substituted(text, pattern, new)
            found += [(lines, text, changed, spans)] if spans else []
        if found:
            return found
    read = ", ".join(f"“{text}”" for text in map(said, lettering.lines) if text) or "nothing that can be read"
    raise UserError(f"“{old}” was not found. The photo says: {read}. Use those words, or choose a box or a line.")


def _likely_parts(photo: Photo, group: tuple[Line, ...], old: str) -> list[tuple[Line, ...]]:
    """The runs of a block's lines that, at a glance, may hold the words. A short block is taken whole."""
    likely = {group[k] for k in selection.rows_that_may_say([skim_line(photo, line) for line in group], old)}
    if likely and len(group) <= SHORT_BLOCK:
        return [group]
    return [tuple(run) for is_likely, run in groupby(group, likely.__contains__) if is_likely]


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
    rows, small = list[Line](), furigana_in(within)
    # Words that were found apart are one row.
    for line in sorted((line for line in within if line not in small), key=lambda line: -line.prominence):
        level = [row for row in rows if abs(row.box.local(np.array([line.box.x, line.box.y]))[1]) < row.height / 3]
        rows = [*(row for row in rows if row not in level[:1]), Line.joined([level[0], line]) if level else line]
    return in_reading_order([*rows, *small])
