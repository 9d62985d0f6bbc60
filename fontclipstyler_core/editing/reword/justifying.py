"""Place a row of sorts where the old line was, so that as few of the old letters as possible have to move."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fontclipstyler_core.editing.reword.composing import Sort, bounds_of
from fontclipstyler_core.editing.reword.study import Letter

# What can give without being seen: ems of a gap between letters or words, and a share of a new letter's width.
LETTER_GAP, WORD_GAP, WIDTH = 0.025, 0.09, 0.1
PLAIN_GAP, WIDE_GAP = 0.12, 0.22  # ems between letters that are not spaced out, and at least between words
# How many ems a row may be off its old alignment, for the sake of leaving letters where they are.
OFF_CENTRE, OFF_MARGIN = 0.4, 0.45


def justified(sorts: Sequence[Sort], old: np.ndarray, room: np.ndarray, anchor: int) -> list[Sort]:
    """`old` and `room` are the first and last x of the old ink, and of the space. `anchor` is as for `fit`."""
    sorts, held = list(sorts), [k for k, sort in enumerate(sorts) if sort.is_kept]
    sorts = _closed_up(sorts, float(np.ptp(room)))
    for first, last in pairwise(held):
        _take_up(sorts, first, last, _displacement(sorts[first]) - _displacement(sorts[last]))
    if not held:
        _take_up(sorts, 0, len(sorts) - 1, np.ptp(old) - np.ptp(bounds_of(sorts)[:, 0]))
    span = bounds_of(sorts)[:, 0]
    aligned = float(np.interp(anchor, (-1, 1), old - span))
    shifts = np.array([-_displacement(sorts[k]) for k in held])
    if held:  # new letters at an end give a little too, before the whole row has to move
        for first, last, side, sign in ((0, held[0], 0, -1), (held[-1], len(sorts) - 1, 1, 1)):
            over = sign * (span[side] + shifts[-side] - room[side])
            if over > 0 and _take_up(sorts, first, last, -over) and not side:
                shifts += over
        span = bounds_of(sorts)[:, 0]
    fitting = (span[0] + shifts >= room[0] - 1e-3) & (span[1] + shifts <= room[1] + 1e-3)
    near = shifts[fitting & (np.abs(shifts - aligned) < (OFF_MARGIN if anchor else OFF_CENTRE))]
    shift = max(near, key=lambda shift: np.sum(np.abs(shifts - shift) < 1e-6), default=aligned)
    return [sort.moved(1, (shift, 0)) for sort in sorts]


def _closed_up(sorts: list[Sort], room: float) -> list[Sort]:
    """Letters that are spaced out give up that space before they give up their shape."""
    gaps = np.array([second.bounds[0, 0] - first.bounds[1, 0] for first, second in pairwise(sorts)])
    excess = np.ptp(bounds_of(sorts)[:, 0]) - room
    if excess <= 0 or len(gaps) < 2 or (spare := np.median(gaps) - PLAIN_GAP) <= 0:
        return sorts
    shifts = np.cumsum([0, *np.minimum(min(spare, excess / len(gaps) + 1e-3), (gaps - 0.03).clip(0))])
    return [sort.moved(1, (-shift, 0)) for sort, shift in zip(sorts, shifts, strict=True)]


def _displacement(sort: Sort) -> float:
    assert isinstance(sort.source, Letter)
    return float(sort.bounds[0, 0] - sort.source.bounds[0, 0])


def _take_up(sorts: list[Sort], first: int, last: int, slack: float) -> bool:
    """Make the row longer or shorter between two sorts, if that would not show."""
    edges = np.array([sort.bounds[:, 0] for sort in sorts]).ravel()
    lengths = np.diff(edges)  # a sort, a gap, a sort, and so on
    give = np.zeros(len(lengths))
    for k in range(first, last + 1):
        give[2 * k] = WIDTH * lengths[2 * k] * (not sorts[k].is_kept)
        if k < last:
            gap = lengths[2 * k + 1]
            give[2 * k + 1] = WORD_GAP if gap > WIDE_GAP else min(LETTER_GAP, abs(gap) / 2 if slack < 0 else 1)
    if not 0 < abs(slack) <= give.sum():
        return False
    edges[1:] += np.cumsum(give) * slack / give.sum()
    sorts[:] = [
        replace(sort, bounds=np.column_stack([x, sort.bounds[:, 1]]))
        for sort, x in zip(sorts, edges.reshape(-1, 2), strict=True)
    ]
    return True
