"""Rebuild the ground in a hole from patches of the ground around it, blended in without a seam.

The patches are chosen on a small copy, and bring the photo's grain with them at full size.
"""

import numpy as np

from fontclipstyler_core.editing.erase.guessing import guess_ground, spread
from fontclipstyler_core.editing.erase.patching import SIDE, Copies, choose_copies
from fontclipstyler_core.imaging.filters import blur, resize, scaled

WORK_HEIGHT = 48  # letters are at most this tall while patches are chosen
HIDDEN_HEIGHT = 28  # or this, where most of the hole will be painted over
WORK_PIXELS = 100_000
THOROUGH, QUICK = (18, 1500), (3, 300)  # rounds of matching, and patches to choose from
FLAWLESS = 1.5  # of 255: with no more leeway than this, there is not even grain to copy
MAX_SEAM = 24  # of 255: a larger step at the rim is an edge out of place, and spreading it would make a smear


def inpaint(
    planes: np.ndarray, known: np.ndarray, hole: np.ndarray, height: float, *, hidden: bool = False
) -> np.ndarray:
    """The planes with a hole rebuilt from the known pixels. `height` is that of the letters that were there."""
    scale = min(1, (HIDDEN_HEIGHT if hidden else WORK_HEIGHT) / height, (WORK_PIXELS / known.size) ** 0.5)
    full, size = known.shape[::-1], scaled(known.shape[::-1], scale)
    share = resize(known.astype(np.float32), size)
    whole = share > 0.7
    guess = guess_ground(resize(planes * known[..., None], size) / (share[..., None] + 1e-6), whole, height * scale)
    if min(size) < SIDE or not whole.any() or guess.leeway.max() < FLAWLESS:
        return np.where(known[..., None], planes, resize(guess.planes, full))
    small = guess.planes.copy()
    wanted = resize(hole.astype(np.float32), size) > 0.05
    copies = choose_copies(small, whole, wanted, guess.sureness, *(QUICK if hidden or guess.is_even else THOROUGH))
    rebuilt = _pasted(np.where(known[..., None], planes, resize(small, full)), copies, np.divide(full, size)[::-1])
    pasted = resize(rebuilt, size)
    seamless = pasted + blur(small - pasted, 2.5)  # whose tones were blended more softly
    seamless += spread((small - seamless).clip(-MAX_SEAM, MAX_SEAM), whole)
    # A bolt or a bird beside the text must not be copied onto ground that is calm.
    rebuilt += resize(seamless.clip(guess.planes - guess.leeway, guess.planes + guess.leeway) - pasted, full)
    return np.where(known[..., None], planes, rebuilt)


def _pasted(planes: np.ndarray, copies: Copies, zoom: np.ndarray) -> np.ndarray:
    """The planes with the copies made in them. They have `zoom` times the rows and columns of the small copy."""
    side = np.round(SIDE * zoom).astype(int)
    # Steep, since the mean of two grains is smoother than either.
    feather = np.outer(*(np.hanning(length + 2)[1:-1] ** 4 for length in side)).astype(np.float32)[..., None] + 1e-5
    sums, weights = planes * np.float32(1e-8), np.full_like(planes[..., :1], 1e-8)
    corners = np.round(np.stack([copies.targets, copies.sources], 1) * zoom).astype(int)
    for pair, lift in zip(np.minimum(corners, planes.shape[:2] - side).tolist(), copies.lifts, strict=True):
        target, source = (np.s_[y : y + side[0], x : x + side[1]] for y, x in pair)
        sums[target] += feather * (planes[source] + lift)
        weights[target] += feather
    return sums / weights
