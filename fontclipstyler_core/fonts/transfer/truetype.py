"""Trace glyphs into smooth outlines, and build a TrueType font of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables._g_l_y_f import Glyph

from fontclipstyler_core.files import AnyPath, writing
from fontclipstyler_core.fonts.font import EM, Font
from fontclipstyler_core.fonts.transfer.naming import name_table
from fontclipstyler_core.fonts.transfer.tiles import BASELINE, SIZE, TILE

ASCENT, DESCENT = 880, 120  # the em box of Japanese fonts
RULE = 50  # the thickness of an underline or a strikeout
TOLERANCE = 0.3  # of a tile's pixels: how far an outline may stray
CORNER = 0.9  # radians
SPECK = 12  # pixels of area


@dataclass(frozen=True, eq=False)
class GlyphOutline:
    character: str
    column: bool  # its form in vertical text
    glyph: Glyph
    advance: int


def traced(depth: np.ndarray, advance: float, slant: float) -> Glyph:
    """A tile's outline as quadratic curves, for a glyph this many ems wide."""
    pen, slopes = TTGlyphPen(None), np.dstack(np.gradient(cv2.GaussianBlur(depth, (0, 0), 0.7))[::-1])
    contours, _ = cv2.findContours(
        np.pad(depth[1:-1, 1:-1] > 0, 1).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
    )
    for contour in contours:
        x, y = contour[::-1, 0].T  # TrueType's outer contours run clockwise
        slope = slopes[y, x]
        steps = (depth[y, x] / (np.square(slope).sum(1) + 0.1)).clip(0, 1.2)
        points = _eased(np.column_stack([x, y]) + 0.5 - slope * steps[:, None])
        corners = cv2.approxPolyDP(points.astype(np.float32), TOLERANCE, True)[:, 0]
        if len(corners) < 3 or cv2.contourArea(corners) < SPECK:
            continue
        places, on_curve = _controls(_sharpened(corners))
        up = (BASELINE - places[:, 1]) / SIZE
        across = (places[:, 0] - TILE / 2) / SIZE + advance / 2 + slant * (up - 0.38)
        pen.points += (np.column_stack([across, up]) * EM).round().astype(int).tolist()
        pen.types += on_curve
        pen.endPts.append(len(pen.points) - 1)
    return pen.glyph()


def _eased(points: np.ndarray) -> np.ndarray:
    return (np.roll(points, 1, 0) + 2 * points + np.roll(points, -1, 0)) / 4


def _sharpened(points: np.ndarray) -> np.ndarray:
    """Pixels blunt a corner into a few short sides. Those become the point where the long sides would meet."""
    sides = np.roll(points, -1, 0) - points
    long = np.flatnonzero(np.hypot(*sides.T) > 3.2)
    kept = []
    for before, after in zip(long, np.roll(long, -1), strict=True):
        between = np.roll(points, -before - 1, 0)[: (after - before - 1) % len(points) + 1]
        directions = np.column_stack([sides[before], sides[after]])
        if len(between) > 1 and abs(np.linalg.det(directions)) > 0.5 * np.prod(np.hypot(*directions)):
            meeting = between[0] + np.linalg.solve(directions, between[-1] - between[0])[0] * sides[before]
            between = meeting[None] if np.hypot(*(between - meeting).T).max() < 4 else between
        kept.append(between)
    return np.concatenate(kept) if len(long) > 2 else points


def _controls(points: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Sharp turns lie on the curve. Gentle ones steer it, held near enough that a straight side stays straight."""
    sides = np.roll(points, -1, 0) - points
    lengths, headings = np.hypot(*sides.T) + 1e-6, np.arctan2(sides[:, 1], sides[:, 0])
    turns = np.abs((headings - np.roll(headings, 1) + np.pi) % (2 * np.pi) - np.pi)
    holds = 6 * TOLERANCE / (turns + 1e-3)
    controls = []
    for k, point in enumerate(points):
        following = (k + 1) % len(points)
        controls.append((point, int(turns[k] > CORNER)))
        for end, towards in ((k, 1), (following, -1)):
            if turns[end] <= CORNER and lengths[k] > 3 * holds[end]:
                controls.append((points[end] + towards * sides[k] * holds[end] / lengths[k], 1))
    return np.array([place for place, _ in controls]), [flag for _, flag in controls]


def own_glyph(font: Font, character: str, zoom: float) -> GlyphOutline:
    """A font's own glyph, with its own curves."""
    pen, number = TTGlyphPen(None), font.shaper.get_nominal_glyph(ord(character))
    curves = Cu2QuPen(pen, 1, reverse_direction="glyf" not in font.face.table_tags)
    font.shaper.draw_glyph_with_pen(number, TransformPen(curves, (zoom, 0, 0, zoom, 0, 0)))
    return GlyphOutline(character, False, pen.glyph(), round(font.shaper.get_glyph_h_advance(number) * zoom))


def save_font(
    drawn: Iterable[GlyphOutline], path: AnyPath, *, sources: Sequence[Font], weight: float, slant: float
) -> None:
    by_name = {f"u{ord(each.character):04X}{'.vert' * each.column}": each for each in drawn}
    by_name = {".notdef": GlyphOutline("", True, _missing_sign(), 600), **by_name}
    builder = FontBuilder(EM, isTTF=True)
    builder.setupGlyphOrder(list(by_name))
    builder.setupCharacterMap({ord(each.character): name for name, each in by_name.items() if not each.column})
    builder.setupGlyf({name: each.glyph for name, each in by_name.items()})
    boxes = {
        name: [getattr(each.glyph, side, 0) for side in ("xMin", "yMin", "yMax")] for name, each in by_name.items()
    }
    builder.setupHorizontalMetrics({name: (each.advance, boxes[name][0]) for name, each in by_name.items()})
    builder.setupHorizontalHeader(ascent=ASCENT + 120, descent=-DESCENT - 130)
    builder.setupVerticalMetrics({name: (EM, ASCENT - top) for name, (_, _, top) in boxes.items()})
    builder.setupVerticalHeader(ascent=EM // 2, descent=-EM // 2)
    outlines = b"".join(each.glyph.compile(builder.font["glyf"]) for each in by_name.values())
    builder.setupNameTable(name_table(Path(path).stem, sources, outlines), mac=False)
    builder.setupOS2(
        version=4,
        fsType=0,
        fsSelection=0x40,
        usWeightClass=int(np.clip(round(weight, -2), 100, 900)),
        sTypoAscender=ASCENT,
        sTypoDescender=-DESCENT,
        usWinAscent=max(ASCENT + 120, *(top for _, _, top in boxes.values())),
        usWinDescent=max(DESCENT + 130, *(-foot for _, foot, _ in boxes.values())),
        yStrikeoutPosition=ASCENT - EM // 2,
        yStrikeoutSize=RULE,
        sxHeight=540,
        sCapHeight=730,
        ulCodePageRange1=1 << 17 | 1,  # Japanese, and Latin 1
    )
    builder.setupPost(
        italicAngle=-float(np.degrees(np.arctan(slant))), underlinePosition=-DESCENT, underlineThickness=RULE
    )
    if rules := "".join(f"sub {name.removesuffix('.vert')} by {name};" for name in by_name if name.endswith(".vert")):
        builder.addOpenTypeFeatures(f"feature vert {{ {rules} }} vert;")
    with writing(path) as unfinished:
        builder.save(str(unfinished))


def _missing_sign() -> Glyph:
    pen = TTGlyphPen(None)
    for first, *rest in ([(80, 0), (80, 730), (520, 730), (520, 0)], [(130, 50), (470, 50), (470, 680), (130, 680)]):
        pen.moveTo(first)
        for point in rest:
            pen.lineTo(point)
        pen.closePath()
    return pen.glyph()
