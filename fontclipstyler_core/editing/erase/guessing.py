"""A first guess at the ground in a hole: a smooth sheet, or the lines and regular patterns that run into it."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, distance_from, masked_blur

SHIFTS = (0.15, 5.0)  # the shortest and longest that a pattern is looked for under, in letter heights
CHOOSINESS = 6  # higher trusts fewer of them
STANDING_OUT = 60  # of 255
LEEWAY = 4  # deviations
EVEN = 14  # of 255: with less leeway than this there is only grain to copy


@dataclass(frozen=True)
class Guess:
    planes: np.ndarray  # (h, w, C)
    leeway: np.ndarray  # (h, w, 1): how far off it may be, going by how well it fits round the hole
    sureness: np.ndarray  # (h, w), from 0 to 1: how well a pattern explains the ground here
    is_even: bool


def spread(planes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """(h, w, C) planes, with the pixels that are not known stretched like a membrane between those that are."""

    def level(weighted: np.ndarray, weight: np.ndarray) -> np.ndarray:
        if weight.size == 1:
            return weighted / max(float(weight[0, 0]), 1e-9)
        half = [(side + 1) // 2 for side in weight.shape[::-1]]
        coarse = level(*(cv2.resize(plane, half, interpolation=cv2.INTER_AREA) for plane in (weighted, weight)))
        trust = (2 * weight).clip(0, 1)[..., None]
        fixed, loose = weighted / (weight[..., None] + 1e-9) * trust, np.repeat(1 - trust, weighted.shape[2], 2)
        filled = fixed + loose * cv2.resize(coarse, weight.shape[::-1])
        for _ in range(6):
            filled = fixed + loose * cv2.blur(filled, (3, 3))
        return filled

    return level(planes * known[..., None], known.astype(np.float32))


def guess_ground(planes: np.ndarray, known: np.ndarray, height: float) -> Guess:
    """A rule or a course of bricks can be hidden for longer than any patch could bridge, but it repeats."""
    smooth, rim = spread(planes, known), known & (distance_from(~known) < 2.5)

    # A rule or a speck at the hole's rim says nothing of the tone within it.
    typical = np.abs(smooth - cv2.medianBlur(smooth.clip(0, 255).astype(np.uint8), 9)).max(2) < STANDING_OUT
    if not typical[rim].all():
        smooth = np.where(known[..., None], smooth, spread(smooth, known & typical))

    def misfit(guess: np.ndarray) -> np.ndarray:
        return masked_blur(np.square(smooth - guess).mean(2), rim, 0.3 * height + 2)

    error, sureness = misfit(masked_blur(smooth, rim, 0.1 * height + 2)), np.zeros(known.shape, np.float32)
    if not (is_even := bool(np.all(error[~known] < (EVEN / LEEWAY) ** 2))):
        weighted = np.dstack([smooth * known[..., None], known])
        sums = cv2.filter2D(weighted, -1, _repeats(smooth.mean(2), known, height), borderType=cv2.BORDER_CONSTANT)
        repeated = (sums[..., :-1] + 1e-4 * smooth) / (sums[..., -1:] + 1e-4)
        remaining = misfit(repeated)
        sureness = (2 - 2.5 * (remaining + 1) / (error + 1)).clip(0, 1)
        error += sureness * (remaining - error)
        smooth += sureness[..., None] * (repeated + spread(smooth - repeated, known) - smooth)
    return Guess(smooth, 0.3 + LEEWAY * np.sqrt(error.clip(0))[..., None], sureness, is_even)


def _repeats(grey: np.ndarray, known: np.ndarray, height: float) -> np.ndarray:
    """A kernel that weighs each shift by how nearly the ground around the hole is the same under it."""
    rows, columns = np.minimum(np.divide(known.shape, 2), SHIFTS[1] * height).astype(int)
    near, there = (known & (distance_from(~known) < 0.15 * height + 2)).astype(np.float32), known.astype(np.float32)
    grey = grey - blur(grey, height / 2)

    def summed(here: np.ndarray, shifted: np.ndarray) -> np.ndarray:
        return cv2.matchTemplate(np.pad(shifted, ((rows, rows), (columns, columns))), here, cv2.TM_CCORR)

    squares = summed(near * grey**2, there) + summed(near, there * grey**2)
    mismatch = 1 - 2 * summed(near * grey, there * grey) / (squares + 0.05 * near.sum() + 1)
    lengths = np.hypot(*np.ogrid[-rows : rows + 1, -columns : columns + 1])
    telling = (lengths > SHIFTS[0] * height) & (summed(near, there) > 0.15 * near.sum())
    kernel = telling * (mismatch.clip(0) + 0.02) ** -CHOOSINESS
    return kernel / (kernel.sum() + 1e-9)
