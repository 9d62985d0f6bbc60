"""Patterns: the structure of a material without its colours. They are drawn, so they stay sharp on the largest letters.

A tile is about one letter tall, so a bold stroke shows a quarter of its width.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fontclipstyler_core.styling.render.grain import bent, cells, chance, fractal, grid, scattered, softened, step

TURN = 2 * np.pi


@dataclass(frozen=True, eq=False)
class Pattern:
    tone: np.ndarray | float = 0  # -1 to 1: where in the palette
    mark: np.ndarray | float = 0  # 0 to 1: veins, mortar or spots, in the palette's last colour
    height: np.ndarray | float = 0  # in thousandths of the tile
    shade: np.ndarray | float = 0  # logits: darker in the hollows


def _dust(seed: int = 0) -> np.ndarray:
    return fractal(90, octaves=4, gain=0.8, seed=seed)


def _ridges(plane: np.ndarray, width: float) -> np.ndarray:
    """Thin lines where the plane passes through zero."""
    return np.exp(-np.abs(plane) / width)


def _dome(share: np.ndarray) -> np.ndarray:
    """The height of a ball, at this share of its radius."""
    return np.sqrt((1 - share * share).clip(0))


def plain() -> Pattern:
    return Pattern(tone=0.6 * fractal(2))


def grit() -> Pattern:
    dust, lumps = _dust(), fractal(7, octaves=7, gain=0.6)
    pits = step(fractal(46, octaves=3, seed=1) - 1.9, 0.25)
    return Pattern(
        0.3 * fractal(5, octaves=6, gain=0.8) + 0.3 * dust, 0.8 * pits, 2.0 * lumps + 0.3 * dust - 1.5 * pits
    )


def rock() -> Pattern:
    chips, x, y = cells(6), 0.012 * fractal(9, octaves=5), 0.012 * fractal(9, octaves=5, seed=1)
    faces = 34 * chips.edge.clip(0, 0.3) + 22 * chips.edge.clip(0, 0.12) * chips.chance()
    height = bent(faces, x, y) + 4 * fractal(8, octaves=7, gain=0.58)
    seams = bent(_ridges(chips.edge, 0.02), x, y) * step(fractal(5, seed=2), 1.5)
    return Pattern(0.35 * fractal(6, octaves=7, gain=0.8) + 0.22 * _dust(), seams, height)


def speckle() -> Pattern:
    flecks = step(fractal(42, octaves=3, gain=0.7, seed=1) - 0.9, 0.2)
    return Pattern(0.7 * np.tanh(2 * fractal(34, octaves=4, gain=0.7)), flecks, 0.12 * _dust())


def wood() -> Pattern:
    rings = (13 * grid()[0] + 0.85 * fractal(4, 2, octaves=2, gain=0.35) + 0.07 * fractal(70, 7, octaves=3)) % 1
    late, fibres = rings**3 * step(0.96 - rings, 0.08), fractal(150, 7, octaves=3, gain=0.8)
    return Pattern(0.3 * fractal(9, 1, octaves=3) + 0.26 * fibres, 0.75 * late, 0.25 * fibres - 0.9 * late)


def bark() -> Pattern:
    furrows = np.abs(fractal(15, 3, octaves=5, gain=0.48)).clip(0, 0.9)
    flakes = fractal(26, 18, octaves=5, gain=0.65)
    return Pattern(furrows - 0.6 + 0.3 * flakes, _ridges(furrows, 0.16), 11 * furrows**0.7 + 1.3 * flakes)


def marble() -> Pattern:
    u, v = grid()
    flow = np.sin(TURN * (u + v) + 1.2 * fractal(3, octaves=7, gain=0.42))
    fine = _ridges(fractal(4, octaves=7, gain=0.4, seed=1), 0.045) * step(fractal(4, seed=2), 2)
    veins = _ridges(flow, 0.09) * (0.75 + 0.25 * fractal(6, seed=3)) + 0.35 * _ridges(flow, 0.5) + 0.6 * fine
    return Pattern(0.35 * fractal(4, octaves=7, gain=0.65, seed=4), veins.clip(0, 1))


def brushed() -> Pattern:
    lines = fractal(3, 170, octaves=3, gain=0.9)
    return Pattern(0.4 * lines + 0.15 * fractal(2, 14), height=0.06 * lines)


def hammered() -> Pattern:
    return Pattern(0.2 * fractal(6, octaves=4), height=softened(15 * cells(13).radius ** 2, 2))


def patina() -> Pattern:
    dust, spread = _dust(), fractal(6, octaves=7, gain=0.72)
    worn = step(spread - 0.45, 0.5)
    tone = 0.45 * fractal(9, octaves=6, gain=0.75, seed=1) + 0.22 * dust
    return Pattern(tone, worn, (1 - worn) * (0.4 * dust + 0.8 * fractal(30, octaves=3)) + 1.2 * worn)


def cracked() -> Pattern:
    plates, x, y = cells(7), 0.007 * fractal(12, octaves=5), 0.007 * fractal(12, octaves=5, seed=1)
    edge = bent(plates.edge, x, y) / (1 + 0.35 * fractal(6, seed=2)).clip(0.35)
    rough = fractal(18, octaves=6, gain=0.68)
    cracks = np.maximum(step(0.035 - edge, 0.025), 0.55 * _ridges(edge, 0.085))
    return Pattern(0.3 * rough + 0.2 * fractal(5, seed=3), cracks, 55 * edge.clip(0, 0.11) + 1.1 * rough)


def panes() -> Pattern:
    glass = cells(7)
    lead = step(0.05 - glass.edge, 0.014)
    height = 4 * _dome(glass.edge / 0.055) + 1.0 * fractal(22, octaves=2)
    return Pattern(2 * glass.chance() - 1, lead, height, 2.2 * glass.edge - 0.45 + 0.14 * fractal(14, octaves=4))


def cobbles() -> Pattern:
    stones, dust = cells(8, 0.7), _dust()
    edge = softened(stones.edge, 6)
    height = 20 * _dome(1 - (edge / 0.32).clip(0, 1)) + 0.15 * dust
    return Pattern(1.5 * stones.chance() - 0.75 + 0.16 * dust, step(0.065 - edge, 0.025), height, 1.6 * edge - 0.3)


def _courses(across: int, down: int, bond: float, joint: float) -> tuple[np.ndarray, np.ndarray]:
    """The distance to the nearest joint's edge, in tiles, and a number from 0 to 1 for each block."""
    u, v = grid()
    row = np.floor(v * down)
    along = u * across + bond * (row % 2)
    edge = np.minimum((0.5 - np.abs(along % 1 - 0.5)) / across, (0.5 - np.abs(v * down % 1 - 0.5)) / down)
    return edge - joint, chance(along % across, row)


def bricks() -> Pattern:
    (edge, number), dust, rough = _courses(4, 10, 0.5, 0.0075), _dust(), fractal(24, octaves=5, gain=0.65)
    edge = edge + 0.0012 * rough
    height = 700 * edge.clip(0, 0.006) + 0.6 * rough + 0.2 * dust
    tone = 1.3 * number - 0.65 + 0.2 * rough + 0.15 * dust
    return Pattern(tone, step(-edge, 0.003), height, 0.1 * dust - 0.6 * _ridges(edge, 0.002))


def tiles() -> Pattern:
    edge, number = _courses(13, 13, 0, 0.004)
    height = 550 * edge.clip(0, 0.007) + 1.3 * fractal(16)
    return Pattern(2 * number - 1, step(-edge, 0.002), height, 0.08 * fractal(30, octaves=3))


def waffle() -> Pattern:
    u, v = grid()
    edge = np.minimum(*(0.5 - np.abs(axis * 6 % 1 - 0.5) for axis in (u + v, u - v)))
    ridge = step(0.14 - edge, 0.12)
    return Pattern(ridge - 0.5 + 0.15 * _dust(), 0.4 * (1 - ridge), 9 * ridge + 0.2 * _dust())


def quilted() -> Pattern:
    u, v = grid()
    puff = np.abs(np.sin(TURN * 2 * (u + v)) * np.sin(TURN * 2 * (u - v))) ** 0.45
    return Pattern(puff - 0.7, 0.8 * step(0.25 - puff, 0.25), 24 * puff + 0.06 * _dust())


def honeycomb() -> Pattern:
    comb = cells(9, 0)
    wall = step(0.07 - comb.edge, 0.03)
    return Pattern(
        2 * comb.edge - 0.9 + 0.6 * comb.chance(), wall, 7 * step(0.1 - comb.edge, 0.1) + 14 * comb.radius**2
    )


def scales() -> Pattern:
    u, v = grid()
    count, rows = 10, 16
    layers = []
    for back in (1, 0):  # each row lies over the one below it
        row = np.floor(v * rows) - back
        along = u * count + 0.5 * (row % 2)
        x, y = along % 1 - 0.5, (v * rows - row) / 1.75
        layers.append((np.hypot(x / 0.56, (y - 0.3).clip(0) / 0.68), y + 0 * x, chance(along % count, row % rows)))
    upper = step(1 - layers[0][0], 0.04)
    radius, down, number = (low + (high - low) * upper for high, low in zip(*layers, strict=True))
    hollow = (1 - upper) * _ridges(layers[0][0] - 1, 0.2)
    return Pattern(0.9 * number + down - 0.95, 0.85 * hollow, 9 * _dome(radius) + 7 * down)


def knit() -> Pattern:
    u, v = grid()
    x = np.abs(u * 8 % 1 - 0.5) * 2
    along = (v * 11 + 0.95 * x) % 1
    loop = _dome(2 * x - 1) * _dome(2 * along - 1)
    fibres = np.sin(TURN * (3 * along + 1.2 * x) + 1.2 * fractal(60, octaves=2)) + 0.7 * _dust()
    return Pattern(
        0.18 * fibres + 0.3 * fractal(3), 0.8 * (1 - loop) ** 2, 15 * loop + 0.45 * fibres, 0.5 * loop - 0.35
    )


def weave() -> Pattern:
    u, v = grid()
    x, y = 28 * u + 0.12 * fractal(12), 28 * v + 0.12 * fractal(12, seed=1)
    over = np.sin(np.pi * x) * np.sin(np.pi * y)
    warp, weft = _dome(2 * (x % 1) - 1) * (1 + 0.6 * over), _dome(2 * (y % 1) - 1) * (1 - 0.6 * over)
    threads = np.where(warp > weft, fractal(60, 5, octaves=3), fractal(5, 60, octaves=3))
    top = np.maximum(warp, weft)
    return Pattern(0.35 * threads, (1 - top).clip(0), 4 * top, 0.4 * top - 0.45)


def twill() -> Pattern:
    u, v = grid()
    ribs = np.sin(TURN * 30 * (u + v) + 0.5 * fractal(40)) * 0.5 + 0.5
    flecks = ribs * step(fractal(170, 70, octaves=2) + 0.5 * fractal(60, 3), 1.6)
    return Pattern(0.3 * fractal(70, 4, octaves=3) + 0.35 * fractal(3, octaves=3), 0.6 * flecks, 1.3 * ribs)


def plaid() -> Pattern:
    u, v = grid()
    threads = step(np.sin(TURN * 70 * (u + v)), 1)

    def crossed(width: float, offset: float) -> np.ndarray:
        first, second = (step(width - np.abs((axis * 4 + offset) % 1 - 0.5), 0.01) for axis in (u, v))
        return first * (0.3 + 0.4 * threads) + second * (0.7 - 0.4 * threads)

    return Pattern(1.4 * crossed(0.03, 0.5) - 0.2, crossed(0.23, 0), 0.5 * threads)


def checks() -> Pattern:
    u, v = grid()
    return Pattern(0.3 * fractal(2), step(np.sin(TURN * 4 * u) * np.sin(TURN * 4 * v), 0.02))


def leather() -> Pattern:
    grain = bent(cells(38).edge, 0.003 * fractal(40), 0.003 * fractal(40, seed=1)).clip(0, 0.25) * 4
    creases = _ridges(fractal(6, octaves=5), 0.04)
    tone = 0.4 * fractal(4, octaves=5, gain=0.65) + 0.3 * grain - 0.2
    return Pattern(tone, 0.3 * (1 - grain) + 0.25 * creases, 1.3 * grain**0.6 - 0.6 * creases + 2 * fractal(6, seed=2))


def glitter() -> Pattern:
    flakes = cells(64, 1)
    height = 7 * (flakes.x * (flakes.chance(1) - 0.5) + flakes.y * (flakes.chance(2) - 0.5))
    return Pattern(1.6 * flakes.chance() - 0.8, 0, height, 3.5 * step(flakes.chance(3) - 0.95, 0.03))


def facets() -> Pattern:
    faces = cells(7, 1)
    wedge = np.floor(np.arctan2(faces.y, faces.x) * (5 / TURN) + 5 + faces.chance(1))
    tone = chance(wedge, faces.number) * 1.6 - 0.8
    return Pattern(tone, 0.5 * _ridges(faces.edge, 0.012), 62 * faces.edge.clip(0, 0.16 + 0.3 * faces.chance()))


def crumpled() -> Pattern:
    large, small = cells(4, 1), cells(9, 1, seed=1)
    x, y = 0.004 * fractal(10, octaves=3), 0.004 * fractal(10, octaves=3, seed=1)
    height = 105 * large.edge * (2 * large.chance() - 1) + 46 * small.edge * (2 * small.chance() - 1)
    return Pattern(0.2 * fractal(5, octaves=3), 0, bent(height, x, y) + 0.04 * _dust())


def frost() -> Pattern:
    shards = bent(cells(5, 1).edge, 0.005 * fractal(8, octaves=5), 0.005 * fractal(8, octaves=5, seed=1))
    rime = step(fractal(5, octaves=7, gain=0.75, seed=2) - 0.9, 2.2) ** 2
    cracks = _ridges(shards, 0.012) * step(fractal(6, seed=3) + 0.3, 1)
    height = 26 * shards.clip(0, 0.25) + 2.4 * fractal(9, octaves=4, gain=0.45)
    return Pattern(0.4 * fractal(5, octaves=4, seed=4) + 0.5 - 2 * shards, (cracks + 0.7 * rime).clip(0, 1), height)


def ripples() -> Pattern:
    edge = bent(softened(cells(6, 1).edge, 3), 0.022 * fractal(7, octaves=2), 0.022 * fractal(7, octaves=2, seed=1))
    return Pattern(
        0.4 * fractal(4, seed=2) + 0.4 - 2 * edge, 0.9 * _ridges(edge, 0.05), 4 * fractal(8, octaves=2, seed=3)
    )


def pores() -> Pattern:
    holes = cells(7, 0.6)
    radius = 0.06 + 0.27 * holes.chance() ** 1.5
    inside = _dome(holes.radius / radius)
    return Pattern(
        0.25 * fractal(5, octaves=4), 0.75 * inside**0.5, 0.4 * fractal(20, octaves=3) - 75 * radius * inside
    )


def crumb() -> Pattern:
    holes = step(fractal(44, octaves=3) - 0.9, 0.9)
    tone = 0.5 * fractal(4, octaves=5) + 0.15 * _dust()
    return Pattern(tone, 0.55 * holes, 2 * fractal(12, octaves=5, seed=1) - 1.6 * holes)


def stripes() -> Pattern:
    u, v = grid()
    return Pattern(2 * (np.floor(4 * (u + v) + 0.25) % 4) / 3 - 1, step(np.sin(TURN * 4 * (u + v)), 0.06))


def bands() -> Pattern:
    u, v = grid()
    return Pattern(np.abs((u + v + 0.035 * fractal(3)) % 1 - 0.5) * 4 - 1)


def streaks() -> Pattern:
    u, v = grid()
    waves = np.sin(TURN * (7 * v + 2 * u) + 2.2 * fractal(4, 5, octaves=2, gain=0.3))
    return Pattern(0.4 * fractal(3, octaves=4), step(waves + 0.45 * fractal(6, seed=1) - 0.15 + 0.05 * _dust(), 0.12))


def rosettes() -> Pattern:
    spots = cells(7, 0.55)
    radius = bent(spots.radius, 0.008 * fractal(20, octaves=2), 0.008 * fractal(20, octaves=2, seed=1))
    ring = step(0.075 + 0.05 * fractal(24, seed=2) - np.abs(radius - 0.27), 0.025)
    return Pattern(0.25 * fractal(3) + 0.4 - 1.2 * step(0.27 - radius, 0.1), ring)


def blotches() -> Pattern:
    first, second = (fractal(7, octaves=3, gain=0.35, seed=seed) for seed in (0, 1))
    return Pattern(1.6 * step(first, 0.06) - 0.8, step(second - 0.5, 0.06))


def dots() -> Pattern:
    return Pattern(0.4 * fractal(2), step(0.26 - cells(9, 0).radius, 0.015))


def seeds() -> Pattern:
    pips = cells(7, 0.5)
    drop = np.hypot(pips.x / (0.1 + 0.2 * pips.y).clip(0.02), pips.y / 0.19)
    flesh = fractal(30, octaves=4, gain=0.7)
    height = 4 * _dome(drop) - 5 * np.exp(-((pips.radius / 0.28) ** 2)) + 0.3 * flesh
    return Pattern(0.3 * fractal(4, octaves=3) + 0.2 * flesh, step(1 - drop, 0.15), height)


def sprinkles() -> Pattern:
    rng, count = np.random.default_rng(0), 95
    starts, angles = rng.random((count, 1, 2)), rng.uniform(0, TURN, count)
    paths = starts + np.array([0, 0.05])[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])[:, None]
    rods = scattered(paths, np.full(count, 0.019), np.ones(count))
    colours = scattered(paths, np.full(count, 0.025), rng.random(count))
    return Pattern(2 * colours - 1, 1 - rods, 9 * softened(rods, 4), 0.9 * (rods - softened(rods, 7)))


def swirl() -> Pattern:
    u, v = grid()
    flow = np.sin(TURN * 2 * (u + v))
    for seed, (count, amount) in enumerate([(7, 0.018), (4, 0.05), (3, 0.07)]):
        flow = bent(flow, amount * fractal(count, seed=seed), amount * fractal(count, seed=seed + 9))
    return Pattern(flow, 0.8 * _ridges(flow - 0.3, 0.1), 0.5 * flow)


def folds() -> Pattern:
    u, v = grid()
    drape = np.sin(TURN * (3 * u + 2 * v) + 2.2 * fractal(3)) + 0.4 * np.sin(TURN * (7 * u + 4 * v) + 3 * fractal(3))
    return Pattern(0.45 * drape, 0, 10 * drape)


def wash() -> Pattern:
    pools = fractal(4, octaves=7, gain=0.48)
    edges = sum(step(pools - level, 0.03) * _ridges(pools - level, 0.3) for level in (-0.8, 0.1, 0.9))
    return Pattern(
        0.55 * fractal(3, octaves=5, seed=1), 0.4 * step(-pools, 3), 0.1 * _dust(), 0.05 * _dust() - 0.5 * edges
    )


def daubs() -> Pattern:
    rng, count = np.random.default_rng(0), 330
    starts, angles = rng.random((count, 1, 2)), rng.normal(-0.9, 0.35, count)
    paths = starts + np.array([0, 0.2])[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])[:, None]
    paint = scattered(paths, rng.uniform(0.025, 0.06, count), rng.random(count))
    u, v = grid()
    bristles = bent(fractal(6, 110, octaves=2), 0 * (u + v), u + 0.01 * fractal(6))
    paint = bent(paint, 0.004 * bristles, -0.004 * bristles)
    return Pattern(2 * paint - 1, 0, 4 * softened(paint, 2.5) + 0.3 * bristles, 0.08 * bristles)


def hatching() -> Pattern:
    u, v = grid()
    lines = bent(fractal(4, 55, octaves=3), 0 * (u + v), u + 0.004 * fractal(5))
    return Pattern(0.3 * lines, step(lines + 0.5 * _dust() - 0.7, 1.2), -0.5 * lines + 0.35 * _dust(1))


def stars() -> Pattern:
    small, large = cells(34, 1), cells(7, 0.7)
    points = step(0.14 * small.chance() ** 3 - small.radius, 0.06)
    size = 0.012 + 0.04 * large.chance() ** 2
    rays = _ridges(large.x * large.y, 0.03 * size) * _ridges(large.radius, 3 * size)
    light = points + 1.6 * _ridges(large.radius, size) + rays
    return Pattern(0.55 * fractal(3, octaves=7, gain=0.62), light.clip(0, 1), 0, 0.35 * fractal(5, octaves=6, seed=1))


def veins() -> Pattern:
    arcs = sum(_ridges(fractal(4 + 2 * k, octaves=6, gain=0.5, seed=k), 0.07) / (1 + 0.5 * k) for k in range(2))
    return Pattern(0.4 * fractal(5, octaves=5) + 1.5 * softened(np.asarray(arcs), 10) - 0.4, np.clip(arcs, 0, 1))


def circuit() -> Pattern:
    rng, count = np.random.default_rng(1), 85
    headings = (rng.integers(0, 2, (count, 1)) * 2 + rng.choice([-1, 1], (count, 1)) * np.array([0, 1, 0])) * TURN / 8
    steps = np.stack([np.cos(headings), np.sin(headings)], 2).round() * rng.integers(1, 4, (count, 3, 1))
    paths = np.concatenate([rng.integers(0, 24, (count, 1, 2)), steps], 1).cumsum(1) / 24
    ends = paths[:, [0, -1]].reshape(-1, 1, 2).repeat(2, 1)
    pads, holes = (scattered(ends, np.full(len(ends), width), np.ones(len(ends))) for width in (0.026, 0.011))
    copper = np.maximum(scattered(paths, np.full(count, 0.008), np.ones(count)), pads) - holes
    return Pattern(0.25 * fractal(4), copper.clip(0, 1), 1.5 * softened(copper, 2), -2 * holes)


def ribs() -> Pattern:
    along = (grid()[1] * 4 + 0.03 * fractal(4)) % 1 - 0.5
    fibres = fractal(110, 4, octaves=3)
    joint = _ridges(along, 0.018)
    return Pattern(0.25 * fibres + along, 0.9 * joint, 8 * _ridges(along, 0.08) - 7 * joint + 0.1 * fibres)


# fmt: off
PATTERNS: dict[str, Callable[[], Pattern]] = {
    pattern.__name__: pattern
    for pattern in (
        plain, grit, rock, speckle, wood, bark, marble, brushed, hammered, patina, cracked, panes, cobbles, bricks,
        tiles, waffle, quilted, honeycomb, scales, knit, weave, twill, plaid, checks, leather, glitter, facets,
        crumpled, frost, ripples, pores, crumb, stripes, bands, streaks, rosettes, blotches, dots, seeds, sprinkles,
        swirl, folds, wash, daubs, hatching, stars, veins, circuit, ribs,
    )
}
# fmt: on
