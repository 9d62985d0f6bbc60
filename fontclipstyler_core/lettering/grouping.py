"""Decide which line each stroke of a mask belongs to."""

from collections.abc import Sequence

import cv2
import numpy as np

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.lettering.box import Box

MAX_LINES = 500
WHOLE_STROKE = 0.7  # a stroke with this share of its pixels in one box is not split between lines
LEAST_PIECE = 0.22  # and no smaller share of one is split off,
LETTER = 0.15  # unless it is a letter that touches the next line: this much ink, in squared box heights


def check_line_count(count: int) -> None:
    if count > MAX_LINES:
        raise UserError(f"The photo has over {MAX_LINES} lines of text. Crop it, and work on one part at a time.")


def assign_owners(solid: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
    """(H, W) int32: on each stroke, its box's number from 1, or a higher number shared by a group of strays."""
    owners = np.zeros(solid.shape, np.int32)
    largest_first = sorted(range(len(boxes)), key=lambda k: -boxes[k].area)
    for shrink in (0, 0.25):  # where boxes overlap, the middle of one beats the edge of another
        for k in largest_first:
            boxes[k].grown(1, 1 - shrink * boxes[k].height).fill(owners, k + 1)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    inked = np.flatnonzero(solid.view(bool))
    stroke, claim = np.asarray(labels, np.int32).ravel()[inked], owners.ravel()[inked]

    ballots = stroke.astype(np.int64) * (len(boxes) + 1) + claim
    pairs, votes = np.unique(ballots, return_counts=True)
    voters, claimants = np.divmod(pairs, len(boxes) + 1)
    order = np.argsort(votes * np.where(claimants > 0, 2, 1), kind="stable")  # a third in a box is enough to join it
    winner, support = np.zeros(count, np.int32), np.zeros(count)
    winner[voters[order]], support[voters[order]] = claimants[order], votes[order]  # the last write stands
    areas = stats[:, cv2.CC_STAT_AREA]
    heights = np.array([0, *(box.height for box in boxes)])
    letter_sized = votes > LETTER * np.maximum(heights[claimants], heights[winner[voters]]) ** 2
    shared = (support[voters] < WHOLE_STROKE * areas[voters]) & (votes > LEAST_PIECE * areas[voters])
    kept = (shared | letter_sized) & (claimants > 0)
    split = np.isin(ballots, pairs[kept & (winner[voters] > 0)])
    strays = np.flatnonzero(winner[1:] == 0) + 1
    winner[strays] = len(boxes) + 1 + _group(stats[strays, :4])
    used = np.unique(winner[1:])
    check_line_count(int(np.sum(used <= len(boxes))))
    if len(used) > MAX_LINES:
        raise UserError(f"There are over {MAX_LINES} separate lines and marks. Crop the photo, or clean the mask.")
    owners[:] = 0
    owners.ravel()[inked] = np.where(split, claim, winner[stroke])
    return owners


def _group(rectangles: np.ndarray) -> np.ndarray:
    """A group number from 0 for each (left, top, width, height): letters side by side, with their dots."""
    if not len(rectangles):
        return np.zeros(0, np.int32)
    corner, size = rectangles[:, :2], rectangles[:, 2:]
    height = np.minimum(size[:, 1:], 3 * size[:, :1])
    margin = np.maximum(height * (0.45, 0.08), np.minimum(size.min(1, keepdims=True), 0.15 * size.max(1).mean()))
    scale = min(1, 2000 / (corner + size).max())
    first, last = ((corner - margin).clip(0) * scale).astype(int), ((corner + size + margin) * scale).astype(int)
    canvas = np.zeros(last.max(0)[::-1] + 1, np.uint8)
    for (x0, y0), (x1, y1) in zip(first, last, strict=True):
        canvas[y0 : y1 + 1, x0 : x1 + 1] = 1
    return cv2.connectedComponents(canvas)[1][first[:, 1], first[:, 0]] - 1


def extents(owners: np.ndarray) -> dict[int, tuple[int, int, int, int]]:
    """Each owner's leftmost, top, rightmost and bottom pixel."""
    inked = np.flatnonzero(owners > 0)
    if not len(inked):
        return {}
    order = np.argsort(owners.ravel()[inked], kind="stable")
    numbers, starts = np.unique(owners.ravel()[inked[order]], return_index=True)
    y, x = np.divmod(inked[order], owners.shape[1])
    sides = [extreme.reduceat(axis, starts).tolist() for extreme in (np.minimum, np.maximum) for axis in (x, y)]
    return dict(zip(numbers.tolist(), zip(*sides, strict=True), strict=True))
