import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from more_itertools import last

from fontclipstyler_core import optimise_style

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    def on(device):
        path = tmp_path_factory.mktemp(device) / "results.npz"
        environment = os.environ | {"FONTCLIPSTYLER_DEVICE": device}
        command = [sys.executable, "-m", "tests.on_device", path]
        subprocess.run(command, env=environment, check=True, cwd=Path(__file__).parents[1])
        return np.load(path)

    cpu, cuda = on("cpu"), on("cuda")
    assert (cpu["device"], cuda["device"]) == ("cpu", "cuda")
    return lambda name: (cpu[name], cuda[name])


def test_clip_gives_the_same_embedding(results):
    assert np.dot(*results("view")) > 0.99


@pytest.mark.parametrize("method", ["fast", "paper", "clipstyler"])
def test_each_method_gives_the_letters_about_the_same_colour(results, method):
    """Each device draws its own random views, so the pixels themselves differ."""
    assert np.abs(np.subtract(*results(method))).max() < 30


def test_a_step_never_waits_for_the_gpu_and_each_frame_keeps_its_own_style():
    frames = optimise_style("a world map", steps=12)
    early = [next(frames) for _ in range(4)][-1]
    torch.cuda.set_sync_debug_mode("error")
    try:
        frame = last(frames)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert frame.output.palette.is_cuda and np.isfinite(frame.loss) and frame.loss != early.loss
    assert not np.array_equal(frame.style.material.palette, early.style.material.palette)
