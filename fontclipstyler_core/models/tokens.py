"""The text encoders' tokenizers. They need no torch, so a prompt is checked before that has been imported."""

from functools import cache
from typing import Any

from tokenizers import Tokenizer

from fontclipstyler_core.models import hub

CLIP_CONTEXT = 77  # tokens, with the start and end marks
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")  # CLIP saw no others


@cache
def _tokenizer(model: hub.Model) -> Any:
    tokenizer = Tokenizer.from_file(str(model.fetch().with_name("tokenizer.json")))
    tokenizer.no_truncation()
    return tokenizer


def tokens_of(sentence: str, model: hub.Model = hub.CLIP) -> list[int]:
    """With the start and end marks."""
    return _tokenizer(model).encode(sentence.translate(STRAIGHT_QUOTES)).ids
