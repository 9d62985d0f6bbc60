"""Find the font, weight and spacing that redraw a line most nearly, by setting its own text in each."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from fontclipstyler_core.fonts import library
from fontclipstyler_core.fonts.font import STEM_PER_WEIGHT, Font
from fontclipstyler_core.fonts.matching.warp import BENDS, Warp, from_envelopes, refined, sample, terms
from fontclipstyler_core.fonts.shaping import ALPHABETS, SEPARATE, SQUARE, Spacing, scripts_in
from fontclipstyler_core.fonts.typesetting import Ink, TypesetText, typeset
from fontclipstyler_core.lettering.arc import Arc
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.lettering.strokes import slant_of, stem_widths

HEIGHT = 44  # of the letters, while they are compared
PIXELS = 16_000  # or less, for a long line
FINALISTS = 7
MAX_INSTALLED = 24
BELIEVABLE = 0.62  # a worse likeness means that the text was misread
CONTRAST = 1.7  # letters whose upright stems are this much thicker than their level ones are taken for a serif
BEND_GAIN = 0.025  # a curve or a taper must add this much likeness, or it is the font's fault that it corrects
STRETCH_COST, TRAIT_COST = 0.08, 0.7
STEPS = {"weight": 90, "tracking": 0.025, "width": 12, "contrast": 0.012, "words": 0.12}


@dataclass(frozen=True, eq=False)
class Match:
    font: Font
    spacing: Spacing
    warp: Warp
    text: str  # empty if the line was matched only by its size and weight
    bounds: np.ndarray  # (2, 2): of the old text's ink, in ems
    likeness: float = 0.0

    @property
    def stretch(self) -> float:
        """How much wider the letters are than the font draws them."""
        along, across = self.warp.extent / (self.bounds[1] - self.bounds[0])
        return float(along / across)


def upright(text: str, font: Font, spacing: Spacing, language: str = "") -> TypesetText:
    """Set without the font's own slant, since the warp holds the line's."""
    return typeset(text, font, spacing, -own_slant(font.face), language)


@lru_cache(maxsize=256)
def own_slant(face: object) -> float:
    font = Font.of(face)
    return slant_of(typeset("HlinkThump", font).draw(48).pixels) if font.has("HlinkThump") else 0.0


def has_serifs(font: Font) -> bool:
    """Whether its H is much wider at the foot than a little way up."""
    rows = typeset("H", font).draw(96).pixels.sum(1)
    rows = rows[rows > 0]
    return bool(rows[-len(rows) // 12 :].max() > 1.45 * rows[-len(rows) // 4])


def flat_to_ink(ink: Ink, bounds: np.ndarray) -> np.ndarray:
    """The (2, 3) matrix from flat coordinates, in which `bounds` fill -1 to 1, to the ink's pixels."""
    return np.column_stack(
        [np.diag((bounds[1] - bounds[0]) / 2 * ink.size), bounds.mean(0) * ink.size - (ink.left, ink.top) - 0.5]
    )


def match_line(line: Line, text: str, new_text: str, fonts: list[Font] | None = None) -> Match:
    """`text` is what the line says, or empty. By default the fonts tried are those that can set the new text too."""
    target = _Target(line)
    best = target.search(text, fonts or candidates(text, new_text)) if text else None
    return best if best and best.likeness > BELIEVABLE else target.by_size(new_text)


def candidates(text: str, new_text: str) -> list[Font]:
    """The designs that have the characters of both texts, or failing that of the old one."""
    for characters in ({*text, *new_text} - {"\n"}, {*text}):
        groups = ([font for font in group if font.has("".join(characters))] for group in library.by_design())
        fonts = next(filter(None, groups), [])
        if fonts and scripts_in(text) - ALPHABETS:  # few are bundled for these
            others = {font.family: font for font in library.installed()[::-1] if font.has("".join(characters))}
            fonts += [others[family] for family in sorted(others.keys() - {fonts[0].family})][:MAX_INSTALLED]
        if fonts:
            return fonts
    return [library.default_font()]


class _Target:
    """A line's strokes, straightened and small."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.box = box = line.box if isinstance(line.box, Arc) else Arc(*astuple(line.box))
        self.scale = min(HEIGHT / line.height, (PIXELS / box.area) ** 0.5)
        shape = round(box.height * self.scale) + 12, round(box.length * self.scale) + 12
        local = box.moved(3 - line.left, 3 - line.top)
        self.ink = local.straightened(np.pad(line.strokes, 3), self.scale, shape) * np.float32(1 / 255)
        across, along = (
            (index - (side - 1) / 2) * (2 / self.scale / extent)
            for index, side, extent in zip(np.indices(shape), shape, (box.height, box.length), strict=True)
        )
        self.basis = terms(along, across).astype(np.float32)
        self.points = np.dstack([along, across])[self.ink >= min(0.5, self.ink.max())]
        self.soft, self.slant = cv2.GaussianBlur(self.ink, (0, 0), 0.7), slant_of(self.ink)
        self.traits = traits(self.soft)
        self.running = np.cumsum(self.ink.sum(0) + 0.3)

    def by_size(self, new_text: str) -> Match:
        box, stretches = self.box, round(self.line.box.length / self.line.height / 1.5) + 1
        level, *_, bent = from_envelopes(box, self.points, 0 if box.vertical else self.slant, None, stretches)
        warp = bent if box.height > 1.25 * self.line.height else level
        bounds = np.array([[0, -0.4], [0.8 * np.divide(*warp.extent), 0.4]])
        stem = self.line.stroke_width / warp.extent[1] * 0.8
        upright_stems, level_stems = stem_widths((self.ink * 255).astype(np.uint8))
        font = library.plain_font(new_text, serif=upright_stems > CONTRAST * level_stems and not box.vertical)
        font = font.weighted(400 + (1.15 * stem - 0.085) / STEM_PER_WEIGHT)
        return Match(font, Spacing(stacked=box.vertical and scripts_in(new_text) <= SQUARE), warp, "", bounds)

    def search(self, text: str, fonts: list[Font]) -> Match | None:
        if not upright(text, fonts[0], Spacing()).extent.all():
            return None
        start = max((start for font in fonts[:2] for start in self._starts(text, font)), key=_likeness)
        bend = bool(start.warp.weights[BENDS].any())
        rough = (self._roughly(replace(start, font=font.weighted(start.font.weight))) for font in fonts)
        surveyed = [max(match, self._moved(match, match.warp, bend=bend), key=_likeness) for match in rough]
        finalists = sorted(surveyed, key=lambda match: -match.likeness)[:FINALISTS]
        best = max((self._aligned(self._tuned(self._aligned(match), 1)) for match in finalists), key=_likeness)
        return self._aligned(self._tuned(best, 0.5))

    def _starts(self, text: str, font: Font) -> Iterator[Match]:
        vertical = self.line.box.vertical
        for stacked in (False, True) if vertical and scripts_in(text) <= SEPARATE else (False,):
            typeset_text = upright(text, font, Spacing(stacked=stacked))
            ink = typeset_text.draw(40)
            rows, columns = np.nonzero(ink.pixels > 60)
            model = cv2.transform(
                np.dstack([columns, rows]) * 1.0, cv2.invertAffineTransform(flat_to_ink(ink, typeset_text.bounds))
            )
            stretches = int(np.clip(len(text), 1, min(12, len(rows))))
            for warp in from_envelopes(self.box, self.points, self.slant * (not stacked), model[0], stretches):
                yield self._aligned(
                    self._roughly(Match(font, Spacing(stacked=stacked), warp, text, typeset_text.bounds))
                )

    def _plane(self, match: Match) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The match's text at about this strip's scale, the matrix from flat coordinates to it, and its bounds."""
        typeset_text = upright(match.text, match.font, match.spacing)
        if not typeset_text.extent.all():
            return np.zeros((1, 1), np.float32), np.eye(2, 3), match.bounds
        ink = typeset_text.draw(float(np.mean(match.warp.extent * self.scale / typeset_text.extent).clip(12, 90)))
        return ink.pixels * np.float32(1 / 255), flat_to_ink(ink, typeset_text.bounds), typeset_text.bounds

    def _drawn(self, match: Match) -> tuple[np.ndarray, Match]:
        plane, matrix, bounds = self._plane(match)
        return sample(plane, matrix, self.basis @ match.warp.weights.astype(np.float32)), replace(match, bounds=bounds)

    def _scored(self, match: Match) -> Match:
        """Compared as it is, and with its letters slid onto the old ones: kerning must not decide the font."""
        drawn, match = self._drawn(match)
        running, columns = np.cumsum(drawn.sum(0) + 0.3), np.arange(drawn.shape[1])
        slide = np.interp(self.running * running[-1] / self.running[-1], running, columns) - columns
        x = columns + cv2.GaussianBlur(slide[None], (0, 0), 0.25 * self.line.height * self.scale)
        y, x = np.broadcast_arrays(np.arange(len(drawn), dtype=np.float32)[:, None], x.astype(np.float32))
        soft = cv2.GaussianBlur(drawn, (0, 0), 0.6)
        rigid, slid = (
            2 * np.vdot(plane, self.soft) / (np.vdot(plane, plane) + np.vdot(self.soft, self.soft))
            for plane in (soft, cv2.remap(soft, x.copy(), y.copy(), cv2.INTER_LINEAR))
        )
        font = match.font
        offset = abs(font.weight - np.clip(font.weight, *font.weights)) * STEM_PER_WEIGHT + abs(font.contrast)
        rows = (
            ((self.basis @ match.warp.weights[:, 1].astype(np.float32) + 1.2) * 9).clip(0, 22).astype(np.intp).ravel()
        )
        ours, theirs = (
            np.array([np.bincount(rows, p.ravel(), 23) for p in planes]) for planes in (traits(soft), self.traits)
        )
        unlike = np.mean(np.abs(ours - theirs).sum(1) / (ours + theirs + 1e-6).sum(1))
        cramping = 0.8 * max(0, -0.02 - match.spacing.tracking)
        cost = STRETCH_COST * np.log(match.stretch) ** 2 + 0.3 * offset + cramping + TRAIT_COST * (unlike - 0.05)
        return replace(match, likeness=float(0.3 * rigid + 0.7 * max(rigid, slid) - cost))

    def _roughly(self, match: Match) -> Match:
        """With the weight that gives as much ink, and the best of a few spacings."""
        drawn, match = self._drawn(match)
        gaps = max(len(match.text) - 1, 1)
        natural = (match.stretch - 1) * (match.bounds[1, 0] - match.bounds[0, 0]) / gaps + match.spacing.tracking
        trackings = {0.0, match.spacing.tracking, *(round(max(natural * share, -0.04), 2) for share in (0.5, 1))}
        tries = []
        for tracking in sorted(trackings) if len(match.text) > 1 else [0.0]:
            spaced = replace(match, spacing=replace(match.spacing, tracking=tracking))
            share = self.ink.sum() / (self._drawn(spaced)[0].sum() + 1e-6)
            weight = (match.font.weight + 100) * min(share, 3) ** 1.25 - 100
            tries.append(self._scored(replace(spaced, font=match.font.weighted(weight))))
        return max(tries, key=_likeness)

    def _tuned(self, match: Match, share: float) -> Match:
        for name, step in STEPS.items():
            if name == "words" and " " not in match.text:
                continue
            for direction in (1, -1):
                first = match
                for _ in range(4):
                    moved = self._scored(_nudged(match, name, direction * step * share))
                    if moved.likeness <= match.likeness + 1e-4:
                        break
                    match = moved
                if match is not first:
                    break
        return match

    def _moved(self, match: Match, warp: Warp, *, bend: bool) -> Match:
        plane, matrix, _ = self._plane(match)
        return self._scored(replace(match, warp=refined(warp, self.basis, self.ink, plane, matrix, bend=bend)))

    def _aligned(self, match: Match) -> Match:
        straight = self._moved(match, match.warp.straight(), bend=False)
        straight = max(straight, self._scored(replace(match, warp=match.warp.straight())), key=_likeness)
        bent = max(self._moved(match, match.warp, bend=True), match, key=_likeness)
        return bent if bent.likeness > straight.likeness + BEND_GAIN * (1 + 3 * (len(match.text) < 4)) else straight


def _likeness(match: Match) -> float:
    return match.likeness


def traits(ink: np.ndarray) -> list[np.ndarray]:
    """Planes whose sums along each row tell serifs, and thick strokes beside thin, wherever the letters lie."""
    level, upright = (np.abs(cv2.Sobel(ink, -1, 1 - k, k, ksize=1)) for k in (1, 0))
    thin = ink - cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    return [ink, level, upright, thin + 0.15 * ink]


def _nudged(match: Match, name: str, step: float) -> Match:
    if name == "weight":
        return replace(match, font=match.font.weighted(match.font.weight + step))
    part = "font" if hasattr(match.font, name) else "spacing"
    old = getattr(match, part)
    return replace(match, **{part: replace(old, **{name: getattr(old, name) + step})})
