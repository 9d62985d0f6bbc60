"""What one visitor may ask of a server that others share."""

import math
import os

from fontclipstyler_core.settings import ZERO_GPU

PUBLIC = "SPACE_ID" in os.environ
MAX_UPLOAD = "60mb" if PUBLIC else "400mb"  # the second is a 64-megapixel TIFF of 16 bits
MAX_WAITING = 10 if PUBLIC else 24
MAX_SESSIONS = 1000  # Gradio keeps a copy of the page for each, and then forgets the longest unused
MAX_GLYPHS = 200 if PUBLIC else math.inf  # tracing them comes after the run, and cannot be stopped
KEPT_SECONDS = (6 if PUBLIC else 24) * 3600  # files are deleted after this long without use
LOADING_SECONDS = 10


def run_seconds(*, quick: bool) -> float:
    """A run that takes longer is stopped, and keeps its last frame. ZeroGPU charges visitors for what is asked for."""
    if ZERO_GPU:
        return 15 if quick else 60
    return 120 if PUBLIC else math.inf
