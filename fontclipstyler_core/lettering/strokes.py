"""What can be measured of letters from their strokes alone: how wide they are, and how they lean."""

import cv2
import numpy as np

MAX_SLANT = 0.6


def slant_of(ink: np.ndarray) -> float:
    """The lean of the stems in (h, w) ink, as pixels to the right for each one up."""
    edges = cv2.Sobel(cv2.GaussianBlur(ink.astype(np.float32), (0, 0), 0.8), -1, 1, 0)
    rows, columns = np.nonzero(np.abs(edges) > 0.15 * np.abs(edges).max())
    weights, reach = edges[rows, columns], MAX_SLANT * len(ink)

    def sharpness(slant: float) -> float:
        places = (columns + slant * rows + reach) * 4
        profile = np.bincount(places.astype(int), weights).astype(np.float32)
        return float(np.square(cv2.GaussianBlur(profile, (0, 0), 3)).sum()) * (1 - 0.6 * abs(slant))

    return max(np.linspace(-MAX_SLANT, MAX_SLANT, 49).tolist(), key=sharpness) if len(rows) else 0.0


def stroke_width(strokes: np.ndarray) -> float:
    """The mean width of (h, w) uint8 strokes, in pixels: twice their area over the length of their outline."""
    solid = (strokes > 127).view(np.uint8)
    contours, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return 2 * cv2.countNonZero(solid) / max(2, sum(map(len, contours)))


def stem_widths(ink: np.ndarray) -> np.ndarray:
    """(2,): the usual thickness of upright stems, and of level ones. A mean width cannot show their contrast."""

    def usual(rows: np.ndarray) -> float:
        edges = np.flatnonzero(np.diff((np.pad(rows, 1) > 127).ravel()))
        return float(np.percentile(edges[1::2] - edges[::2], 40))

    return np.array([usual(ink), usual(ink.T)])
