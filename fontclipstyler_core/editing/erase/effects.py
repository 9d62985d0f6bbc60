"""What lies around a line's strokes and belongs to them: a soft edge, an outline, a glow, a shadow, raised sides."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, distance_from, masked_blur, resize, scaled, swept
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, size_of
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.lettering.scene_light import edge_blur
from fontclipstyler_core.models.masknet import STRIDE, label_strip

REACH = 0.46  # of the letters' height; the background promise allows a half
HEIGHTS = (22, 36)  # letters are studied at least and at most this tall
MAX_STRIP_PIXELS = 400_000
ALL_ROUND = 0.85  # the share of a ring round the strokes that an outline or a glow takes
LIKE, LOPSIDED = 0.24, 0.18  # correlations: a shadow has at least this one, and this much more than its opposite side


def see_trace(photo: Photo, line: Line, window: Window) -> tuple[np.ndarray, np.ndarray]:
    """MaskNet's (h, w) logits in a window of the photo: for the strokes near the line, and for their trace."""
    outer = line.box.grown(REACH * line.height, REACH * line.height)
    scale = min(float(np.clip(line.height, *HEIGHTS)) / line.height, (MAX_STRIP_PIXELS / outer.area) ** 0.5)
    rows, columns = (max(3, int(np.ceil(side * scale / STRIDE))) * STRIDE for side in (outer.height, outer.length))
    strokes, trace, _ = label_strip(line.box.straightened(photo.seen, scale, (rows, columns)))
    matrix = line.box.moved(-window[1].start, -window[0].start).from_strip(scale, trace.shape)
    strokes, trace = (cv2.warpAffine(each, matrix, size_of(window), borderValue=(-9,)) for each in (strokes, trace))
    return strokes, trace


@dataclass(frozen=True)
class Effects:
    """In the photo's pixels."""

    softness: float  # the sigma of the edges' blur
    width: float  # how far from the strokes something shows all round
    outline: float  # and how much of that is an outline or a glow
    offset: tuple[float, float] | None  # where their shadow or their sides lie
    reach: float  # past which nothing may change

    @classmethod
    def measure(
        cls, planes: np.ndarray, strokes: np.ndarray, trace: np.ndarray, others: np.ndarray, line: Line
    ) -> "Effects":
        """From a window's planes, and (h, w): this line's uint8 strokes, the trace's logits, and others' strokes."""
        softness, scale = edge_blur(planes, strokes, line), min(1, HEIGHTS[1] / line.height)
        size, height = scaled(strokes.shape[::-1], scale), line.height * scale
        trace, distance = resize(trace, size), distance_from(resize(strokes, size) > 100)
        own = (distance < distance_from(resize(others, size) > 100)) & (distance < REACH * height)
        rings = np.ceil(distance[own]).astype(int)
        shares = np.bincount(rings, trace[own] > 0, 2) / np.bincount(rings, minlength=2).clip(1)
        extent = int(np.append(shares[1:] < ALL_ROUND, True).argmax())
        outline = extent / scale - 2 * softness - 1.5 / scale
        rim = max(0, outline * scale)
        bare = own & (distance > rim + 1 + softness * scale)
        offset = _one_side(resize(planes, size), trace, distance <= rim, bare, height)
        width = max(extent / scale, 0.6 + 2 * softness) + 1 + 0.03 * line.height
        offset = offset and (offset[0] / scale, offset[1] / scale)
        return cls(softness, float(width), max(outline, 0), offset, REACH * line.height)

    def covering(self, strokes: np.ndarray) -> np.ndarray:
        """(h, w) bool: where uint8 strokes with these effects would change their ground."""
        distance = distance_from(strokes > 127)
        covered = distance <= self.width
        return (covered | self.shaded(strokes)) & (distance <= self.reach)

    def shaded(self, strokes: np.ndarray) -> np.ndarray:
        """(h, w) bool: where their shadow or their sides lie."""
        if not self.offset:
            return np.zeros(strokes.shape, bool)
        x, y = self.offset
        return distance_from(swept(strokes, 1.1 * x, 1.1 * y) > 127) <= self.width + 0.1 * np.hypot(x, y)


def _one_side(
    planes: np.ndarray, trace: np.ndarray, body: np.ndarray, bare: np.ndarray, height: float
) -> tuple[float, float] | None:
    """The offset at which the bare ground shows a second copy of the letters' body, if it does.

    MaskNet traces a shadow that lies far off only in part, but its shape is known, so a correlation finds all of it.
    """
    radius, seen = max(2, round(REACH * height)), bare.astype(np.float32)
    detail = (planes - masked_blur(planes, bare, 0.15 * height)) * seen[..., None]
    shape = blur(body.astype(np.float32), 0.7) - blur(body.astype(np.float32), 0.15 * height)

    def at_offsets(plane: np.ndarray, template: np.ndarray) -> np.ndarray:
        return cv2.matchTemplate(np.pad(plane, radius), template, cv2.TM_CCORR)

    possible = ((trace + 5) / 4).clip(0, 1)  # or the edge of the sign would pass for one
    products = np.linalg.norm([at_offsets(plane * possible, shape) for plane in cv2.split(detail)], axis=0)
    energy = np.square(detail).sum() + 16 * seen.sum() + 1
    likeness = products / np.sqrt(energy * (at_offsets(seen, shape**2).clip(0) + 0.1 * np.square(shape).sum() + 1e-6))
    best = np.unravel_index(likeness.argmax(), likeness.shape)
    x, y = float(best[1] - radius), float(best[0] - radius)
    lopsided = likeness[best] - likeness[::-1, ::-1][best]
    return (x, y) if likeness[best] > LIKE and lopsided > LOPSIDED and max(abs(x), abs(y)) < radius else None
