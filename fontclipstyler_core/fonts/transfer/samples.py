"""Multiply a design's few letters into many glyph-like pictures: cut their strokes apart, and recombine them."""

import cv2
import numpy as np

from fontclipstyler_core.fonts.transfer.tiles import SIZE, TILE, depth_of

STRAIGHT = 0.22  # ems: ink in a run this long, across or down, is a straight stroke


def strokes_of(ink: np.ndarray) -> list[np.ndarray]:
    """The upright, the level and the remaining strokes of a row of letters, each cropped, as uint8."""
    solid, length = (ink > 127).view(np.uint8), round(STRAIGHT * SIZE)
    straight = [
        cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((2 * length, 1), (1, length))
    ]
    # Each keeps a little of what surrounds it, or it would lose its serifs and its rough edge.
    regions = [cv2.dilate(region, np.ones((21, 21), np.uint8)) * solid for region in straight]
    pieces = []
    for region in (*regions, solid - straight[0] * solid):
        _, labels, stats, _ = cv2.connectedComponentsWithStats(region)
        for label, (left, top, width, height, _) in enumerate(stats[1:], 1):
            if length < max(width, height) < SIZE:
                window = slice(top, top + height), slice(left, left + width)
                pieces.append(ink[window] * (labels[window] == label))
    return pieces or [ink[:SIZE, :SIZE]]


def recombined(pieces: list[np.ndarray], fullness: float, rng: np.random.Generator) -> np.ndarray:
    """A tile's depth, with strokes added until about `fullness` of it is ink. They may cross, but not merge."""
    tile, margin = np.zeros((TILE, TILE), np.uint8), (TILE - SIZE) // 2
    for _ in range(40):
        piece = pieces[rng.integers(len(pieces))]
        top, left = (margin + rng.integers(SIZE - side + 1) for side in piece.shape)
        window = np.s_[top : top + piece.shape[0], left : left + piece.shape[1]]
        if np.sum((cv2.dilate(tile, np.ones((13, 13), np.uint8))[window] > 0) & (piece > 0)) < 0.3 * np.sum(piece > 0):
            np.maximum(tile[window], piece, out=tile[window])
        if tile.mean() > 255 * fullness:
            break
    return depth_of(tile)
