"""How much of the sign new text may take, and where in it the text goes."""

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, resize, scaled

MAX_GROWTH = 1.5  # letter heights at each end, beyond a quarter of the line's length
MAX_RISE = 0.35  # above and below
CLEARANCE = 0.3, 0.1  # kept free along and across
NARROWEST = 0.68  # letters are condensed this far before they are made smaller
HEIGHT = 32  # of the letters, while the sign is studied


def find_room(ground: np.ndarray, taken: np.ndarray, flat: np.ndarray, extent: np.ndarray) -> np.ndarray:
    """(2, 2) flat bounds, never less than the old text's own, that stop short of borders, edges and other text.

    ground: erased planes. taken: (h, w) bool. flat: (h, w, 2). extent: the old text's length and height in pixels.
    """
    size = scaled(taken.shape[::-1], min(1, HEIGHT / extent[1]))
    small, flat = blur(resize(ground, size), 1.3), resize(flat, size)
    edges = np.linalg.norm(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), axis=2)
    behind = (np.abs(flat) <= 1).all(2)
    usual = np.percentile(edges[behind], 90) if behind.any() else 0
    blocked = cv2.morphologyEx((edges > 9 + 1.5 * usual).view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)) > 0
    blocked |= resize(taken.astype(np.float32), size) > 0.1
    blocked[[0, -1]] = blocked[:, [0, -1]] = True
    points, unit = flat[blocked], 2 * extent[1] / extent  # a letter's height, in flat coordinates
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

    `anchor` is the end of the old text that the new keeps to: -1 its start, 1 its end, or 0 its middle.
    """
    size, space = bounds[1] - bounds[0], room[1] - room[0]
    zoom = min(1, space[1] / size[1], (space[0] / size[0]) ** 0.4, space[0] / size[0] / NARROWEST)
    size = np.minimum(size * zoom, space)
    start = np.array([anchor - (anchor + 1) / 2 * size[0], bounds[0, 1] * zoom])
    start = start.clip(room[0], room[1] - size)
    return np.array([start, start + size])
