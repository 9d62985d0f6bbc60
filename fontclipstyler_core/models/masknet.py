"""Run MaskNet, the small U-Net that labels a strip of text. Its layers are in training/masknet.py."""

from typing import NamedTuple

import numpy as np

from fontclipstyler_core.files import WEIGHTS
from fontclipstyler_core.models.sessions import session

STRIDE = 16  # a strip's sides are multiples of this


class Labels(NamedTuple):
    """MaskNet's answers, as logits: positive is yes."""

    strokes: np.ndarray  # (h, w) float32
    trace: np.ndarray  # the same for all that the letters changed: their soft edge, outline, sides, shadow and glow
    is_text: float


def label_strip(strip: np.ndarray) -> Labels:
    """For (h, w, 3) uint8 pixels."""
    network = session(WEIGHTS / "masknet.onnx", 1)  # strips side by side are quicker than each on every core
    planes, is_text = network.run(None, {"strips": strip.transpose(2, 0, 1)[None] / np.float32(255)})
    return Labels(planes[0, 1], planes[0, 2], float(is_text[0]))
