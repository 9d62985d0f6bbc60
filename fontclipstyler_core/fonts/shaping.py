"""Turn a line of text into placed glyphs, in any script and either direction."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import regex
import uharfbuzz as hb
from bidi import algorithm as bidi
from fontTools.unicodedata import script as script_of

from fontclipstyler_core.fonts.font import EM, Font
from fontclipstyler_core.fonts.library import stand_in

SQUARE = frozenset({"Hani", "Hira", "Kana", "Hang", "Bopo"})  # written downwards as well as across
ALPHABETS = frozenset({"Latn", "Cyrl", "Grek"})
SEPARATE = SQUARE | ALPHABETS | {"Hebr", "Thai", "Zyyy"}  # whose letters do not join, and so can be spaced out
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"  # for a pattern: scripts with no spaces between their words
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
STACKED_ADVANCE = 0.9  # ems, for upright Latin letters in a column


class Glyph(NamedTuple):
    font: Font
    number: int
    x: float  # of its origin, in ems
    y: float  # downwards


@dataclass(frozen=True)
class Spacing:
    tracking: float = 0  # ems added after each letter
    words: float = 0  # and after each space
    stacked: bool = False  # a column of upright letters


class _Run(NamedTuple):
    text: str
    level: int  # odd for right to left
    script: str
    has_glyphs: bool  # in the font that was asked for


def scripts_in(text: str) -> set[str]:
    return set(map(script_of, text)) - {"Zyyy", "Zinh"}


def shape(text: str, font: Font, spacing: Spacing) -> tuple[list[Glyph], float]:
    """One line's glyphs from the origin, and its length in ems. Other fonts stand in for what this one lacks."""
    glyphs, pen = [], 0.0
    present = tuple(font.has(INVISIBLE.sub("", cluster)) for cluster in _clusters(text))
    for run in _runs(text, present, spacing.stacked):
        letters = INVISIBLE.sub("", run.text)
        for piece, own in [(run.text, font)] if run.has_glyphs else _with_stand_ins(run.text, letters, font.weight):
            buffer = hb.Buffer()
            buffer.add_str(piece)
            buffer.guess_segment_properties()
            buffer.language = _language(text)
            buffer.direction = "ttb" if spacing.stacked else "rtl" if run.level % 2 else "ltr"
            tracking = spacing.tracking if run.script in SEPARATE else 0
            hb.shape(own.shaper, buffer, {"liga": False} if run.script in ALPHABETS else {})
            for _, cluster in groupby(zip(buffer.glyph_infos, buffer.glyph_positions, strict=True), _cluster):
                for info, place in cluster:
                    x, y, advance = place.x_offset / EM, -place.y_offset / EM, -place.y_advance / EM
                    if not spacing.stacked:
                        x, advance = x + pen, place.x_advance / EM
                    elif run.script in ALPHABETS | {"Zyyy"} and piece[info.cluster] < "\u2000":
                        y, advance = pen + 0.8, STACKED_ADVANCE * bool(advance)
                    else:
                        y += pen
                    glyphs.append(Glyph(own, info.codepoint, x, y))
                    pen += advance
                pen += tracking + spacing.words * (piece[info.cluster] == " ")
    return glyphs, pen - spacing.tracking


def _cluster(glyph: tuple[hb.GlyphInfo, hb.GlyphPosition]) -> int:
    return glyph[0].cluster


def _with_stand_ins(text: str, letters: str, weight: float) -> list[tuple[str, Font]]:
    """One font for the whole run where there is one, and otherwise a font for each letter."""
    clusters = _clusters(text)
    fonts = [stand_in(INVISIBLE.sub("", cluster), weight) for cluster in clusters]
    whole = next((font for font in fonts if font.has(letters)), None)
    return [(text, whole)] if whole else list(zip(clusters, fonts, strict=True))


def _language(text: str) -> str:
    """Japanese, Chinese and Korean draw many of the same characters differently."""
    scripts = scripts_in(text)
    if "Hang" in scripts:
        return "ko"
    han = "".join(letter for letter in text if script_of(letter) == "Hani")
    japanese = scripts & {"Hira", "Kana"} or han == han.encode("shift_jis", "ignore").decode("shift_jis")
    return "und" if "Hani" not in scripts else "ja" if japanese else "zh-Hans"


@lru_cache(maxsize=256)
def _clusters(text: str) -> list[str]:
    return regex.findall(r"\X", text)


@lru_cache(maxsize=256)  # not by font, which would keep every uploaded one in memory
def _runs(text: str, present: tuple[bool, ...], stacked: bool) -> list[_Run]:
    """Stretches of one direction, script and font, as they are seen. `present`: which clusters the font has."""
    clusters = _clusters(text)
    script = next((name for name in map(script_of, text) if name not in ("Zyyy", "Zinh")), "Zyyy")
    keys = []
    levels = [0] * len(clusters) if stacked else _levels(clusters)
    for cluster, level, has_glyphs in zip(clusters, levels, present, strict=True):
        script = next(iter(scripts_in(cluster[0])), script)  # digits and punctuation go with the letters before them
        keys.append((level, "Hani" if script in SQUARE else script, has_glyphs))
    grouped = groupby(zip(keys, clusters, strict=True), lambda pair: pair[0])
    runs = [_Run("".join(cluster for _, cluster in group), *key) for key, group in grouped]
    for level in range(max((run.level for run in runs), default=0), 0, -1):  # rule L2 of Unicode's bidi algorithm
        stretches = [(deep, list(group)) for deep, group in groupby(runs, lambda run: run.level >= level)]  # noqa: B023
        runs = [run for deep, group in stretches for run in (group[::-1] if deep else group)]
    return runs


def _levels(clusters: list[str]) -> list[int]:
    kinds = ("L", "R", "AL", "EN", "AN", "ES", "ET", "CS", "WS")
    bases = "".join(cluster[0] if unicodedata.bidirectional(cluster[0]) in kinds else "!" for cluster in clusters)
    storage = bidi.get_empty_storage()
    storage["base_level"] = bidi.get_base_level(bases)
    storage["base_dir"] = "LR"[storage["base_level"]]
    bidi.get_embedding_levels(bases, storage)
    bidi.explicit_embed_and_overrides(storage)
    for resolve in (bidi.resolve_weak_types, bidi.resolve_neutral_types, bidi.resolve_implicit_levels):
        resolve(storage, False)
    return [character["level"] for character in storage["chars"]]
