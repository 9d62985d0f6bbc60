"""The text detector and the recogniser that rapidocr's wheel holds.

They are run without its code, which takes most of a second to start, and drops the lines that it cannot read.
"""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import cv2
import numpy as np

from fontclipstyler_core.models.sessions import session

MODELS = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
DETECTOR, RECOGNISER = MODELS / "PP-OCRv6_det_small.onnx", MODELS / "PP-OCRv6_rec_small.onnx"


def _run(model: Path, pixels: np.ndarray) -> np.ndarray:
    batch = cv2.dnn.blobFromImage(pixels, 1 / 127.5, mean=(127.5,) * 3, swapRB=True)
    return session(model).run(None, {"x": batch})[0][0]


def chance_of_text(pixels: np.ndarray) -> np.ndarray:
    """(h, w) float32, high along the middle of each line, for (h, w, 3) uint8 with sides in multiples of 32."""
    return _run(DETECTOR, pixels)[0]


def chances_of_characters(strip: np.ndarray) -> np.ndarray:
    """(columns, len(alphabet())) float32, for a (48, w, 3) uint8 strip of text."""
    return _run(RECOGNISER, strip)


@cache
def alphabet() -> list[str]:
    """The recogniser's characters. The first is its blank."""
    return ["blank", *session(RECOGNISER).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
