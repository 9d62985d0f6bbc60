"""What the photo does to a line of text: its shade, its blur and its grain. New letters take the same."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, masked_blur, resize
from fontclipstyler_core.lettering.lines import Line

SHARP = 0.8  # the blur of a crisp photo's edges, which drawn edges already have
MAX_BLUR = 0.1  # of a stroke's width: past it, the material would be lost
MAX_GRAIN = 0.03


@dataclass(frozen=True, eq=False)
class SceneLight:
    shade: np.ndarray  # (h, w) float32: the light here, as a share of that on the line's brighter parts
    ground: float  # the sign's brightness, 0 to 1
    blur: float  # a Gaussian's sigma, in pixels drawn
    grain: float  # a standard deviation, of 1 for white


def measure_light(
    pixels: np.ndarray, strokes: np.ndarray, line: Line, size: tuple[int, int], scale: float
) -> SceneLight:
    """From (H, W, 3) pixels and (H, W) strokes around a line. The shade has `size`; `scale` is pixels drawn to one."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    small, ink = (resize(plane, size) * np.float32(1 / 255) for plane in (grey, strokes))
    height = line.height * size[0] / grey.shape[1]
    inside, outside = ink**4, (1 - ink) ** 4 * (blur(ink, 0.1 * height) > 0.03)

    def mean(weights: np.ndarray) -> float:
        return float((small * weights).sum() / (weights.sum() + 1e-6))

    def light(weights: np.ndarray) -> np.ndarray:
        local = masked_blur(small, weights, 0.12 * height, fallback=mean(weights))
        return np.log((local + 0.04) / (np.percentile(local[ink >= ink.max() / 2], 75) + 0.04))

    # Only where both the letters and the sign are darker is it shade, not paint.
    shade = np.exp(0.8 * np.maximum(light(inside), light(outside)).clip(-0.7, 0)).astype(np.float32)

    extra = min(np.sqrt(max(edge_blur(pixels, strokes, line) ** 2 - SHARP**2, 0)), MAX_BLUR * line.stroke_width)
    return SceneLight(shade, mean(outside), float(extra * scale), grain_of(grey[:: _step(line)]) * min(1, scale))


def _step(line: Line) -> int:
    return max(1, int(line.height / 100))  # a sample of the rows will do


def grain_of(grey: np.ndarray) -> float:
    """The deviation of the noise in (h, w) levels of 255, as a share of white."""
    roughness = np.abs(np.diff(grey.astype(np.int16), 2, axis=1))
    return min(float(np.percentile(roughness, 35)) / 255 * 0.9, MAX_GRAIN) if roughness.size else 0.0


def edge_blur(pixels: np.ndarray, strokes: np.ndarray, line: Line) -> float:
    """The sigma of the blur on the strokes' sides: a step's height over its steepest slope."""
    solid, step = (strokes > 127).view(np.uint8), _step(line)
    # In the channel that shows the letters best: they may differ from the sign in hue alone.
    contrast = np.subtract(cv2.mean(pixels, solid), cv2.mean(pixels, 1 - solid))
    grey = pixels[..., np.abs(contrast[: pixels.shape[2]]).argmax()]
    rows, columns = np.nonzero(np.diff(solid[::step], axis=1))
    radius = int(np.clip(line.stroke_width / 2, 2, 16))
    across = (columns[:, None] + np.arange(-radius, radius + 2)).clip(0, grey.shape[1] - 1)
    profiles = grey[rows[:, None] * step, across].astype(np.float32)
    profiles = profiles[np.ptp(profiles, axis=1) > 25]
    if len(profiles) < 8:
        return 0.0
    widths = np.ptp(profiles, axis=1) / np.abs(np.diff(profiles, axis=1)).max(1)
    return float(np.percentile(widths, 25) / np.sqrt(2 * np.pi))  # rows cross slanted edges too, which look softer
