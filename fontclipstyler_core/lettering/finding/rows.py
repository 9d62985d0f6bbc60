"""Part large lines that are stacked so tightly that they were read as one."""

from itertools import pairwise

import numpy as np

from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.lines import Lettering, Line

MOST_ROWS = 5
GAP = 0.65  # of the ink in the rows on either side; tails and accents reach across it
TURNS = np.linspace(-0.15, 0.15, 21)  # radians; the detector's angle is too rough to see along a narrow gap
BANDS, SAMPLES = 80, 20_000  # across the line, and of its pixels


def split_into_rows(lettering: Lettering, detected: list[Box]) -> Lettering:
    """With a line for each row. `detected` holds the detector's boxes, chosen or not."""
    boxes = [row for line in lettering.lines for row in _rows(line, detected)]
    if len(boxes) == len(lettering.lines):
        return lettering
    # A "row" that lies within another is only the tip of one of its letters.
    tips = [
        a for a in set(boxes) - set(lettering.boxes) for b in boxes if a.area < b.area and a.overlap(b) > 0.8 * a.area
    ]
    return Lettering.from_mask(lettering.mask, [box for box in boxes if box not in tips])


def _rows(line: Line, detected: list[Box]) -> list[Box]:
    """A gap alone proves nothing, as a Korean word or 三 has one: the detector must have seen a row on each side."""
    whole = line.box
    middles = np.array([(box.x, box.y) for box in detected if _may_be_row(box, whole)]).reshape(-1, 2)
    if len(middles) < 2 or np.ptp(whole.local(middles)[:, 1]) < whole.height / MOST_ROWS:
        return [whole]
    points = np.argwhere(line.strokes > 127)[:, ::-1] + (line.left, line.top)
    points = points[:: len(points) // SAMPLES + 1]
    edges = np.linspace(-0.6, 0.6, BANDS + 1) * whole.height

    def profile(frame: Box) -> np.ndarray:
        return np.histogram(frame.local(points)[:, 1], edges)[0]

    frames = [Box(whole.x, whole.y, 0, 0, whole.angle + turn) for turn in TURNS]
    frame = max(frames, key=lambda frame: np.square(profile(frame)).sum())
    ink, cuts = profile(frame), []
    for above, below in pairwise(np.unique(np.searchsorted(edges[1:-1], frame.local(middles)[:, 1]))):
        gap = above + ink[above:below].argmin()
        if min(gap - above, below - gap) < BANDS / (4 * MOST_ROWS):
            continue
        if ink[gap] < GAP * min(ink[above:gap].mean(), ink[gap + 1 : below].mean()):
            cuts.append(edges[gap : gap + 2].mean())
    row_of = np.searchsorted(cuts, frame.local(points)[:, 1])
    return [frame.holding(points[row_of == row]) for row in np.unique(row_of)] if cuts else [whole]


def _may_be_row(box: Box, whole: Box) -> bool:
    return (
        1 / MOST_ROWS < box.height / whole.height < 1.15  # the detector's boxes are loose
        and abs(box.angle - whole.angle) < 0.3
        and box.length > 1.3 * box.height
        and bool((np.abs(whole.local(np.array([box.x, box.y]))) < (whole.length / 2, whole.height / 2)).all())
    )
