"""The course that a line of text follows: straight, or round a circle."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.lines import Line

# Ascenders at both ends and a descender between them thin a straight word's band too, but not by this much.
THINNER = 0.68
LEAST_TURN, LEAST_LENGTH = 0.4, 3.5  # radians from end to end, and the band's own heights
POINTS = 3000


@dataclass(frozen=True)
class Arc(Box):
    """A box that is bent about its centre. Distances along it are taken on its middle line."""

    curvature: float = 0.0  # one over the radius: positive for an arch, and 0 for a straight line

    @classmethod
    def of(cls, line: Line) -> "Arc":
        """The circle that the line's letters stand on, or else its own box."""
        box = line.box
        straight = cls(box.x, box.y, box.length, box.height, box.angle)
        points = np.argwhere(line.strokes > 127)[:, ::-1] + (line.left, line.top)
        local = straight.local(points[:: len(points) // POINTS + 1])
        if len(local) < 50 or (centre := _circle_centre(local)) is None:
            return straight
        radii = np.hypot(*(local - centre).T)
        radius = float(np.sign(centre[1]) * radii.mean())
        x, y = straight.placed(centre - (0, radius))
        arc = cls(x, y, 1, 1, box.angle, 1 / radius).holding(points)
        level = local[:, 1] - np.polyval(np.polyfit(local[:, 0], local[:, 1], 1), local[:, 0])
        bent, flat = (np.ptp(np.percentile(across, (1, 99))) for across in (radii, level))
        is_long = arc.length > max(LEAST_TURN * abs(radius), LEAST_LENGTH * arc.height)
        return arc if bent < THINNER * flat and is_long and abs(radius) > arc.height else straight

    def local(self, points: np.ndarray) -> np.ndarray:
        local = super().local(points)
        if not self.curvature:
            return local
        sideways, inwards = self.curvature * local[..., 0], 1 - self.curvature * local[..., 1]
        return np.stack([np.arctan2(sideways, inwards), 1 - np.hypot(sideways, inwards)], -1) / self.curvature

    def placed(self, local: np.ndarray) -> np.ndarray:
        """The reverse of `local`."""
        if self.curvature:
            turn, radius = local[..., 0] * self.curvature, 1 / self.curvature - local[..., 1]
            local = np.stack([radius * np.sin(turn), 1 / self.curvature - radius * np.cos(turn)], -1)
        return local @ self.axes + (self.x, self.y)

    def holding(self, points: np.ndarray) -> "Arc":
        """The shortest and thinnest part of the same course that holds (N, 2) points."""
        local = self.local(points)
        middle, (length, height) = (local.min(0) + local.max(0)) / 2, np.ptp(local, axis=0) + 1
        (x, y), shrink = self.placed(middle), 1 - self.curvature * middle[1]
        return Arc(x, y, length * shrink, height, self.angle + middle[0] * self.curvature, self.curvature / shrink)

    def straightened(self, pixels: np.ndarray, scale: float, shape: tuple[int, int]) -> np.ndarray:
        if not self.curvature:
            return super().straightened(pixels, scale, shape)
        local = (np.moveaxis(np.indices(shape)[::-1], 0, 2) - (np.array(shape[::-1]) - 1) / 2) / scale
        places = self.placed(local)
        rows, columns = Box(0, 0, 0, 0).holding(places.reshape(-1, 2)).grown(2, 2).window(pixels.shape)
        source = blur(pixels[rows, columns], 0.4 / scale) if scale < 0.8 else pixels[rows, columns]
        x, y = cv2.split((places - (columns.start, rows.start)).astype(np.float32))
        return cv2.remap(source, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    def turned_over(self) -> "Arc":
        return replace(self, angle=self.angle - np.pi, curvature=-self.curvature)


def _circle_centre(points: np.ndarray) -> np.ndarray | None:
    """Of the circle that lies nearest to (N, 2) points, unless they lie along a line."""
    design = np.column_stack([np.ones(len(points)), points[:, 0], np.square(points).sum(1)])
    _, slope, bend = np.linalg.lstsq(design, points[:, 1])[0]
    if abs(bend) * np.ptp(points[:, 0]) < LEAST_TURN / 4:
        return None
    centre = np.array([-slope, 1]) / (2 * bend)
    for _ in range(4):  # the algebraic fit draws a thick band's circle too small
        radii = np.hypot(*(points - centre).T) + 1e-6
        outwards = (points - centre) / radii[:, None]
        centre = centre + np.linalg.lstsq(outwards - outwards.mean(0), radii - radii.mean())[0]
    return centre if 0 < abs(centre[1]) < 1e5 else None
