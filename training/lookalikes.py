"""What the detector takes for a line of text, and is none. Each function gives the ink of one."""

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur
from training.layout import SUPERSAMPLING, TYPE_SIZE, Layout, stamp
from training.pictograms import pictogram
from training.scenes import noise


def _repeated(layout: Layout, shapes: list[np.ndarray], gap: float, missing: float = 0) -> np.ndarray:
    rng, canvas, left = layout.rng, layout.blank(), layout.left
    end, unevenness = layout.width * rng.uniform(0.6, 1.5), rng.choice([0, 0, 0.03])
    for count in range(200):
        size = layout.size * (1 + rng.normal(0, unevenness))
        target = layout.blank() if rng.random() < missing else canvas
        left += max(1, gap + stamp(target, shapes[count % len(shapes)], left, layout.top + layout.size - size, size))
        if left > end:
            break
    return layout.bent(canvas)


def windows(layout: Layout) -> np.ndarray:
    rng = layout.rng
    shape = np.full((40, rng.integers(22, 70)), 255, np.uint8)  # a narrower one is the letter I
    if rng.random() < 0.6:
        shape[:: rng.integers(9, 30)] = shape[:, :: rng.integers(9, 30)] = 0
    if rng.random() < 0.3:
        shape[:20] &= cv2.ellipse(np.zeros_like(shape), ((shape.shape[1] / 2, 20), shape.shape[::-1], 0), 255, -1)[:20]
    return _repeated(layout, [shape], layout.size * rng.uniform(0.1, 0.7), 0.1)


def bars(layout: Layout) -> np.ndarray:
    """A fence, stripes, or the ribs of a roof."""
    rng = layout.rng
    return _repeated(layout, [np.full((80, rng.integers(4, 30)), 255, np.uint8)], layout.size * rng.uniform(0.12, 0.4))


def frieze(layout: Layout) -> np.ndarray:
    """A border of leaves, scrolls or icons."""
    rng = layout.rng
    motifs = [pictogram(rng, TYPE_SIZE) for _ in range(rng.integers(1, 4))]
    motifs += [motif[:: rng.choice([1, -1]), ::-1] for motif in motifs[::-1]] * int(rng.integers(2))
    return _repeated(layout, list(map(np.ascontiguousarray, motifs)), layout.size * rng.uniform(-0.1, 0.3))


def silhouettes(layout: Layout) -> np.ndarray:
    """Snow on a ridge, a herd, a skyline, flaking paint: the light or dark parts of a photo, within a band."""
    rng, band = layout.rng, layout.blank()
    corners = np.multiply(
        (layout.left, layout.top, layout.width * rng.uniform(0.6, 1), layout.top + layout.size), SUPERSAMPLING
    )
    cv2.rectangle(band, corners[:2].astype(int).tolist(), corners[2:].astype(int).tolist(), 255, cv2.FILLED)
    grey = layout.surfaces.photo().mean(2) if rng.random() < 0.75 else noise(band[::2, ::2].shape, rng, layout.size / 4)
    relief = (blur(grey, rng.uniform(0.6, 2)) - blur(grey, layout.size / 3)) * rng.choice([1, -1]).item()
    relief = relief / (relief.std() + 1e-4) + 3 * (blur(layout.bent(band), layout.size / 8) - 1)
    return np.clip((relief - rng.uniform(0, 0.6)) * 4, 0, 1)


LOOKALIKES = (windows, bars, frieze, silhouettes)
