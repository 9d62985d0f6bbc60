"""What lies around a line's strokes and belongs to them: a soft edge, an outline, a glow, a shadow, raised sides."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.editing.erase.inpainting import spread
from fontclipstyler_core.imaging.filters import blur, distance_from, masked_blur, resize, scaled, swept
from fontclipstyler_core.imaging.windows import Window
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.lettering.scene_light import edge_blur

REACH = 0.46  # of the letters' height; the background promise allows a half
HEIGHT = 56  # letters are studied at most this tall
FAR = (0.28, 0.42)  # the distances, in letter heights, at which the ground is taken to be bare
MAX_OFFSET = 0.22
SCRAP = 0.25
CALM = 8  # of 255: how much a ground may vary, for a mark on it to be told from its pattern
WIDEST_OUTLINE = 0.11  # an even band wider than this is a plate; only a glow, which fades, goes farther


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
        cls, planes: np.ndarray, strokes: np.ndarray, others: np.ndarray, line: Line, window: Window
    ) -> "Effects":
        """From the planes, and the (h, w) uint8 strokes of this line and of the others, in a window of the photo."""
        softness = edge_blur(planes, strokes, line)
        scale = min(1, HEIGHT / line.height)
        size, height = scaled(strokes.shape[::-1], scale), line.height * scale
        small, solid = resize(planes, size), resize(strokes, size) > 100
        distance, free = distance_from(solid), distance_from(resize(others, size) > 60) > 0.15 * height
        # On a plain ground the faintest ring of sharpening or JPEG would show, and a wider hole costs nothing.
        bare = free & (distance > 2 + 3 * softness * scale)
        pattern = np.abs(small - masked_blur(small, bare, 2)).max(2)[bare & (distance < 0.25 * height + 4)]
        plain = np.exp(-np.percentile(pattern, 75) / 5) if pattern.size else 1
        fringe = float(min(0.6 + 2 * softness + plain * (2 + softness + 0.05 * line.height), 0.35 * line.height))
        rows, columns = np.indices(solid.shape)
        points = (np.dstack([columns, rows]) + 0.5) / scale + (window[1].start, window[0].start) - 0.5
        beyond_box = (np.abs(line.box.local(points)) - (line.box.length / 2, line.box.height / 2)).max(2) * scale
        edge = (0.6 + 2 * softness) * scale
        outline = _all_round(small, distance, free, beyond_box, height, edge)
        offset = _one_side(small, distance <= outline, free & (distance > max(outline + 0.5, edge)), height)
        width = max(fringe, (1.25 * outline + 1) / scale + plain * 0.03 * line.height)
        return cls(
            softness, width, outline / scale, offset and (offset[0] / scale, offset[1] / scale), REACH * line.height
        )

    def covering(self, strokes: np.ndarray) -> np.ndarray:
        """(h, w) bool: the uint8 strokes with their effects."""
        distance = distance_from(strokes > 127)
        covered = distance <= self.width
        if self.offset:
            x, y = self.offset
            passed = swept(strokes, 1.2 * x, 1.2 * y) > 127
            covered |= distance_from(passed) <= self.width + 0.35 * np.hypot(x, y) + 0.04 * self.reach
        return covered & (distance <= self.reach)


def leftover_marks(planes: np.ndarray, hole: np.ndarray, foreign: np.ndarray, height: float) -> np.ndarray:
    """(h, w) bool: marks by the hole that stand out from a calm ground and go no farther, such as a missed serif."""
    scale = min(1, HEIGHT / height)
    size, height = scaled(hole.shape[::-1], scale), height * scale
    small, known = resize(planes, size), resize(foreign.astype(np.float32), size) < 0.3
    distance = distance_from(resize(hole.astype(np.float32), size) > 0.3)
    bare = known & (distance > 0.03 * height)
    for _ in range(3):
        apart = np.linalg.norm(small - masked_blur(small, bare, 0.2 * height), axis=2)
        usual = masked_blur(np.minimum(apart, 16)[..., None], bare, 0.2 * height)[..., 0]
        odd = known & (apart > 9 + 3 * usual)
        bare &= ~odd
    count, labels = cv2.connectedComponents(odd.view(np.uint8))
    nearest, farthest = np.full(count, np.inf, np.float32), np.zeros(count, np.float32)
    np.minimum.at(nearest, labels[odd], distance[odd])
    np.maximum.at(farthest, labels[odd], distance[odd])
    small_enough = (farthest < SCRAP * height) & (np.bincount(labels.ravel()) < 0.15 * height**2)
    beside = known & (distance < 2.5)
    marks = ((nearest < 2) & small_enough)[labels] & (usual < CALM) & (odd[beside].sum() < 0.35 * beside.sum())
    return cv2.resize(cv2.dilate(marks.view(np.uint8), np.ones((5, 5), np.uint8)), hole.shape[::-1]) > 0


def _all_round(
    planes: np.ndarray, distance: np.ndarray, free: np.ndarray, beyond_box: np.ndarray, height: float, fringe: float
) -> float:
    """The distance out to which the usual colour is not yet the ground's."""
    far = planes[free & (distance > FAR[0] * height) & (distance < FAR[1] * height)]
    if len(far) < 20:
        return 0
    ground = np.median(far, 0)
    apart = np.linalg.norm(planes - ground, axis=2)
    tolerance = 7 + 0.8 * np.median(np.linalg.norm(far - ground, axis=1))
    ring, colours = max(2, round(fringe)), list[np.ndarray]()
    while ring <= FAR[0] * height and (band := free & (np.ceil(distance) == ring)).sum() > 10:
        colour = np.median(planes[band], 0)
        uneven = np.mean(np.linalg.norm(planes[band] - colour, axis=1) > apart[band]) > 0.15
        if uneven or np.linalg.norm(colour - ground) < tolerance:
            break
        ring, colours = ring + 1, [*colours, colour]
    if not colours:
        return 0
    first, middle = np.linalg.norm([colours[0] - ground, colours[len(colours) // 2] - ground], axis=1)
    if ring > WIDEST_OUTLINE * height + fringe and middle > 0.7 * first:
        return 0
    # An outline follows the letters. A plate, which must stay, fills their gaps and corners too.
    gaps = free & (distance > ring + 0.5) & (beyond_box < 0.7 * ring)
    like_trim = np.linalg.norm(planes[gaps] - colours[0], axis=1) < apart[gaps]
    return ring - 1 if gaps.sum() > 0.01 * height**2 and like_trim.mean() < 0.4 else 0


def _one_side(planes: np.ndarray, body: np.ndarray, outside: np.ndarray, height: float) -> tuple[float, float] | None:
    """The offset at which a copy of the letters best explains how one side of them differs from the other."""
    radius = max(2, round(MAX_OFFSET * height))
    if not outside.any():
        return None
    residual = (planes - blur(spread(planes, outside), 0.5 * height)) * outside[..., None]
    template = body.astype(np.float32)

    def at_offsets(plane: np.ndarray) -> np.ndarray:
        return cv2.matchTemplate(np.pad(plane.astype(np.float32), radius), template, cv2.TM_CCORR)

    sums, area = np.dstack([at_offsets(plane) for plane in cv2.split(residual)]), at_offsets(outside).clip(0) + height
    means = sums / area[..., None]
    strength, opposite = np.linalg.norm(means, axis=2), means[::-1, ::-1]
    lopsided = np.minimum(np.linalg.norm(means - opposite, axis=2), 2 * (strength - 0.5 * strength[::-1, ::-1]))
    row, column = np.unravel_index((lopsided * np.sqrt(area)).argmax(), area.shape)
    x, y = int(column) - radius, int(row) - radius
    step = means[row, column] - opposite[row, column]
    here, there = (residual[np.roll(body, (k * y, k * x), (0, 1)) & outside] @ step for k in (1, -1))
    if max(abs(x), abs(y)) == radius or np.linalg.norm(step) < 12 or min(len(here), len(there)) < height:
        return None
    # A shadow darkens nearly every pixel on its side. The edge of a sign, or a texture, darkens only some.
    return (float(x), float(y)) if np.percentile(here, 25) > np.percentile(there, 65) else None
