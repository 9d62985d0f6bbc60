"""A glyph as a square of signed distance: float32 pixels to its outline, positive in the ink."""

import cv2
import numpy as np

from fontclipstyler_core.fonts.typesetting import Ink
from fontclipstyler_core.imaging.filters import blur, resize, signed_distance

SIZE = 256  # pixels to the em
TILE = 320
BASELINE = 248  # from the tile's top; the glyph's advance is centred across it
KEPT = 0.42  # the share of each stroke's width, and of each gap's, that no method may take
MAX_DEPTH = 40


def tile_of(ink: Ink, middle: float, width: float = 1) -> np.ndarray:
    """Ink drawn at SIZE, scaled across by `width`, with the point `middle` ems from its origin in the centre."""
    place = [[width, 0, TILE / 2 + (ink.left - middle * SIZE) * width], [0, 1, BASELINE + ink.top]]
    return depth_of(cv2.warpAffine(ink.pixels, np.array(place), (TILE, TILE)))


def depth_of(ink: np.ndarray) -> np.ndarray:
    return signed_distance(ink).clip(-MAX_DEPTH, MAX_DEPTH)


def ink_of(depth: np.ndarray) -> np.ndarray:
    return ((depth + 0.5).clip(0, 1) * 255).astype(np.uint8)


def shrunk(depth: np.ndarray, side: int) -> np.ndarray:
    """At `side` pixels to a tile, still in the full tile's pixels."""
    return resize(depth, (round(depth.shape[1] * side / TILE), round(depth.shape[0] * side / TILE)))


def guarded(depth: np.ndarray, plain: np.ndarray) -> np.ndarray:
    """The glyph, but with every stroke of the plain one still drawn, and every gap of it still open."""
    smooth = blur(plain, 1)
    ridge = np.hypot(*np.gradient(smooth)) < 0.5

    def core(side: int) -> np.ndarray:
        spine = ridge & (side * plain > 0.7) & (np.abs(smooth) < MAX_DEPTH - 8)
        if not spine.any():
            return np.full_like(plain, -MAX_DEPTH)
        distance, nearest = cv2.distanceTransformWithLabels(
            (~spine).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
        )
        radius = np.maximum(KEPT * np.abs(plain[spine]), 1.5)
        return blur(radius[nearest - 1] - distance + 0.5, 0.8)

    return np.minimum(np.maximum(depth, core(1)), -core(-1))
