"""The one adapter to rapidocr, whose wheel holds a text detector and a recogniser.

Each is used alone, since rapidocr's whole pipeline drops the lines whose script it cannot read.
"""

from functools import cache
from typing import Any

import cv2
import numpy as np

SETTINGS = {
    "Global.log_level": "error",
    # Lower than its own thresholds, since MaskNet gives each box a second opinion.
    "Det.thresh": 0.2,
    "Det.box_thresh": 0.3,
    "Det.limit_side_len": 32,  # only for the blank that loads the detector, which would be enlarged
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,  # or each tile pays for fresh pages
}


@cache
def _engine(*, detecting: bool) -> Any:
    """rapidocr loads a model when it is first used, so this uses one on a blank."""
    from rapidocr import RapidOCR  # slow to import

    engine = RapidOCR(params=SETTINGS)
    engine(np.zeros((32, 32, 3), np.uint8), use_det=detecting, use_cls=False, use_rec=not detecting)
    return engine


def _as_batch(pixels: np.ndarray) -> np.ndarray:
    return cv2.dnn.blobFromImage(pixels, 1 / 127.5, mean=(127.5,) * 3, swapRB=True)


def chance_of_text(pixels: np.ndarray) -> np.ndarray:
    """(h, w) float32, for (h, w, 3) uint8 pixels whose sides are multiples of 32."""
    return _engine(detecting=True).text_det.session(_as_batch(pixels))[0, 0]


def outline_lines(chances: np.ndarray) -> tuple[np.ndarray, list[float]]:
    """The (N, 4, 2) corners of the lines in a map from `chance_of_text`, and their scores."""
    return _engine(detecting=True).text_det.postprocess_op(chances[None, None], chances.shape)


def chances_of_characters(strip: np.ndarray) -> np.ndarray:
    """(columns, len(alphabet())) float32, for a (48, w, 3) uint8 strip of text."""
    return _engine(detecting=False).text_rec.session(_as_batch(strip))[0]


def alphabet() -> list[str]:
    """The recogniser's characters. The first is its blank."""
    return _engine(detecting=False).text_rec.postprocess_op.character
