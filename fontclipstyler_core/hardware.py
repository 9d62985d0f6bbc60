"""The device and the number format, chosen once."""

import platform
from functools import cache
from typing import Literal

import torch

from fontclipstyler_core.settings import ZERO_GPU

NumberFormat = Literal["float32", "bfloat16", "int8"]
_may_use_gpu = not ZERO_GPU


def enter_gpu_process() -> None:
    global _may_use_gpu
    if not _may_use_gpu:
        _may_use_gpu = True
        device.cache_clear()
        fastest_format.cache_clear()


@cache
def device() -> torch.device:
    if _may_use_gpu and torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def drawing_device() -> torch.device:
    """Where warps are differentiated: not every torch that we support can do that on MPS."""
    return torch.device("cpu") if device().type == "mps" else device()


@cache
def fastest_format() -> NumberFormat:
    """The narrowest format that this device multiplies natively. An emulated one is slower than float32."""
    if device().type == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float32"
    if device().type == "mps" or platform.machine().lower() not in ("x86_64", "amd64"):
        return "float32"
    # The second check also honours ONEDNN_MAX_CPU_ISA.
    if torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported():
        return "bfloat16"
    return "int8" if torch.backends.mkldnn.is_available() else "float32"
