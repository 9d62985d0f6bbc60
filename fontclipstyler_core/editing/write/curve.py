"""The middle of a brushed stroke, as a curve for text to follow."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging.filters import fitted, resize
from fontclipstyler_core.imaging.windows import Window, bounds_of

SIDE = 320  # the stroke is traced at this size
POINTS = 200


@dataclass(frozen=True, eq=False)
class Curve:
    points: np.ndarray  # (POINTS, 2) in the photo's pixels, evenly spaced, from the left or from the top

    @classmethod
    def through(cls, mask: np.ndarray) -> "Curve":
        """Along the largest stroke of a (H, W) uint8 mask."""
        left, top, width, height = cv2.boundingRect((mask > 127).view(np.uint8))
        if max(width, height) < 12:
            raise UserError("There is no stroke for the text to follow. Brush one where the text should go.")
        size = fitted((width, height), SIDE)
        small = (resize(mask[top : top + height, left : left + width], size) > 20).view(np.uint8)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(small)
        stroke = (labels == stats[1:, cv2.CC_STAT_AREA].argmax() + 1).view(np.uint8)
        # The pixel farthest from any other is an end. Those equally far from that end lie across the stroke.
        steps = _steps_from(stroke, _steps_from(stroke, int(stroke.argmax())).argmax())
        rows, columns = np.nonzero(stroke)
        ranks = steps[rows, columns] - 1
        middles = np.column_stack([np.bincount(ranks, axis) for axis in (columns, rows)]) / np.bincount(ranks)[:, None]
        corner = min(round(len(rows) / len(middles) / 1.5), (len(middles) - 2) // 4)  # where the front still widens
        points = _evenly((middles[corner : len(middles) - corner] + 0.5) * np.divide((width, height), size))
        padded = np.pad(points, ((40, 40), (0, 0)), "reflect", reflect_type="odd")
        points = _evenly(cv2.GaussianBlur(padded, (1, 0), 0, sigmaY=9)[40:-40]) + (left, top)
        run = points[-1] - points[0]
        return cls(points if run[int(abs(run[1]) > 2 * abs(run[0]))] > 0 else points[::-1])

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())

    @property
    def upright(self) -> bool:
        width, height = np.ptp(self.points, axis=0)
        return bool(height > 2 * width)

    @property
    def tallest(self) -> float:
        """The height past which letters would fold on the inside of a bend."""
        turns = np.abs(np.diff(np.unwrap(np.arctan2(*np.diff(self.points, axis=0).T))))
        return min(self.length / 2, 0.9 * self.length / POINTS / (np.percentile(turns, 95) + 1e-6))

    @property
    def tangents(self) -> np.ndarray:
        """(POINTS, 2) unit vectors."""
        steps = np.gradient(self.points, axis=0)
        return steps / (np.linalg.norm(steps, axis=1)[:, None] + 1e-9)

    def points_at(self, along: np.ndarray, across: float) -> np.ndarray:
        """(N, 2) in the photo, for (N,) distances along the curve from its middle, and one across it."""
        nearest = np.round((along / self.length + 0.5) * (POINTS - 1)).clip(0, POINTS - 1).astype(int)
        return self.points[nearest] + across * self.tangents[nearest, ::-1] * (-1, 1)

    def coordinates(self, window: Window) -> np.ndarray:
        """(h, w, 2): each pixel's distance along the curve from its middle, and across it."""
        first, last = np.reshape(bounds_of(window), (2, 2))
        shape = fitted(tuple((last - first).tolist()), SIDE)
        x, y = (
            (np.arange(n) + 0.5) * span / n + start for n, span, start in zip(shape, last - first, first, strict=True)
        )
        grid = np.dstack(np.meshgrid(x, y))
        nearest = (np.square(self.points).sum(1) - 2 * grid @ self.points.T).argmin(2)
        tangent, offset = self.tangents[nearest], grid - self.points[nearest]
        along = (nearest / (POINTS - 1) - 0.5) * self.length + (offset * tangent).sum(2)
        across = offset[..., 1] * tangent[..., 0] - offset[..., 0] * tangent[..., 1]
        local = cv2.GaussianBlur(
            np.dstack([along, across]).astype(np.float32), (3, 3), 0, borderType=cv2.BORDER_REPLICATE
        )
        return cv2.resize(local, tuple(last - first))


def _steps_from(stroke: np.ndarray, start: int | np.intp) -> np.ndarray:
    """(h, w) int: how many steps each pixel of the stroke is from one of them, counted from 1."""
    steps, reached = np.zeros(stroke.shape, int), np.zeros_like(stroke)
    steps.flat[start] = reached.flat[start] = 1
    shapes = [cv2.getStructuringElement(shape, (3, 3)) for shape in (cv2.MORPH_RECT, cv2.MORPH_CROSS)]
    step = 1
    while (front := (cv2.dilate(reached, shapes[step % 2]) & stroke) > reached).any() or step % 2:
        step += 1
        steps[front], reached[front] = step, 1
    return np.unique(steps, return_inverse=True)[1].reshape(steps.shape) + bool(stroke.all())


def _evenly(points: np.ndarray) -> np.ndarray:
    travelled = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
    return np.column_stack([np.interp(np.linspace(0, travelled[-1], POINTS), travelled, axis) for axis in points.T])
