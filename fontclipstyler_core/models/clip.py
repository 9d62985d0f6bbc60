"""OpenAI's CLIP ViT-B/32, run on no more tokens and no more bits than the job needs.

It is built straight from the weights, since open_clip takes longer to import than a run takes.
"""

from collections.abc import Sequence
from functools import cache

import torch
import torch.nn.functional as F
from safetensors import safe_open
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fontclipstyler_core.models import hardware, hub
from fontclipstyler_core.models.frozen_linear import FrozenLinear, frozen_linear
from fontclipstyler_core.models.hardware import NumberFormat
from fontclipstyler_core.models.tokens import CLIP_CONTEXT, tokens_of

NATIVE_SIZE = 224
TOKEN_SIZE = 32
DEPTH, HEAD_WIDTH = 12, 64
QUICK_GELU = 1.702
MEAN, DEVIATION = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)

Weights = dict[str, Tensor]


def _weights(*prefixes: str, device: torch.device | str) -> Weights:
    with safe_open(hub.CLIP.fetch(), "pt") as file:
        names = [name for name in file.keys() if name.startswith(prefixes)]  # noqa: SIM118
        return {name: file.get_tensor(name).to(device, torch.float32) for name in names}


def _within(weights: Weights, prefix: str) -> Weights:
    return {name.removeprefix(prefix): tensor for name, tensor in weights.items() if name.startswith(prefix)}


def _norm(tokens: Tensor, weights: Weights, name: str) -> Tensor:
    return F.layer_norm(tokens, tokens.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"])


class _Block:
    """A transformer block. Its activation's scale is folded into its norm and its last layer."""

    def __init__(self, weights: Weights, number_format: NumberFormat) -> None:
        def layer(name: str, norm: str | None = None, gain: float = 1) -> FrozenLinear:
            weight, bias = weights[f"{name}weight"], weights[f"{name}bias"]
            if norm:
                weight, bias = weight * (weights[f"{norm}.weight"] * gain), bias + weight @ weights[f"{norm}.bias"]
            return frozen_linear(weight, bias * gain, number_format)

        self.project, self.merge = layer("attn.in_proj_", "ln_1"), layer("attn.out_proj.")
        self.expand = layer("mlp.c_fc.", "ln_2", QUICK_GELU)
        self.contract = frozen_linear(
            weights["mlp.c_proj.weight"] / QUICK_GELU, weights["mlp.c_proj.bias"], number_format
        )

    def __call__(self, tokens: Tensor, *, causal: bool = False, keep: int | None = None) -> Tensor:
        """(N, L, width) to the same, or to only the first `keep` tokens."""
        width = tokens.shape[-1:]
        projected = self.project(F.layer_norm(tokens, width))
        query, key, value = projected.unflatten(2, (3, -1, HEAD_WIDTH)).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(query[:, :, :keep], key, value, is_causal=causal)
        tokens = tokens[:, :keep] + self.merge(attended.transpose(1, 2).flatten(2))
        return tokens + self.contract(F.silu(self.expand(F.layer_norm(tokens, width))))


def _blocks(weights: Weights, number_format: NumberFormat) -> list[_Block]:
    return [_Block(_within(weights, f"transformer.resblocks.{k}."), number_format) for k in range(DEPTH)]


class ImageEncoder:
    """Square pictures (N, 3, S, S) in [0, 1] to unit embeddings (N, 512). S is any multiple of 32."""

    def __init__(self, number_format: NumberFormat) -> None:
        weights = _within(_weights("visual.", device=hardware.device()), "visual.")
        mean, deviation = (weights["proj"].new_tensor(values).view(3, 1, 1) for values in (MEAN, DEVIATION))
        kernel = weights["conv1.weight"] / deviation
        # Rounding the first layer's weights to integers would print their pattern on the picture.
        first_format = "float32" if number_format == "int8" else number_format
        self.embed = frozen_linear(kernel.flatten(1), (kernel * (0.5 - mean)).sum((1, 2, 3)), first_format)
        self.blocks = _blocks(weights, number_format)
        self.weights = {name: tensor for name, tensor in weights.items() if not name.startswith("transformer.")}
        self.positions = cache(self._positions)

    def __call__(self, pictures: Tensor) -> Tensor:
        count, side = len(pictures), pictures.shape[-1] // TOKEN_SIZE
        squares = (pictures - 0.5).reshape(count, 3, side, TOKEN_SIZE, side, TOKEN_SIZE).permute(0, 2, 4, 1, 3, 5)
        tokens = self.embed(squares.reshape(count, side * side, -1)).float()
        tokens = torch.cat([self.weights["class_embedding"].expand(count, 1, -1), tokens], 1) + self.positions(side)
        tokens = _norm(tokens, self.weights, "ln_pre")
        for block in self.blocks:
            tokens = block(tokens, keep=1 if block is self.blocks[-1] else None)
        return F.normalize(_norm(tokens[:, 0], self.weights, "ln_post") @ self.weights["proj"], dim=-1)

    def _positions(self, side: int) -> Tensor:
        """The position embeddings, interpolated for a picture `side` tokens wide."""
        table, native = self.weights["positional_embedding"], NATIVE_SIZE // TOKEN_SIZE
        grid = F.interpolate(table[1:].T.reshape(1, -1, native, native).cpu(), size=side, mode="bicubic")
        return torch.cat([table[:1], grid.flatten(2)[0].T.to(table.device)])


image_encoder = cache(ImageEncoder)


@cache
def _text_encoder() -> tuple[Weights, list[_Block]]:
    """On the CPU, so that a page can foresee a prompt without taking a GPU's turn."""
    ends = _weights("token_embedding", "positional_embedding", "ln_final", "text_projection", device="cpu")
    return ends, _blocks(_weights("transformer.", device="cpu"), "float32")


def embed_sentences(sentences: Sequence[str]) -> Tensor:
    """(N, 512) unit embeddings, on the CPU. Attention is causal, so there is no padding past the longest sentence."""
    weights, blocks = _text_encoder()
    numbers = [torch.tensor(tokens_of(sentence)[:CLIP_CONTEXT]) for sentence in sentences]
    tokens = weights["token_embedding.weight"][pad_sequence(numbers, batch_first=True)]
    tokens = tokens + weights["positional_embedding"][: tokens.shape[1]]
    for block in blocks:
        tokens = block(tokens, causal=True)
    ends = tokens[range(len(numbers)), [len(each) - 1 for each in numbers]]
    return F.normalize(_norm(ends, weights, "ln_final") @ weights["text_projection"], dim=-1)
