"""Where added text goes: in a box that can be turned and bent, or along a drawn curve."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.editing.write.curve import Curve
from fontclipstyler_core.imaging.windows import Window, bounds_of
from fontclipstyler_core.lettering.arc import Arc
from fontclipstyler_core.lettering.box import UPRIGHT_RATIO, Box
from fontclipstyler_core.lettering.lines import Lettering

RING = 2 * np.pi
RING_LETTERS = 0.45  # the height of the letters round a drawn ring, in its radii
ROUND_ENOUGH, CLOSED_ENOUGH = 0.22, 0.85  # a ring's wobble, in radii, and the share of a turn that it must go
STRAIGHT_ENOUGH = 0.07  # of a drag's length: how far it may stray and still mean a box
FLATTEST = 6  # a level drag stands for a box this many times as long as it is tall
# As shares of the photo's sides.
SIDE_MARGIN, CLEARANCE = 0.15, 0.03
BAND_HEIGHTS = (0.24, 0.18, 0.12)
COVERING_COST, HEIGHT_GAIN = 30, 4  # against the distance from the photo's middle


@dataclass(frozen=True)
class Placement:
    """The text fills `box`, whose middle line is then bent into an arc, or laid along the curve."""

    box: Box
    bend: float = 0  # radians from one end to the other: positive for an arch, and RING for a ring
    curve: tuple[tuple[float, float], ...] = ()  # along and across the box from its centre, in its lengths

    @classmethod
    def in_window(cls, window: Window) -> "Placement":
        left, top, right, bottom = bounds_of(window)
        return cls(Box((left + right - 1) / 2, (top + bottom - 1) / 2, right - left, bottom - top))

    @classmethod
    def along(cls, mask: np.ndarray) -> "Placement":
        """Along the stroke in a (H, W) uint8 mask of the photo's size."""
        if ring := cls._ring(np.argwhere(mask > 127)[:, ::-1]):
            return ring
        curve = Curve.through(mask)
        to_edge = float(np.minimum(curve.points, np.subtract(mask.shape[::-1], curve.points)).min())
        x, y = curve.points[len(curve.points) // 2].tolist()
        box = Box(x, y, curve.length, float(min(curve.tallest, max(12, 1.8 * to_edge))))
        return cls(
            box, curve=tuple((along, across) for along, across in (box.local(curve.points) / box.length).tolist())
        )

    @classmethod
    def from_gesture(cls, points: np.ndarray, size: tuple[int, int]) -> "Placement":
        """From the (N, 2) path of a pointer: a click, a straight drag across a box, or a curve to follow."""
        (x, y), (width, height) = (points[0] + points[-1]) / 2, np.abs(points[-1] - points[0])
        if np.ptp(points, axis=0).max() < max(size) / 50:
            length = min(0.4 * size[0], 2 * max(min(x, size[0] - x), 0.1 * size[0]))
            return cls(Box(float(x), float(y), float(length), float(length) / 4))
        chord = Box(x, y, np.hypot(width, height), 0, np.arctan2(*(points[-1] - points[0])[::-1]))
        if np.abs(chord.local(points)[:, 1]).max() < STRAIGHT_ENOUGH * chord.length:
            sides = np.maximum((width, height), max(width, height) / FLATTEST)
            return cls(Box(float(x), float(y), *sides.tolist()))
        mask = np.zeros(size[::-1], np.uint8)
        cv2.polylines(mask, [points.round().astype(np.int32)], False, (255,), max(3, max(size) // 150))
        return cls.along(mask)

    @classmethod
    def clear_of(cls, lettering: Lettering) -> "Placement":
        """Across the photo and near its middle, but off the text that is there."""
        width, height = lettering.size
        inked = lettering.mask[:, int(SIDE_MARGIN * width) : int((1 - SIDE_MARGIN) * width) + 1].max(1) > 0

        def cost(band: tuple[float, float]) -> float:
            top, tall = band
            covered = inked[int((top - CLEARANCE) * height) : int((top + tall + CLEARANCE) * height) + 1].mean()
            return COVERING_COST * covered + abs(top + tall / 2 - 0.5) - HEIGHT_GAIN * tall

        bands = [(top, tall) for tall in BAND_HEIGHTS for top in np.linspace(CLEARANCE, 1 - CLEARANCE - tall, 41)]
        top, tall = min(bands, key=cost)
        return cls(Box(width / 2, float(top + tall / 2) * height, (1 - 2 * SIDE_MARGIN) * width, tall * height))

    @classmethod
    def _ring(cls, points: np.ndarray) -> "Placement | None":
        """If the (N, 2) points of a stroke go nearly all round a circle."""
        if len(points) < 12:
            return None
        centre = (points.min(0) + points.max(0)) / 2
        radii, angles = np.hypot(*(points - centre).T), np.arctan2(*(points - centre).T)
        radius, coverage = float(radii.mean()), np.mean(np.histogram(angles, 36, (-np.pi, np.pi))[0] > 0)
        if coverage < CLOSED_ENOUGH or radii.std() > ROUND_ENOUGH * radius:
            return None
        return cls(Box(float(centre[0]), float(centre[1]) - radius, RING * radius, RING_LETTERS * radius), RING)

    @property
    def is_straight(self) -> bool:
        return not self.bend and not self.curve

    @property
    def is_tall(self) -> bool:
        """Whether Japanese should run down it."""
        if self.curve:
            return self._curve.upright
        return self.box.height > UPRIGHT_RATIO * self.box.length

    @property
    def _arc(self) -> Arc:
        return Arc(**vars(self.box), curvature=self.bend / self.box.length)

    @property
    def _curve(self) -> Curve:
        return Curve(np.multiply(self.curve, self.box.length) @ self.box.axes + (self.box.x, self.box.y))

    def as_column(self, turn: int = 1) -> "Placement":
        """The same place, for text that is read downwards. A turn of -1 undoes that."""
        box = self.box
        return (
            self
            if self.curve
            else Placement(Box(box.x, box.y, box.height, box.length, box.angle + turn * np.pi / 2), self.bend)
        )

    def points_at(self, along: np.ndarray, across: float) -> np.ndarray:
        """(N, 2) in the photo, for (N,) distances along the middle line from its middle, and one across it."""
        if self.curve:
            return self._curve.points_at(along, across)
        return self._arc.placed(np.column_stack([along, np.full(len(along), across)]))

    def outline(self) -> np.ndarray:
        """(N, 2): a polygon round all that the text may take."""
        along = np.linspace(-0.5, 0.5, 2 if self.is_straight else 48) * self.box.length
        return np.vstack(
            [self.points_at(along, -self.box.height / 2), self.points_at(along[::-1], self.box.height / 2)]
        )

    def window(self, size: tuple[int, int]) -> Window:
        """All that the text may take, in a photo of this size, whichever way it runs."""
        corners = np.vstack([self.outline(), self.as_column().outline()])
        return Box(0, 0, 0, 0).holding(corners).grown(1, 1).window(size[::-1])

    def coordinates(self, size: tuple[int, int]) -> tuple[Window, np.ndarray]:
        """A window of a photo of this size, and its pixels' (h, w, 2) distances along the middle line and across it."""
        window = Box(0, 0, 0, 0).holding(self.outline()).grown(1, 1).window(size[::-1])
        if self.curve:
            return window, self._curve.coordinates(window)
        if self.bend:
            return window, self._arc.local(np.moveaxis(np.mgrid[window][::-1], 0, 2)).astype(np.float32)
        rows, columns = np.ogrid[window]
        x, y = (columns - self.box.x).astype(np.float32), (rows - self.box.y).astype(np.float32)
        along, across = (x * a + y * b for a, b in self.box.axes.tolist())
        return window, np.dstack([along, across])
