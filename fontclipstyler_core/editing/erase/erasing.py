"""Take a line of text out of a photo."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from fontclipstyler_core.editing.erase.effects import Effects, see_trace
from fontclipstyler_core.editing.erase.guessing import spread
from fontclipstyler_core.editing.erase.inpainting import inpaint
from fontclipstyler_core.imaging.compositing import Repair, to_planes
from fontclipstyler_core.imaging.filters import distance_from, masked_blur, resize, scaled
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window
from fontclipstyler_core.lettering.lines import Line, draw_lines

SURROUNDINGS = 0.7  # letter heights of ground to rebuild from
SUSPECTED = -0.2  # a logit: to rebuild some bare ground does less harm than to leave some of a shadow
FRINGE, TRIMMED = 0.08, 0.4  # letter heights; and the share of the ring there that an outline or a shadow takes
WIDEST = 0.24  # letter heights: the rest of a glow lies on things that would be missed more than it
STRAY, SCRAP = 0.12, 0.5  # in letter heights: how far a mask may fall short of its stroke, and the longest lost mark
PLAIN, RINGING = 6, 30  # of 255: the most that a plain ground varies, and that a camera adds beside a stroke


@dataclass(frozen=True, eq=False)
class Erasure:
    """The ground behind a line, and what was found around its strokes."""

    repair: Repair
    strokes: np.ndarray  # (h, w) uint8, in the repair's window
    effects: Effects

    @cached_property
    def extent(self) -> float:
        """How far from the strokes the repair goes."""
        return float(distance_from(self.strokes > 127)[self.repair.where].max(initial=0))


def erasing_window(line: Line, size: tuple[int, int]) -> Window:
    """All that erasing the line looks at, in a photo of this size."""
    margin = SURROUNDINGS * line.height + 8
    return line.box.grown(margin, margin).window(size[::-1])


def erase_line(
    photo: Photo, line: Line, staying: Sequence[Line], going: Sequence[Line], hidden: bool = False
) -> Erasure:
    """Nothing is copied from the other lines, and those that are staying are not touched.

    A line that will be `hidden` under new letters is erased sooner, and with less care for what lay behind its strokes.
    """
    window = erasing_window(line, photo.size)
    before, strokes = to_planes(photo.cropped(window)), draw_lines([line], window)
    kept_strokes = draw_lines(staying, window)
    other_strokes = np.maximum(kept_strokes, draw_lines(going, window))
    seen, trace = see_trace(photo, line, window)
    unmasked = _unmasked_letters(seen > 0, np.maximum(strokes, other_strokes), line.height)
    kept_strokes, other_strokes = (np.maximum(each, unmasked) for each in (kept_strokes, other_strokes))
    effects, distance = Effects.measure(before, strokes, trace, other_strokes, line), distance_from(strokes > 127)
    to_others = distance_from(other_strokes > 127)
    hole = _changed(before, seen, trace, distance, to_others, effects.shaded(strokes), line)
    lettered = (to_others <= effects.width) | effects.shaded(other_strokes)
    hole = _with_ringing(before, hole, lettered, 2 + effects.softness + 0.04 * line.height)
    known, hole = ~(hole | lettered), hole & (distance <= effects.reach)
    if other_strokes.any():  # which are left to their own line, with all that lies nearer to them
        hole &= distance < distance_from(kept_strokes > 127)
        hole &= to_others > np.minimum(distance - 2, effects.width)
    after = inpaint(before, known, hole, line.height, hidden=hidden)
    return Erasure(Repair.of(window, after, hole, strokes, effects.reach), strokes, effects)


def _changed(
    planes: np.ndarray,
    seen: np.ndarray,
    trace: np.ndarray,
    distance: np.ndarray,
    to_others: np.ndarray,
    shaded: np.ndarray,
    line: Line,
) -> np.ndarray:
    """(h, w) bool: what the letters changed, from MaskNet's logits and the distances to their strokes and to others."""
    # MaskNet looks from too far off to place an edge, so its trace counts only if it goes well beyond this fringe.
    fringe, to_letters = max(2.5, FRINGE * line.height), np.minimum(distance, to_others)
    own = np.where(distance <= to_letters, distance, np.inf)
    ring, board = (own > fringe) & (own < fringe + 2), _bare_board(planes, (trace < 0) & (distance < 0.2 * line.height))
    is_trimmed = np.sum(trace[ring] > 0.5) > TRIMMED * ring.sum()
    is_calm = ring.any() and np.percentile(np.abs(planes[ring] - np.median(planes[ring], 0)), 75) < 2 * PLAIN
    traced = trace > SUSPECTED if is_trimmed or is_calm else (seen > 0) & (to_letters > fringe)
    traced = distance_from(traced & (to_letters < WIDEST * line.height)) <= 1 + 0.022 * line.height
    return (traced | shaded) & ~board | (distance <= _edge_width(planes, own, fringe))


def _edge_width(planes: np.ndarray, distance: np.ndarray, fringe: float) -> float:
    """How far from the strokes the mean colour is not yet the ground's: a soft edge, a halo or a thin outline."""
    step, near = max(1, fringe / 8), distance <= fringe + 2
    rings = np.ceil(distance[near] / step).astype(int)
    counts = np.bincount(rings)
    means = np.array([np.bincount(rings, plane) for plane in planes[near].T]).T[counts > 0] / counts[counts > 0, None]
    tinged = np.abs(means - means[-1]).max(1) > PLAIN + 0.15 * planes[near][rings >= rings.max() - 1].std(0).max()
    return step * max(1, np.flatnonzero(counts)[tinged].max(initial=0)) + 0.5


def _bare_board(planes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """(h, w) bool: all that has the colour of the gaps between the letters, if they have just one.

    The rim of a narrow plate passes for an outline, but an outline would not fill the gaps too.
    """
    if not (colours := planes[gaps][::5]).size:
        return gaps
    colour = np.median(colours, 0).astype(float)
    alike = cv2.inRange(planes, colour - PLAIN, colour + PLAIN) > 0
    return alike & (alike[gaps].mean() > 0.6) & (cv2.erode(alike.view(np.uint8), np.ones((5, 5)))[gaps].mean() > 0.3)


def _with_ringing(planes: np.ndarray, hole: np.ndarray, lettered: np.ndarray, width: float) -> np.ndarray:
    """The hole, wider where the ground is plain: there the faintest ring of sharpening or JPEG would show.

    What stands out more than such a ring, as a rule under the letters does, is kept.
    """
    scale = min(1, 5 / width)
    size, width = scaled(hole.shape[::-1], scale), width * scale
    small, distance = resize(planes, size), distance_from(resize((hole | lettered) * np.uint8(255), size) > 127)
    usual, bare = cv2.medianBlur(spread(small, distance > width).clip(0, 255).astype(np.uint8), 7), distance > width
    apart = np.abs(small - usual).max(2)
    plain = masked_blur((apart < PLAIN / 1.5).astype(np.float32), bare, 3 * width) > 0.85
    ringing = resize((plain & (apart < RINGING) & ~bare) * np.uint8(255), hole.shape[::-1]) > 127
    return hole | ringing


def _unmasked_letters(seen: np.ndarray, mask: np.ndarray, height: float) -> np.ndarray:
    """(h, w) uint8: strokes that MaskNet sees and the mask leaves out, unless they are only a dot or a serif."""
    near = distance_from(mask > 127) <= STRAY * height + 1
    _, labels, stats, _ = cv2.connectedComponentsWithStats((seen & ~near).view(np.uint8))
    letters = (stats[:, 2:4].max(1) > SCRAP * height) * np.uint8(255)
    letters[0] = 0
    return letters[labels]
