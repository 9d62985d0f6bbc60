"""Which strokes are to be reworded: those that spell some words, those in a box, or a whole line."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import cv2
import numpy as np
import regex

from fontclipstyler_core.editing.reword.differences import compare
from fontclipstyler_core.fonts.line_breaking import share_out
from fontclipstyler_core.imaging.windows import Window
from fontclipstyler_core.lettering.blocks import main_lines
from fontclipstyler_core.lettering.lines import Line

SMALL_PRINT = 0.7  # of the height of a block's main line
MOSTLY = 0.6  # of a text's letters: with this many unchanged, it is a correction
Span = tuple[int, int]  # of characters


def rows_for(lines: Sequence[Line], text: str) -> list[str]:
    """A row of a block's text for each of its lines. A text with another number of rows is shared out among them.

    Furigana have no row of their own.
    """
    rows, main = text.split("\n"), main_lines(lines)
    if len(rows) == len(lines):
        return rows
    if len(rows) != len(main) == 1:
        rows = [text.strip()]
    elif len(rows) != len(main):
        # Small print beside a title is no place for the title's words.
        tallest = max(main, key=lambda line: line.prominence).height
        main = [line for line in main if line.height > SMALL_PRINT * tallest]
        rows = share_out(" ".join(text.split()), [line.box.length / line.height for line in main])
    rows_by_line = dict(zip(main, rows, strict=True))
    return [rows_by_line.get(line, "") for line in lines]


def is_borne_out(guess: str, new: str) -> bool:
    return len(compare(guess, new).kept) >= max(3, MOSTLY * len("".join(guess.split())))


def broken_like(old_rows: Sequence[str], text: str) -> list[str] | None:
    """A corrected paragraph with its rows ending where the old ones did, or None if it is no mere correction."""
    differences, ends = compare("\n".join(old_rows), text), list(accumulate(len(row) + 1 for row in old_rows))
    if len(differences.kept) < MOSTLY * len("".join(text.split())) or not differences.models:
        return None
    rows = {index: bisect_right(ends, model) for index, model in sorted(differences.models.items())}
    starts = [next((index for index in rows if rows[index] >= row), len(text)) for row in range(len(old_rows))]
    return [" ".join(text[start:end].split()) for start, end in pairwise([*starts, len(text)])]


def patterns_for(old: str) -> Iterator[regex.Pattern[str]]:
    """From the strictest: whole words; the same whatever their punctuation; part of a word."""
    if not (old := _folded("".join(old.split()))):
        return
    letter, flags = r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]", regex.IGNORECASE | regex.FULLCASE
    before, after = rf"(?<!{letter}|\d[.,:])", rf"(?!{letter}|[.,:]\d)"
    before, after = (edge if regex.match(letter, end) else "" for edge, end in ((before, old[0]), (after, old[-1])))
    exact = r"\s*".join(map(regex.escape, regex.findall("(?i)ss|.", old)))  # together, so as to match ß
    yield regex.compile(before + exact + after, flags)
    if letters := list(filter(str.isalnum, old)):
        marks = [r"[^\w\s]*" * (not end.isalnum()) for end in (old[0], old[-1])]
        between = r"(?:(?<!\d)[\W_]*|[\W_]*(?!\d)|\s*)"
        yield regex.compile(before + marks[0] + between.join(letters) + marks[1] + after, flags)
    yield regex.compile(exact, flags)


def rows_that_may_say(skimmed: Sequence[str], old: str) -> set[int]:
    """The indices of the roughly read rows in which some words lie, give or take a letter or two."""
    *rows, old = ("".join(filter(str.isalnum, _folded(each))).casefold() for each in (*skimmed, old))
    ends, slips = list(accumulate(map(len, rows))), min(len(old) // 3, 2)
    places = regex.finditer(f"(?:{regex.escape(old)}){{e<={slips}}}", "".join(rows), overlapped=True)
    return {bisect_right(ends, index) for place in places for index in range(*place.span())}


def substituted(text: str, pattern: regex.Pattern[str], new: str) -> tuple[str, tuple[Span, ...]]:
    """A block's rows with `new` wherever the pattern is found, and the spans that it then has.

    Where the old words ran over several rows, the new ones are shared out among those.
    """
    result, spans, done = "", [], 0
    for found in pattern.finditer(_folded(text)):
        lengths = [len(part) for part in found[0].split("\n")]
        words = "\n".join(share_out(" ".join(new.split()), lengths)) if len(lengths) > 1 else new
        result += text[done : found.start()]
        spans.append((len(result), len(result) + len(words)))
        result, done = result + words, found.end()
    return result + text[done:], tuple(spans)


def _folded(text: str) -> str:
    """In plain widths, with each character still in its place."""
    return "".join(unicodedata.normalize("NFKC", character)[0] for character in text)


def split_by_window(lines: Sequence[Line], window: Window) -> tuple[list[Line], list[Line]]:
    """The strokes whose middles are in the window, and the others."""
    pairs = []
    for line in lines:
        x, y = np.moveaxis(_whole_strokes(line) @ line.box.axes + (line.box.x, line.box.y), 2, 0)
        pairs.append(
            _split(line, (y >= window[0].start) & (y < window[0].stop) & (x >= window[1].start) & (x < window[1].stop))
        )
    return [part for part, _ in pairs if part], [rest for _, rest in pairs if rest]


def _whole_strokes(line: Line) -> np.ndarray:
    """(h, w, 2): places along and across the line. A stroke the size of a letter is all at its middle."""
    _, numbered, stats, middles = cv2.connectedComponentsWithStats((line.strokes > 127).view(np.uint8))
    labels = np.where(
        numbered > 0, numbered, cv2.dilate(numbered.astype(np.float32), np.ones((3, 3), np.uint8))
    ).astype(int)
    small = stats[:, cv2.CC_STAT_HEIGHT if line.box.vertical else cv2.CC_STAT_WIDTH] < 1.5 * line.height
    own = np.indices(line.strokes.shape)[::-1].transpose(1, 2, 0)
    return line.box.local(np.where(small[labels][..., None], middles[labels], own) + (line.left, line.top))


def _split(line: Line, chosen: np.ndarray) -> tuple[Line | None, Line | None]:
    def piece(strokes: np.ndarray) -> Line | None:
        if np.count_nonzero(strokes > 127) < 4:
            return None
        return Line.measure(strokes, line.left, line.top, line.box.angle).cropped()

    return piece(line.strokes * chosen), piece(line.strokes * ~chosen)
