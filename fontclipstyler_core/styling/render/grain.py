"""Noise, cells and scattered marks that repeat without a seam. Patterns are made of them.

Planes are (SIZE, SIZE) float32, and lengths are shares of that side.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

SIZE = 1024


@cache
def grid() -> tuple[np.ndarray, np.ndarray]:
    """u (1, SIZE) and v (SIZE, 1), from 0 to 1."""
    steps = (np.arange(SIZE, dtype=np.float32) + 0.5) / SIZE
    return steps[None], steps[:, None]


def enlarged(tile: np.ndarray, size: int) -> np.ndarray:
    """A repeating tile, smoothly, at a larger size."""
    rows, columns = tile.shape[:2]
    x, y = columns / size, rows / size
    matrix = np.array([[x, 0, x / 2 - 0.5], [0, y, y / 2 - 0.5]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(tile, matrix, (size, size), flags=flags, borderMode=cv2.BORDER_WRAP)


def fractal(across: int, down: int | None = None, *, octaves: int = 1, gain: float = 0.55, seed: int = 0) -> np.ndarray:
    """Noise of unit deviation, with this many features across and down, and octaves of finer ones."""
    down = down or across
    finest = min(max(across, down) << (octaves - 1), SIZE // 2)
    side = min(SIZE, 4 << int(np.ceil(np.log2(finest))))
    u, v = np.fft.rfftfreq(side, 1 / side)[None], np.fft.fftfreq(side, 1 / side)[:, None]
    frequency = np.hypot(2 * u / across, 2 * v / down).astype(np.float32)
    amplitude = np.maximum(frequency, 1) ** (np.log2(gain) - 1) * np.exp(-((frequency / 2 ** (octaves - 0.5)) ** 2))
    amplitude *= frequency.clip(0, 1)
    phases = np.random.default_rng([seed, across, down]).standard_normal((*amplitude.shape, 2), np.float32)
    plane = np.fft.irfft2(phases.view(np.complex64)[..., 0] * amplitude.astype(np.float32))
    plane = (plane / plane.std()).astype(np.float32)
    return plane if side == SIZE else enlarged(plane, SIZE)


def bent(plane: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each texel takes the value from this far away."""
    u, v = grid()
    return cv2.remap(plane, (u + x) * SIZE, (v + y) * SIZE, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def step(plane: np.ndarray, width: float) -> np.ndarray:
    """0 where the plane is negative and 1 where it is positive, with a ramp this wide between."""
    return (plane / width + 0.5).clip(0, 1)


def chance(columns: np.ndarray, rows: np.ndarray, seed: int = 0) -> np.ndarray:
    """0 to 1: one number for each cell of a lattice."""
    table = np.random.default_rng(seed).random((64, 64), np.float32)
    return table[rows.astype(np.intp) % 64, columns.astype(np.intp) % 64]


@dataclass(frozen=True, eq=False)
class Cells:
    """Lengths are shares of a cell's width."""

    x: np.ndarray  # from the cell's centre
    y: np.ndarray
    radius: np.ndarray
    edge: np.ndarray  # the distance to the next cell
    number: np.ndarray

    def chance(self, seed: int = 0) -> np.ndarray:
        """0 to 1: one number for each cell."""
        return np.random.default_rng(seed).random(self.number.max() + 1, np.float32)[self.number]


def cells(count: int, jitter: float = 0.8, seed: int = 0) -> Cells:
    """The regions nearest to each of about `count` by `count` points. With no jitter they are a honeycomb."""
    rows = 2 * round(count / 3**0.5)
    row, column = np.indices((rows, count)).reshape(2, -1)
    shifts = np.random.default_rng([seed, count]).uniform(-jitter / 2, jitter / 2, (2, len(row)))
    points = np.column_stack([(column + 0.5 * (row % 2) + shifts[0]) / count, (row + shifts[1]) / rows]) % 1
    repeated = np.concatenate([points + (x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
    near = np.flatnonzero((np.abs(repeated - 0.5) < 0.5 + 2 / count).all(1))
    diagram = cv2.Subdiv2D((-2 * SIZE, -2 * SIZE, 5 * SIZE, 5 * SIZE))
    diagram.insert((repeated[near] * SIZE).tolist())
    margin = SIZE // count
    owner = np.zeros((SIZE + 2 * margin,) * 2, np.int32)
    walls = np.ones(owner.shape, np.uint8)
    for index, facet in zip(near.tolist(), diagram.getVoronoiFacetList([])[0], strict=True):
        corners = (np.clip(facet, -4 * SIZE, 4 * SIZE) + margin).round().astype(np.int32)
        cv2.fillConvexPoly(owner, corners, (index,))
        cv2.polylines(walls, [corners], True, (0,))
    inner = np.s_[margin:-margin, margin:-margin]
    edge = cv2.GaussianBlur(cv2.distanceTransform(walls, cv2.DIST_L2, cv2.DIST_MASK_PRECISE), (0, 0), 1)[inner]
    x, y = ((axis - repeated[:, k].astype(np.float32)[owner[inner]]) * count for k, axis in enumerate(grid()))
    return Cells(x, y, np.sqrt(x * x + y * y), edge * (count / SIZE), owner[inner] % len(points))


def scattered(paths: np.ndarray, widths: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Lines through (N, points, 2) places, each with its own width and its value from 0 to 1."""
    sheet = np.zeros((SIZE, SIZE), np.uint8)
    for path, width, value in zip(paths, widths, values, strict=True):
        low, high = np.floor(path.min(0) - width).astype(int), np.floor(path.max(0) + width).astype(int)
        copies = [path - (x, y) for x in range(low[0], high[0] + 1) for y in range(low[1], high[1] + 1)]
        points = [(copy * SIZE * 4).astype(np.int32) for copy in copies]
        cv2.polylines(sheet, points, False, (int(255 * value),), max(1, round(width * SIZE)), cv2.LINE_AA, 2)
    return sheet * np.float32(1 / 255)


def softened(plane: np.ndarray, sigma: float) -> np.ndarray:
    """Blurred by this many texels, across the seam too."""
    pad = int(3 * sigma) + 1
    closed = cv2.copyMakeBorder(plane, pad, pad, pad, pad, cv2.BORDER_WRAP)
    return cv2.GaussianBlur(closed, (0, 0), sigma)[pad:-pad, pad:-pad]
