"""A box for new text, where the user has given only a rough mark, or nothing."""

import cv2
import numpy as np

from fontclipstyler_core.editing.edit import Bounds
from fontclipstyler_core.lettering.lines import Lettering

FLATTEST = 6  # a single line through the place stands for a box this many times as long as it is tall
# As shares of the photo's sides.
SIDE_MARGIN, CLEARANCE = 0.15, 0.03
BAND_HEIGHTS = (0.24, 0.18, 0.12)
COVERING_COST, HEIGHT_GAIN = 30, 4  # against the distance from the photo's middle


def around_mark(marked: np.ndarray) -> Bounds | None:
    """From a (H, W) uint8 mask, if it has a mark."""
    left, top, across, down = cv2.boundingRect((marked > 127).view(np.uint8))
    taller = max(0, across // FLATTEST - down) // 2
    return (left, top - taller, left + across, top + down + taller) if across else None


def clear_band(lettering: Lettering) -> Bounds:
    """Across the photo and near its middle, but off the text that is there."""
    width, height = lettering.size
    left, right = SIDE_MARGIN * width, (1 - SIDE_MARGIN) * width
    inked = lettering.mask[:, int(left) : int(right) + 1].max(1) > 0

    def cost(band: tuple[float, float]) -> float:
        top, tall = band
        covered = inked[int((top - CLEARANCE) * height) : int((top + tall + CLEARANCE) * height) + 1].mean()
        return COVERING_COST * covered + abs(top + tall / 2 - 0.5) - HEIGHT_GAIN * tall

    bands = [(top, tall) for tall in BAND_HEIGHTS for top in np.linspace(CLEARANCE, 1 - CLEARANCE - tall, 41)]
    top, tall = min(bands, key=cost)
    return left, top * height, right, (top + tall) * height
