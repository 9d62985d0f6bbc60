"""Make up a row of new text from the photo's own letters, and from a font where the photo has none."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import regex

from fontclipstyler_core.editing.finish import Finish
from fontclipstyler_core.editing.reword.differences import compare
from fontclipstyler_core.editing.reword.study import Letter, Study
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.matching.search import upright
from fontclipstyler_core.fonts.shaping import ALPHABETS, SEPARATE, SQUARE, UNSPACED, Spacing, language_of, scripts_in
from fontclipstyler_core.fonts.typesetting import TypesetText, typeset

# A character, or as much as is in a script that must be shaped as a whole.
_SHAPED = rf"[^\p{{Latin}}\p{{Cyrillic}}\p{{Greek}}\p{{Hangul}}\p{{Common}}\p{{Inherited}}{UNSPACED}]"
UNIT = regex.compile(rf"{_SHAPED}(?:.*{_SHAPED})?\p{{M}}*|(?!\s)\X")
MOST_PAIRS, WIDEST_KERN = 40, 0.25  # of old letters whose gaps are learned from; ems
BOLDER = 500  # steps of weight, for all the width that is lost
NARROW = 0.25  # ems: a glyph this narrow is all stem, so stretching it would change its weight
LARGEST_COPY = 1.3  # a letter that is enlarged more than this looks soft


@dataclass(frozen=True, eq=False)
class Sort:
    """One piece of type, as a compositor calls it: a letter of the photo, or some glyphs of a font."""

    source: Letter | TypesetText
    bounds: np.ndarray  # (2, 2): where its ink goes, in ems
    finish: Finish
    start: int = 0  # in the new text
    is_kept: bool = False  # whether it is the very letter that the old text had here
    bearing: float = 0  # ems of room that it takes on each side, beyond the usual

    def moved(self, zoom: np.ndarray | tuple[float, float] | float, shift: np.ndarray | tuple[float, float]) -> "Sort":
        return replace(self, bounds=self.bounds * zoom + shift)


@dataclass(frozen=True)
class Type:
    """What new text is made with."""

    studies: tuple[Study, ...]  # of the lines that it replaces
    spares: tuple[Letter, ...] = ()  # of the same design, in other lines
    font: Font | None = None  # in place of the one that was matched
    own_letters: bool = True  # whether those of the photo may be used


def bounds_of(sorts: Sequence[Sort]) -> np.ndarray:
    corners = np.vstack([sort.bounds for sort in sorts])
    return np.array([corners.min(0), corners.max(0)])


def is_kin(old: str, new: str) -> bool:
    """Whether the two texts are in scripts that share a size and a baseline."""
    before, after = scripts_in(old) or {"Latn"}, scripts_in(new)
    if any(before | after <= kin for kin in (ALPHABETS, SQUARE)):
        return True
    letters = [scripts_in(character) for character in old if character.isalpha()]
    return not after or 2 * sum(bool(script & after) for script in letters) > len(letters)


def stays_stacked(study: Study, text: str) -> bool:
    """Whether this text, in the line's place, is a column of upright letters."""
    scripts, cut = scripts_in(text), study.cut
    if cut.course.vertical and scripts and scripts <= SQUARE:
        return True
    was_stacked = cut.stacked if study.letters else study.match.spacing.stacked
    return was_stacked and scripts <= SEPARATE and (is_kin(cut.text, text) and bool(cut.text) or len(text) < 4)


def set_plainly(type_: Type, text: str, *, stacked: bool, squeeze: float = 1) -> Sort:
    """All in a font. Text that is to be narrowed to `squeeze` is made bolder, so that its stems do not fade."""
    study = type_.studies[0]
    match = study.match
    spacing = Spacing(float(np.clip(match.spacing.tracking / 2, 0, 0.1)), stacked=stacked)
    if match.text and not type_.font and is_kin(match.text, text) and stacked == match.spacing.stacked:
        spacing = match.spacing
    font = match.font.weighted(match.font.weight + BOLDER * min(1 - squeeze, 0.5))
    glyphs = typeset(text, type_.font, spacing) if type_.font else upright(text, font, spacing)
    return Sort(glyphs, glyphs.bounds, study.finish)


class Compositor:
    """Sets one new text after the pattern of some old lines, all of which have letters."""

    def __init__(self, type_: Type, text: str, picked: Sequence[bool]) -> None:
        """A font of the user's own goes on the characters that are `picked`."""
        self.type, self.text, self.picked = type_, text, picked
        self.match, self.spacing = type_.studies[0].match, Spacing(stacked=type_.studies[0].cut.stacked)
        self.old: dict[int, Letter] = {}  # by their indices in the old lines, one after another
        old_text = ""
        for study in type_.studies:
            self.old |= {len(old_text) + letter.index: letter for letter in study.letters if letter.character}
            old_text += study.cut.text + " "
        breaks = {index for (_, last), (index, own) in pairwise(self.old.items()) if own.finish is not last.finish}
        self.differences = compare(old_text, text, breaks)
        self.letters, self.language = list(self.old.values()), language_of(text)
        self.following = {first: second for first, second in pairwise(self.letters) if first.cut is second.cut}
        self._old_gaps()

    def row(self, start: int, end: int) -> list[Sort]:
        """A part of the text, from an x of 0."""
        sorts: list[Sort] = []
        previous = None
        for unit in UNIT.finditer(self.text, start, end):
            sort, model = self._sort(unit[0], unit.start())
            x = 0.0
            if previous:
                spaces = self.text[previous.end() : unit.start()]
                x = sorts[-1].bounds[1, 0] + self._gap(sorts[-1], sort, previous[0], spaces, unit[0], model)
            sorts.append(sort.moved(1, (x - sort.bounds[0, 0], 0)))
            previous = unit
        return sorts

    def _sort(self, unit: str, index: int) -> tuple[Sort, Letter]:
        model = self.old[self.differences.models[index]]
        finish, font = model.finish, self.type.font if self.picked[index] else None
        assert finish
        usable = not font and (self.type.own_letters or not self.picked[index])
        kept = self.old.get(self.differences.kept.get(index, -1))
        if kept and usable and len(unit) == 1 and self._stays_in_its_run(kept, model):
            return Sort(kept, kept.bounds, kept.finish or finish, index, is_kept=True), kept
        if usable and (spare := self._spare(unit, model)):
            bounds = (spare.bounds - (0, spare.baseline)) * model.size / spare.size + (0, model.baseline)
            return Sort(spare, bounds, finish, index), model
        glyphs = self._glyphs(unit, font)
        if font:  # with capitals as tall as the old ones
            zoom = self._glyphs("H").extent[1] / max(self._glyphs("H", font).extent[1], 0.3)
            return Sort(glyphs, glyphs.bounds * zoom * model.size + (0, model.baseline), finish, index), model
        bounds, bearing = self._like_its_neighbours(unit, glyphs.bounds, model)
        return Sort(glyphs, bounds, finish, index, bearing=bearing), model

    def _stays_in_its_run(self, kept: Letter, model: Letter) -> bool:
        """A digit that goes from the cents to the units must grow."""
        return not kept.character.isdigit() or 0.82 < kept.size / model.size < 1.22

    def _spare(self, character: str, model: Letter) -> Letter | None:
        def enlargement(letter: Letter) -> float:
            return (
                np.hypot(*model.frame[2])
                / np.ptp(model.bounds[:, 1])
                * model.size
                / (np.hypot(*letter.frame[2]) / np.ptp(letter.bounds[:, 1]) * letter.size)
            )

        spares = [
            letter
            for letter in (*self.letters, *self.type.spares)
            if letter.character == character and letter.is_sound and 0.45 < enlargement(letter) < LARGEST_COPY
        ]
        return min(
            spares,
            key=lambda letter: (letter.finish is not model.finish, round(abs(np.log(enlargement(letter))), 1)),
            default=None,
        )

    def _glyphs(self, text: str, font: Font | None = None) -> TypesetText:
        if font:
            return typeset(text, font, self.spacing, language=self.language)
        return upright(text, self.match.font, self.spacing, self.language)

    def _like_its_neighbours(self, character: str, glyph: np.ndarray, model: Letter) -> tuple[np.ndarray, float]:
        """A glyph's bounds and bearing, with its top and its foot where the old letters near it have theirs."""
        run = [own for own in self.letters if own.cut is model.cut and abs(np.log(own.size / model.size)) < 0.05]
        drawn = np.array([letter.glyph[:, 1] for letter in run])
        seen = np.array([(letter.bounds[:, 1] - letter.baseline) / letter.size for letter in run])
        nearness = np.array([letter.is_sound / (1 + abs(letter.number - model.number) / 4) for letter in run])
        nearness *= [1 + 4 * (letter.character == character) for letter in run]
        weights = nearness[:, None] * np.exp(-(((drawn - glyph[:, 1]) / 0.05) ** 2))
        bounds = glyph.copy()
        if np.ptp(glyph[:, 1]) > 0.3:
            bounds[:, 1] += (weights * (seen - drawn).clip(-0.12, 0.12)).sum(0) / (weights.sum(0) + 0.15)
        # Its own character may be there, in a state that cannot be copied, and still shows how much room it takes.
        if not (same := [own for own in run if own.character == character]):
            return bounds * model.size + (0, model.baseline), 0
        nearest, natural = min(same, key=lambda own: abs(own.number - model.number)), np.ptp(glyph[:, 0])
        width = np.ptp(nearest.bounds[:, 0]) / nearest.size
        if natural > NARROW:
            bounds[1, 0] = bounds[0, 0] + np.clip(width, 0.85 * natural, 1.18 * natural)
        bearing = float(np.clip(width - np.ptp(bounds[:, 0]), -0.1, 0.1)) / 2
        return bounds * model.size + (0, model.baseline), bearing * model.size

    def _font_gap(self, first: str, spaces: str, second: str, font: Font | None = None) -> float:
        whole, *parts = (self._glyphs(text, font).extent[0] for text in (first + spaces + second, first, second))
        return float(whole - sum(parts))

    def _old_gaps(self) -> None:
        """Learn by how many ems the old letters are farther apart than the font sets them: in all, and on each side."""
        extras = {}
        for first, second in list(self.following.items())[:MOST_PAIRS]:
            spaces = first.cut.text[first.index + 1 : second.index]
            gap = (second.bounds[0, 0] - first.bounds[1, 0]) / min(first.size, second.size)
            extras[first, second, bool(spaces)] = gap - self._font_gap(first.character, spaces, second.character)
        within, between = ([extra for key, extra in extras.items() if key[2] is spaced] for spaced in (False, True))
        self.tracking = float(np.median(within)) if within else 0.0
        self.word_space = 2 * max(self.tracking, 0)
        if between:
            self.word_space = float(np.clip(np.median(between), -0.15, 2 * abs(self.tracking) + 0.3))
        self.kerning = defaultdict[tuple[str, str], list[float]](list)  # "" stands for any character
        for (first, second, spaced), extra in extras.items():
            if not spaced and abs(own := extra - self.tracking) < WIDEST_KERN:
                for pair in ((first.character, second.character), (first.character, ""), ("", second.character)):
                    self.kerning[pair].append(own)

    def _kern(self, first: str, second: str) -> float:
        if (first, second) in self.kerning:
            return float(np.mean(self.kerning[first, second]))
        return sum(float(np.mean(self.kerning.get(side, [0]))) for side in ((first, ""), ("", second))) / 3

    def _gap(self, before: Sort, sort: Sort, first: str, spaces: str, second: str, model: Letter) -> float:
        font = self.type.font if self.picked[sort.start] and self.picked[before.start] else None
        size = min(model.size, self.old[self.differences.models[before.start]].size)
        plain = self._font_gap(first, spaces, second, font)
        extra = self.word_space if spaces else self.tracking + self._kern(first, second)
        # Old letters may be set tighter than the font's could be without running together.
        wanted = (plain + extra * (not font)) * size
        wanted = wanted if (first, second) in self.kerning else max(wanted, min(plain, 0.02) * size)
        left, right = (
            each.source if each.is_kept and isinstance(each.source, Letter) else None for each in (before, sort)
        )
        if left and right and self.following.get(left) is right:
            old = float(right.bounds[0, 0] - left.bounds[1, 0])
            # The recogniser drops spaces, and adds them, so a space has changed only if the gap shows it.
            if bool(spaces) == (right.index > left.index + 1) or abs(old - wanted) < 0.14 or spaces and old > wanted:
                return old
        return wanted + before.bearing + sort.bearing
