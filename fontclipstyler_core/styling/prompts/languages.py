"""Tell English prompts from those in other languages."""

import re
import unicodedata
from functools import cache

from spellchecker import SpellChecker

from fontclipstyler_core.models.tokens import tokens_of

LATIN_LANGUAGES = ("es", "fr", "de", "pt", "it", "nl")


@cache
def _dictionary(language: str) -> SpellChecker:
    return SpellChecker(language)


def is_english(prompt: str) -> bool:
    """Names, slang and loan words count as English, unless another language's dictionary knows more of the words."""
    words = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", prompt).lower())
    bare = [unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() for word in words]
    if any(not unicodedata.name(letter, "").startswith("LATIN") for letter in "".join(words)):
        return False
    known = sum(
        word in _dictionary("en") or plain in _dictionary("en") or (word == plain and len(tokens_of(word)) == 3)
        for word, plain in zip(words, bare, strict=True)  # CLIP has a token of its own for "gelato" and "tetris"
    )
    accented = sum(not word.isascii() for word in words)
    if known == len(words) and accented < 3:  # "café table" is English; "vàng nóng chảy" is not
        return True
    if accented and known - accented < len(words) / 2:
        return False
    return all(sum(word in _dictionary(language) for word in words) <= known for language in LATIN_LANGUAGES)
