"""What one visitor may ask of a server that others share."""

import math
import os

from fontclipstyler_core.settings import ZERO_GPU

PUBLIC = "SPACE_ID" in os.environ
MAX_UPLOAD_MEGABYTES = 60 if PUBLIC else 1000  # the second is a 150-megapixel TIFF of 16 bits
MAX_WAITING = 10 if PUBLIC else 24
MAX_VARIANTS = 4
MAX_TAKES, MAX_OWN_FONTS = 24, 20  # the oldest leave the list
MAX_GLYPHS = 200 if PUBLIC else math.inf  # tracing them comes after the run, and cannot be stopped
KEPT_HOURS = 6 if PUBLIC else 24  # work is deleted after this long without use
ABSENT_SECONDS = 30  # a run that no page has watched for this long gives way to those who are waiting
LOADING_SECONDS = 10


def run_seconds(*, quick: bool) -> float:
    """A run that takes longer is stopped, and keeps its last frame. ZeroGPU charges visitors for what is asked for."""
    if ZERO_GPU:
        return 15 if quick else 60
    return 120 if PUBLIC else math.inf
