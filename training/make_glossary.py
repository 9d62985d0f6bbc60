"""Cut the EDICT dictionary down to the glossary that Japanese prompts are read with.

python3 run.py --with lemminflect --with "wordfreq[jieba]" python -m training.make_glossary /usr/share/edict

That folder holds EDICT and KANJIDIC2, from Debian's edict and kanjidic-xml. The second gives the variant characters.
LemmInflect spells the English participles, and wordfreq says how common a word is in English, Japanese and Chinese.
The product needs neither.
"""

import argparse
import gzip
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

from lemminflect import getAllLemmas, getInflection
from wordfreq import get_frequency_dict
from wordfreq.chinese import simplify_chinese

from fontclipstyler_core.styling.prompts.japanese import CONJUGATIONS, GLOSSARY, LONGEST_WORD, Kind

# A word keeps one meaning, its commonest. But 金 is money before it is gold, and letters are made of the second.
MATERIALS = re.compile(
    "gold|silver|copper|iron|steel|wood|stone|rock|glass|paper|cloth|silk|fur|leather|skin|feather|rose|leaf|"
    "leopard|tiger|bread|sugar|candy|ice|snow|fire|sand|clay|rust|rubber|thread|rope|vine|fluffy|shell|bark|"
    "jade|to (drip|extrude|flow|inflate|become inflated|be covered with|carve|melt|burn|polish|paint|"
    "fold|crush|smash|peel off|get old)"
)
MATERIAL_SENSES = 3  # a later sense is too rare to count, even if it is a material
UNWANTED = re.compile(r"\((arch|obs|obsc|rare|ok|oK|ik|iK|vulg|X|derog|sl|shogi)\)")
BRACKETS = re.compile(r"\([^()]*(\([^()]*\)[^()]*)*\)")
SHORT = re.compile(r"(to )?[a-z][a-z'-]*( [a-z'-]+){0,2}")
KANJI = re.compile("[一-鿿]+")
NOUNS = {"n", "n-suf", "n-adv", "n-t", "adj-no", "adj-na", "adv", "adv-to"}
# Words that the two languages share, such as 黄金 and 皮革, are up to about ten times as common in Chinese.
CHINESE_RATIO = 30
RAREST = 1e-8  # wordfreq's lists end here
VARIANT_PENALTY = 10  # a word in variant characters gives its meaning only if the usual spelling has none
# The endings of English nouns for actions, each with those that its verb may have: oxidation, embroidery.
ACTION_ENDINGS = {"ication": ("y",), "ation": ("e", "ate", "ize", ""), "ion": ("e", ""), "ment": ("",), "ery": ("er",)}


@dataclass(frozen=True)
class Entry:
    """One line of EDICT."""

    spelling: str
    reading: str
    tags: set[str]  # of its first sense
    senses: list[list[str]]  # the short glosses of each; none for a sense that is unwanted
    common: bool

    @classmethod
    def parse(cls, line: str) -> "Entry":
        head, _, body = line.partition(" /")
        spelling, _, reading = head.rstrip("]").partition(" [")
        senses = re.split(r"/(?=(?:\([^()/]*\) )*\(\d+\) )", body)
        if senses[0].startswith("(adv"):  # a prompt describes a thing, so ふわふわ is "soft" before it is "lightly"
            senses.sort(key=lambda sense: "adj-" not in sense)
        tags = set(re.split("[(), ]+", " ".join(re.findall(r"\([a-z0-9,-]+\)", senses[0].split("/")[0]))))
        return cls(spelling, reading, tags, list(map(_glosses, senses)), "(P)" in body)

    @property
    def kind(self) -> str | None:
        if any(tag.startswith("v1") for tag in self.tags):
            return "1"
        if any(tag.startswith("v5") for tag in self.tags):
            return self.spelling[-1] if self.spelling[-1] in CONJUGATIONS else None
        return Kind.ADJECTIVE if "adj-i" in self.tags else Kind.NOUN if self.tags & NOUNS else None

    def meanings(self) -> Iterator[tuple[str, float]]:
        """Each with a rank, of which the lowest wins. An entry whose first sense is unwanted has none."""
        if not self.senses[0]:
            return
        rarity = 2 * (not self.common)
        yield self.senses[0][0], rarity
        for number, glosses in enumerate(self.senses[:MATERIAL_SENSES]):
            # Among a noun's later glosses are loose ones, as "wood" is for a forest.
            for gloss in filter(MATERIALS.fullmatch, glosses[:1] if self.kind == Kind.NOUN else glosses):
                yield gloss, rarity + number - 2.5

    def spellings(self) -> Iterator[tuple[str, float]]:
        """Each with what it adds to the rank."""
        yield self.spelling, 0
        if self.reading and "uk" in self.tags:  # "usually kana", and then as often in katakana
            yield self.reading, 0
            yield "".join(chr(ord(letter) + 0x60) if "ぁ" <= letter <= "ゖ" else letter for letter in self.reading), 0
        elif self.reading and self.common:
            yield self.reading, 1


def _glosses(sense: str) -> list[str]:
    glosses = (" ".join(BRACKETS.sub(" ", gloss).lower().split()) for gloss in sense.split("/"))
    return [] if UNWANTED.search(sense) else list(filter(SHORT.fullmatch, glosses))


def frequency(word: str, language: str) -> float:
    return get_frequency_dict(language).get(word, RAREST)


@cache
def participles(verb: str) -> str:
    """From "freeze", "frozen/freezing/frozen". For a state, English prefers the commoner of the first two."""
    first, *rest = verb.removeprefix("to ").split()
    if first in ("be", "become", "get", "grow", "turn") and rest and rest[0] not in ("up", "on", "off", "over", "out"):
        state = " ".join(rest).removesuffix(" with")  # what it is covered with comes first, in Japanese
        return "/".join([state] * 3)

    def commonest(words: Iterable[str]) -> str:
        return max(words, key=lambda word: frequency(word, "en"), default=first)

    done, doing = (commonest(getInflection(first, form)) for form in ("VBN", "VBG"))
    return "/".join(" ".join([word, *rest]) for word in (done, doing, commonest([done, doing])))


def action_named_by(entry: Entry) -> str | None:
    """The English verb for a noun that takes する: "cut" for カット, and "carve" for 彫刻, which is "carving"."""
    if "vs" not in entry.tags or "on-mim" in entry.tags:  # キラキラした is still "glittering"
        return None
    verbs = [verb for gloss in entry.senses[0][:2] for verb in verbs_for(gloss)]
    return min(verbs, key=lambda verb: not MATERIALS.fullmatch(f"to {verb}"), default=None)


def verbs_for(noun: str) -> list[str]:
    if noun.endswith("ization") and " " not in noun:  # LemmInflect's list lacks many of these
        return [noun.removesuffix("ation") + "e"]
    spellings = [noun]
    for ending, replacements in ACTION_ENDINGS.items():
        if noun.endswith(ending):
            spellings += [noun.removesuffix(ending) + replacement for replacement in replacements]
    return [verb for spelling in spellings for verb in getAllLemmas(spelling, "VERB").get("VERB", ())]


def usual_forms(kanjidic: Path, entries: list[Entry]) -> dict[str, str]:
    """For each character that no common word has, the variant of it that words are most often written with."""
    characters = list(ElementTree.fromstring(gzip.decompress(kanjidic.read_bytes())).iter("character"))
    by_code = {
        (code.get("cp_type"), (code.text or "").lower()): character.findtext("literal", "")
        for character in characters
        for code in character.iter("cp_value")
    }
    variants = defaultdict[str, set[str]](set)
    for character in characters:
        own = character.findtext("literal", "")
        for code in character.iter("variant"):
            if other := by_code.get((code.get("var_type"), (code.text or "").lower())):
                variants[own] |= {own, other}
                variants[other] |= {own, other}
    in_common = Counter("".join(entry.spelling for entry in entries if entry.common))
    in_any = Counter("".join(entry.spelling for entry in entries))
    usual = {
        character: max(sorted(forms), key=lambda form: (in_common[form], in_any[form], form == character))
        for character, forms in variants.items()
        if not in_common[character]
    }
    return {character: usual.get(form, form) for character, form in usual.items() if form != character}


def japanese_words(entries: Iterable[Entry], usual: dict[int, str]) -> dict[str, str]:
    """The meaning of each kind and stem."""
    candidates = defaultdict(list)
    for entry in entries:
        if (kind := entry.kind) is None:
            continue
        for (meaning, rank), (written, penalty) in product(entry.meanings(), entry.spellings()):
            stem = (written if kind == Kind.NOUN else written[:-1]).translate(usual)
            penalty += VARIANT_PENALTY * (not written.startswith(stem))
            if 0 < len(stem) <= LONGEST_WORD:
                candidates[kind + stem].append((rank + penalty, meaning))
                if kind == Kind.NOUN and (action := action_named_by(entry)):
                    candidates["s" + stem].append((rank + penalty, action))
    best = {word: min(ranked, key=lambda pair: pair[0])[1] for word, ranked in candidates.items()}
    return {word: participles(meaning) if word[0] in CONJUGATIONS else meaning for word, meaning in best.items()}


def chinese_words(japanese: Iterable[str], usual: dict[int, str]) -> set[str]:
    """Words that are far commoner in Chinese, in each spelling that could be taken for some Japanese words."""
    known = set("".join(KANJI.findall("".join(japanese))))
    spellings = defaultdict(set)
    for character in (*known, *map(chr, usual)):
        if (form := character.translate(usual)) in known:
            spellings[simplify_chinese(character)].add(form)
    return {
        written
        for word, chinese in get_frequency_dict("zh").items()
        if KANJI.fullmatch(word) and len(word) <= LONGEST_WORD
        for written in map("".join, product(*(spellings[character] for character in word)))
        if chinese > CHINESE_RATIO * frequency(written, "ja")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds edict and kanjidic2.xml.gz")
    folder = parser.parse_args().folder
    entries = list(map(Entry.parse, (folder / "edict").read_text("euc_jp", "ignore").splitlines()[1:]))
    variants = usual_forms(folder / "kanjidic2.xml.gz", entries)
    usual = {ord(character): form for character, form in variants.items()}
    words = japanese_words(entries, usual)
    # wordfreq cuts Japanese compounds such as 水彩画 in two, and so takes them to be rare.
    common = {entry.spelling for entry in entries if entry.common and len(entry.spelling) > 1}
    words |= {Kind.CHINESE + word: "" for word in chinese_words(words, usual) - common}
    words |= {Kind.VARIANT + character: form for character, form in variants.items()}
    rows = (f"{word}\t{meaning}" for word, meaning in sorted(words.items()))
    GLOSSARY.write_bytes(lzma.compress("\n".join(rows).encode()))


if __name__ == "__main__":
    main()
