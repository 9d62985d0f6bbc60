"""Draw heaps and sparkles. A few dozen pieces are lit once, each with its shadow, and a heap is stamped from those."""

from dataclasses import replace

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, resize, shifted
from fontclipstyler_core.styling.render import fields, grain
from fontclipstyler_core.styling.render.parts import Heap, Part
from fontclipstyler_core.styling.render.pieces import PIECES, SPAN, VARIANTS, sheet_of
from fontclipstyler_core.styling.render.shader import Shader

TURNS = 36  # directions in which a piece can lie
MARGIN = 1.45  # from a piece's centre to the edge of its stamp, in radii: room for its shadow
SHADOW = 0.55
SPARKLES = 9  # on an area as wide and as tall as a letter


def stamp(sheet: np.ndarray, rgba: np.ndarray, keep: np.ndarray, x: float, y: float) -> None:
    """Centre a stamp at x and y: the sheet is multiplied by `keep`, and the stamp is added."""
    left, top = round(x - rgba.shape[1] / 2), round(y - len(rgba) / 2)
    target = sheet[max(top, 0) : max(top + len(rgba), 0), max(left, 0) : max(left + rgba.shape[1], 0)]
    part = np.s_[max(-top, 0) : max(-top, 0) + len(target), max(-left, 0) : max(-left, 0) + target.shape[1]]
    target *= keep[part]
    target += rgba[part]


def draw_heap(sheet: np.ndarray, heap: Heap, shader: Shader, zoom: float) -> None:
    """Onto an empty sheet, with `zoom` of its pixels to one of the outline's."""
    largest = float(heap.radii.max()) * zoom
    upright = PIECES[heap.piece].lie == "grid"
    lit = _lit_pieces(heap.piece, shader, max(largest, 10), upright=upright)
    turns = np.round(heap.angles / (2 * np.pi) * TURNS).astype(int) % TURNS
    if upright:
        turns = np.random.default_rng(0).integers(0, TURNS, len(turns))
    sides = np.maximum(np.round(2 * MARGIN * heap.radii * zoom), 2).astype(int)
    shadow = shader.relief * (0.4 if PIECES[heap.piece].softness else 1)
    stamps: dict[tuple[int, int], tuple[np.ndarray, np.ndarray]] = {}
    for (x, y), turn, side, shade in zip((heap.centres + 0.5) * zoom, turns, sides, heap.shades, strict=True):
        if (turn, side) not in stamps:
            rgba = resize(lit[turn], (side, side)).clip(0)
            stamps[turn, side] = rgba, _kept(rgba[..., 3].clip(0, 1), shader.shadow, 0 if upright else shadow)
        rgba, keep = stamps[turn, side]
        stamp(sheet, rgba if shade == 1 else cv2.multiply(rgba, (shade, shade, shade, 1)), keep, x, y)


def draw_sparkles(sheet: np.ndarray, height: float, amount: float) -> None:
    """Four-pointed stars on the brightest points of letters that are this many pixels tall."""
    rng, step = np.random.default_rng(0), max(round(height / 50), 1)
    solid = np.argwhere(sheet[::step, ::step, 3] > 0.4) * step
    count = round(SPARKLES * amount * len(solid) * (step / height) ** 2)
    for tried in rng.choice(solid, (count, 6)) if count else ():
        y, x = max(tried.tolist(), key=lambda point: sheet[point[0], point[1], :3].sum())
        side = np.abs(np.linspace(-1, 1, 2 * round(height * rng.uniform(0.05, 0.14)) + 3, dtype=np.float32))
        radius = np.hypot(side, side[:, None])
        rays = np.exp(-side * side[:, None] * 160) * (1 - radius).clip(0) ** 1.3
        star = cv2.merge([(1.2 * rays + np.exp(-40 * radius**2)).clip(0, 1)] * 4)
        stamp(sheet, star, 1 - star, x, y)


def _kept(alpha: np.ndarray, direction: tuple[float, float], relief: float) -> np.ndarray:
    radius = len(alpha) / 2 / MARGIN
    shadow = blur(shifted(alpha, 0.13 * radius * direction[0], 0.13 * radius * direction[1]), 0.12 * radius)
    return cv2.merge([(1 - alpha) * (1 - SHADOW * min(relief, 1.4) * shadow)] * 3 + [1 - alpha])


def _lit_pieces(name: str, shader: Shader, radius: float, *, upright: bool) -> np.ndarray:
    """(TURNS, side, side, 4): the piece in every direction, in its variants by turns."""
    drawn, side = sheet_of(name), round(2 * MARGIN * radius)
    steps = ((np.arange(side, dtype=np.float32) + 0.5) / side * 2 - 1) * MARGIN
    turn = np.arange(TURNS).reshape(-1, 1, 1)
    angle = (turn * (0 if upright else 2 * np.pi / TURNS)).astype(np.float32)
    cos, sin = np.cos(angle), np.sin(angle)
    x, y = steps * cos + steps[:, None] * sin, steps[:, None] * cos - steps * sin
    variant = turn * 4 % VARIANTS**2
    u, v = (
        (((axis / SPAN).clip(-0.99, 0.99) / 2 + 0.5 + cell) / VARIANTS).astype(np.float32).reshape(-1, side)
        for axis, cell in ((x, variant % VARIANTS), (y, variant // VARIANTS))
    )
    size = min(grain.SIZE, round(2 * SPAN * VARIANTS * radius * 1.3))
    edge, normal = (
        cv2.remap(resize(plane, (size, size)), u * size - 0.5, v * size - 0.5, cv2.INTER_LINEAR)
        for plane in (drawn.edge, drawn.normal)
    )
    along, across = (plane.reshape(TURNS, side, side) for plane in cv2.split(normal))
    normal = np.stack([along * cos - across * sin, along * sin + across * cos], -1).reshape(-1, side, 2)
    softness = PIECES[name].softness
    opacity = fields.smoothstep(edge / softness) if softness else 1.0
    part = Part(edge * radius, normal, opacity=opacity, across=(2 * edge).clip(0, 1), place=cv2.merge([u, v]))
    sheet = np.zeros((*edge.shape, 4), np.float32)
    replace(shader, sweep=np.zeros((1, 1, 2), np.float32), texture_size=1, offset=0).draw_behind(sheet, part)
    return sheet.reshape(TURNS, side, side, 4)
