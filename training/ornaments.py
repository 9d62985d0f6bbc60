"""What a sign carries besides its text, which MaskNet must leave alone.

Each but `logo` takes the sign so far, the x where its line of text ends, and the letters' finish.
"""

from dataclasses import replace

import cv2
import numpy as np

from training.layout import SUPERSAMPLING, TYPE_SIZE, Layout, stamp
from training.pictograms import badge, drawing, pictogram
from training.scenes import Finish, cover, letter


def _drawn(layout: Layout, sign: np.ndarray, canvas: np.ndarray, finish: Finish, alike: float) -> np.ndarray:
    """`alike` is the chance that it is made as the letters are."""
    ink = layout.bent(canvas)
    return letter(sign, ink, finish if layout.rng.random() < alike else layout.surfaces.finish(sign, ink))[0]


def frame(layout: Layout, sign: np.ndarray, right: float, finish: Finish) -> np.ndarray:
    rng, canvas = layout.rng, layout.blank()
    layout.box(canvas, right, rng.uniform(0.14, 0.4), int(layout.size * SUPERSAMPLING * rng.uniform(0.02, 0.16)) + 1)
    return _drawn(layout, sign, canvas, finish, 0.5)


def rules(layout: Layout, sign: np.ndarray, right: float, finish: Finish) -> np.ndarray:
    """An underline, a form's rule or a tight box, which touches the letters and is often in their ink."""
    rng, canvas, size = layout.rng, layout.blank(), layout.size
    thickness = int(size * SUPERSAMPLING * rng.uniform(0.025, 0.12)) + 1
    if rng.random() < 0.45:
        layout.box(canvas, right, rng.uniform(-0.02, 0.08), thickness)
    else:
        y = layout.top + size * rng.choice([rng.uniform(0.96, 1.12), rng.uniform(0.76, 0.86)], p=(0.7, 0.3))
        ends = np.array([layout.left, right]) + size * rng.choice([0.05, 0.6, 20], 2) * (-1, 1)
        start, end = ((int(x * SUPERSAMPLING), int(y * SUPERSAMPLING)) for x in ends)
        cv2.line(canvas, start, end, 255, thickness)
    return _drawn(layout, sign, canvas, finish, 0.75)


def specks(layout: Layout, sign: np.ndarray, right: float, finish: Finish) -> np.ndarray:
    """Screws, chips, stars and dust, clear of the line, where they cannot be dots or commas."""
    rng, canvas, size = layout.rng, layout.blank(), layout.size
    for x, y in rng.random((rng.integers(2, 12), 2)) * (layout.width, layout.height):
        if not (layout.left - 0.5 * size < x < right + 0.5 * size and -0.2 < (y - layout.top) / size < 1.15):
            corners = rng.normal((x, y), size * rng.uniform(0.02, 0.09), (8, 2)) * SUPERSAMPLING
            cv2.fillPoly(canvas, [cv2.convexHull(corners.astype(np.int32))], 255)
    return _drawn(layout, sign, canvas, finish, 0.6)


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


def rails(layout: Layout, sign: np.ndarray, right: float, finish: Finish) -> np.ndarray:
    """Slats, struts or rings behind the letters, of nearly their colour."""
    rng, canvas, size = layout.rng, layout.blank(), layout.size * SUPERSAMPLING
    thickness, (height, width) = int(size * rng.uniform(0.02, 0.09)) + 1, canvas.shape
    if rng.random() < 0.5:
        for y in np.arange(rng.uniform(0, size / 2), height, size * rng.uniform(0.4, 1)):
            cv2.line(canvas, (0, int(y)), (width, int(y)), 255, thickness)
    else:
        centre = rng.uniform(0.2, 0.8, 2) * (width, height)
        for radius, turn in rng.uniform((0.7, 0), (3, 6.3), (rng.integers(1, 4), 2)):
            cv2.circle(canvas, centre.astype(int).tolist(), int(radius * size), 255, thickness)
            end = centre + width * np.array([np.cos(turn), np.sin(turn)])
            cv2.line(canvas, centre.astype(int).tolist(), end.astype(int).tolist(), 255, thickness)
    return cover(sign, layout.bent(canvas) * rng.uniform(0.5, 0.95), finish.fill)


def logo(layout: Layout, sign: np.ndarray, finish: Finish, left: float, width: float) -> np.ndarray:
    """An arrow, a pictogram, a badge or a drawing, level with the text and at most this wide."""
    rng, kind = layout.rng, layout.rng.random()

    def placed(ink: np.ndarray) -> np.ndarray:
        canvas, height = layout.blank(), min(width * ink.shape[0] / ink.shape[1], 1.35 * layout.size)
        stamp(canvas, np.ascontiguousarray(ink), left, layout.top + (layout.size - height) / 2, height)
        return canvas

    if kind < 0.14:
        planes = np.dstack([layout.bent(placed(plane)) for plane in drawing(rng).transpose(2, 0, 1)])
        return cover(sign, planes[..., 3], planes[..., rng.permutation(3)])
    if kind < 0.4:
        plate, device = map(placed, badge(rng, TYPE_SIZE))
        paint = layout.surfaces.colour()
        sign = letter(sign, layout.bent(plate), replace(finish, fill=paint) if rng.random() < 0.5 else Finish(paint))[0]
        return cover(sign, layout.bent(device), layout.surfaces.colour(paint))
    return _drawn(layout, sign, placed(pictogram(rng, TYPE_SIZE)), finish, 0.55)


def logos(layout: Layout, sign: np.ndarray, right: float, finish: Finish) -> np.ndarray:
    """Before the line or after it."""
    rng, size = layout.rng, layout.size
    if right < layout.left + 1.2 * size:  # beside a single letter, nothing tells which is which
        return sign
    for before in (True, False):
        width, gap = size * rng.uniform(0.8, 1.5), size * rng.uniform(0.1, 0.7)
        left = layout.left - gap - width if before else right + gap
        if rng.random() < 0.85 and -width < left < layout.width:
            sign = logo(layout, sign, finish, left, width)
    return sign
