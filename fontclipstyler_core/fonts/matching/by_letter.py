"""Find a font from letters that have been cut apart. Each is compared with its own glyph, so spacing plays no part."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from fontclipstyler_core.fonts.font import STEM_PER_WEIGHT, Font
from fontclipstyler_core.fonts.matching.search import STEPS, STRETCH_COST, own_slant, traits
from fontclipstyler_core.fonts.shaping import Glyph
from fontclipstyler_core.fonts.typesetting import TypesetText, ink_extent

EM = 48  # pixels, while letters are compared
PAD, PITCH = 3, 2.5  # pixels round each letter, and ems from one glyph to the next as they are drawn
FINALISTS = 6
PROPORTION_COST, TRAIT_COST, OFFSET_COST = 0.6, 0.5, 0.3


class Specimen:
    """Upright letters side by side, each in a cell that its ink fills."""

    def __init__(self, letters: Mapping[str, np.ndarray]) -> None:
        """Each is (h, w) uint8 ink, at about `EM` pixels to the em."""
        self.characters = list(letters)
        self.sizes = np.array([np.ptp(ink_extent(ink), axis=0) for ink in letters.values()]).clip(1)
        self.cells = np.ceil(self.sizes).astype(int) + 2 * PAD
        self.starts = np.r_[0, np.cumsum(self.cells[:, 0])[:-1]]
        self.ink = cv2.GaussianBlur(self._in_cells(list(letters.values()))[0], (0, 0), 0.6)
        self.traits = self._profiles(self.ink)

    def best_of(self, fonts: Sequence[Font]) -> tuple[Font, float]:
        """With its likeness, which is at most 1."""
        surveyed = sorted((self.weighed(font) for font in fonts), key=lambda pair: -pair[1])
        finalists = [self._tuned(*pair, 1) for pair in surveyed[:FINALISTS]]
        return self._tuned(*max(finalists, key=lambda pair: pair[1]), 0.4)

    def weighed(self, font: Font) -> tuple[Font, float]:
        """At the weight that gives as much ink."""
        for _ in range(2):
            share = self.ink.sum() / (self._drawn(font)[0].sum() + 1e-6)
            font = font.weighted((font.weight + 100) * min(share, 3) ** 1.35 - 100)
            if 0.85 < share < 1.18:
                break
        return font, self.likeness(font)

    def likeness(self, font: Font) -> float:
        drawn, sizes = self._drawn(font)
        drawn = cv2.GaussianBlur(drawn, (0, 0), 0.6)
        both, ours, theirs = (
            np.add.reduceat((a * b).sum(0), self.starts) for a, b in ((drawn, self.ink), (drawn,) * 2, (self.ink,) * 2)
        )
        # The cells hide how wide and how tall each glyph is, which tells as much of a design as its shape does.
        ratios = np.log((self.sizes + 4) / (sizes + 4))
        usual = np.median(ratios, 0)
        profiles = self._profiles(drawn)
        unlike = np.mean(np.abs(profiles - self.traits).sum(1) / (profiles + self.traits + 1e-6).sum(1))
        offset = abs(font.weight - np.clip(font.weight, *font.weights)) * STEM_PER_WEIGHT + abs(font.contrast)
        cost = PROPORTION_COST * np.abs(ratios - usual).clip(0, 0.25).mean() + STRETCH_COST * (usual[0] - usual[1]) ** 2
        return float(np.mean(2 * both / (ours + theirs + 1e-6)) - cost - TRAIT_COST * unlike - OFFSET_COST * offset)

    def _tuned(self, font: Font, likeness: float, share: float) -> tuple[Font, float]:
        has_widths = any(axis.tag == "wdth" for axis in font.face.axis_infos)
        for name in ("width",) * has_widths + ("weight", "contrast"):
            for direction in (1, -1):
                first = font
                for _ in range(4):
                    moved = replace(font, **{name: getattr(font, name) + direction * share * STEPS[name]})
                    moved = moved.weighted(moved.weight)
                    if (score := self.likeness(moved)) <= likeness + 1e-4:
                        break
                    font, likeness = moved, score
                if font is not first:
                    break
        return font, likeness

    def _drawn(self, font: Font) -> tuple[np.ndarray, np.ndarray]:
        numbers = [font.shaper.get_nominal_glyph(ord(character)) or 0 for character in self.characters]
        glyphs = [Glyph(font, number, PITCH * k, 0) for k, number in enumerate(numbers)]
        ink = TypesetText("", glyphs, slant=-own_slant(font.face)).draw(EM)
        cuts = ((np.arange(1, len(glyphs)) * PITCH - 0.6) * EM - ink.left).astype(int)
        return self._in_cells(np.split(ink.pixels, cuts, 1))

    def _in_cells(self, inks: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """A float32 plane with each ink stretched to its cell, and their (N, 2) sizes before that."""
        cells, sizes, height = [], np.ones((len(inks), 2)), self.cells[:, 1].max()
        for k, ink in enumerate(inks):
            if not ink.size or ink.max() <= 16:
                cells.append(np.zeros((height, self.cells[k, 0]), np.uint8))
                continue
            first, last = ink_extent(ink)
            sizes[k] = np.maximum(last - first, 1)
            zoom = self.sizes[k] / sizes[k]
            x, y = (PAD, height - PAD - self.sizes[k, 1]) - (first - 0.5) * zoom - 0.5
            cells.append(cv2.warpAffine(ink, np.array([[zoom[0], 0, x], [0, zoom[1], y]]), (self.cells[k, 0], height)))
        return np.hstack(cells) * np.float32(1 / 255), sizes

    @staticmethod
    def _profiles(ink: np.ndarray) -> np.ndarray:
        return np.array([plane.sum(1) for plane in traits(ink)])
