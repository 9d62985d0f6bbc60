"""From a prompt, a reference picture or both to the directions in CLIP's space that a run aims at."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image, ImageOps
from torch import Tensor

from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.models import clip, hardware, multilingual
from fontclipstyler_core.models.tokens import CLIP_CONTEXT, tokens_of
from fontclipstyler_core.styling.prompts.wording import in_english, without_code, words_of

Templates = tuple[str, ...]

AS_IT_IS = ("{}",)
MATERIAL = ("{}", "a close-up photo of {}", "{} texture")
LETTERS = ("{}", "a close-up photo of {}", "letters made of {}")
# What every prompt has in common tells a run nothing, so part of it is taken away.
GENERIC = ("colour", "stuff", "an abstract pattern", "noise", "a material", "something")
GENERIC_SHARE = 0.65
COLOURFUL = ("multicolored", "colorful", "rainbow colors", "vivid paint")
PLAIN = ("monochrome", "brown", "gray", "plain", "red", "blue", "green")
TRANSLATION_GAIN = 1.7  # the multilingual encoder's embeddings lie this many times closer together than CLIP's
REFERENCE_SIZE = 128


@dataclass(frozen=True, eq=False)
class Targets:
    """The tensors are unit vectors, (512,), on the CPU."""

    subject: Tensor  # what was asked for
    material: Tensor  # for views of the bare material
    letters: Tensor  # for views of letters made of it
    words: Tensor  # (L, 512): see `embed_words`
    tint: str | None = None  # a colour code in the prompt
    pictured: bool = False  # whether a reference picture has a part in them


@lru_cache(maxsize=64)
def embed_prompt(prompt: str, templates: Templates) -> Tensor:
    """(512,): the mean embedding of a checked prompt in those of the templates that leave room for it."""
    if english := in_english(prompt):
        sentences = [template.format(english) for template in templates]
        return clip.embed_sentences([s for s in sentences if len(tokens_of(s)) <= CLIP_CONTEXT] or [english]).mean(0)
    return _generic(templates) + TRANSLATION_GAIN * (
        multilingual.embed_sentences([prompt])[0] - _generic_as_translated()
    )


def targets_for(prompt: str | None, reference: Photo | None) -> Targets:
    aims, tint = [], None
    if prompt is not None:
        prompt, tint = without_code(prompt)
        directions = (embed_prompt(prompt, t) - GENERIC_SHARE * _generic(t) for t in (MATERIAL, LETTERS))
        aims.append([embed_prompt(prompt, AS_IT_IS), *directions])
    if reference is not None:
        aims.append(_aim_at_picture(reference))
    subject, material, letters = (
        F.normalize(F.normalize(torch.stack(parts), dim=1).sum(0), dim=0) for parts in zip(*aims, strict=True)
    )
    words = embed_words(prompt) if prompt and reference is None else subject[None]
    return Targets(subject, material, letters, words, tint, reference is not None)


@lru_cache(maxsize=64)
def embed_words(prompt: str) -> Tensor:
    """(L, 512): each word of an English prompt alone, or else only the whole of it."""
    english = in_english(prompt)
    return clip.embed_sentences(words_of(english)) if english else F.normalize(embed_prompt(prompt, AS_IT_IS)[None])


def colourfulness(subject: Tensor) -> float:
    """About 0 for a thing of one colour, 1 for one of several, and 3 for a rainbow."""
    return float(subject @ _colourful_direction()) / 0.045


@cache
def _colourful_direction() -> Tensor:
    return clip.embed_sentences(COLOURFUL).mean(0) - clip.embed_sentences(PLAIN).mean(0)


def _aim_at_picture(reference: Photo) -> list[Tensor]:
    whole = Image.fromarray(reference.seen)
    large = np.asarray(ImageOps.fit(whole, (2 * REFERENCE_SIZE,) * 2))
    quarters = [quarter for half in np.split(large, 2) for quarter in np.split(half, 2, 1)]
    views = np.stack([np.asarray(ImageOps.fit(whole, (REFERENCE_SIZE,) * 2)), *quarters])
    pictures = torch.from_numpy(views).to(hardware.device()).permute(0, 3, 1, 2) / 255
    with torch.no_grad():
        *seen, blank = clip.image_encoder(hardware.fastest_format())(
            torch.cat([pictures, pictures[:1] * 0 + 0.5])
        ).cpu()
    embedding = torch.stack(seen).mean(0)
    direction = embedding - GENERIC_SHARE * blank
    # Pictures and sentences lie apart in CLIP's space; the chooser knows only the sentences.
    return [_generic(AS_IT_IS) + embedding - blank, direction, direction]


def _generic(templates: Templates) -> Tensor:
    return torch.stack([_generic_in(template) for template in templates]).mean(0)


@cache
def _generic_in(template: str) -> Tensor:
    return clip.embed_sentences([template.format(words) for words in GENERIC]).mean(0)


@cache
def _generic_as_translated() -> Tensor:
    return multilingual.embed_sentences(GENERIC).mean(0)
