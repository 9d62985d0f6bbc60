"""Bring a plain Japanese font as near to a design as measuring can: family, weight, width, slant and kind of edge."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fontclipstyler_core.fonts.font import STEM_PER_WEIGHT, Font
from fontclipstyler_core.fonts.matching.search import match_line
from fontclipstyler_core.fonts.shaping import Spacing, shape
from fontclipstyler_core.fonts.transfer.design import APART, TELLING, Design
from fontclipstyler_core.fonts.transfer.tiles import SIZE, TILE, depth_of, guarded, ink_of, tile_of
from fontclipstyler_core.fonts.typesetting import TypesetText, typeset
from fontclipstyler_core.imaging.filters import blur, resize
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.lettering.strokes import stem_widths

FOLLOW = 0.9  # Japanese glyphs are denser, so their strokes take only this share of a Latin design's extra weight
WIDTHS = (0.72, 1.1)
COARSEST_GRID = 22  # cells to the em; a kanji needs about this many where its strokes are not placed by hand
CLOSED = set("abdegopqABDOPQR04689&@%#$ ")


@dataclass(frozen=True, eq=False)
class Likeness:
    """Lengths are in a tile's pixels."""

    plain: Font
    font: Font  # the same, at the design's weight
    width: float = 1
    rounding: float = 0  # the radius of the strokes' ends
    grid: float = 0  # the side of a cell, for a design made of pixels
    outline: float = 0  # the width of the line, for a design of hollow letters

    @classmethod
    def of(cls, design: Design, plains: list[Font]) -> "Likeness":
        solid, outline = _filled(design)
        text = design.text or TELLING
        sample = text[:10] if design.font else text
        end = _letters_end(solid, len(sample)) if design.font else solid.shape[1]
        match = match_line(Line.measure(solid[:, :end], 0, 0, 0.0), sample, sample, plains) if design.text else None
        known = match is not None and bool(match.text)
        family = match.font.family if match and known else plains[0].family
        stems, rows = stem_widths(solid), {font: _row(text, font) for font in plains if font.family == family}
        plain = min(rows, key=lambda font: abs(stems[0] - stem_widths(rows[font])[0]))
        ratio = np.sum(solid.max(0) > 127) / np.sum(rows[plain].max(0) > 127) if design.text else 1
        width = 1 if design.half_width else float(np.clip(ratio ** (0.5 if ratio < 1 else 0.3), *WIDTHS))
        width = 1 if abs(width - 1) < 0.06 else width

        missing = stems / (width, 1) - stem_widths(rows[plain])
        upright, level = missing / SIZE * np.where(missing > 0, FOLLOW, 1)
        bolder = (upright + level) / 1.8
        font = replace(plain, weight=plain.weight + bolder / STEM_PER_WEIGHT, contrast=upright - bolder)
        rounded = _corners(solid, stems.min()) < 0.45 * _corners(_row(text, font), stems.min())
        rounding = 0.45 * float(stems.min()) * bool(rounded and stems[1] > 0.6 * stems[0])
        return cls(plain, font, width, rounding, _grid(solid), outline)

    def glyph_of(self, character: str, font: Font, *, column: bool) -> tuple[TypesetText, float]:
        """A character, or its form for vertical text, at the origin; and its advance in ems."""
        glyphs, advance = shape(character, font, Spacing())
        number = shape(character, font, Spacing(stacked=True))[0][0].number if column else glyphs[0].number
        return TypesetText(character, [glyphs[0]._replace(number=number)]), advance

    def tile(self, character: str, *, column: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The glyph in this likeness, and the plain one whose structure it must keep."""
        depth, plain = (
            tile_of(glyph.draw(SIZE), advance / 2, self.width)
            for glyph, advance in (self.glyph_of(character, font, column=column) for font in (self.font, self.plain))
        )
        depth = guarded(depth, plain)
        if self.rounding:
            depth = _rounded(depth, self.rounding)
        if self.grid:
            depth = plain = pixelated(depth, self.grid)
        if self.outline:
            depth = plain = np.minimum(depth + 0.7 * self.outline, 0.15 * self.outline - depth)
        return depth, plain


def _row(text: str, font: Font) -> np.ndarray:
    return np.pad(typeset(text, font, APART).draw(SIZE).pixels, 8)


def _letters_end(ink: np.ndarray, count: int) -> int:
    """The column after the first so many letters, which stand apart."""
    ends = np.flatnonzero(
        np.diff((cv2.dilate(ink.max(0)[None], np.ones((1, 17), np.uint8))[0] > 127).view(np.int8)) < 0
    )
    return int(ends[min(count, len(ends)) - 1])


def _corners(ink: np.ndarray, stem: float) -> float:
    """The ink that lies in sharp corners, in squares of a stem."""
    depth, radius = depth_of(ink), 0.33 * stem
    return float(np.sum((depth > 0) & (depth_of(ink_of(depth - radius)) < -1.2 * radius - 0.3))) / stem**2


def _rounded(depth: np.ndarray, radius: float) -> np.ndarray:
    """With round ends. A stroke too thin for the radius takes a smaller one."""
    spine = blur(cv2.dilate(depth, np.ones((2 * round(radius) + 3,) * 2, np.uint8)), 2).clip(1)
    radii = np.minimum(radius, 0.8 * spine)
    return np.minimum(depth, depth_of(ink_of(depth - radii)) + radii + 0.6)


def _grid(ink: np.ndarray) -> float:
    """The size of the steps, if even the curves are made of level and upright edges."""
    across, down = (np.abs(slope) for slope in np.gradient(blur(ink.astype(np.float32), 1.2)))
    strength, slanted = np.hypot(across, down), np.minimum(across, down) > 0.3 * np.maximum(across, down)
    contours, _ = cv2.findContours((ink > 127).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    outlines = [cv2.approxPolyDP(contour, 2, True)[:, 0] for contour in contours]
    sides = np.concatenate([np.abs(outline - np.roll(outline, 1, 0)) for outline in outlines])
    square = sides[sides.min(1) <= 2].max(1)
    if strength[slanted].sum() > 0.25 * strength.sum() or len(square) < 0.85 * len(sides):
        return 0
    return float(np.clip(np.percentile(square, 30), 4, SIZE / COARSEST_GRID))


def pixelated(depth: np.ndarray, cell: float) -> np.ndarray:
    """On the placing of the grid that leaves the fewest cells half full."""
    count, ink = round(TILE / cell), ink_of(depth)
    shifts = [(round(y * cell / 3), round(x * cell / 3)) for y in (0, -1, 1) for x in (0, -1, 1)]
    tries = [resize(np.roll(ink, shift, (0, 1)), (count, count)) for shift in shifts]
    cells = min(tries, key=lambda shares: np.minimum(shares, 255 - shares).sum())
    return depth_of(cv2.resize(np.uint8(255) * (cells > 115), (TILE, TILE), interpolation=cv2.INTER_NEAREST))


def _filled(design: Design) -> tuple[np.ndarray, float]:
    """Solid letters, and the width of their line if they were hollow: if even the open ones had holes."""
    ink = design.ink
    contours, tree = cv2.findContours((ink > 127).view(np.uint8), cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    parents = tree[0, :, 3]
    hollows = [k for k, parent in enumerate(parents) if parent >= 0 and parents[parent] < 0]
    holed = {parents[k] for k in hollows if cv2.contourArea(contours[k]) > 0.15 * cv2.contourArea(contours[parents[k]])}
    if not design.text.isascii() or len(holed) < 0.85 * len(design.text) or len(set(design.text) - CLOSED) < 2:
        return ink, 0
    solid = ink.copy()
    cv2.drawContours(solid, [contours[k] for k in hollows], -1, (255,), cv2.FILLED)
    counters = [k for k, parent in enumerate(parents) if parent >= 0 and parents[parent] in hollows]
    cv2.drawContours(solid, [contours[k] for k in counters], -1, (0,), cv2.FILLED)
    line = float(stem_widths(ink).min())
    return ink_of(depth_of(solid) - 0.7 * line), line
