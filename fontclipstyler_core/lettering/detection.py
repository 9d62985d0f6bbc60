"""Find the lines of text, in any script and at any size, with rapidocr's detector."""

from functools import cache
from typing import Any

import cv2
import numpy as np

from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.photo import resize, scaled

GRID = 32  # the detector's input is a multiple of this
FINE_PIXELS = (0.7e6, 3.1e6)  # the closest look: small photos are enlarged, and 12 megapixels are halved
MAX_ENLARGEMENT = 2.0
COARSER = 3.0  # each further look is this many times smaller on a side
SMALLEST_SIDE = 64
MAX_SIDE = 8192


@cache
def _detector() -> Any:
    from rapidocr import RapidOCR  # slow to import

    reader = RapidOCR(params={"Global.log_level": "error", "Det.box_thresh": 0.5})
    return reader._load_det_model()  # detection alone: the whole pipeline drops the scripts that it cannot read


def detect_at(pixels: np.ndarray, scale: float) -> list[tuple[Box, float]]:
    """Boxes and their scores in (H, W, 3) uint8 pixels, looked at `scale` times their size."""
    size = scaled(pixels.shape[1::-1], scale)
    small = resize(pixels, size)
    # A margin of the border's own colour lets the detector see letters that fill the frame.
    margin = GRID // 2 if max(size) > 8 * GRID else GRID
    ground = np.median(np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]]), 0).tolist()
    right, bottom = (margin + -side % GRID for side in size)
    padded = cv2.copyMakeBorder(small, margin, bottom, margin, right, cv2.BORDER_CONSTANT, value=ground)
    batch = cv2.dnn.blobFromImage(padded, 1 / 127.5, mean=(127.5, 127.5, 127.5), swapRB=True)
    quads, scores = _detector().postprocess_op(_detector().session(batch), padded.shape[:2])
    boxes = [Box.around(quad - margin).scaled(1 / scale) for quad in quads]
    return list(zip(boxes, scores, strict=True))


def detect(pixels: np.ndarray) -> list[list[tuple[Box, float]]]:
    """What is found at each scale, finest first."""
    height, width = pixels.shape[:2]
    scale = min(np.sqrt(np.clip(height * width / 1.5, *FINE_PIXELS) / (height * width)), MAX_ENLARGEMENT)
    scale = min(scale, MAX_SIDE / max(height, width))
    looks = [detect_at(pixels, scale)]
    while (scale := scale / COARSER) * np.sqrt(height * width) >= SMALLEST_SIDE:
        looks.append(detect_at(pixels, scale))
    return looks
