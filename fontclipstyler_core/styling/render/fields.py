"""Smooth planes that shapes are built from. Each is (h, w) float32, and a normal is (h, w, 2): its x and its y.

A *depth* is a signed distance in pixels, positive inside. It can be enlarged and still give a crisp edge.
"""

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, distance_from, scaled

JACOBI = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], np.float32) / 5


def smoothstep(plane: np.ndarray) -> np.ndarray:
    plane = plane.clip(0, 1)
    return plane * plane * (3 - 2 * plane)


def cover(depth: np.ndarray) -> np.ndarray:
    """0 to 1: how much of each pixel is inside."""
    return (depth + 0.5).clip(0, 1)


def length_of(vectors: np.ndarray) -> np.ndarray:
    x, y = cv2.split(vectors * vectors)
    return np.sqrt(x + y)  # OpenCV's magnitude rounds by where the array lies in memory, so no picture would repeat


def downhill(plane: np.ndarray) -> np.ndarray:
    """(h, w, 2): the way in which the plane falls, as long as its slope."""
    return cv2.merge([cv2.Scharr(plane, -1, dx, 1 - dx, scale=-1 / 32) for dx in (1, 0)])


def times(vectors: np.ndarray, plane: np.ndarray) -> np.ndarray:
    """(h, w, C) times (h, w), which is several times faster than broadcasting."""
    return vectors * cv2.merge([plane] * vectors.shape[2])


def outward(depth: np.ndarray, sigma: float) -> np.ndarray:
    """(h, w, 2): towards the nearest edge. It has unit length except on a ridge, where it passes through zero."""
    slope = blur(downhill(depth), sigma)
    return times(slope, 1 / np.maximum(length_of(slope), 0.6))


def depth_of(field: np.ndarray) -> np.ndarray:
    """The true depth of the region in which a smooth field is positive, to a fraction of a pixel.

    A distance transform knows only whole pixels, and its steps would show in every reflection. Inside, those of three
    contours, each a third of a pixel from the next, cancel.
    """
    near = field / np.maximum(length_of(downhill(field)), 1e-4)
    limit = max(field.shape)
    inside = sum(np.minimum(distance_from(near <= level), limit) - (near > level) for level in (-1 / 3, 0, 1 / 3))
    far = cv2.GaussianBlur(inside / 3 - np.minimum(distance_from(near > 0), limit) + 0.5, (0, 0), 0.7)
    return far + (near.clip(-2, 2) - far) * (1.5 - np.abs(far)).clip(0, 1)


def ridges(depth: np.ndarray, sigma: float, slope: float) -> np.ndarray:
    """bool: where a depth, smoothed by `sigma`, is less steep than this. Elsewhere its slope is 1."""
    return length_of(downhill(blur(depth, sigma))) < slope


def rounded(depth: np.ndarray, radius: float) -> np.ndarray:
    """With its corners rounded. Thin strokes and narrow gaps stay."""
    smooth = blur(cover(depth), radius)
    rounder = 2.5 * radius * (smooth - 0.5 * np.minimum(widest(smooth, radius) + 0.12, 1))
    spines = (depth > 0) & ridges(depth, 0.7, 0.45)
    rounder = np.maximum(rounder, 0.5 * radius - distance_from(spines))
    return depth_of(blur(np.minimum(rounder, depth + 0.03 * radius), 0.13 * radius))


def widest(plane: np.ndarray, radius: float) -> np.ndarray:
    """The greatest value nearby, smoothed."""
    side = 2 * round(radius) + 1
    return blur(cv2.dilate(plane, np.ones((side, side), np.uint8)), radius / 2)


def pillow(depth: np.ndarray, unit: float) -> np.ndarray:
    """The normal of the shape blown up like a balloon, with no crease along its spine. `unit` is half a stroke.

    The height is the root of u, where the Laplacian of u is -2. It is solved from coarse to fine.
    """
    size, squared = depth.shape[::-1], None
    coarsest = max(int(np.log2(max(unit, 1) / 2)), 0)
    for step in (2**k for k in range(coarsest, -1, -1)):
        grid = scaled(size, 1 / step)
        local = cv2.resize(depth, grid, interpolation=cv2.INTER_AREA)
        inside = (local / step).clip(0, 1)
        rounds = 50 if squared is None else 10
        squared = np.zeros_like(local) if squared is None else cv2.resize(squared, grid, interpolation=cv2.INTER_CUBIC)
        edge = (1 - inside) * local.clip(-2 * step) * (1.6 * unit) + inside * (0.4 * step * step)
        for _ in range(rounds):
            squared = cv2.filter2D(squared, -1, JACOBI) * inside + edge
    assert squared is not None
    squared = blur(squared, 0.06 * unit + 0.5)
    slope = downhill(squared) / 2
    return times(slope, 1 / np.sqrt(length_of(slope) ** 2 + squared.clip(0) + 1e-3))


def noise(shape: tuple[int, ...], across: float, down: float, seed: int) -> np.ndarray:
    """Smooth noise of about unit deviation, with features this many pixels wide and tall."""
    counts = [int(side / max(step, 1)) + 2 for side, step in zip(shape, (down, across), strict=False)]
    cells = np.random.default_rng(seed).standard_normal(counts, np.float32)
    return 1.2 * cv2.resize(cells, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def warped(plane: np.ndarray, x: np.ndarray | float, y: np.ndarray | float) -> np.ndarray:
    """Each pixel takes the value from this far to its right and below it."""
    rows, columns = np.indices(plane.shape[:2], np.float32)
    return cv2.remap(plane, np.add(columns, x), np.add(rows, y), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def moved(depth: np.ndarray, x: float, y: float) -> np.ndarray:
    matrix = np.array([[1, 0, x], [0, 1, y]], np.float32)
    return cv2.warpAffine(depth, matrix, depth.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def smooth_union(first: np.ndarray, second: np.ndarray, fillet: float) -> np.ndarray:
    """Two depths as one, which flow into each other."""
    overlap = (fillet - np.abs(first - second)).clip(0)
    return np.maximum(first, second) + overlap * overlap / (4 * fillet)
