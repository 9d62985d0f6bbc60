"""Turn a line of text into placed glyphs, in any script and either direction."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import regex
import uharfbuzz as hb
from fontTools.unicodedata import script as script_of

from fontclipstyler_core.fonts.direction import visual_order
from fontclipstyler_core.fonts.font import EM, Font
from fontclipstyler_core.fonts.library import fallback_font

SQUARE = frozenset({"Hani", "Hira", "Kana", "Hang", "Bopo"})  # written downwards as well as across
ALPHABETS = frozenset({"Latn", "Cyrl", "Grek"})
SEPARATE = SQUARE | ALPHABETS | {"Hebr", "Thai", "Zyyy"}  # whose letters do not join, and so can be spaced out
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"  # for a pattern: scripts with no spaces between their words
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
LYING = regex.compile(r"[\p{Pd}\p{Ps}\p{Pe}\p{Pc}\p{Line_Break=Inseparable}~～⋯=＝−─━](?<![︐-﹏])")
STACKED_ADVANCE = 0.9  # ems, for upright Latin letters in a column


class Glyph(NamedTuple):
    font: Font
    number: int
    x: float  # of its origin, in ems
    y: float  # downwards
    turned: bool = False  # a quarter turn clockwise, in a column


@dataclass(frozen=True)
class Spacing:
    tracking: float = 0  # ems added after each letter
    words: float = 0  # and after each space
    stacked: bool = False  # a column of upright letters


class _Run(NamedTuple):
    text: str
    right_to_left: bool
    script: str
    has_glyphs: bool  # in the font that was asked for


def scripts_in(text: str) -> set[str]:
    return set(map(script_of, text)) - {"Zyyy", "Zinh"}


def shape(text: str, font: Font, spacing: Spacing, language: str = "") -> tuple[list[Glyph], float]:
    """One line's glyphs from the origin, and its length in ems. Other fonts stand in for what this one lacks."""
    glyphs, pen = [], 0.0
    present = tuple(font.has(INVISIBLE.sub("", cluster)) for cluster in _clusters(text))
    for run in _runs(text, present, spacing.stacked):
        letters = INVISIBLE.sub("", run.text)
        for piece, own in (
            [(run.text, font)] if run.has_glyphs else _with_fallback_fonts(run.text, letters, font.weight)
        ):
            buffer = hb.Buffer()
            buffer.add_str(piece)
            buffer.guess_segment_properties()
            buffer.language = language or language_of(text)
            buffer.direction = "ttb" if spacing.stacked else "rtl" if run.right_to_left else "ltr"
            tracking = spacing.tracking if run.script in SEPARATE else 0
            hb.shape(own.shaper, buffer, {"liga": False} if run.script in ALPHABETS else {})
            for _, cluster in groupby(zip(buffer.glyph_infos, buffer.glyph_positions, strict=True), _cluster):
                for info, place in cluster:
                    x, y, advance = place.x_offset / EM, -place.y_offset / EM, -place.y_advance / EM
                    turned = spacing.stacked and _must_turn(piece[info.cluster], own, info.codepoint)
                    if turned:
                        ink = own.shaper.get_glyph_extents(info.codepoint)
                        x, y = -(ink.y_bearing + ink.height / 2) / EM, pen
                        advance = own.shaper.get_glyph_h_advance(info.codepoint) / EM
                    elif not spacing.stacked:
                        x, advance = x + pen, place.x_advance / EM
                    elif run.script in ALPHABETS | {"Zyyy"} and piece[info.cluster] < "\u2000":
                        y, advance = pen + 0.8, STACKED_ADVANCE * bool(advance)
                    else:
                        y += pen
                    glyphs.append(Glyph(own, info.codepoint, x, y, turned))
                    pen += advance
                pen += tracking + spacing.words * (piece[info.cluster] == " ")
    return glyphs, pen - spacing.tracking


def _must_turn(character: str, font: Font, glyph: int) -> bool:
    """Whether this is a dash, a bracket or a row of dots for which the font has no form of its own in a column."""
    return bool(LYING.match(character)) and glyph == font.shaper.get_nominal_glyph(ord(character))


def _cluster(glyph: tuple[hb.GlyphInfo, hb.GlyphPosition]) -> int:
    return glyph[0].cluster


def _with_fallback_fonts(text: str, letters: str, weight: float) -> list[tuple[str, Font]]:
    """One font for the whole run where there is one, and otherwise a font for each letter."""
    clusters = _clusters(text)
    fonts = [fallback_font(INVISIBLE.sub("", cluster), weight) for cluster in clusters]
    whole = next((font for font in fonts if font.has(letters)), None)
    return [(text, whole)] if whole else list(zip(clusters, fonts, strict=True))


def language_of(text: str) -> str:
    """Japanese, Chinese and Korean draw many of the same characters differently.

    Characters alone are taken for Japanese, unless one of them is in a Chinese standard and not in a Japanese one.
    """
    scripts = scripts_in(text)
    if "Hang" in scripts:
        return "ko"
    if scripts & {"Hira", "Kana"}:
        return "ja"
    foreign = [letter for letter in text if script_of(letter) == "Hani" and not letter.encode("cp932", "ignore")]
    simplified = [letter for letter in foreign if letter.encode("gb2312", "ignore")]
    traditional = [letter for letter in foreign if letter.encode("big5", "ignore") and letter not in simplified]
    if any(simplified or not letter.encode("euc_jis_2004", "ignore") for letter in traditional):
        return "zh-Hant"
    return "zh-Hans" if simplified else "ja" if "Hani" in scripts else "und"


@lru_cache(maxsize=256)
def _clusters(text: str) -> list[str]:
    return regex.findall(r"\X", text)


@lru_cache(maxsize=256)  # not by font, which would keep every uploaded one in memory
def _runs(text: str, present: tuple[bool, ...], stacked: bool) -> list[_Run]:
    """Stretches of one direction, script and font, from the left. `present`: which clusters the font has."""
    clusters, scripts = _clusters(text), []
    script = next((name for name in map(script_of, text) if name not in ("Zyyy", "Zinh")), "Zyyy")
    for cluster in clusters:
        script = next(iter(scripts_in(cluster[0])), script)  # digits and punctuation go with the letters before them
        scripts.append("Hani" if script in SQUARE else script)
    order = [(index, False) for index in range(len(clusters))] if stacked else visual_order(clusters)

    def run_key(seen: tuple[int, tuple[int, bool]]) -> tuple[int, bool, str, bool]:
        place, (index, backwards) = seen  # within a run, the index steps by one with the place
        return index + (place if backwards else -place), backwards, scripts[index], present[index]

    return [
        _Run("".join(clusters[index] for index in sorted(index for _, (index, _) in group)), *key[1:])
        for key, group in groupby(enumerate(order), run_key)
    ]
