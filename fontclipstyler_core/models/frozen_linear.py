"""A frozen linear layer in the device's fastest number format. Nearly all of CLIP's time is spent here."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from fontclipstyler_core.models.hardware import NumberFormat

FrozenLinear = Callable[[Tensor], Tensor]

WEIGHT_LEVELS = 63  # seven bits: AVX2 adds pairs of products in 16 bits, which eight would overflow
TYPICAL_ROWS = 64  # a hint for oneDNN's choice of layout
_MIDDLE = torch.tensor(128.5)  # the level of 0, and a half so that truncating rounds


def frozen_linear(weight: Tensor, bias: Tensor, number_format: NumberFormat) -> FrozenLinear:
    """x (..., inputs) to x @ weight.T + bias, differentiable in x."""
    if number_format == "int8":
        return partial(_IntegerLinear.apply, _IntegerMatrix(weight), _IntegerMatrix(weight.T), bias)
    dtype = getattr(torch, number_format)
    weight, bias = weight.to(dtype), bias.to(dtype)
    return lambda features: F.linear(features.to(dtype), weight, bias)


class _IntegerMatrix:
    """Multiplies in integers, with one scale for each row of the weight and each row of the input."""

    def __init__(self, weight: Tensor) -> None:
        self.scales = weight.abs().amax(1).clamp(min=1e-12) / WEIGHT_LEVELS
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        levels = (weight / self.scales[:, None]).round_().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(levels, [TYPICAL_ROWS, weight.shape[1]])

    def __call__(self, features: Tensor, bias: Tensor | None = None) -> Tensor:
        magnitudes = features.abs()
        peak = magnitudes.amax(-1, keepdim=True).add_(1e-30)
        levels = torch.addcdiv(_MIDDLE, features, peak, value=127, out=magnitudes)
        levels = levels.to(torch.int32).to(torch.uint8)  # by int32, which is vectorised
        product = torch.ops.onednn.qlinear_pointwise.default(
            levels, 1 / 127, 128, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(peak) if bias is None else torch.addcmul(bias, product, peak, out=product)


class _IntegerLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: _IntegerMatrix, transposed: _IntegerMatrix, bias: Tensor, features: Tensor) -> Tensor:
        ctx.transposed = transposed
        return weight(features, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, None, None, Tensor]:  # type: ignore[override]
        return None, None, None, ctx.transposed(gradient)
