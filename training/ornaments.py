"""What a sign carries besides its text, which MaskNet must leave alone.

Each takes the sign so far, the x where its line of text ends, and the letters' finish.
"""

import cv2
import numpy as np

from training.layout import SUPERSAMPLING, TYPE_SIZE, Layout, stamp
from training.scenes import Finish, cover, letter
from training.typefaces import pictogram


def _drawn(layout: Layout, sign: np.ndarray, canvas: np.ndarray, finish: Finish, alike: float) -> np.ndarray:
    """`alike` is the chance that it is made as the letters are."""
    ink = layout.bent(canvas)
    return letter(sign, ink, finish if layout.rng.random() < alike else layout.surfaces.finish(sign, ink))[0]


def frame(layout: Layout, sign: np.ndarray, right: float, finish: Finish) -> np.ndarray:
    rng, canvas = layout.rng, layout.blank()
    layout.box(canvas, right, rng.uniform(0.14, 0.4), int(layout.size * SUPERSAMPLING * rng.uniform(0.02, 0.16)) + 1)
    return _drawn(layout, sign, canvas, finish, 0.5)


def bulbs(layout: Layout, sign: np.ndarray, right: float, finish: Finish) -> np.ndarray:
    """Lamps or rivets all round the text."""
    rng, canvas, size = layout.rng, layout.blank(), layout.size
    left, top = np.subtract((layout.left, layout.top), size * rng.uniform(0.12, 0.5, 2))
    right, foot = np.add((right, layout.top + size), size * rng.uniform(0.12, 0.5, 2))
    corners = np.array([(left, top), (right, top), (right, foot), (left, foot)]) + size * rng.normal(0, 0.05, (4, 2))
    step, radius = size * rng.uniform(0.25, 0.8), int(size * rng.uniform(0.06, 0.2)) + 1
    for start, end in zip(corners, np.roll(corners, 1, 0), strict=True):
        for centre in np.linspace(start, end, int(np.hypot(*(end - start)) / step) + 1, endpoint=False):
            if rng.random() < 0.8:
                cv2.circle(canvas, (centre * SUPERSAMPLING).astype(int).tolist(), radius, 255, cv2.FILLED)
    if finish.glow:
        return letter(sign, layout.bent(canvas), layout.surfaces.neon())[0]
    return _drawn(layout, sign, canvas, finish, 0.4)


def icons(layout: Layout, sign: np.ndarray, right: float, finish: Finish) -> np.ndarray:
    """An arrow, a pictogram or a logo, before the line or after it."""
    rng, canvas, size = layout.rng, layout.blank(), layout.size
    if right < layout.left + 1.2 * size:  # beside a single letter, nothing tells which is which
        return sign
    for before in (True, False):
        icon, height, gap = pictogram(rng, TYPE_SIZE), size * rng.uniform(0.8, 1.35), size * rng.uniform(0.15, 0.9)
        left = layout.left - gap - height * icon.shape[1] / icon.shape[0] if before else right + gap
        if rng.random() < 0.85:
            stamp(canvas, icon, left, layout.top + (size - height) / 2, height)
    if not canvas.any():
        return sign
    if rng.random() < 0.4:  # in two colours
        outlines, _ = cv2.findContours(canvas // 128, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        solid = cv2.fillPoly(layout.blank(), [cv2.convexHull(outline) for outline in outlines], 255)
        sign = cover(sign, layout.bent(solid), layout.surfaces.colour())
    return _drawn(layout, sign, canvas, finish, 0.4)
