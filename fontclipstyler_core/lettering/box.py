"""The turned rectangle around a line of text."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import resize, scaled
from fontclipstyler_core.imaging.windows import Window

UPRIGHT_RATIO = 1.4  # a box taller than this times its width holds a vertical line, not one narrow letter


@dataclass(frozen=True)
class Box:
    """In pixels. `angle` is the reading direction in radians, clockwise: near π/2 for a vertical line."""

    x: float
    y: float
    length: float
    height: float
    angle: float = 0.0

    def __post_init__(self) -> None:
        # NumPy's own floats change the precision of arrays, so a box would paint otherwise once it had been saved.
        for name, value in vars(self).items():
            object.__setattr__(self, name, float(value))

    @classmethod
    def around(cls, points: np.ndarray) -> "Box":
        """The smallest box that holds (N, 2) points of x and y."""
        (x, y), (length, height), degrees = cv2.minAreaRect(points.astype(np.float32))
        turns = round(degrees / 90)
        if turns % 2:
            length, height = height, length
        angle = float(np.radians(degrees - 90 * turns))
        if height > UPRIGHT_RATIO * length:
            return cls(x, y, height + 1, length + 1, angle + np.pi / 2)
        return cls(x, y, length + 1, height + 1, angle)

    @property
    def axes(self) -> np.ndarray:
        """(2, 2): the unit vectors along the line and across it."""
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])

    @property
    def corners(self) -> np.ndarray:
        """(4, 2), clockwise from the start of the line."""
        half = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (self.length / 2, self.height / 2)
        return (half @ self.axes + (self.x, self.y)).astype(np.float32)

    @property
    def area(self) -> float:
        return self.length * self.height

    @property
    def vertical(self) -> bool:
        return self.angle > np.pi / 4

    def local(self, points: np.ndarray) -> np.ndarray:
        """(N, 2) points as distances from the centre, along the line and across it."""
        return (points - (self.x, self.y)) @ self.axes.T

    def holding(self, points: np.ndarray) -> "Box":
        """The smallest box at this one's angle that holds (N, 2) points."""
        local = self.local(points)
        x, y = (local.min(0) + local.max(0)) / 2 @ self.axes + (self.x, self.y)
        length, height = np.ptp(local, axis=0) + 1
        return Box(x, y, length, height, self.angle)

    def grown(self, along: float, across: float) -> "Box":
        """With these margins on each side."""
        return replace(self, length=self.length + 2 * along, height=self.height + 2 * across)

    def scaled(self, scale: float) -> "Box":
        return Box(self.x * scale, self.y * scale, self.length * scale, self.height * scale, self.angle)

    def moved(self, x: float, y: float) -> "Box":
        return replace(self, x=self.x + x, y=self.y + y)

    def overlap(self, other: "Box") -> float:
        """The area that the two share."""
        if np.hypot(self.x - other.x, self.y - other.y) > (self.length + self.height + other.length + other.height) / 2:
            return 0.0
        return cv2.intersectConvexConvex(self.corners, other.corners)[0]

    def runs_into(self, other: "Box") -> bool:
        """Whether the other goes on where this one ends, or lies along it, at about its height."""
        if np.hypot(self.x - other.x, self.y - other.y) > (self.length + other.length) / 2 + self.height:
            return False
        corners = self.local(other.corners)
        (start, top), (end, foot) = corners.min(0), corners.max(0)
        level = min(foot, self.height / 2) - max(top, -self.height / 2)
        gap = max(start - self.length / 2, -self.length / 2 - end)
        return bool(level > 0.62 * max(self.height, foot - top) and gap < 0.6 * self.height)

    def window(self, shape: tuple[int, ...]) -> Window:
        """The rows and columns that it touches in a picture of this shape."""
        corners = self.corners[:, ::-1]
        first = np.clip(np.floor(corners.min(0)), 0, np.subtract(shape[:2], 1)).astype(int)
        last = np.clip(np.ceil(corners.max(0)) + 1, first + 1, shape[:2]).astype(int)
        return slice(int(first[0]), int(last[0])), slice(int(first[1]), int(last[1]))

    def from_strip(self, scale: float, shape: tuple[int, ...]) -> np.ndarray:
        """The (2, 3) matrix from the x and y of a strip of this shape, centred on the box, to the photo's."""
        turn = self.axes.T / scale
        return np.column_stack([turn, (self.x, self.y) - turn @ ((shape[1] - 1) / 2, (shape[0] - 1) / 2)])

    def straightened(self, pixels: np.ndarray, scale: float, shape: tuple[int, int]) -> np.ndarray:
        """A level strip of this shape around the box's centre, with `scale` of its pixels to one of the photo's."""
        rows, columns = replace(self, length=shape[1] / scale + 4, height=shape[0] / scale + 4).window(pixels.shape)
        window = pixels[rows, columns]
        source = resize(window, scaled(window.shape[1::-1], scale)) if scale < 0.8 else window
        shrink = np.divide(source.shape[1::-1], window.shape[1::-1])
        matrix = self.from_strip(scale, shape)
        matrix[:, 2] -= (columns.start - 0.5, rows.start - 0.5)
        matrix *= shrink[:, None]
        matrix[:, 2] -= 0.5
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(source, matrix, shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def fill(self, picture: np.ndarray, value: int) -> None:
        cv2.fillConvexPoly(picture, self.corners.round().astype(np.int32), (value,))
