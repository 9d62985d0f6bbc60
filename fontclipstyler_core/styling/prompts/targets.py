"""From a prompt, a reference picture or both to the directions in CLIP's space that a run aims at."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image, ImageOps
from torch import Tensor

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.models import clip, hardware, multilingual
from fontclipstyler_core.styling.prompts import japanese, languages

Templates = tuple[str, ...]

MATERIAL = ("{}", "a close-up photo of {}", "{} texture")
LETTERS = ("{}", "a close-up photo of {}", "letters made of {}")
# What every prompt has in common tells a run nothing, so part of it is taken away.
GENERIC = ("colour", "stuff", "an abstract pattern", "noise", "a material", "something")
GENERIC_SHARE = 0.65
COLOURFUL = ("multicolored", "colorful", "rainbow colors", "vivid paint")
PLAIN = ("monochrome", "brown", "gray", "plain", "red", "blue", "green")
TRANSLATION_GAIN = 1.7  # the multilingual encoder's embeddings lie this many times closer together than CLIP's
MAX_CHARACTERS = 2000  # far more than CLIP reads; longer text is refused without being tokenised
REFERENCE_SIZE = 128
COLOUR_CODE = re.compile(r"#(?:[0-9a-f]{3}){1,2}(?![0-9a-z])", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Targets:
    """The tensors are unit vectors, (512,)."""

    subject: Tensor  # what was asked for
    material: Tensor  # for views of the bare material
    letters: Tensor  # for views of letters made of it
    words: Tensor  # (L, 512): each word of an English prompt alone, or else only the subject
    tint: str | None = None  # a colour code in the prompt
    pictured: bool = False  # whether a reference picture has a part in them


def require_prompt(prompt: str) -> str:
    """The prompt, tidied. This much needs no model."""
    prompt = " ".join(unicodedata.normalize("NFKC", prompt.encode(errors="ignore").decode()).split())
    if not prompt:
        raise UserError("The prompt is empty. Say what the letters should be made of, such as “molten gold”.")
    return prompt


def check_prompt(prompt: str) -> str:
    """The prompt, tidied. Refuses one that is empty, or that CLIP would not read to its end."""
    prompt = require_prompt(prompt)
    if len(prompt) > MAX_CHARACTERS or _count_tokens(_without_code(prompt)[0]) > clip.CONTEXT:
        raise UserError("The prompt is too long: CLIP reads about 60 words (75 tokens). Shorten it.")
    return prompt


def _count_tokens(prompt: str) -> int:
    english = in_english(prompt)
    return clip.count_tokens(english) if english else multilingual.count_tokens(prompt)


@lru_cache(maxsize=64)
def in_english(prompt: str) -> str | None:
    """The words that CLIP is given, or None for a prompt that needs the multilingual encoder."""
    return prompt if languages.is_english(prompt) else japanese.translate(prompt)


@lru_cache(maxsize=64)
def embed_prompt(prompt: str, templates: Templates) -> Tensor:
    """(512,): the mean embedding of a checked prompt in those of the templates that leave room for it."""
    if english := in_english(prompt):
        sentences = [template.format(english) for template in templates]
        return clip.embed_sentences([s for s in sentences if clip.count_tokens(s) <= clip.CONTEXT] or [english]).mean(0)
    return _generic(templates) + TRANSLATION_GAIN * (
        multilingual.embed_sentences([prompt])[0] - _generic_as_translated()
    )


def targets_for(prompt: str | None, reference: Photo | None) -> Targets:
    aims, tint = [], None
    if prompt is not None:
        prompt, tint = _without_code(prompt)
        directions = (embed_prompt(prompt, t) - GENERIC_SHARE * _generic(t) for t in (MATERIAL, LETTERS))
        aims.append([embed_prompt(prompt, ("{}",)), *directions])
    if reference is not None:
        aims.append(_aim_at_picture(reference))
    subject, material, letters = (
        F.normalize(F.normalize(torch.stack(parts), dim=1).sum(0), dim=0) for parts in zip(*aims, strict=True)
    )
    english = in_english(prompt) if prompt and reference is None else None
    words = clip.embed_sentences(words_of(english)) if english else subject[None]
    return Targets(subject, material, letters, words, tint, reference is not None)


def words_of(english: str) -> list[str]:
    return re.findall(r"\w+", english.lower()) or [english]


def _without_code(prompt: str) -> tuple[str, str | None]:
    """The prompt's words, and its colour code. CLIP cannot read one."""
    codes = {code.lower() for code in COLOUR_CODE.findall(prompt)}
    if len(codes) > 1:
        raise UserError("The prompt has more than one colour code. Keep the one that the letters must have.")
    return " ".join(COLOUR_CODE.sub(" ", prompt).split()) or "paint", next(iter(codes), None)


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
        *seen, blank = clip.image_encoder(hardware.fastest_format())(torch.cat([pictures, pictures[:1] * 0 + 0.5]))
    embedding = torch.stack(seen).mean(0)
    direction = embedding - GENERIC_SHARE * blank
    # Pictures and sentences lie apart in CLIP's space; the chooser knows only the sentences.
    return [_generic(("{}",)) + embedding - blank, direction, direction]


@cache
def _generic(templates: Templates) -> Tensor:
    return clip.embed_sentences([template.format(words) for template in templates for words in GENERIC]).mean(0)


@cache
def _generic_as_translated() -> Tensor:
    return multilingual.embed_sentences(GENERIC).mean(0)
