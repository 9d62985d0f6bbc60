"""The device and the number format, chosen once."""

import os
import platform
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Literal

import torch

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.settings import DEVICE_VARIABLE, ZERO_GPU

NumberFormat = Literal["float32", "bfloat16", "int8"]
_may_use_gpu = not ZERO_GPU
_mps_lock = threading.RLock()


def enter_gpu_process() -> None:
    global _may_use_gpu
    if not _may_use_gpu:
        _may_use_gpu = True
        device.cache_clear()
        fastest_format.cache_clear()


@cache
def device() -> torch.device:
    """The one that the environment variable names, or else the fastest."""
    wanted = os.environ.get(DEVICE_VARIABLE, "").strip().lower() or "auto"
    if wanted == "cpu" or not _may_use_gpu:
        return torch.device("cpu")
    present = ["cuda"] * torch.cuda.is_available() + ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    if wanted == "auto":
        return torch.device(present[0])
    present += [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    if wanted not in present:
        raise UserError(f"There is no device named {wanted} on this computer. Choose from auto, {', '.join(present)}.")
    return torch.device(wanted)


def exclusive() -> AbstractContextManager:
    """Hold this around any work on the device. Apple's MPS crashes when two threads use it at once."""
    return _mps_lock if device().type == "mps" else nullcontext()


def exclusively[Step](steps: Iterator[Step]) -> Iterator[Step]:
    """The same steps, each taken with the device held. Other threads may use it between them."""
    while True:
        with exclusive():
            step = next(steps, None)
        if step is None:
            return
        yield step


def drawing_device() -> torch.device:
    """Where warps are differentiated: not every torch that we support can do that on MPS."""
    return torch.device("cpu") if device().type == "mps" else device()


@cache
def fastest_format() -> NumberFormat:
    """The narrowest format that this device multiplies natively. An emulated one is slower than float32."""
    if device().type == "cuda":
        return "bfloat16" if torch.cuda.get_device_capability(device())[0] >= 8 else "float32"
    if device().type == "mps" or platform.machine().lower() not in ("x86_64", "amd64"):
        return "float32"
    if not torch.backends.mkldnn.is_available():
        return "float32"
    held_to_avx2 = os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper().startswith(("AVX2", "SSE"))
    # Only ZeroGPU's torch is too old to be asked, and there CLIP never runs on the CPU.
    features = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return "bfloat16" if features.get("avx512_bf16") and not held_to_avx2 else "int8"
