"""A lettering: the strokes of a photo's text, sorted into lines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.lettering.box import Box

MAX_LINES = 500  # past this, a mask is speckle rather than text
WHOLE_STROKE = 0.7  # a stroke with this share of its pixels in one box is not split between lines
SLENDEREST = 30  # letter heights to a stroke's width, in a hairline font


@dataclass(frozen=True, eq=False)
class Line:
    box: Box  # tight around the strokes
    left: int
    top: int
    strokes: np.ndarray  # (h, w) uint8: this line's part of the mask, from (left, top)
    height: float  # of its letters, in pixels; their width in a vertical line
    stroke_width: float

    @classmethod
    def measure(cls, strokes: np.ndarray, left: int, top: int, angle: float | None) -> "Line":
        """From strokes with a pixel over 127. `angle` is the reading direction, where it is known."""
        solid = (strokes > 127).view(np.uint8)
        contours, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        points = np.concatenate(contours)[:, 0]
        frame = Box(0, 0, 0, 0, Box.around(points).angle if angle is None else angle)
        local = frame.local(points)
        x, y = (local.min(0) + local.max(0)) / 2 @ frame.axes + (left, top)
        length, across = np.ptp(local, axis=0) + 1
        stroke_width = 2 * cv2.countNonZero(solid) / max(2.0, len(points))
        # The box of a curved line, or of several lines in one, is taller than their letters.
        stretch = (local[:, 0] - local[:, 0].min()) // across
        extents = [np.ptp(local[stretch == k, 1]) + 1 for k in np.unique(stretch)]
        largest_stroke = max(max(cv2.minAreaRect(contour)[1]) + 1 for contour in contours)
        height = min(max(extents), 1.5 * largest_stroke, SLENDEREST * stroke_width)
        return cls(Box(x, y, length, across, frame.angle), left, top, strokes, float(height), stroke_width)

    @property
    def window(self) -> tuple[slice, slice]:
        rows, columns = self.strokes.shape
        return slice(self.top, self.top + rows), slice(self.left, self.left + columns)


@dataclass(frozen=True, eq=False)
class Lettering:
    size: tuple[int, int]  # the photo's width and height
    lines: tuple[Line, ...]  # from the top down; users count them from 1

    @classmethod
    def from_mask(cls, mask: np.ndarray, boxes: Sequence[Box] = ()) -> "Lettering":
        """Sort a (H, W) uint8 mask into the lines that `boxes` mark. Other strokes are grouped by nearness."""
        owners = _assign_owners((mask > 127).view(np.uint8), boxes)
        lines = []
        for owner, (left, top, right, bottom) in _extents(owners).items():
            left, top = max(left - 1, 0), max(top - 1, 0)
            window = slice(top, bottom + 2), slice(left, right + 2)
            own = (owners[window] == owner).view(np.uint8)
            fringe = cv2.dilate(own, np.ones((3, 3), np.uint8)) & (owners[window] == 0)
            angle = boxes[owner - 1].angle if owner <= len(boxes) else None
            lines.append(Line.measure(mask[window] * (own | fringe), left, top, angle))
        return cls((mask.shape[1], mask.shape[0]), _reading_order(lines))

    @cached_property
    def mask(self) -> np.ndarray:
        """(H, W) uint8, 255 on the strokes, with soft edges."""
        mask = np.zeros(self.size[::-1], np.uint8)
        for line in self.lines:
            np.maximum(mask[line.window], line.strokes, out=mask[line.window])
        return mask

    @property
    def boxes(self) -> list[Box]:
        return [line.box for line in self.lines]

    def select(self, numbers: Iterable[int]) -> "Lettering":
        """Only the lines with these numbers, counted from 1."""
        wanted = sorted(set(numbers))
        for number in wanted:
            if not 1 <= number <= len(self.lines):
                raise UserError(f"There is no line {number}: this photo has {len(self.lines)}, numbered from 1.")
        return replace(self, lines=tuple(self.lines[number - 1] for number in wanted))

    def number_at(self, x: float, y: float) -> int | None:
        """The number of the line at or beside this point."""

        def distance(line: Line) -> float:  # in line heights, and negative inside
            offsets = np.abs(line.box.local(np.array([x, y]))) - (line.box.length / 2, line.box.height / 2)
            return float(offsets.max() / max(line.box.height, max(self.size) / 50))

        distances = [distance(line) for line in self.lines]
        return int(np.argmin(distances)) + 1 if distances and min(distances) < 0.5 else None

    def thickened(self, amount: float) -> "Lettering":
        """With each stroke wider by `amount` times its width; negative thins it."""
        if not -1 <= amount <= 1:
            raise UserError("The thickening must be from -1 to 1.")
        if amount == 0:
            return self
        mask = np.zeros_like(self.mask)
        for line in self.lines:
            growth = amount * line.stroke_width / 2
            window = line.box.grown(max(growth, 0) + 3, max(growth, 0) + 3).window(mask.shape)
            depth = signed_distance(replace(self, lines=(line,)).crop(window))
            mask[window] = np.maximum(mask[window], np.clip(depth + growth + 0.5, 0, 1) * 255)
        return Lettering.from_mask(mask, self.boxes)

    def crop(self, window: tuple[slice, slice]) -> np.ndarray:
        """A part of the mask, made without the whole."""
        rows, columns = window
        part = np.zeros((rows.stop - rows.start, columns.stop - columns.start), np.uint8)
        for line in self.lines:
            y, x = line.top - rows.start, line.left - columns.start
            target = part[max(y, 0) : max(y + line.strokes.shape[0], 0), max(x, 0) : max(x + line.strokes.shape[1], 0)]
            source = line.strokes[max(-y, 0) :, max(-x, 0) :][: target.shape[0], : target.shape[1]]
            np.maximum(target, source, out=target)
        return part


def signed_distance(strokes: np.ndarray) -> np.ndarray:
    """(h, w) float32 pixels to the outline of a soft uint8 mask, positive inside a stroke."""
    solid = (strokes > 127).view(np.uint8)
    inside, outside = (cv2.distanceTransform(side, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) for side in (solid, 1 - solid))
    whole_pixels = np.minimum(inside, max(strokes.shape)) - np.minimum(outside, max(strokes.shape))
    return whole_pixels - solid + strokes * np.float32(1 / 255)


def _assign_owners(solid: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
    """(H, W) int32: on each stroke, its box's number from 1, or a higher number shared by a group of strays."""
    owners = np.zeros(solid.shape, np.int32)
    largest_first = sorted(range(len(boxes)), key=lambda k: -boxes[k].area)
    for shrink in (0, 0.25):  # where boxes overlap, the middle of one beats the edge of another
        for k in largest_first:
            boxes[k].grown(1, 1 - shrink * boxes[k].height).fill(owners, k + 1)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    inked = np.flatnonzero(solid.view(bool))
    stroke, claim = np.asarray(labels, np.int32).ravel()[inked], owners.ravel()[inked]

    pairs, votes = np.unique(stroke.astype(np.int64) * (len(boxes) + 1) + claim, return_counts=True)
    voters, claimants = np.divmod(pairs, len(boxes) + 1)
    order = np.argsort(votes * np.where(claimants > 0, 2, 1), kind="stable")  # a third in a box is enough to join it
    winner, support = np.zeros(count, np.int32), np.zeros(count)
    winner[voters[order]], support[voters[order]] = claimants[order], votes[order]  # the last write stands
    split = (support < WHOLE_STROKE * stats[:, cv2.CC_STAT_AREA]) & (winner > 0)
    strays = np.flatnonzero(winner[1:] == 0) + 1
    winner[strays] = len(boxes) + 1 + _group(stats[strays, :4])
    if len(np.unique(winner[1:])) > MAX_LINES:
        raise UserError(f"The mask has over {MAX_LINES} separate lines. Crop the photo, or clean the mask of specks.")
    owners[:] = 0
    owners.ravel()[inked] = np.where(split[stroke] & (claim > 0), claim, winner[stroke])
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


def _extents(owners: np.ndarray) -> dict[int, tuple[int, int, int, int]]:
    """Each owner's leftmost, top, rightmost and bottom pixel."""
    inked = np.flatnonzero(owners > 0)
    if not len(inked):
        return {}
    order = np.argsort(owners.ravel()[inked], kind="stable")
    numbers, starts = np.unique(owners.ravel()[inked[order]], return_index=True)
    y, x = np.divmod(inked[order], owners.shape[1])
    sides = [extreme.reduceat(axis, starts).tolist() for extreme in (np.minimum, np.maximum) for axis in (x, y)]
    return dict(zip(numbers.tolist(), zip(*sides, strict=True), strict=True))


def _reading_order(lines: list[Line]) -> tuple[Line, ...]:
    """From the top down, and from the left among lines that are level."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.y):
        if rows and line.box.y - rows[-1][0].box.y < min(line.height, rows[-1][0].height) / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return tuple(line for row in rows for line in sorted(row, key=lambda line: line.box.x))
