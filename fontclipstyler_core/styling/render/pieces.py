"""The things that letters can be heaped from. Each is drawn in several variants, side by side on one sheet.

A piece is drawn at x and y from -1 to 1, and points along x.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from fontclipstyler_core.styling.render import fields
from fontclipstyler_core.styling.render.grain import SIZE, fractal, grid, step
from fontclipstyler_core.styling.render.patterns import Pattern

VARIANTS = 3  # across the sheet, and down it
SPAN = 1.08  # from a piece's centre to the edge of its square
type Plane = np.ndarray
type Chance = Callable[[int], Plane]  # for each seed, a number from -1 to 1 that differs between the variants


@dataclass(frozen=True, eq=False)
class Drawing:
    edge: Plane  # the distance inside its outline
    height: Plane
    tone: Plane | float = 0
    mark: Plane | float = 0
    shade: Plane | float = 0


@dataclass(frozen=True)
class Piece:
    draw: Callable[[Plane, Plane, Chance], Drawing]
    size: float  # its radius, in half widths of a stroke
    spacing: float  # between neighbours, in radii
    lie: str = "any"  # or "along" the stroke, or "upright", or in a "grid"
    softness: float = 0  # of its edge, in radii


def _ball_height(radius: Plane) -> Plane:
    return np.sqrt((1 - radius * radius).clip(0))


def _wavy(angle: Plane, chance: Chance, counts: tuple[int, ...]) -> Plane:
    return np.asarray(sum(np.sin(count * angle + 3.2 * chance(count)) for count in counts)) / len(counts)


def _ball(x: Plane, y: Plane, chance: Chance) -> Drawing:
    radius = np.hypot(x, y)
    return Drawing(1 - radius, _ball_height(radius))


def _berry(x: Plane, y: Plane, chance: Chance) -> Drawing:
    radius = np.hypot(x, y)
    u, v = (axis * (2.1 + 0.7 * radius**2) + chance(k) for k, axis in enumerate((x, y)))
    lobes = np.minimum(*(np.hypot((u + k) % 1 - 0.5, (v / 1.73 + k) % 1 * 1.73 - 0.87) for k in (0, 0.5))) / 0.58
    drupes = _ball_height(lobes)
    return Drawing(0.86 + 0.14 * drupes - radius, 0.7 * _ball_height(radius) + 0.17 * drupes, shade=1.2 * drupes - 0.9)


def _bean(x: Plane, y: Plane, chance: Chance) -> Drawing:
    radius = np.hypot(x, y / 0.7)
    crease = np.exp(-(((y - 0.06 * np.sin(4 * x + 3 * chance(0))) / 0.06) ** 2))
    return Drawing(0.8 * (1 - radius), 0.55 * _ball_height(radius) - 0.1 * crease, mark=crease)


def _seed(x: Plane, y: Plane, chance: Chance) -> Drawing:
    radius = np.hypot(x, y / (0.56 - 0.16 * x))
    grooves = np.sin(22 * y / (1.2 - x * x).clip(0.2) + 2 * np.sin(5 * x + 3 * chance(0)))
    return Drawing(0.6 * (1 - radius), 0.45 * _ball_height(radius) + 0.004 * grooves, tone=0.15 * grooves)


def _rod(x: Plane, y: Plane, chance: Chance) -> Drawing:
    radius = np.hypot((np.abs(x) - 0.72).clip(0), y - 0.1 * chance(0) * x * x) / 0.26
    return Drawing(0.26 * (1 - radius), 0.26 * _ball_height(radius))


def _stick(x: Plane, y: Plane, chance: Chance) -> Drawing:
    y = y - 0.14 * chance(0) * x * x - 0.025 * np.sin(5 * x + 3 * chance(1))
    radius = np.hypot((np.abs(x) - 0.86).clip(0), y) / (0.15 + 0.025 * chance(2))
    return Drawing(0.15 * (1 - radius), 0.15 * _ball_height(radius), 0.25 * fractal(20, 150, octaves=2))


def _pebble(x: Plane, y: Plane, chance: Chance) -> Drawing:
    radius = np.hypot(x, y / 0.82) / (0.88 + 0.14 * _wavy(np.arctan2(y, x), chance, (2, 3, 4)))
    mottle = fractal(50, octaves=4, gain=0.8)
    return Drawing(0.8 * (1 - radius), 0.55 * _ball_height(radius**1.3) + 0.002 * mottle, tone=0.2 * mottle)


def _shard(x: Plane, y: Plane, chance: Chance) -> Drawing:
    angles = [k * 2 * np.pi / 6 + 0.4 * chance(k) for k in range(6)]
    sides = [0.7 + 0.12 * chance(k + 9) - x * np.cos(a) - y * np.sin(a) / 0.85 for k, a in enumerate(angles)]
    edge = np.minimum(np.min(sides, 0), 1 - np.hypot(x, y))
    height = np.minimum(0.9 * edge, 0.33 + 0.2 * (x * chance(20) + y * chance(21)))
    return Drawing(edge, height + 0.006 * fractal(30, octaves=4), tone=0.2 * fractal(40, octaves=3))


def _gem(x: Plane, y: Plane, chance: Chance) -> Drawing:
    """A brilliant: a table, a ring of kites, and the pavilion's star seen through them."""
    angle, radius = np.arctan2(y, x), np.hypot(x, y)
    outer, inner = (radius * np.cos((angle + turn) % (np.pi / 4) - np.pi / 8) for turn in (0, np.pi / 8))
    slopes = np.stack([0.9 * (0.93 - outer), 0.45 * (1.12 - inner), np.full_like(x, 0.29)])
    facet = np.floor(angle * 8 / np.pi) * 2.4 + 1.7 * slopes.argmin(0) + 3 * chance(0)
    flash = np.sin(7.3 * facet**2).astype(np.float32)
    return Drawing(0.93 - outer, slopes.min(0), tone=0.5 * np.sin(facet * 3.3), shade=2 * flash**3 + 0.7)


def _disc(x: Plane, y: Plane, chance: Chance) -> Drawing:
    radius = np.hypot(x, y)
    rim = step(radius - 0.82, 0.04)
    height = (1 - radius).clip(0, 0.07) + 0.03 * rim + 0.14 * (x * chance(0) + y * chance(1))
    return Drawing(1 - radius, height, mark=rim)


def _slice(x: Plane, y: Plane, chance: Chance) -> Drawing:
    angle, radius = np.arctan2(y, x), np.hypot(x, y)
    walls = step(0.02 - radius * np.abs((angle + chance(0)) % (np.pi / 4.5) - np.pi / 9), 0.02)
    pith = np.maximum(walls * (radius < 0.8), step(0.05 - np.abs(radius - 0.83), 0.03))
    pulp = np.sin(60 * angle + 2 * fractal(40))
    return Drawing(1 - radius, (1 - radius).clip(0, 0.06) + 0.003 * pulp * radius, 0.2 * pulp, pith)


def _ring(x: Plane, y: Plane, chance: Chance) -> Drawing:
    across = np.abs(np.hypot(x, y) - 0.68) / 0.3
    return Drawing(0.3 * (1 - across), 0.3 * _ball_height(across))


def _gear(x: Plane, y: Plane, chance: Chance) -> Drawing:
    angle, radius = np.arctan2(y, x), np.hypot(x, y)
    teeth = 0.87 + 0.1 * (2 * np.sin(np.round(10 + 2 * chance(0)) * angle)).clip(-1, 1) - radius
    windows = np.maximum(np.abs(radius - 0.47) - 0.14, 0.12 - radius * np.abs(angle % (np.pi / 2.5) - np.pi / 5))
    edge = np.minimum(np.minimum(teeth, radius - 0.12), windows)
    return Drawing(edge, 0.8 * edge.clip(0, 0.05) + 0.1 * (x * chance(1) + y * chance(2)))


def _block(x: Plane, y: Plane, chance: Chance) -> Drawing:
    edge = 1.02 - np.maximum(np.abs(x), np.abs(y))
    return Drawing(edge, 0.7 * edge.clip(0, 0.17))


def _stud(x: Plane, y: Plane, chance: Chance) -> Drawing:
    block, radius = _block(x, y, chance), np.hypot(x, y)
    height = 0.6 * block.height + 1.2 * (0.64 - radius).clip(0, 0.14)
    return Drawing(block.edge, height, shade=-0.7 * np.exp(-(((radius - 0.66) / 0.07) ** 2)))


def _heart(x: Plane, y: Plane, chance: Chance) -> Drawing:
    return _cushion(np.maximum(0.5 - np.hypot(np.abs(x) - 0.44, y + 0.32), _wedge(x, y)))


def _wedge(x: Plane, y: Plane) -> Plane:
    return np.minimum((0.9 - y - 1.08 * np.abs(x)) * 0.68, (y + 0.42 - 0.5 * np.abs(x)))


def _star(x: Plane, y: Plane, chance: Chance) -> Drawing:
    angle, radius = np.abs((np.arctan2(x, -y) + np.pi / 5) % (np.pi / 2.5) - np.pi / 5), np.hypot(x, y)
    edge = 0.42 - radius * (0.42 * np.cos(angle) + 0.9 * np.sin(angle))
    return Drawing(edge, 0.7 * edge)


def _cushion(edge: Plane) -> Drawing:
    return Drawing(edge, 0.75 * np.sqrt(cv2.GaussianBlur(edge, (0, 0), 9).clip(0)))


def _leaf(x: Plane, y: Plane, chance: Chance) -> Drawing:
    y = y - 0.16 * chance(0) * (x * x - 0.4)
    width = 0.56 * (1 - x * x) * (1 - 0.3 * x)
    side = np.abs((3.6 * (x - 1.1 * np.abs(y)) + 0.25 * np.sign(y)) % 1 - 0.5)
    veins = np.maximum(step(0.02 - 0.012 * x - np.abs(y), 0.02), 0.55 * step(0.05 - side, 0.08))
    height = 0.38 * np.abs(y) - 0.55 * y * y + 0.022 * np.sqrt(side) - 0.14 * x * x + 0.2 * y * chance(1)
    return Drawing(0.85 * (width - np.abs(y)) + 0.025 * side, height, 0.25 * x + 0.12 * fractal(16, octaves=4), veins)


def _maple(x: Plane, y: Plane, chance: Chance) -> Drawing:
    angle, radius = np.arctan2(y, x + 0.25), np.hypot(x + 0.25, y)
    off = np.abs((angle + 0.4) % 0.8 - 0.4)
    tip = (0.8 + 0.45 * np.cos(angle)) * (1 - 1.15 * off + 0.06 * np.abs(off * 14 % 2 - 1)) - 0.05
    veins = step(0.014 - radius * off, 0.02)
    height = 0.3 * radius * off - 0.15 * radius**2 + 0.15 * y * chance(1)
    return Drawing(0.7 * (tip - radius), height, 0.5 - radius + 0.2 * fractal(14, octaves=4), 0.7 * veins)


def _frond(x: Plane, y: Plane, chance: Chance) -> Drawing:
    y = np.abs(y - 0.2 * chance(0) * (x * x - 0.4))
    side = np.abs((6.5 * (x - 0.9 * y)) % 1 - 0.5)
    width = 0.5 * (1 - x * x) * (1 - 0.35 * x)
    edge = np.maximum(np.minimum(width - y, 0.11 * (0.42 - 0.3 * y / width.clip(0.05) - side)), 0.025 * (1 - x * x) - y)
    return Drawing(edge, 0.2 * y - 0.06 * side - 0.12 * x * x, 1.5 * y - 0.3, step(0.02 - y, 0.02))


def _feather(x: Plane, y: Plane, chance: Chance) -> Drawing:
    y = y - 0.18 * chance(0) * (x * x - 0.4)
    along = x - 1.3 * np.abs(y)
    barbs = np.sin(90 * along) * 0.5 + np.sin(37 * along + 3 * chance(1)) * 0.5
    splits = step(np.sin(11 * along + 3 * chance(2) + np.sign(y)) - 0.96, 0.06)
    edge = 0.4 * _ball_height(x) * (1 + 0.2 * x) * (1 - 0.4 * splits) - np.abs(y) + 0.012 * barbs - 0.02
    shaft = step(0.014 - 0.012 * x - np.abs(y), 0.015)
    return Drawing(edge, 0.003 * barbs - 0.6 * y * y - 0.12 * x * x, 0.6 * x + 0.15 * barbs, shaft, 0.4 * x)


def _petals(x: Plane, y: Plane, chance: Chance, count: int, heart: float, slender: float) -> Drawing:
    angle, radius = np.arctan2(y, x) + chance(0), np.hypot(x, y)
    off = np.abs(angle * count / (2 * np.pi) % 1 - 0.5) * 2
    edge = 0.98 - slender * off**3 + 0.03 * np.sin(3 * angle + 3 * chance(1)) - radius
    centre = step(heart + 0.012 * np.sin(23 * angle) - radius, 0.03)
    petals = 0.3 * radius - 0.2 * radius**2 - 0.5 / count * radius * off**2 + 0.002 * np.sin(9 * count * angle) * radius
    height = petals + 0.7 * heart * _ball_height(radius / heart) + 0.006 * centre * fractal(130)
    shade = (1 - centre) * (0.9 * radius - 0.6 - 1.1 * off**10)
    return Drawing(0.7 * edge, height + 0.15 * y * chance(2), 0.9 * radius - 0.5, centre, shade)


def _rose(x: Plane, y: Plane, chance: Chance) -> Drawing:
    angle, radius = np.arctan2(y, x), np.hypot(x, y)
    height, shade, edge = np.zeros_like(x), np.zeros_like(x), np.full_like(x, -1)
    for ring, (size, count) in enumerate([(1, 5), (0.76, 4), (0.54, 3), (0.35, 3), (0.18, 2)]):
        along = (angle * count / (2 * np.pi) + 0.41 * ring + 0.3 * chance(ring)) % 1
        inside = size * (0.74 + 0.17 * np.sin(np.pi * along).clip(0) ** 0.6 + 0.14 * along) - radius
        inside += 0.02 * _wavy(angle + ring, chance, (3, 7, 11))
        here = step(inside, 0.02)
        height += here * (0.1 * np.exp(-inside.clip(0) / 0.16) * (inside / 0.035).clip(0, 1) ** 0.5 - height)
        shade = shade - 2.2 * np.exp(inside.clip(max=0) / 0.09)
        shade += here * (0.55 - 3.5 * inside - shade)
        edge = np.maximum(edge, inside)
    return Drawing(edge, 0.5 * height + 0.3 * _ball_height(radius / 1.1), 0.15 * shade, shade=0.8 * shade + 0.2)


def _puff(x: Plane, y: Plane, chance: Chance) -> Drawing:
    billows = 0.1 * np.abs(fractal(11)) + 0.05 * np.abs(fractal(24, seed=1)) + 0.02 * fractal(50, octaves=3)
    radius = np.hypot(x, y) / (0.76 + billows.clip(max=0.24))
    return Drawing(0.85 * (1 - radius), 0.3 * _ball_height(0.85 * radius) + 0.25 * cv2.GaussianBlur(billows, (0, 0), 5))


def _floret(x: Plane, y: Plane, chance: Chance) -> Drawing:
    buds, lumps = fractal(85, octaves=2), np.abs(fractal(16))
    radius = np.hypot(x, y) / (0.8 + 0.07 * lumps.clip(max=2) + 0.03 * buds)
    height = 0.5 * _ball_height(0.9 * radius) + 0.06 * lumps + 0.012 * buds
    return Drawing(0.8 * (1 - radius), height, 0.3 * buds + 0.3 * lumps - 0.2, shade=0.25 * buds + 0.35 * lumps - 0.3)


def _twist(x: Plane, y: Plane, chance: Chance) -> Drawing:
    along, across = 0.62 * x + 0.78 * y, 0.78 * x - 0.62 * y
    across = across + 0.14 * np.sin(2.6 * along)
    radius = np.hypot(along / 1.05, across / 0.4)
    plies = np.sin(44 * (across + 0.24 * along) + 1.3 * fractal(24) + 3 * chance(0))
    height = 0.32 * _ball_height(radius) + 0.35 * _ball_height(y) + 0.007 * plies
    return Drawing(0.45 * (1 - radius), height, 0.2 * plies + 0.2 * fractal(110), shade=0.5 - 1.1 * radius**3)


def _link(x: Plane, y: Plane, chance: Chance) -> Drawing:
    across = np.abs(np.hypot((np.abs(x) - 0.36).clip(0), y) - 0.43) / 0.21
    return Drawing(0.21 * (1 - across), 0.21 * _ball_height(across))


PIECES = {
    "ball": Piece(_ball, 0.5, 1.45),
    "bead": Piece(_ball, 0.3, 1.5),
    "berry": Piece(_berry, 0.68, 1.35),
    "bean": Piece(_bean, 0.62, 1.15),
    "seed": Piece(_seed, 0.62, 0.95),
    "rod": Piece(_rod, 0.6, 0.62),
    "stick": Piece(_stick, 1.15, 0.33, "along"),
    "pebble": Piece(_pebble, 0.66, 1.2),
    "shard": Piece(_shard, 0.72, 1.0),
    "gem": Piece(_gem, 0.6, 1.45),
    "disc": Piece(_disc, 0.62, 1.2),
    "slice": Piece(_slice, 0.9, 1.2),
    "ring": Piece(_ring, 0.62, 1.15),
    "gear": Piece(_gear, 0.85, 1.05),
    "block": Piece(_block, 0.4, 2, "grid"),
    "stud": Piece(_stud, 0.4, 2, "grid"),
    "heart": Piece(_heart, 0.72, 1.1, "upright"),
    "star": Piece(_star, 0.8, 0.85),
    "leaf": Piece(_leaf, 1.0, 0.66, "along"),
    "maple": Piece(_maple, 1.1, 0.68),
    "frond": Piece(_frond, 1.15, 0.42, "along"),
    "feather": Piece(_feather, 1.25, 0.45, "along"),
    "blossom": Piece(lambda x, y, chance: _petals(x, y, chance, 5, 0.17, 0.42), 0.78, 1.1),
    "daisy": Piece(lambda x, y, chance: _petals(x, y, chance, 15, 0.32, 0.36), 0.92, 1.15),
    "rose": Piece(_rose, 1.05, 1.2),
    "puff": Piece(_puff, 1.1, 0.8, softness=0.4),
    "floret": Piece(_floret, 0.7, 1.0),
    "twist": Piece(_twist, 0.82, 0.7, "along"),
    "link": Piece(_link, 1.0, 1.3, "along"),
}


@dataclass(frozen=True, eq=False)
class Sheet:
    """(SIZE, SIZE) planes of all the variants."""

    edge: np.ndarray  # in radii
    normal: np.ndarray
    pattern: Pattern


@cache
def sheet_of(name: str) -> Sheet:
    u, v = (np.broadcast_to(axis * VARIANTS, (SIZE, SIZE)) for axis in grid())
    variant, count = u.astype(np.uint8) + VARIANTS * v.astype(np.uint8), VARIANTS**2

    def chance(seed: int) -> Plane:
        return np.random.default_rng(seed).permutation(np.linspace(-1, 1, count, dtype=np.float32))[variant]

    drawn = PIECES[name].draw((u % 1 * 2 - 1) * SPAN, (v % 1 * 2 - 1) * SPAN, chance)
    slope = fields.downhill(cv2.GaussianBlur(drawn.height.astype(np.float32), (0, 0), 1)) * (SIZE / VARIANTS / 2 / SPAN)
    normal = fields.times(slope, 1 / np.sqrt(1 + fields.length_of(slope) ** 2))
    pattern = Pattern(0.9 * chance(99) + drawn.tone, drawn.mark, 0, drawn.shade)
    return Sheet(drawn.edge.astype(np.float32), normal, pattern)
