"""Japanese prompts, put into English word by word. A noun phrase keeps its order, and CLIP needs no grammar."""

import lzma
import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache

from fontclipstyler_core.files import WEIGHTS

GLOSSARY = WEIGHTS / "japanese.tsv.xz"
LONGEST_WORD = 9
KANA = re.compile("[ぁ-ヿ]")
SKIPPED = re.compile(
    r"(で(でき|出来|作られ)(た|ている)|の(よう|様)[なに]|みたいな|っぽい|風[のな]|製の?|文字|[のなとにがでをや]|[\W_]+)"
)
PAST = re.compile(
    "([かがさたなばまらわ]れ[たて]|[いっし]?[たて]|[いん][だで]|[きぎしちにびみりい](?=[^ぁ-ゖ]))(いる|いた)?"
)
PRESENT = re.compile("[うくぐすつぬぶむる]")
IRREGULAR = {"freezed": "frozen", "breaked": "broken", "weaved": "woven", "teared": "torn", "knited": "knitted"}


class Kind(StrEnum):
    NOUN, VERB, ADJECTIVE = "n", "v", "a"


@cache
def _glossary() -> dict[str, str]:
    return dict(row.split("\t") for row in lzma.decompress(GLOSSARY.read_bytes()).decode().splitlines())


def translate(prompt: str) -> str | None:
    """In English, or None for a prompt that is not Japanese, or has a word that the glossary lacks."""
    if not re.search("[ぁ-鿿]", prompt) or (words := _split(prompt)) is None:
        return None
    if not KANA.search(prompt) and len(words) > (len(prompt) + 1) // 2 - (len(prompt) == 3):
        return None  # Chinese, falling apart into single characters
    return " ".join(words) or None


def _split(prompt: str) -> list[str] | None:
    """The reading with the fewest words."""
    best: dict[int, tuple[float, list[str]]] = {0: (0, [])}
    for start in range(len(prompt)):
        for end, meaning, cost in _words_at(prompt, start) if start in best else ():
            total, words = best[start]
            if end not in best or total + cost < best[end][0]:
                best[end] = total + cost, [*words, meaning] if meaning else words
    return best[len(prompt)][1] if len(prompt) in best else None


def _words_at(prompt: str, start: int) -> Iterator[tuple[int, str, float]]:
    """Where each word that could start here ends, what it means, and the cost of reading it so."""
    if skipped := SKIPPED.match(prompt, start):
        yield skipped.end(), "", 0.1
    if latin := re.compile("[a-zA-Z0-9]+").match(prompt, start):
        yield latin.end(), latin[0], 1
    for end in range(start + 1, min(start + LONGEST_WORD, len(prompt)) + 1):
        stem = prompt[start:end]
        kana = bool(re.fullmatch("[ぁ-ヿ]+", stem))
        cost = 1 + 0.6 * (kana and len(stem) < 3)  # short runs of kana spell some word by chance
        noun, verb, adjective = (_glossary().get(kind + stem) for kind in Kind)
        if noun and not (kana and len(stem) == 1):
            yield end, noun, cost
        if adjective and prompt[end : end + 1] in ("い", "く"):
            yield end + 1, adjective, cost
        for ending, suffix in ((PAST, "ed"), (PRESENT, "ing")):
            if verb and (inflection := ending.match(prompt, end)):
                yield inflection.end(), _participle(verb, suffix), cost + 0.05


def _participle(verb: str, suffix: str) -> str:
    first, *rest = verb.split()
    if first in ("be", "become", "get") and rest:
        return " ".join(rest)
    spelled = first.removesuffix("e") + suffix
    return " ".join([IRREGULAR.get(spelled, spelled), *rest])
