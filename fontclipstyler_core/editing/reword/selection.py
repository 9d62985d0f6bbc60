"""Which strokes are to be reworded: those that spell some words, those in a box, or a whole line."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import regex

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.line_breaking import share_out
from fontclipstyler_core.fonts.shaping import UNSPACED
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.lettering.recognition import Reading, read_line

SMALL_PRINT = 0.7  # of the height of a block's main line
# Where words are not spaced, each character is one.
WORD = regex.compile(rf"[{UNSPACED}ー]|[^\s{UNSPACED}ー]+|\s")


@dataclass(frozen=True, eq=False)
class Rewording:
    line: Line  # only the strokes that go
    old: str  # what they say; empty if that is not known
    new: str  # empty if they are only erased


def rows_for(lines: Sequence[Line], text: str) -> list[str]:
    """A row of a block's text for each of its lines. A text with another number of rows is shared out among them."""
    rows = text.split("\n")
    if len(rows) == len(lines):
        return rows
    if len(lines) == 1:
        return [text.strip()]
    # Small print beside a title is no place for the title's words.
    tallest = max(lines, key=lambda line: line.prominence).height
    main = [line for line in lines if line.height > SMALL_PRINT * tallest]
    shares = share_out(" ".join(text.split()), [line.box.length / line.height for line in main])
    rows_by_line = dict(zip(main, shares, strict=True))
    return [rows_by_line.get(line, "") for line in lines]


def rewording_of(line: Line, reading: Reading, new: str, old: str | None, keep_same_words: bool) -> Rewording | None:
    """What must change for a line to say `new`, if anything. `old` is what it really says, where it is misread."""
    if keep_same_words and new == (reading.text if old is None else old):
        return None
    if keep_same_words and new and old is None:
        return _differing_words(line, reading, new)
    return Rewording(replace(line, box=reading.box), reading.text if old is None else old, new)


def _differing_words(line: Line, reading: Reading, new: str) -> Rewording:
    """Only the words that differ from what the line says, so that the others stay exactly as they are."""
    before, after = WORD.findall(reading.text), WORD.findall(new)
    most = min(len(before), len(after)) - 1
    head = min(len(os.path.commonprefix([before, after])), most)
    tail = min(len(os.path.commonprefix([before[::-1], after[::-1]])), most - head)
    start, end = len("".join(before[:head])), len(reading.text) - len("".join(before[len(before) - tail :]))
    old_part, new_part = reading.text[start:end].strip(), "".join(after[head : len(after) - tail]).strip()
    # A word of a very different length would be squeezed, or leave a hole: the line is then set again.
    if not old_part or "\n" in new or not 0.5 <= len(new_part) / len(old_part) <= 1.5:
        return Rewording(replace(line, box=reading.box), reading.text, new)
    return _part(line, reading, start, end, new_part)


def occurrences(photo: Photo, lines: Sequence[Line], old: str, new: str) -> list[Rewording]:
    """Every place that says `old`, by the strictest reading that finds one."""
    readings = {line: read_line(photo, line) for line in lines}
    for pattern in _patterns(_folded("".join(old.split()))) if old.strip() else ():
        found = []
        for line, reading in readings.items():
            for place in regex.finditer(pattern, _folded(reading.text), regex.IGNORECASE | regex.FULLCASE):
                head, tail = (reading.text[slice(*place.span(k))] for k in (1, 2))
                found.append(_part(line, reading, *place.span(), head + new + tail))
        if found:
            return found
    read = ", ".join(f"“{reading.text}”" for reading in readings.values() if reading.text) or "nothing that can be read"
    raise UserError(f"“{old}” was not found. The photo says: {read}. Use those words, or choose a box or a line.")


def _patterns(old: str) -> Iterator[str]:
    """Whole words; the same whatever their punctuation; part of a word. Two groups hold the rest of that word."""
    letter = r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]"
    before, after = rf"(?<!{letter}|\d[.,:])()", rf"()(?!{letter}|[.,:]\d)"
    before, after = (edge if regex.match(letter, end) else "()" for edge, end in ((before, old[0]), (after, old[-1])))
    exact = r"\s*".join(map(regex.escape, regex.findall("(?i)ss|.", old)))  # together, so as to match ß
    yield before + exact + after
    if letters := list(filter(str.isalnum, old)):
        marks = [r"[^\w\s]*" * (not end.isalnum()) for end in (old[0], old[-1])]
        yield before + marks[0] + r"(?:(?<!\d)[\W_]*|[\W_]*(?!\d)|\s*)".join(letters) + marks[1] + after
    yield f"({letter}*?){exact}({letter}*)"


def _folded(text: str) -> str:
    """In plain widths, with each character still in its place."""
    return "".join(unicodedata.normalize("NFKC", character)[0] for character in text)


def _part(line: Line, reading: Reading, start: int, end: int, new: str) -> Rewording:
    line = replace(line, box=reading.box)
    along = _whole_strokes(line)[..., 0]
    inked = np.sort(along[line.strokes > 127])
    letters = [k for k, character in enumerate(reading.text) if character.strip()]

    def gap_before(index: int) -> float:
        earlier, later = [k for k in letters if k < index], [k for k in letters if k >= index]
        if not earlier or not later:
            return np.inf if earlier else -np.inf
        low, high = reading.places[earlier[-1]], reading.places[later[0]]
        between = np.concatenate([[low], inked[(inked > low) & (inked < high)], [high]])
        middles = (between[1:] + between[:-1]) / 2
        return float(middles[(np.diff(between) - 0.05 * np.abs(middles - (low + high) / 2)).argmax()])

    chosen = (along > gap_before(start)) & (along < gap_before(end))
    part, _ = _split(line, chosen)
    if part is None:
        return Rewording(line, reading.text, reading.text[:start] + new + reading.text[end:])
    return Rewording(part, reading.text[start:end].strip(), new)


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
