"""OpenAI's CLIP ViT-B/32, run on no more tokens and no more bits than the job needs."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor

from fontclipstyler_core.models import hardware, hub
from fontclipstyler_core.models.frozen_linear import FrozenLinear, frozen_linear
from fontclipstyler_core.models.hardware import NumberFormat

ARCHITECTURE = "ViT-B-32-quickgelu"  # the plain name has the wrong activation for OpenAI's weights
NATIVE_SIZE = 224
TOKEN_SIZE = 32
CONTEXT = 77  # text tokens, with the start and end marks
QUICK_GELU = 1.702


@cache
def _model() -> Any:
    import open_clip  # slow to import, and a saved style paints without it

    weights = load_file(hub.CLIP.fetch(), device=str(hardware.device()))
    with torch.device("meta"):  # random starting weights would take longer to make than the real ones to load
        model = open_clip.CLIP(**open_clip.get_model_config(ARCHITECTURE))
    model.load_state_dict({name: tensor.float() for name, tensor in weights.items()}, assign=True)
    return model.requires_grad_(False)


@cache
def _tokenizer() -> Any:
    import open_clip

    return open_clip.SimpleTokenizer()


def count_tokens(sentence: str) -> int:
    return len(_tokenizer().encode(sentence)) + 2


class _Block:
    """One of open_clip's transformer blocks, with its norms' gains and its activation's scale folded in."""

    def __init__(self, block: Any, number_format: NumberFormat) -> None:
        def after_norm(norm: Any, weight: Tensor, bias: Tensor, gain: float = 1) -> FrozenLinear:
            return frozen_linear(weight * (norm.weight * gain), (bias + weight @ norm.bias) * gain, number_format)

        attention, mlp = block.attn, block.mlp
        self.heads = attention.num_heads
        self.project = after_norm(block.ln_1, attention.in_proj_weight, attention.in_proj_bias)
        self.merge = frozen_linear(attention.out_proj.weight, attention.out_proj.bias, number_format)
        self.expand = after_norm(block.ln_2, mlp.c_fc.weight, mlp.c_fc.bias, QUICK_GELU)
        self.contract = frozen_linear(mlp.c_proj.weight / QUICK_GELU, mlp.c_proj.bias, number_format)

    def __call__(self, tokens: Tensor, *, causal: bool = False, keep: int | None = None) -> Tensor:
        """(N, L, width) to the same, or to only the first `keep` tokens."""
        width = tokens.shape[-1:]
        projected = self.project(F.layer_norm(tokens, width))
        query, key, value = projected.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(query[:, :, :keep], key, value, is_causal=causal)
        tokens = tokens[:, :keep] + self.merge(attended.transpose(1, 2).flatten(2))
        return tokens + self.contract(F.silu(self.expand(F.layer_norm(tokens, width))))


class ImageEncoder:
    """Square pictures (N, 3, S, S) in [0, 1] to unit embeddings (N, 512). S is any multiple of 32."""

    def __init__(self, number_format: NumberFormat) -> None:
        import open_clip

        self.visual = visual = _model().visual
        mean, deviation = (
            visual.proj.new_tensor(values).view(3, 1, 1)
            for values in (open_clip.OPENAI_DATASET_MEAN, open_clip.OPENAI_DATASET_STD)
        )
        kernel = visual.conv1.weight / deviation
        # Rounding the first layer's weights to integers would print their pattern on the picture.
        first_format = "float32" if number_format == "int8" else number_format
        self.embed = frozen_linear(kernel.flatten(1), (kernel * (0.5 - mean)).sum((1, 2, 3)), first_format)
        self.blocks = [_Block(block, number_format) for block in visual.transformer.resblocks]

    def __call__(self, pictures: Tensor) -> Tensor:
        count, side = len(pictures), pictures.shape[-1] // TOKEN_SIZE
        squares = (pictures - 0.5).reshape(count, 3, side, TOKEN_SIZE, side, TOKEN_SIZE).permute(0, 2, 4, 1, 3, 5)
        tokens = self.embed(squares.reshape(count, side * side, -1)).float()
        tokens = torch.cat([self.visual.class_embedding.expand(count, 1, -1), tokens], 1) + _positions(side)
        tokens = self.visual.ln_pre(tokens)
        for block in self.blocks:
            tokens = block(tokens, keep=1 if block is self.blocks[-1] else None)
        return F.normalize(self.visual.ln_post(tokens[:, 0]) @ self.visual.proj, dim=-1)


image_encoder = cache(ImageEncoder)


@cache
def _positions(side: int) -> Tensor:
    """The position embeddings, interpolated for a picture `side` tokens wide."""
    table, native = _model().visual.positional_embedding, NATIVE_SIZE // TOKEN_SIZE
    grid = F.interpolate(table[1:].T.reshape(1, -1, native, native).cpu(), size=side, mode="bicubic")
    return torch.cat([table[:1], grid.flatten(2)[0].T.to(table.device)])


@cache
def _text_blocks() -> list[_Block]:
    return [_Block(block, "float32") for block in _model().transformer.resblocks]


def embed_sentences(sentences: Sequence[str]) -> Tensor:
    """(N, 512) unit embeddings. Attention is causal, so the padding after the longest sentence is left out."""
    model = _model()
    numbers = _tokenizer()(list(sentences))
    ends = numbers.argmax(1)
    length = int(ends.max()) + 1
    tokens = model.token_embedding(numbers[:, :length].to(hardware.device())) + model.positional_embedding[:length]
    for block in _text_blocks():
        tokens = block(tokens, causal=True)
    return F.normalize(model.ln_final(tokens[torch.arange(len(ends)), ends]) @ model.text_projection, dim=-1)
