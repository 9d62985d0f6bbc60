"""Read an unsure line again, in a box that is fitted to its strokes. The detector's are often too short or too tall."""

import numpy as np

from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.finding.strips import Strip

MIN_INK = 0.025  # of the box's area
SURE, DOUBTFUL = 0.8, 0.6  # MaskNet's certainty at which a line needs no second look, and below which a third
HOPELESS = 0.1  # the detector's score times that certainty
MARKED = 0.15  # a difference in certainty that decides between two readings
LARGE = 0.12  # of the photo's shorter side; a street has too many smaller lines to follow each
AHEAD, TALL = 0.8, 1.25  # a fitted box's margin at each end, and its height, in letter heights
ROUNDS = 3
SHORT = 2.5  # a length in heights
PLAIN, VANISHED = 0.85, 0.25  # certainties: one that no closer reading overrules, and one that does


def segment_strokes(pixels: np.ndarray, box: Box, score: float) -> Strip:
    """The strokes in a box that the detector gave this score."""
    first = Strip.read(pixels, box).own_strokes()
    if (first.certainty >= SURE and first.whole) or first.ink < MIN_INK / 2 * box.area:
        return first
    second = Strip.read(pixels, first.refitted(), closely=first.certainty > 0.3).own_strokes()
    strip = max(first, second, key=lambda each: each.sure_ink * each.certainty)
    if strip.certainty < DOUBTFUL and score * strip.certainty > HOPELESS and _is_large(box, pixels) and strip.ink:
        third = _followed(pixels, [strip])
        return third if third.certainty > strip.certainty + MARKED and third.ink > strip.ink / 2 else strip
    return strip


def refit_large_lines(pixels: np.ndarray, strips: list[Strip]) -> list[Strip]:
    """With each large line that is unsure, in pieces or on a busy ground read once more, as a whole."""
    done, waiting = list[Strip](), sorted(strips, key=lambda strip: strip.sure_ink)
    while waiting:
        strip = waiting.pop()
        # The seam of the detector's tiles can cut the feet off large letters, and make a line of them.
        if any(other.certainty > strip.certainty + MARKED and other.holds(strip) for other in done):
            continue
        pieces = [other for other in waiting if strip.box.runs_into(other.box) and strip.box.overlap(other.box)]
        if _is_large(strip.box, pixels) and (pieces or strip.certainty < SURE or strip.busy):
            whole = _followed(pixels, [strip, *pieces])
            if strip.certainty < PLAIN and whole.certainty < VANISHED and whole.box.length < SHORT * whole.box.height:
                continue  # a cup or a pair of eyes, which pass for letters only from afar
            if whole.certainty > strip.certainty - MARKED and whole.ink > strip.ink / 2:
                strip, waiting = whole, [other for other in waiting if other not in pieces]
        done.append(strip)
    return done


def _is_large(box: Box, pixels: np.ndarray) -> bool:
    return box.height > LARGE * min(pixels.shape[:2])


def _followed(pixels: np.ndarray, pieces: list[Strip]) -> Strip:
    """The line through their strokes, in the first one's direction, as far as it goes on."""
    frame, best = pieces[0].box, None
    points = np.concatenate([piece.points() for piece in pieces])
    for _ in range(ROUNDS):
        (start, top), (end, foot) = np.percentile(frame.local(points), (0.3, 99.7), axis=0).tolist()
        x, y = ((start + end) / 2, (top + foot) / 2) @ frame.axes + (frame.x, frame.y)
        height = max(foot - top, frame.height / 5)
        box = Box(x, y, end - start + 2 * AHEAD * height, TALL * height, frame.angle)
        strip = Strip.read(pixels, box, closely=True).own_strokes()
        if not strip.ink or best and strip.certainty < best.certainty - MARKED:
            break
        best, points = strip, strip.points()
        if np.ptp(frame.local(points)[:, 0]) < end - start + 0.4 * height:
            break
    return best or strip
