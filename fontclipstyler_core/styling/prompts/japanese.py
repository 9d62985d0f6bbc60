"""Japanese prompts, put into English word by word. A noun phrase keeps its order, and CLIP needs no grammar.

The glossary, which `training.make_glossary` writes, has a row for each word: its kind and its stem, then a tab and its
meaning. A verb's meaning is three English participles, one for each `Aspect`. An old or rare form of a
character has a row too, which gives its usual form.
"""

import lzma
import re
from collections.abc import Iterator
from enum import IntEnum, StrEnum
from functools import cache

from fontclipstyler_core.files import WEIGHTS

GLOSSARY = WEIGHTS / "japanese.tsv.xz"
LONGEST_WORD = 9
KANA = re.compile("[ぁ-ヿ]")
LATIN = re.compile("[a-zA-Z0-9]+")
SKIPPED = re.compile(
    r"で(でき|出来|作られ)(た|ている)|で作った|の?(よう|様)[なに]|みたいな|っぽい|製の?|文字|[のが]ある|"
    r"[のなとにがでをや]|[\W_]+"
)
MANNER = re.compile(r"(?<=[^\Wぁ-ゖ])風([のな]|$)")  # straight after a word it is "in the style of", not "wind"
# Endings that any noun can take, with the verb する, "to do". They add nothing to a noun that names no action.
DOING = re.compile("する|(し|され|させ)(た|てい[るた]|てあ(る|った)|て)|される")
ADJECTIVE_ENDINGS = ("い", "く", "くて", "かった", "そうな")
# CLIP would draw the very thing that "not" denies, so a word with one of these endings is left out.
NEGATIVE_ENDINGS = ("ない", "なかった", "なくて")


class Kind(StrEnum):
    """Besides these, each key of CONJUGATIONS is a kind of verb."""

    NOUN = "n"
    ADJECTIVE = "a"
    CHINESE = "z"  # a word that is far commoner in Chinese; it has no meaning here
    VARIANT = "v"  # a character such as 冰 or 鐵; its meaning is the usual one, 氷 or 鉄


class Aspect(IntEnum):
    DONE = 0  # 凍った, frozen
    DOING = 1  # 凍る, freezing
    STATE = 2  # 凍っている is frozen, but 燃えている is burning


# For each class of verb, what follows its stem: plainly, before ない, before a comma, and in the -te form.
CONJUGATIONS = {
    "う": ("う", "わ", "い", "って"),
    "く": ("く", "か", "き", "いて"),
    "ぐ": ("ぐ", "が", "ぎ", "いで"),
    "す": ("す", "さ", "し", "して"),
    "つ": ("つ", "た", "ち", "って"),
    "ぬ": ("ぬ", "な", "に", "んで"),
    "ぶ": ("ぶ", "ば", "び", "んで"),
    "む": ("む", "ま", "み", "んで"),
    "る": ("る", "ら", "り", "って"),
    "1": ("る", "", "", "て"),  # ichidan verbs, such as 溶ける
    "s": ("する", "し", "し", "して"),  # nouns that name an action, such as カット
}
# The passive and the causative add れ and せ to the form before ない, except in these classes.
IRREGULAR_VOICES = {"1": ("られ", "させ"), "s": ("され", "させ")}

Word = tuple[int, str | None, float]  # where it ends, what it means or None for Chinese, and the cost of reading it so


@cache
def _glossary() -> dict[str, str]:
    return dict(row.split("\t") for row in lzma.decompress(GLOSSARY.read_bytes()).decode().splitlines())


@cache
def _endings(kind: str) -> dict[str, Aspect | None]:
    """All that can follow a verb's stem. A negative has no aspect."""
    plain, negative, joining, te = CONJUGATIONS[kind]
    passive, causative = IRREGULAR_VOICES.get(kind, (negative + "れ", negative + "せ"))
    voices = (passive, causative, causative + "られ")
    past = te[:-1] + ("だ" if te.endswith("で") else "た")
    done = [past, te, joining, joining + "たて", *(te + rest for rest in ("ある", "あった", "しまった", "おいた"))]
    done += [voice + rest for voice in voices for rest in ("る", "た", "て", "ている", "ていた", "てしまった")]
    states = [te + rest for rest in ("いる", "いた", "る")]
    doing = [plain, *(joining + rest for rest in ("かけ", "かけた", "そうな"))]  # the last three are "about to"
    deniable = (negative, te, te + "い", *(voice + rest for voice in voices for rest in ("", "て", "てい")))
    denied = [form + rest for form in deniable for rest in NEGATIVE_ENDINGS]
    forms = {Aspect.DONE: done, Aspect.DOING: doing, Aspect.STATE: states, None: denied}.items()
    return {ending: aspect for aspect, endings in forms for ending in endings}


def translate(prompt: str) -> str | None:
    """In English, or None for a prompt that is not Japanese, or has a word that the glossary lacks."""
    if not re.search("[ぁ-鿿]", prompt):
        return None
    prompt = "".join(_glossary().get(Kind.VARIANT + character, character) for character in prompt)
    if (words := _split(prompt)) is None or None in words:
        return None
    if not KANA.search(prompt) and len(words) > (len(prompt) + 1) // 2 - (len(prompt) == 3):
        return None  # Chinese, falling apart into single characters
    return " ".join(filter(None, words)) or None


def _split(prompt: str) -> list[str | None] | None:
    """The reading with the fewest words."""
    best: dict[int, tuple[float, list[str | None]]] = {0: (0, [])}
    for start in range(len(prompt)):
        for end, meaning, cost in _words_at(prompt, start) if start in best else ():
            total, words = best[start]
            if end not in best or total + cost < best[end][0]:
                best[end] = total + cost, words if meaning == "" else [*words, meaning]
    return best[len(prompt)][1] if len(prompt) in best else None


def _words_at(prompt: str, start: int) -> Iterator[Word]:
    """Each word that could start here."""
    glossary = _glossary()
    if skipped := SKIPPED.match(prompt, start):
        yield skipped.end(), "", 0.1
    if manner := MANNER.match(prompt, start):
        yield manner.end(), "", 0.2
    if start and (doing := DOING.match(prompt, start)):
        yield doing.end(), "", 0.2
    if latin := LATIN.match(prompt, start):
        yield latin.end(), latin[0], 1
    for end in range(start + 1, min(start + LONGEST_WORD, len(prompt)) + 1):
        stem = prompt[start:end]
        if Kind.CHINESE + stem in glossary and not KANA.search(prompt):
            yield end, None, 0.95  # just under the same characters' cost as a Japanese word
        if (noun := glossary.get(Kind.NOUN + stem)) and not KANA.fullmatch(stem):
            yield end, noun, _cost(stem)
        if adjective := glossary.get(Kind.ADJECTIVE + stem):
            forms = dict.fromkeys(ADJECTIVE_ENDINGS, adjective) | {"く" + rest: "" for rest in NEGATIVE_ENDINGS}
            for ending, meaning in forms.items():
                if prompt.startswith(ending, end):
                    yield end + len(ending), meaning, _cost(stem)
        for kind in CONJUGATIONS:
            if participles := glossary.get(kind + stem):
                yield from _verbs_at(prompt, start, end, kind, participles.split("/"))


def _verbs_at(prompt: str, start: int, stem_end: int, kind: str, participles: list[str]) -> Iterator[Word]:
    for ending, aspect in _endings(kind).items():
        if not prompt.startswith(ending, stem_end):
            continue
        end = stem_end + len(ending)
        # The shortest form is one kana or none, so it counts only where a word in kanji or katakana follows.
        if ending != CONJUGATIONS[kind][2] or re.match("[^ぁ-ゖ]", prompt[end:]):
            meaning = "" if aspect is None else participles[aspect]
            yield end, meaning, _cost(prompt[start:end]) + 0.05  # a noun of that spelling comes first


def _cost(spelling: str) -> float:
    """Short runs of kana spell some word by chance."""
    return 1.6 if re.fullmatch("[ぁ-ヿ]{1,2}", spelling) else 1
