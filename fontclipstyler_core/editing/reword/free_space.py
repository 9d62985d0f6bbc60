"""How much of the sign new text may take, and where in it the text goes."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, resize, scaled

MAX_GROWTH = 1.5  # letter heights at each end, beyond a quarter of the line's length
MAX_RISE = 0.35  # above and below
CLEARANCE = 0.3, 0.1  # kept free along and across
NARROWEST = 0.68  # letters are condensed this far before they are made smaller
HEIGHT = 32  # of the letters, while the sign is studied
STRONG_EDGE = 36  # of 255: this is a border however busy the ground, where text had better not spread anyway
CELL = 0.08  # ems to a side, in the map of a paragraph's area
PADDING = 0.4, 0.25  # ems between a paragraph and its border, along its rows and across them


def obstructions(ground: np.ndarray, taken: np.ndarray, behind: np.ndarray, height: float) -> np.ndarray:
    """A smaller bool map of the borders, edges and other text, for letters of this height in pixels.

    ground: erased planes. taken: (h, w) bool, on other text. behind: (h, w) bool, where the old text was.
    """
    size = scaled(taken.shape[::-1], min(1, HEIGHT / height))
    small, behind = blur(resize(ground, size), 1.3), resize(behind.astype(np.float32), size) > 0.5
    edges = np.linalg.norm(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), axis=2)
    usual = np.percentile(edges[behind], 75) if behind.any() else 0
    blocked = (
        cv2.morphologyEx(
            (edges > min(9 + 2 * usual, STRONG_EDGE)).view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)
        )
        > 0
    )
    blocked |= resize(taken.astype(np.float32), size) > 0.1
    blocked[[0, -1]] = blocked[:, [0, -1]] = True
    return blocked


@dataclass(frozen=True, eq=False)
class Area:
    """Where a paragraph may go."""

    free: np.ndarray  # (h, w) bool, in cells
    corner: np.ndarray  # the first cell's x and y, in ems

    @classmethod
    def around(cls, blocked: np.ndarray, old: np.ndarray, allowed: np.ndarray, corner: np.ndarray) -> "Area":
        """From (h, w) bool cells. What the old text covered is free, as long as it is allowed."""
        reach = [2 * round(ems / CELL) + 1 for ems in PADDING]
        near = cv2.dilate(blocked.view(np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, reach)) > 0
        return cls(np.pad((~near | old) & allowed, 1), corner - CELL)

    def span_across(self, x: float, top: float, foot: float) -> tuple[float, float]:
        """The first and last x that are free between two heights, on either side of this x."""
        first, last = self._cell(top + CELL, 1), self._cell(foot - CELL, 1)
        return self._span(self.free[first : max(first, last) + 1].all(0), x, 0)

    def span_down(self, x: float, y: float) -> tuple[float, float]:
        return self._span(self.free[:, self._cell(x, 0)], y, 1)

    def _cell(self, ems: float, axis: int) -> int:
        return int(np.clip(round((ems - self.corner[axis]) / CELL), 0, self.free.shape[1 - axis] - 1))

    def _span(self, free: np.ndarray, ems: float, axis: int) -> tuple[float, float]:
        if not free[cell := self._cell(ems, axis)]:
            return ems, ems
        first, last = cell + 1 - np.argmin(free[cell::-1]), cell - 1 + np.argmin(free[cell:])
        return float(first * CELL + self.corner[axis]), float(last * CELL + self.corner[axis])


def find_room(ground: np.ndarray, taken: np.ndarray, flat: np.ndarray, extent: np.ndarray) -> np.ndarray:
    """(2, 2) flat bounds, never less than the old text's own, that stop short of borders, edges and other text.

    flat: (h, w, 2). extent: the old text's length and height in pixels.
    """
    blocked = obstructions(ground, taken, (np.abs(flat) <= 1).all(2), extent[1])
    points, unit = resize(flat, blocked.shape[::-1])[blocked], 2 * extent[1] / extent  # a letter's height, when flat
    room = np.array([[-1.0, -1], [1, 1]])
    for axis, most in enumerate((1.5 + MAX_GROWTH * unit[0], 1 + MAX_RISE * unit[1])):
        level = np.abs(points[:, 1 - axis]) < 0.95
        for side, sign in enumerate((-1, 1)):
            ahead = sign * points[level, axis]
            nearest = ahead[ahead > 0.98].min(initial=np.inf) - CLEARANCE[axis] * unit[axis]
            room[side, axis] = sign * np.clip(nearest, 1, most)
    return room


def kept_to(room: np.ndarray, flat: np.ndarray, area: np.ndarray) -> np.ndarray:
    """The room, drawn in until it lies in the (h, w) bool area. Old text may run out of a box, or off the photo."""
    edge = np.pad(area, 1).view(np.uint8)
    points = flat[area & (cv2.erode(edge, np.ones((3, 3), np.uint8))[1:-1, 1:-1] == 0)]
    seen = flat[area & ((flat > room[0]) & (flat < room[1])).all(2)]
    room = np.array([seen.min(0), seen.max(0)], float) if len(seen) > 16 else room.copy()
    unit = np.abs([np.diff(flat[..., k], axis=axis).mean() for k in (0, 1) for axis in (0, 1)]).reshape(2, 2).max(1)
    while len(points := points[((points > room[0]) & (points < room[1])).all(1)]):
        depths = np.abs(points[:, None] - room) / unit  # pixels inside each of the four sides
        worst = depths.reshape(-1, 4).min(1).argmax()
        side, axis = np.unravel_index(depths[worst].argmin(), (2, 2))
        room[side, axis] = points[worst, axis]
    return room


def fit(bounds: np.ndarray, room: np.ndarray, anchor: float) -> np.ndarray:
    """Flat bounds, condensed, shrunk and moved until they lie in the room.

    `anchor` is the part of them that stays where it is: -1 their start, 1 their end, or 0 their middle.
    """
    size, space = bounds[1] - bounds[0], room[1] - room[0]
    zoom = min(1, space[1] / size[1], (space[0] / size[0]) ** 0.4, space[0] / size[0] / NARROWEST)
    size = np.minimum(size * zoom, space)
    start = np.array([np.interp(anchor, (-1, 1), bounds[:, 0] - (0, size[0])), bounds[0, 1] * zoom])
    start = start.clip(room[0], room[1] - size)
    return np.array([start, start + size])
