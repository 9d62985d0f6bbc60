"""Break a paragraph into rows, as large as the old text's if its board or its bubble allows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from fontclipstyler_core.editing.reword.free_space import Area
from fontclipstyler_core.fonts.line_breaking import unbroken_pieces

SHRINKING, SMALLEST = 0.95, 0.05  # from one size that is tried to the next, and the last
CONDENSED = 0.85  # rows are narrowed this far before the text is made smaller


@dataclass(frozen=True)
class Row:
    start: int  # in the text
    end: int
    left: float  # the span that it may take, in ems
    right: float
    baseline: float


@dataclass(frozen=True)
class Paragraph:
    rows: list[Row]
    zoom: float


@dataclass(frozen=True)
class Pattern:
    """How the old rows lay, in ems."""

    anchor: int  # -1 flush with their start, 1 with their end, and 0 centred
    x: float  # of that margin, or of that centre
    middle: float  # of the whole block, across its rows
    leading: float


def wrap(
    text: str, width: Callable[[int, int], float], band: np.ndarray, pattern: Pattern, area: Area
) -> Paragraph | None:
    """`width` measures a part of the text, and `band` is its ink's top and foot. A line break in it is kept."""
    edges = [0, *accumulate(len(piece) for piece in unbroken_pieces(text))]
    pieces = [(start, start + len(text[start:end].rstrip())) for start, end in pairwise(edges)]
    pieces = [(start, end) for start, end in pieces if end > start]
    widths = [width(*piece) for piece in pieces]
    gaps = [
        np.inf if "\n" in text[first[1] : second[0]] else width(first[0], second[1]) - widths[k] - widths[k + 1]
        for k, (first, second) in enumerate(pairwise(pieces))
    ]
    zoom = 1.0
    while zoom > SMALLEST:
        # Generous leading is given up before the letters' size is.
        leading = max(pattern.leading * zoom, min(pattern.leading, np.ptp(band) + 0.2), np.ptp(band) + 0.08) * zoom
        for spans in _rows(pattern, area, band * zoom, leading, len(pieces)):
            room = np.array([right - left for left, right, _ in spans]) / zoom
            if starts := _balanced(widths, gaps, room / CONDENSED):
                ends = [*starts[1:], len(pieces)]
                rows = zip(starts, ends, spans, strict=True)
                return Paragraph([Row(pieces[a][0], pieces[b - 1][1], *span) for a, b, span in rows], zoom)
        zoom *= SHRINKING
    return None


def _rows(
    pattern: Pattern, area: Area, band: np.ndarray, leading: float, most: int
) -> Iterator[list[tuple[float, float, float]]]:
    """For one row, two rows and so on: each one's first and last x, and its baseline."""
    for count in range(1, most + 1):
        height = (count - 1) * leading + np.ptp(band)
        top, foot = area.span_down(pattern.x - pattern.anchor * 0.5, pattern.middle)
        if height > foot - top:
            return
        first = np.clip(pattern.middle - height / 2, top, foot - height) - band[0]
        spans = []
        for baseline in first + leading * np.arange(count):
            left, right = area.span_across(pattern.x - pattern.anchor * 0.5, *(baseline + band))
            half = min(pattern.x - left, right - pattern.x)
            ends = {
                -1: (max(pattern.x, left), right),
                0: (pattern.x - half, pattern.x + half),
                1: (left, min(pattern.x, right)),
            }
            spans.append((*ends[pattern.anchor], float(baseline)))
        yield spans


def _balanced(widths: Sequence[float], gaps: Sequence[float], room: np.ndarray) -> list[int]:
    """The first piece of each row, such that every row is filled and the fullest is least full. Empty if none fit."""
    count = len(widths)
    if sum(widths) > room.sum():
        return []
    lengths = np.full((count + 1, count + 1), np.inf)
    for start in range(count):
        lengths[start, start + 1 :] = np.cumsum(widths[start:]) + np.cumsum([0, *gaps[start:]])
    cost, choices = np.r_[0, np.full(count, np.inf)], []
    for space in room:
        options = cost[:, None] + np.where(lengths <= space, (lengths / max(space, 1e-6)) ** 4, np.inf)
        cost = options.min(0)
        choices.append(options.argmin(0))
    starts = [count]
    for choice in choices[::-1]:
        starts.append(int(choice[starts[-1]]))
    return starts[:0:-1] if np.isfinite(cost[count]) else []
