"""A text encoder for prompts in other languages, which was trained into CLIP's space."""

import json
from collections.abc import Sequence
from functools import cache

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor, nn

from fontclipstyler_core.models import hub
from fontclipstyler_core.models.tokens import tokens_of


class _Encoder(nn.Module):
    """Multilingual DistilBERT in torch's own layers. open_clip would import `transformers` for every user."""

    def __init__(self) -> None:
        super().__init__()
        path = hub.MULTILINGUAL.fetch()
        config, self.weights = json.loads(path.with_name("config.json").read_bytes()), load_file(path)
        self.projection = load_file(path.parent / "2_Dense/model.safetensors")["linear.weight"]
        self.layers = [self._layer(config, f"transformer.layer.{k}.") for k in range(config["n_layers"])]

    def _layer(self, config: dict[str, int], prefix: str) -> nn.Module:
        sizes = config["dim"], config["n_heads"], config["hidden_dim"]
        layer = nn.TransformerEncoderLayer(*sizes, activation="gelu", layer_norm_eps=1e-12, device="meta")
        sources = {
            "self_attn.in_proj_": ("attention.q_lin", "attention.k_lin", "attention.v_lin"),
            "self_attn.out_proj.": ("attention.out_lin",),
            **{"linear1.": ("ffn.lin1",), "linear2.": ("ffn.lin2",)},
            **{"norm1.": ("sa_layer_norm",), "norm2.": ("output_layer_norm",)},
        }
        state = {
            name + kind: torch.cat([self.weights[f"{prefix}{part}.{kind}"] for part in parts])
            for name, parts in sources.items()
            for kind in ("weight", "bias")
        }
        layer.load_state_dict(state, assign=True)
        return layer.eval()

    @torch.no_grad()
    def forward(self, sentence: str) -> Tensor:
        numbers = tokens_of(sentence, hub.MULTILINGUAL)
        words, positions, gain, bias = (
            self.weights[f"embeddings.{name}"]
            for name in ("word_embeddings.weight", "position_embeddings.weight", "LayerNorm.weight", "LayerNorm.bias")
        )
        tokens = F.layer_norm(words[numbers] + positions[: len(numbers)], gain.shape, gain, bias, 1e-12)
        for layer in self.layers:
            tokens = layer(tokens)
        return self.projection @ tokens.mean(0)


_encoder = cache(_Encoder)


def embed_sentences(sentences: Sequence[str]) -> Tensor:
    """(N, 512) unit embeddings."""
    return F.normalize(torch.stack([_encoder()(sentence) for sentence in sentences]), dim=1)
