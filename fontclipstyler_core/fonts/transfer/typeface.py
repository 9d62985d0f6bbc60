"""A font in the making: the characters asked for, in a design's likeness, with what a method has added so far."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from fontTools.unicodedata import script
from torch import Tensor

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import AnyPath
from fontclipstyler_core.fonts.font import EM, Font
from fontclipstyler_core.fonts.transfer.design import Design
from fontclipstyler_core.fonts.transfer.likeness import Likeness, pixelated
from fontclipstyler_core.fonts.transfer.tiles import BASELINE, SIZE, TILE, guarded, ink_of, shrunk
from fontclipstyler_core.fonts.transfer.truetype import GlyphOutline, own_glyph, save_font, traced
from fontclipstyler_core.imaging.filters import resize
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.models import hardware

SHEET_COLUMNS, SHEET_GLYPHS, SHEET_CELL = 10, 40, 128
Form = tuple[str, bool]  # a character, and whether this is its shape in vertical text


def is_own(character: str, font: Font) -> bool:
    """Whether this is one of the Latin letters and signs that the design's font has already."""
    return (character < "\u0250" or script(character) == "Latn" and character < "\uff00") and font.has(character)


def check_font_name(path: AnyPath) -> None:
    if Path(path).suffix.lower() != ".ttf":
        raise UserError(f"Cannot save a font as {Path(path).name}. End the name in .ttf.")


@dataclass(frozen=True, eq=False)
class GlyphSet:
    design: Design
    likeness: Likeness
    characters: str

    @cached_property
    def own(self) -> str:
        font = self.design.font
        return "".join(c for c in self.characters if font and is_own(c, font))

    @cached_property
    def forms(self) -> list[Form]:
        """Those that have to be drawn."""

        def turns(character: str) -> bool:
            across, down = (self.likeness.glyph_of(character, self.likeness.plain, column=c)[0] for c in (False, True))
            return across.glyphs[0].number != down.glyphs[0].number

        drawn = [character for character in self.characters if character not in self.own]
        return [(c, False) for c in drawn] + [(c, True) for c in drawn if turns(c)]

    def small_tiles(self, side: int) -> np.ndarray:
        return np.stack([shrunk(self.likeness.tile(c, column=column)[0], side) for c, column in self.forms])


@dataclass(frozen=True, eq=False)
class FontFrame:
    """The state of a font transfer after one step. Nothing is drawn until it is asked for."""

    step: int
    steps: int
    loss: float
    _glyph_set: GlyphSet
    _offsets: Callable[[int, np.ndarray], Tensor] | None = None  # from a form's number and its tile

    def tile(self, number: int) -> np.ndarray:
        character, column = self._glyph_set.forms[number]
        depth, plain = self._glyph_set.likeness.tile(character, column=column)
        if self._offsets is None or depth.max() <= 0:
            return depth
        with hardware.exclusive():
            small = self._offsets(number, depth).cpu().numpy()
        offsets = cv2.resize(small, (TILE, TILE), interpolation=cv2.INTER_CUBIC)
        depth = guarded(depth + offsets, plain)
        if grid := self._glyph_set.likeness.grid:
            return pixelated(depth, grid)
        count, marks = cv2.connectedComponents((depth > 0).view(np.uint8))
        # A mark that the method has made up, away from any stroke, is dirt.
        rooted = np.bincount(marks[plain > 0].astype(np.intp), minlength=count) > 0
        return np.where(rooted[np.asarray(marks, int)] | (marks == 0), depth, -1).astype(np.float32)

    @cached_property
    def picture(self) -> Photo:
        """A sheet of the design's letters, and under them the first glyphs."""
        design, forms = self._glyph_set.design, self._glyph_set.forms
        shown = [k for k, (character, column) in enumerate(forms) if not column and character.strip()][:SHEET_GLYPHS]
        rows = -(-len(shown) // SHEET_COLUMNS)
        sheet = np.zeros(((rows + 1) * TILE + TILE // 4, SHEET_COLUMNS * TILE), np.uint8)
        sample = design.ink[: TILE + TILE // 4, : sheet.shape[1]]
        sheet[: len(sample), : sample.shape[1]] = _slanted(sample, design.slant) // 2
        for place, number in enumerate(shown):
            top, left = (place // SHEET_COLUMNS + 1) * TILE + TILE // 4, place % SHEET_COLUMNS * TILE
            sheet[top : top + TILE, left : left + TILE] = _slanted(ink_of(self.tile(number)), design.slant)
        small = resize(255 - sheet, (SHEET_COLUMNS * SHEET_CELL, len(sheet) * SHEET_CELL // TILE))
        return Photo(np.dstack([small] * 3))

    def save(self, path: AnyPath) -> None:
        """Write a TrueType font."""
        check_font_name(path)
        glyph_set = self._glyph_set
        design, likeness = glyph_set.design, glyph_set.likeness
        drawn = [own_glyph(design.font, character, design.zoom) for character in glyph_set.own if design.font]
        for number, (character, column) in enumerate(glyph_set.forms):
            advance = likeness.glyph_of(character, likeness.plain, column=False)[1] * likeness.width
            drawn.append(
                GlyphOutline(character, column, traced(self.tile(number), advance, design.slant), round(advance * EM))
            )
        sources = [font for font in (likeness.plain, design.font) if font]
        save_font(drawn, path, sources=sources, weight=likeness.font.weight, slant=design.slant)


def _slanted(ink: np.ndarray, slant: float) -> np.ndarray:
    return cv2.warpAffine(ink, np.array([[1, -slant, slant * (BASELINE - 0.38 * SIZE)], [0, 1, 0]]), ink.shape[::-1])
