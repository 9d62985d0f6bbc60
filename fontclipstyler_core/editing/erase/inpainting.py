"""Rebuild the ground in a hole from shifted copies of the ground around it, blended in without a seam.

Each pixel takes the shifts under which its surroundings look most the same, so courses of bricks and the edges of
boards carry on. The shifts are chosen on a small copy, and bring the photo's grain with them at full size.
"""

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, distance_from, masked_blur, resize, scaled
from fontclipstyler_core.imaging.windows import bounds_of, grown, intersection, size_of

WORK_HEIGHT = 64  # letters are at most this tall while shifts are chosen
HIDDEN_HEIGHT = 32  # or this, where most of the hole will be painted over
WORK_PIXELS = 70_000
REPEATS = 48  # shifts under which the whole ground looks the same
RADII, DIRECTIONS = (0.16, 0.26, 0.4, 0.6, 0.85), 12  # and others all round, in letter heights
CONTEXT = 0.1  # letter heights over which surroundings are compared
LEEWAY = 4  # deviations
EVEN = 6  # of 255: with less leeway than this there is only grain to copy, and a few shifts will do
CHOOSINESS = 8  # higher keeps more texture, and lower is nearer the truth on average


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


def inpaint(planes: np.ndarray, known: np.ndarray, height: float, angle: float, *, hidden: bool = False) -> np.ndarray:
    """The planes with every other pixel rebuilt. `height` and `angle` are those of the line that was there.

    If most of the hole will be `hidden`, a few shifts are enough.
    """
    scale = min(1, (HIDDEN_HEIGHT if hidden else WORK_HEIGHT) / height, (WORK_PIXELS / known.size) ** 0.5)
    size, full = scaled(known.shape[::-1], scale), known.shape[::-1]
    share = resize(known.astype(np.float32), size)
    small, whole = resize(planes * known[..., None], size) / (share[..., None] + 1e-6), share > 0.7
    small = spread(small, whole)
    streaks = _streaks(small, whole, height * scale, angle)
    # Slats and wood grain mostly run along a line, and may be hidden for longer than any shift.
    near = whole & (distance_from(~whole) < 0.15 * height * scale)
    errors = [np.square(small - guess)[near].sum() for guess in (streaks, blur(small, 0.1 * height * scale))]
    base = streaks if errors[0] < 0.7 * errors[1] else None
    small = small if base is None else base + spread(small - base, whole)
    # Where the ground is even all round the hole, as on most signs, no copy may bring in more than it varies by.
    rim = whole & (distance_from(~whole) < 2.5)
    variation = np.square(small - masked_blur(small, rim, 0.1 * height * scale + 2)).mean(2, keepdims=True)
    leeway = 0.3 + LEEWAY * np.sqrt(masked_blur(variation * rim[..., None], rim, 0.25 * height * scale + 2))
    unit, even = max(height * scale, 12), hidden or not np.any(leeway[~whole] > EVEN)
    shifts = _all_round(unit, RADII[1::2], DIRECTIONS // 2) if even else _shifts(small, whole, unit)
    copy, choice = _collage(small, blur(small, height * scale / 3) if base is None else base, whole, shifts, unit)
    rebuilt = small + (copy + spread(small - copy, whole) - small).clip(-leeway, leeway)
    if size != full:
        rebuilt = resize(rebuilt, full)
        smooth = resize(small, full)
        rows, columns = np.nonzero(~known)
        choice = cv2.resize(choice, full, interpolation=cv2.INTER_NEAREST)[rows, columns]
        y, x = (np.round(shifts * np.divide(known.shape, whole.shape)).astype(int)[choice] + np.c_[rows, columns]).T
        most = resize(leeway, full)[rows, columns, None] + 8
        source = y.clip(0, full[1] - 1) * full[0] + x.clip(0, full[0] - 1)
        own, blurred = (plane.reshape(known.size, -1).take(source, axis=0) for plane in (planes, smooth))
        rebuilt[rows, columns] += ((own - blurred) * known.ravel().take(source)[:, None]).clip(-most, most)
    return np.where(known[..., None], planes, rebuilt)


def _streaks(planes: np.ndarray, known: np.ndarray, height: float, angle: float) -> np.ndarray:
    """The known pixels, smeared along the line at whichever nearby angle changes them least."""
    weight = (known + np.float32(0.01))[..., None]
    sums, (rows, columns) = np.dstack([planes * weight, weight]), known.shape

    def smeared(turn: float) -> np.ndarray:
        matrix = cv2.getRotationMatrix2D((columns / 2, rows / 2), np.degrees(turn), 1)
        size = np.ceil(np.abs(matrix[:, :2]) @ (columns, rows)).astype(int) // 2 * 2 + (columns % 2, rows % 2)
        matrix[:, 2] += (size - (columns, rows)) / 2
        level = cv2.warpAffine(sums, matrix, tuple(size))
        level = cv2.blur(cv2.blur(level, (round(height) | 1, 1)), (round(height) | 1, 1)) + 0.02 * level.mean(
            1, keepdims=True
        )
        back = cv2.warpAffine(level, matrix, (columns, rows), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return back[..., :-1] / (back[..., -1:] + 1e-9)

    if planes.shape[2] > 3:  # OpenCV warps four channels at most, and a clear ground has no grain
        return blur(planes, height)
    guesses = [smeared(angle + turn) for turn in (0, -0.015, 0.015)]
    return min(guesses, key=lambda guess: float(np.square(planes - guess)[known].sum()))


def _shifts(planes: np.ndarray, known: np.ndarray, height: float) -> np.ndarray:
    """(N, 2) rows and columns."""
    radius = round(1.2 * height)
    near = (known & (distance_from(~known) < 0.15 * height)).astype(np.float32)
    grey, there = (planes - blur(planes, height / 4)).mean(2), known.astype(np.float32)

    def summed(here: np.ndarray, shifted: np.ndarray) -> np.ndarray:
        return cv2.matchTemplate(np.pad(shifted, radius), here, cv2.TM_CCORR)

    squares = summed(near * grey**2, there) + summed(near, there * grey**2) - 2 * summed(near * grey, there * grey)
    shared = summed(near, there)
    mismatch = (squares / (shared + 1e-3)).clip(0) + np.float32(1e6) * (shared < 0.15 * near.sum() + 1)
    dips = np.argwhere(mismatch <= cv2.erode(mismatch, np.ones((3, 3), np.uint8)))
    dips = dips[np.hypot(*(dips - radius).T) > 0.1 * height]
    repeats = dips[mismatch[tuple(dips.T)].argsort(kind="stable")[:REPEATS]] - radius
    return np.unique(np.vstack([repeats, _all_round(height, RADII, DIRECTIONS)]), axis=0)


def _all_round(height: float, radii: tuple[float, ...], directions: int) -> np.ndarray:
    around = np.outer(radii, np.exp(2j * np.pi * np.arange(directions) / directions)).ravel() * height
    return np.c_[around.real, around.imag].round().astype(int)


def _collage(
    planes: np.ndarray, base: np.ndarray, known: np.ndarray, shifts: np.ndarray, height: float
) -> tuple[np.ndarray, np.ndarray]:
    """The base plus shifted copies of what it lacks, blended by how well each fits; and each pixel's best shift."""
    margin, (rows, columns) = int(np.abs(shifts).max()), known.shape
    weight, fine = known.astype(np.float32), planes - base
    # A bolt or a bird beside the text must not be copied onto ground that is calm.
    busyness = blur(np.abs(planes - blur(planes, 2)).sum(2), 1.5)
    usual = np.log(1.5 * masked_blur(busyness[..., None], known, 0.15 * height)[..., 0] + 3)
    padded = [
        np.pad(p, ((margin, margin),) * 2 + ((0, 0),) * (p.ndim - 2)) for p in (fine, weight, np.log(busyness + 3))
    ]
    # Only the hole and the ground close round it are copied to.
    left, top, width, tall = cv2.boundingRect((~known).view(np.uint8))
    part = intersection(grown(np.s_[top : top + tall, left : left + width], 0.2 * height), np.s_[0:rows, 0:columns])
    assert part
    (left, top, *_), (columns, rows), fine, weight, usual = (
        bounds_of(part),
        size_of(part),
        *(p[part] for p in (fine, weight, usual)),
    )
    windows = [np.s_[y : y + rows, x : x + columns] for y, x in shifts + (margin + top, margin + left)]
    coarse, ones = scaled((columns, rows), min(1, 2 / (CONTEXT * height))), np.ones((1, planes.shape[2]), np.float32)
    costs = np.empty((len(shifts), rows, columns), np.float32)
    for cost, window in zip(costs, windows, strict=True):
        difference, there = cv2.subtract(padded[0][window], fine), padded[1][window]
        both = there * weight
        sums = resize(cv2.merge([cv2.transform(difference * difference, ones) * both, both, there]), coarse)
        error, support, usable = cv2.split(cv2.GaussianBlur(sums, (0, 0), 2) + 0.08 * cv2.blur(sums, (13, 13)))
        mean = (error + 0.05 * error.sum() / (support.sum() + 1e-6)) / (support + 0.05)
        cost[:] = cv2.resize(np.log(mean + 1) - 0.12 * np.log(support + 0.01) - 0.3 * usable, (columns, rows))
        cost += 30 * (1 - there) + np.maximum(padded[2][window] - usual, 0)
    best, total = costs.min(0), np.full((rows, columns), 1e-12, np.float32)
    copy, whole, choice = np.zeros_like(fine), planes.copy(), np.zeros(known.shape, np.int32)
    for number, (cost, window) in enumerate(zip(costs, windows, strict=True)):
        share = np.exp((CHOOSINESS * (best - cost)).clip(-20))
        total += share
        copy += padded[0][window] * cv2.merge([share] * planes.shape[2])
        choice[part][cost == best] = number
    whole[part] = copy / total[..., None] + base[part]
    return whole, choice
