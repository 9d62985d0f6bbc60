"""What the photo does to a line of text: its light, its shade, its blur and its grain. New letters take the same."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, masked_blur, resize, scaled
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Line

SHARP = 0.8  # the blur of a crisp photo's edges, which drawn edges already have
MAX_BLUR = 0.07  # of a stroke's width: past it, the material would be lost
MAX_GRAIN = 0.03
STUDY_HEIGHT = 40  # letters are at most this tall while their light is measured
USUAL_SHADOW = (0.55, 0.83)  # where nothing tells otherwise, light comes from the upper left
MAX_CAST = 0.08  # the most that the light's colour takes from a channel


@dataclass(frozen=True, eq=False)
class SceneLight:
    shade: np.ndarray  # (h, w, 3) float32, small: the light's sRGB here, as a share of that on the brighter parts
    shadow: float  # the angle at which shadows fall, clockwise from the right
    wall: np.ndarray | None  # (3,): the sign's sRGB from 0 to 1, unless it is transparent
    blur: float  # a Gaussian's sigma, in the photo's pixels
    grain: float  # a standard deviation, of 1 for white


def measure_light(
    photo: Photo, plate: Photo, strokes: np.ndarray, line: Line, old_shadow: tuple[float, float] | None
) -> SceneLight:
    """From a window around a line, with its plain letters and without them, and their (H, W) strokes.

    `old_shadow` is the offset of the shadow that those letters cast, if they cast one.
    """
    size = scaled(photo.size, min(1, STUDY_HEIGHT / line.height))
    height = line.height * size[0] / photo.size[0]
    ink = resize(strokes, size) * np.float32(1 / 255)
    around = blur(ink, 0.1 * height) > 0.03
    if plate.alpha is not None and resize(plate.alpha, size)[around].sum() < 128 * around.sum():
        return SceneLight(np.ones((1, 1, 3), np.float32), float(np.arctan2(*USUAL_SHADOW[::-1])), None, 0, 0)
    lettered, bare = (resize(picture.seen, size) * np.float32(1 / 255) for picture in (photo, plate))

    def light(colours: np.ndarray, weights: np.ndarray) -> np.ndarray:
        grey = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY)
        local = masked_blur(grey, weights, 0.12 * height, fallback=cv2.mean(grey, around.view(np.uint8))[0])
        return np.log((local + 0.04) / (np.percentile(local[ink >= ink.max() / 2], 75) + 0.04))

    # Only where both the letters and the sign are darker is it shade, not paint. The same goes for a colour cast.
    shade = np.exp(0.8 * np.maximum(light(lettered, ink**4), light(bare, around)).clip(-0.7, 0))
    wall = np.array(cv2.mean(bare, around.view(np.uint8))[:3], np.float32)
    paints = np.array([wall, cv2.mean(lettered, (ink >= 0.8 * ink.max()).view(np.uint8))[:3]]) + 0.02
    cast = (paints / paints.max(1, keepdims=True)).max(0) ** 0.3
    colour = cast.clip(1 - MAX_CAST).astype(np.float32)

    extra = min(np.sqrt(max(edge_blur(photo.seen, strokes, line) ** 2 - SHARP**2, 0)), MAX_BLUR * line.stroke_width)
    grain = grain_of(cv2.cvtColor(photo.seen[:: _step(line)], cv2.COLOR_RGB2GRAY))
    return SceneLight(shade[..., None] * colour, _shadow_angle(bare, height, old_shadow), wall, float(extra), grain)


def _shadow_angle(wall: np.ndarray, height: float, old_shadow: tuple[float, float] | None) -> float:
    """As the old letters' shadow fell, or else away from the brighter side of the wall."""
    if old_shadow and old_shadow[1] >= 0:  # what lies above the letters is their side, seen from above
        return float(np.arctan2(old_shadow[1], old_shadow[0]))
    columns = np.log(np.median(wall.mean(2), 0) + 0.05)
    darkening = -float(np.median(np.diff(columns[:: max(1, round(height / 3))]))) if len(columns) > 2 * height else 0.0
    x, y = USUAL_SHADOW
    return float(np.arctan2(y, np.clip(x + 60 * darkening, -x, 1.5 * x)))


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
