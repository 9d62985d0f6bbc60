"""Check a prompt, and work out the words that CLIP is given. None of this needs torch."""

import re
import unicodedata
from functools import lru_cache

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.models import hub
from fontclipstyler_core.models.tokens import CLIP_CONTEXT, tokens_of
from fontclipstyler_core.styling.prompts import japanese, languages

MAX_CHARACTERS = 2000  # far more than CLIP reads; longer text is refused without being tokenised
COLOUR_CODE = re.compile(r"#(?:[0-9a-f]{3}){1,2}(?![0-9a-z])", re.IGNORECASE)


def require_prompt(prompt: str) -> str:
    """The prompt, tidied. This much needs no model."""
    prompt = " ".join(unicodedata.normalize("NFKC", prompt.encode(errors="ignore").decode()).split())
    if not prompt:
        raise UserError("The prompt is empty. Say what the letters should be made of, such as “molten gold”.")
    return prompt


def check_prompt(prompt: str) -> str:
    """The prompt, tidied. Refuses one that is empty, or that CLIP would not read to its end."""
    prompt = require_prompt(prompt)
    if len(prompt) > MAX_CHARACTERS or _count_tokens(without_code(prompt)[0]) > CLIP_CONTEXT:
        raise UserError("The prompt is too long: CLIP reads about 60 words (75 tokens). Shorten it.")
    return prompt


def _count_tokens(prompt: str) -> int:
    english = in_english(prompt)
    return len(tokens_of(english) if english else tokens_of(prompt, hub.MULTILINGUAL))


@lru_cache(maxsize=64)
def in_english(prompt: str) -> str | None:
    """The words that CLIP is given, or None for a prompt that needs the multilingual encoder."""
    return prompt if languages.is_english(prompt) else japanese.translate(prompt)


def words_of(english: str) -> list[str]:
    return re.findall(r"\w+", english.lower()) or [english]


def without_code(prompt: str) -> tuple[str, str | None]:
    """The prompt's words, and its colour code. CLIP cannot read one."""
    codes = {code.lower() for code in COLOUR_CODE.findall(prompt)}
    if len(codes) > 1:
        raise UserError("The prompt has more than one colour code. Keep the one that the letters must have.")
    return " ".join(COLOUR_CODE.sub(" ", prompt).split()) or "paint", next(iter(codes), None)
