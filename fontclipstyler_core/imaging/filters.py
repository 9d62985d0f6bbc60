"""Sizes, blurs, shifts and distances, for (h, w) or (h, w, C) arrays of pixels."""

import cv2
import numpy as np


def resize(pixels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """To (width, height), without aliasing."""
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1] and not np.any(np.mod(pixels.shape[:2], 2)):
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # OpenCV's fast path
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if size[0] < pixels.shape[1] else cv2.INTER_CUBIC)


def blur(plane: np.ndarray, sigma: float) -> np.ndarray:
    if sigma > 6:  # as smooth at a fraction of the cost
        small = cv2.resize(
            plane, [max(1, round(n * 3 / sigma)) for n in plane.shape[1::-1]], interpolation=cv2.INTER_AREA
        )
        return cv2.resize(cv2.GaussianBlur(small, (0, 0), 3), plane.shape[1::-1])
    return cv2.GaussianBlur(plane, (0, 0), max(sigma, 0.3))


def masked_blur(planes: np.ndarray, weights: np.ndarray, sigma: float, fallback: float | None = None) -> np.ndarray:
    """A blur in which each pixel of (h, w) or (h, w, C) planes counts by its (h, w) weight.

    Far from any weight, the result is the `fallback` value, or without one the plain blur.
    """
    weights, prior = (weights + np.float32(1e-4), 0) if fallback is None else (weights.astype(np.float32), 1e-3)
    per_plane = (*weights.shape, 1)[: planes.ndim]
    sums = blur(planes * weights.reshape(per_plane), sigma).reshape(planes.shape)
    return (sums + prior * (fallback or 0)) / (blur(weights, sigma).reshape(per_plane) + prior)


def scaled(size: tuple[int, int], scale: float) -> tuple[int, int]:
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def fitted(size: tuple[int, int], longest: int) -> tuple[int, int]:
    """A size, shrunk if its longer side is over `longest`."""
    return scaled(size, min(1, longest / max(size)))


def distance_from(strokes: np.ndarray) -> np.ndarray:
    """(h, w) float32 pixels to the nearest true one."""
    return cv2.distanceTransform((~strokes).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def shifted(plane: np.ndarray, x: float, y: float) -> np.ndarray:
    return cv2.warpAffine(plane, np.array([[1, 0, x], [0, 1, y]], np.float32), plane.shape[1::-1])


def swept(plane: np.ndarray, x: float, y: float) -> np.ndarray:
    """All that the plane's ink passes over on its way to an offset."""
    for halving in range(1, int(np.log2(np.hypot(x, y) + 1)) + 2):
        plane = np.maximum(plane, shifted(plane, x / 2**halving, y / 2**halving))
    return plane


def signed_distance(strokes: np.ndarray) -> np.ndarray:
    """(h, w) float32 pixels to the outline of a soft uint8 mask, positive inside a stroke."""
    solid = strokes > 127
    inside, outside = distance_from(~solid), distance_from(solid)
    whole_pixels = np.minimum(inside, max(strokes.shape)) - np.minimum(outside, max(strokes.shape))
    return whole_pixels - solid + strokes * np.float32(1 / 255)
