"""Rule a line as a sign writer does: find the baseline and the size that its letters keep to, and those that do not."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fontclipstyler_core.editing.reword.cutting import CutLine
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.matching.search import upright
from fontclipstyler_core.fonts.matching.warp import Warp, terms
from fontclipstyler_core.fonts.shaping import Spacing
from fontclipstyler_core.lettering.arc import Arc

# How far a letter may be from the rule, as the log of its size. Capitals agree best from one font to another.
CAPITALS, OTHERS = 0.07, 0.3
RISE = 0.14  # ems
SMALL_MARK = 0.35  # ems: punctuation lower than this says nothing of the size
LEVEL = 0.008  # ems: a slope or a taper that comes to less than this at the line's end is noise
SAG = 0.05  # ems: a baseline that curves less than this is straight


@dataclass(frozen=True, eq=False)
class Rule:
    """Between the photo and the ems of a font: x along the line, and y down from its baseline."""

    warp: Warp
    bounds: np.ndarray  # (2, 2): of the old text's ink, in ems

    @classmethod
    def level(cls, box: Arc, em: float, lean: float = 0) -> "Rule":
        """With its origin at the box's centre, and `em` pixels to the em."""
        half = np.array([box.length, box.height]) / 2
        weights = np.zeros((6, 2))
        weights[1:3] = [[1.0, 0.0], [lean * box.height / box.length, 1.0]]
        return cls(Warp(box, weights), np.array([-half, half]) / em)

    @cached_property
    def em(self) -> float:
        """In pixels, across the middle of the line."""
        return float(self.warp.extent[1] / np.ptp(self.bounds[:, 1]))

    @property
    def stretch(self) -> float:
        """How much wider an em is than it is tall."""
        return float(self.warp.extent[0] / np.ptp(self.bounds[:, 0]) / self.em)

    def to_flat(self, ems: np.ndarray) -> np.ndarray:
        return (ems - self.bounds.mean(0)) * 2 / np.ptp(self.bounds, axis=0)

    def from_flat(self, flat: np.ndarray) -> np.ndarray:
        return flat * np.ptp(self.bounds, axis=0) / 2 + self.bounds.mean(0)

    def ems(self, points: np.ndarray) -> np.ndarray:
        return self.from_flat(self.warp.flattened(points))

    def points(self, ems: np.ndarray) -> np.ndarray:
        return self.warp.placed(self.to_flat(ems))

    def around(self, points: np.ndarray) -> np.ndarray:
        """(2, 2): the bounds of (N, 2) points of the photo."""
        ems = self.ems(points)
        return np.array([ems.min(0), ems.max(0)])

    def frames(self, bounds: np.ndarray) -> np.ndarray:
        """(N, 3, 2) for (N, 2, 2) bounds: in the photo, each one's middle, and the steps to its right and its foot.

        A letter is placed by these alone, so on a curve it turns and does not bend.
        """
        probes = bounds.mean(1)[:, None] + [[0, 0], [0.01, 0], [0, 0.01]]
        points = self.points(probes)
        steps = (points[:, 1:] - points[:, :1]) * 50 * np.ptp(bounds, axis=1)[..., None]
        return np.concatenate([points[:, :1], steps], 1)


@dataclass(frozen=True, eq=False)
class Ruling:
    rule: Rule
    glyphs: np.ndarray  # (N, 2, 2): each letter's bounds in the font
    runs: np.ndarray  # (N, 2): each letter's size and baseline, which are 1 and 0 on the rule


def rule_line(cut: CutLine, font: Font, lean: float = 0) -> Ruling:
    """For a line with pieces, as if it were set in this font."""
    course, spacing = cut.course, Spacing(stacked=cut.stacked)
    half = np.array([course.length, course.height]) / 2
    drawn = {character: upright(character, font, spacing).bounds for character in dict(cut.letters)}
    glyphs = np.array([drawn[character] for character, _ in cut.letters])
    outlines = [course.local(piece.outline) / half for _, piece in cut.letters]
    along = np.array([(outline[:, 0].min() + outline[:, 0].max()) / 2 for outline in outlines])
    seen = np.array([(outline[:, 1].min(), outline[:, 1].max()) for outline in outlines])
    wanted = glyphs[:, :, 1] + [0, 1e-3]
    tall = np.ptp(wanted, axis=1) > SMALL_MARK
    sound = tall & [piece.is_sound for _, piece in cut.letters]
    tall = sound if 2 * sound.sum() > tall.sum() else tall if tall.any() else ~tall
    exact = [not cut.stacked and (c.isupper() or c.isdigit()) and c not in "JQ" for c, _ in cut.letters]
    leeway = np.where(exact, CAPITALS + 0.7 / cut.line.height, OTHERS * (1 + cut.stacked))
    on_rule, curved = _on_one_rule(along, seen, wanted, leeway, tall)

    weights = np.zeros((6, 2))
    weights[:, 1] = _across(along[on_rule], seen[on_rule], wanted[on_rule], curved)
    taper = np.clip(weights[4, 1] / weights[2, 1], -0.35, 0.35)  # letters that are shorter are narrower too
    weights[1:4, 0] = np.array([1, lean * half[1] / half[0], taper]) * weights[2, 1] * half[0] / half[1]
    found = np.array([Rule(Warp(course, weights), UNIT).around(piece.outline) for _, piece in cut.letters])
    stretch = (np.ptp(found[on_rule, :, 0], axis=1).sum() + 0.2) / (np.ptp(glyphs[on_rule, :, 0], axis=1).sum() + 0.2)
    weights[:, 0] /= stretch
    bounds = Rule(Warp(course, weights), UNIT).around(np.vstack([piece.outline for piece in cut.pieces]))
    weights[0] -= bounds.mean(0)
    rule = Rule(Warp(course, weights * 2 / np.ptp(bounds, axis=0)), bounds)
    # A letter that is larger is wider too. One that is only taller has a speck on it.
    width, height = (np.ptp(found, axis=1) / np.ptp(glyphs, axis=1).clip(1e-3) / (stretch, 1)).T
    exact = list(exact & (np.log(width) * np.log(height) > 0.3 * np.log(height) ** 2))
    return Ruling(rule, glyphs, _runs(found[:, :, 1], wanted, on_rule, sound, exact))


UNIT = np.array([[-1.0, -1], [1, 1]])  # as bounds, they make ems of a warp's own coordinates


def _size_and_baseline(seen: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    size = np.ptp(seen, axis=1).clip(1e-3) / np.ptp(wanted, axis=1)
    return size, seen[:, 1] - wanted[:, 1] * size


def _on_one_rule(
    along: np.ndarray, seen: np.ndarray, wanted: np.ndarray, leeway: np.ndarray, tall: np.ndarray
) -> tuple[np.ndarray, bool]:
    """The most ink that keeps to one baseline and size, in perspective if need be, and whether that baseline curves."""
    size, baseline = _size_and_baseline(seen, wanted)
    candidates = np.flatnonzero(tall)[:: int(tall.sum()) // 24 + 1]
    first, second = candidates[np.array(np.triu_indices(len(candidates)))]
    share = (along - along[first, None]) / (along[second] - along[first] + 1e-9)[:, None] * (first != second)[:, None]
    sizes, baselines = (each[first, None] + share * (each[second] - each[first])[:, None] for each in (size, baseline))
    misfit = np.maximum(np.abs(np.log(size / sizes.clip(1e-3))) / leeway, np.abs(baseline - baselines) / size / RISE)
    ink = tall * size
    # Any two letters lie on some tapering rule, so that must explain more than a level one does.
    scores = (1 - 0.5 * misfit**2) * (misfit < 1) @ ink - 1.2 * (first != second) * ink.max()
    on_rule = tall & (misfit[scores.argmax()] < 1)
    sized = tall & (np.abs(np.log(size / sizes[scores.argmax()].clip(1e-3))) < leeway)
    if sized.sum() >= 5:
        fits = [np.polyfit(along[sized], baseline[sized], degree) for degree in (1, 2)]
        straight, bent = (np.abs(np.polyval(fit, along) - baseline)[sized].mean() for fit in fits)
        if bent < 0.5 * straight and abs(fits[1][0]) > SAG * np.median(size[sized]):
            return sized, True
    return on_rule, False


def _across(along: np.ndarray, seen: np.ndarray, wanted: np.ndarray, curved: bool) -> np.ndarray:
    """(6,): a warp's weights that bring the letters' tops and feet to their glyphs'."""
    basis, heights = terms(np.repeat(along, 2), seen.ravel()), wanted.ravel()
    # The font's x-height, ascenders and descenders need not be the photo's, and must not tilt the rule.
    classes = [(heights > -0.62) & (heights < -0.3), heights < -0.745, heights > 0.1]
    design, trust = np.column_stack([basis, *classes]), np.resize([0.5, 1], len(heights))
    stiffness = np.diag([0, 0.1 / len(along), 0, 0.01 if curved else 1e6, 0.5 / len(along), 1e6, 0.05, 0.05, 0.05])
    weights = np.linalg.solve(design.T @ (design * trust[:, None]) + stiffness, design.T @ (trust * heights))[:6]
    return weights * ((np.abs(weights) > LEVEL) | [True, False, True, False, False, False])


def _runs(
    seen: np.ndarray, wanted: np.ndarray, on_rule: np.ndarray, sound: np.ndarray, exact: list[bool]
) -> np.ndarray:
    """Letters off the rule share the size and baseline of those like them. Any other follows the letter before."""
    own = np.column_stack(_size_and_baseline(seen, wanted))
    runs, off = np.tile([1.0, 0.0], (len(seen), 1)), sound & ~on_rule
    for k in np.flatnonzero(off):
        like = off & (np.abs(np.log(own[:, 0] / own[k, 0])) < 2 * CAPITALS) & (np.abs(own[:, 1] - own[k, 1]) < RISE / 2)
        if like.sum() > 1 or exact[k]:  # one small letter out of line is more likely a flaw in the mask
            runs[k] = np.median(own[like], 0)
    for k in np.flatnonzero(~sound[1:]) + 1:
        runs[k] = runs[k - 1]
    return runs
