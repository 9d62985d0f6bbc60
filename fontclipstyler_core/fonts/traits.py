"""What can be measured of a design from its ink alone."""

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


def stem_of(ink: np.ndarray) -> float:
    """The mean width of the strokes in (h, w) ink from 0 to 255, in pixels: twice their area over their outline."""
    plane = np.pad(ink, 1).astype(np.float32)
    return float(2 * plane.sum() / (np.hypot(*np.gradient(plane)).sum() + 1e-6))
