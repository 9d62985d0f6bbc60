"""The models that judge results. The product never optimises against them, and never loads SigLIP."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np
import open_clip
import torch
import torch.nn.functional as F
from PIL import Image
from rapidocr import RapidOCR
from tokenizers import Tokenizer

from fontclipstyler_core.models.hub import Model

SIGLIP = Model(
    "SigLIP",
    "timm/ViT-B-16-SigLIP",
    "41f575766f40e752fdd1383e9565b7f02388c1c4",
    813,
    ("open_clip_model.safetensors", "tokenizer.json"),
)
Bounds = Sequence[int]  # x0, y0, x1, y1


def crop(pixels: np.ndarray, bounds: Bounds, margin: float) -> np.ndarray:
    """With a margin of `margin` times the shorter side."""
    x0, y0, x1, y1 = bounds
    extra = round(margin * min(x1 - x0, y1 - y0))
    return pixels[max(y0 - extra, 0) : y1 + extra, max(x0 - extra, 0) : x1 + extra]


def overlap(found: np.ndarray, true: np.ndarray) -> float:
    return float(np.sum((found > 127) & (true > 127)) / np.sum((found > 127) | (true > 127)))


@cache
def _reader() -> Any:
    return RapidOCR(params={"Global.log_level": "error"})


def reads(pixels: np.ndarray, bounds: Bounds, text: str) -> bool:
    """Whether the recogniser alone reads `text` in the box, ignoring case and punctuation."""
    word = cv2.cvtColor(np.ascontiguousarray(crop(pixels, bounds, 0.15)), cv2.COLOR_RGB2BGR)
    read = _reader()(word, use_det=False, use_cls=False, use_rec=True).txts

    def plain(words: str) -> str:
        return "".join(filter(str.isalnum, words)).lower()

    return bool(read) and plain(read[0]) == plain(text)


class PromptJudge:
    """SigLIP ViT-B/16, which ranks "letters made of {prompt}" over a list of prompts."""

    def __init__(self, prompts: Sequence[str]) -> None:
        weights = SIGLIP.fetch()
        self.model, _, self.prepare = open_clip.create_model_and_transforms(
            "ViT-B-16-SigLIP", str(weights), image_mean=(0.5,) * 3, image_std=(0.5,) * 3, image_resize_mode="squash"
        )
        self.tokenizer = Tokenizer.from_file(str(weights.with_name("tokenizer.json")))
        self.tokenizer.enable_padding(length=64, pad_id=1)
        self.ask(prompts, "letters made of {}")

    @torch.no_grad()
    def ask(self, prompts: Sequence[str], template: str) -> None:
        """From now on, rank these."""
        self.prompts = list(prompts)
        numbers = [self.tokenizer.encode(template.format(prompt).lower()).ids for prompt in prompts]
        self.sentences = F.normalize(self.model.eval().encode_text(torch.tensor(numbers)), dim=-1)

    @torch.no_grad()
    def rank(self, pixels: np.ndarray, bounds: Bounds, prompt: str) -> int:
        """The true prompt's place, from 1, for the word in `bounds`."""
        word = self.prepare(Image.fromarray(crop(pixels, bounds, 0.3)))
        scores = self.sentences @ self.model.encode_image(word[None])[0]
        return int((scores > scores[self.prompts.index(prompt)]).sum()) + 1
