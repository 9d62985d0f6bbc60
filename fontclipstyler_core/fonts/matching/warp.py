"""How a line lies in the photo: its baseline, slant, perspective and curve."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fontclipstyler_core.imaging.windows import Window
from fontclipstyler_core.lettering.arc import Arc

BENDS = slice(3, 6)  # the terms that an affine map lacks
CELL = 4  # pixels between the points at which a warp is worked out


@dataclass(frozen=True, eq=False)
class Warp:
    """From the photo to the flat line, whose ink fills -1 to 1 along it and across it."""

    box: Arc
    weights: np.ndarray  # (6, 2), on the terms of `terms`

    def flat(self, window: Window) -> np.ndarray:
        """(h, w, 2) float32, for each pixel of a window of the photo."""
        y, x = (np.arange(side.start - CELL, side.stop + 2 * CELL, CELL) + (CELL - 1) / 2 for side in window)
        coarse = self.flattened(np.dstack(np.meshgrid(x, y))).astype(np.float32)
        height, width = (side.stop - side.start for side in window)
        return cv2.resize(coarse, None, fx=CELL, fy=CELL)[CELL : CELL + height, CELL : CELL + width]

    def flattened(self, points: np.ndarray) -> np.ndarray:
        """(..., 2) flat coordinates for points of the photo."""
        return self._from_box(self.box.local(points) / (self.box.length / 2, self.box.height / 2))

    def placed(self, flat: np.ndarray) -> np.ndarray:
        """The reverse of `flattened`, by Newton's method."""
        local = (flat - self.weights[0]) @ np.linalg.pinv(self.weights[1:3])
        for _ in range(5 if self.weights[BENDS].any() else 0):
            here = self._from_box(local)
            slopes = np.stack([(self._from_box(local + step) - here) * 1e3 for step in np.eye(2) * 1e-3], -1)
            local = local + np.linalg.solve(slopes + 1e-9 * np.eye(2), (flat - here)[..., None])[..., 0].clip(-2, 2)
        return self.box.placed(local * (self.box.length / 2, self.box.height / 2))

    def _from_box(self, local: np.ndarray) -> np.ndarray:
        return terms(local[..., 0], local[..., 1]) @ self.weights

    @property
    def lean(self) -> float:
        """Of the letters' stems, in pixels to the right for each one up."""
        return float(self.weights[2, 0] / self.weights[1, 0] * self.box.length / self.box.height)

    @property
    def extent(self) -> np.ndarray:
        """(2,): the ink's length and height in the photo's pixels, as at its middle."""
        return np.array([self.box.length, self.box.height]) / np.abs(np.diagonal(self.weights[1:3]))

    def straight(self) -> "Warp":
        return replace(self, weights=self.weights * [[1], [1], [1], [0], [0], [0]])


def terms(along: np.ndarray, across: np.ndarray) -> np.ndarray:
    """(..., 6). Past the line's ends a curve goes on straight, so that longer text does not curl up."""
    held = along.clip(-1.2, 1.2)
    curve, swerve = held * (2 * along - held) - 1 / 3, held * held * (3 * along - 2 * held) - 0.6 * along
    return np.stack([np.ones_like(along), along, across, curve, held * across, swerve], -1)


def sample(plane: np.ndarray, matrix: np.ndarray, flat: np.ndarray) -> np.ndarray:
    """A plane at flat coordinates, which a (2, 3) matrix turns into its pixels."""
    return cv2.remap(plane, cv2.transform(flat, matrix), None, cv2.INTER_LINEAR)  # type: ignore[call-overload]


def from_envelopes(box: Arc, points: np.ndarray, slant: float, model: np.ndarray | None, stretches: int) -> list[Warp]:
    """Guesses: a level line; one whose top and foot follow the ink's; and, if that curves, one whose letters fan out.

    points: (N, 2) of the ink, from -1 to 1 in the box. model: the same for a flat copy of the text, if it is known.
    """
    lean = slant * box.height / box.length
    upright = points[:, 0] + lean * points[:, 1]
    low, high = upright.min(), upright.max()
    level = np.zeros((6, 2))
    level[:3, 0], level[2, 1] = np.array([-(low + high) / 2, 1, lean]) * 2 / (high - low), 1

    def envelope(ink: np.ndarray, order: np.ndarray) -> np.ndarray:
        parts = np.array_split(ink[order.argsort()], min(stretches, len(points)))
        return np.array([(part[:, 0].mean(), edge) for part in parts for edge in np.percentile(part[:, 1], (2, 98))])

    seen = envelope(points, upright)
    wanted = np.resize([-0.93, 0.93], len(seen)) if model is None else envelope(model, model[:, 0])[:, 1]
    basis, trust, bent = terms(*seen.T), np.ones(len(seen)), level.copy()
    for _ in range(4):  # an ascender that falls in another stretch than the model's must not tilt the line
        normal = basis.T @ (basis * trust[:, None]) + np.diag([1e-3, 0.02, 1e-3, 0.05, 0.05, 0.3])
        bent[:, 1] = np.linalg.solve(normal, basis.T @ (trust * wanted))
        trust = 1 / (1 + ((basis @ bent[:, 1] - wanted) / 0.15) ** 2)
    bent[3, 0] = bent[4, 1] / max(bent[2, 1], 0.5) * bent[1, 0]  # letters that are shorter are narrower too
    bent[0, 0] -= bent[3, 0] * 2 / 3
    if abs(bent[3, 1]) < 0.3:
        return [Warp(box, level), Warp(box, bent)]
    basis, fanned = terms(*points.T), bent.copy()
    rise = (terms(points[:, 0] + 0.01, points[:, 1]) - basis) @ bent[:, 1] / 0.01
    along = points[:, 0] - rise * (basis @ bent[:, 1]) * (box.height / box.length / bent[2, 1]) ** 2
    fanned[:, 0] = np.linalg.lstsq(basis, (along - along.min()) * 2 / np.ptp(along) - 1)[0]
    return [Warp(box, level), Warp(box, bent), Warp(box, fanned)]


def refined(
    warp: Warp, basis: np.ndarray, target: np.ndarray, plane: np.ndarray, matrix: np.ndarray, *, bend: bool
) -> Warp:
    """Moved by Gauss-Newton steps until the plane, sampled at `basis` (h, w, 6), lies on the (h, w) target."""
    count = BENDS.stop if bend else BENDS.start
    weights, used = warp.weights.copy(), basis[..., :count].reshape(-1, count)
    for sigma in (2.5, 1.5, 1):
        soft = cv2.GaussianBlur(np.pad(plane, 6), (0, 0), sigma)
        slopes = (cv2.Scharr(soft, -1, 1 - k, k, scale=matrix[k, k] / 32) for k in (0, 1))
        padded = matrix + [[0, 0, 6], [0, 0, 6]]
        seen = sample(np.dstack([soft, *slopes]), padded, basis @ weights.astype(np.float32)).reshape(-1, 3)
        jacobian = np.hstack([used * seen[:, 1:2], used * seen[:, 2:]])
        normal = jacobian.T @ jacobian
        damping = np.diag(0.02 * np.diagonal(normal) + 1e-3 * np.trace(normal[count:, count:]) + 1e-6)
        error = cv2.GaussianBlur(target, (0, 0), sigma).ravel() - seen[:, 0]
        weights[:count] += np.linalg.solve(normal + damping, jacobian.T @ error).reshape(2, count).T.clip(-0.1, 0.1)
    return replace(warp, weights=weights)
