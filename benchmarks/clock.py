"""The unit of cost: one pass of a 224 px patch, forward and backward, through stock CLIP ViT-B/32 in float32."""

import time
from collections.abc import Callable

import open_clip
import torch

from fontclipstyler_core.models import hub

ARCHITECTURE = "ViT-B-32-quickgelu"  # the plain name has the wrong activation for OpenAI's weights
BATCH = 32


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def pass_seconds() -> float:
    """On the CPU: the best of three batches."""
    visual = open_clip.create_model(ARCHITECTURE, str(hub.CLIP.fetch())).visual.eval().requires_grad_(False)
    patches = torch.rand(BATCH, 3, 224, 224, requires_grad=True)
    return min(seconds(lambda: visual(patches).sum().backward()) for _ in range(3)) / BATCH
