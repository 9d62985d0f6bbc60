"""Shapes made of many things: hairs, whole pieces, and strands."""

from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, resize, scaled, shifted
from fontclipstyler_core.styling.material import Material
from fontclipstyler_core.styling.render import fields
from fontclipstyler_core.styling.render.outline import Outline
from fontclipstyler_core.styling.render.parts import Build, Heap, Part
from fontclipstyler_core.styling.render.pieces import PIECES
from fontclipstyler_core.styling.render.shapes.solid import along_strokes, bevelled, puffed
from fontclipstyler_core.styling.render.skeleton import middle_lines, spaced
from fontclipstyler_core.styling.render.stamping import stamp
from fontclipstyler_core.styling.shape import Shape

TUFT_TURNS = 24
PIECE_TO_GAP = 1.7  # a piece is at most this many times as wide as the line's usual gap, or it would hide the letters
CHANNEL = Material.plain("#8f1c1c", "satin")


def _scatter(allowed: np.ndarray, spacing: np.ndarray, first: np.ndarray | None = None, seed: int = 0) -> np.ndarray:
    """(N, 2) x and y where `allowed` is true, no closer than the spacing there. Lower values of `first` go first."""
    rng, step = np.random.default_rng(seed), max(1, int(spacing.min() / 5))
    places = rng.permutation(np.argwhere(allowed[::step, ::step])) * step
    if first is not None:
        places = places[np.argsort(first[tuple(places.T)], kind="stable")]
    points = places[:, ::-1]
    radii = np.maximum(np.round(spacing[tuple(places.T)].astype(float) - 0.5), 1).astype(int)
    return points[_kept_apart(points, radii, allowed.shape)]


def _kept_apart(points: np.ndarray, radii: np.ndarray, shape: tuple[int, ...]) -> list[int]:
    """The indices of those (N, 2) whole x and y that are not within the radius of an earlier one that is kept."""
    taken, kept = np.zeros(shape, np.uint8), []
    for number, ((x, y), radius) in enumerate(zip(points.tolist(), radii.tolist(), strict=True)):
        if not taken[y, x]:
            cv2.circle(taken, (x, y), radius, (1,), -1)
            kept.append(number)
    return kept


def heaped(outline: Outline, shape: Shape) -> Build:
    piece, depth, rng = PIECES[shape.piece], outline.depth, np.random.default_rng(0)
    radius = piece.size * min(outline.unit, 0.14 * outline.height)
    if piece.lie == "grid":
        return _gridded(outline, shape, float(np.clip(0.62 * outline.usual_gap, 0.5 * radius, radius)))
    # Larger pieces show better what they are, as long as one fits across a stroke.
    radius = max(radius, min(1.3 * radius, 0.88 * outline.unit * 1.3 / min(piece.spacing, 1.3)))
    radius = float(np.clip(PIECE_TO_GAP * outline.usual_gap, 0.55 * radius, radius))
    # Pieces are smaller on thin strokes and beside narrow gaps, and few sizes are used so that stamps can be shared.
    fit = (outline.spine / outline.unit).clip(0.6, 1) * outline.near
    breadth = radius * min(piece.spacing / 1.3, 1)
    overhang = min(0.4 * breadth, outline.margin - (radius - breadth))
    layers = []
    for layer, (size, shade) in enumerate([(0.8, 0.7), (1.0, 1.0)]):
        inset = np.minimum((breadth * size - overhang) * fit, 0.8 * outline.spine)
        allowed = (depth > inset) & (outline.room > 0.85 * breadth * size * fit) | (outline.across > 0.9)
        centres = _scatter(allowed, piece.spacing * radius * size * fit, np.round(depth / (0.3 * radius)), layer)
        centres = rng.permutation(centres)
        sizes = size * fit[centres[:, 1], centres[:, 0]] * rng.uniform(0.86, 1.12, len(centres))
        shades = shade * rng.choice([0.88, 1, 1], len(centres))
        layers.append(np.column_stack([centres, radius * np.round(sizes * 7) / 7, shades]))
    rows = np.vstack(layers)
    x, y = rows[:, :2].T.astype(int)
    angles = rng.uniform(0, 2 * np.pi, len(rows))
    if piece.lie == "along":
        cos, sin = outline.stroke_direction(outline.unit)
        along = np.arctan2(sin[y, x], cos[y, x]) / 2 + np.pi / 2
        angles = along + rng.normal(0, 0.45, len(rows)) + np.pi * rng.integers(0, 2, len(rows))
    if piece.lie == "upright":
        angles = outline.turn + rng.normal(0, 0.45, len(rows))
    # A piece that would bridge a gap is made smaller. A long one is tried at its tips, and a round one all round.
    turns = np.linspace(0, 2 * np.pi, 2 if piece.lie == "along" else 8, endpoint=False)[:, None] + angles
    for _ in range(3):
        rims = rows[:, :2] + 0.8 * rows[:, 2:3] * np.stack([np.cos(turns), np.sin(turns)], 2)
        x, y = np.moveaxis(rims.astype(int).clip(0, np.subtract(outline.shape[::-1], 1)), 2, 0)
        rows[((outline.room[y, x] < -0.5) | (depth[y, x] < -outline.margin)).any(0), 2] *= 0.85
    heap = Heap(shape.piece, rows[:, :2], rows[:, 2], angles, rows[:, 3]) if len(rows) else None
    bed = Part(outline.soft - 0.12 * outline.unit, shade=0.3 + 0.6 * outline.fineness if heap else 1)
    if piece.softness and heap:
        heap, bed = replace(heap, shades=heap.shades**0.3), replace(bed, shade=0.6)
    return Build((bed,), 0.05 * outline.height, heap, _gaps_kept(outline))


def _gaps_kept(outline: Outline) -> np.ndarray | None:
    """On small or crowded letters, whatever strays into a gap is cut off."""
    return fields.cover(outline.room + 0.3 * outline.scale) if outline.fineness > 0.15 else None


def _gridded(outline: Outline, shape: Shape, radius: float) -> Build:
    """Square pieces in rows. The grid is set for each letter, so that its stems come out even."""
    side = max(round(2 * radius * outline.zoom), 2) / outline.zoom
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((outline.found > 0).view(np.uint8))
    centres = []
    for label, (left, top, width, height, _) in enumerate(boxes[1:].tolist(), 1):
        counts = max(round(width / side), 1), max(round(height / side), 1)
        own = (labels[top : top + height, left : left + width] == label).astype(np.float32)
        filled = cv2.resize(own, counts, interpolation=cv2.INTER_AREA)
        cells = np.argwhere(filled >= min(0.52, filled.max()))[:, ::-1]
        corner = np.round((np.array([left + width / 2, top + height / 2]) - side * np.divide(counts, 2)) * outline.zoom)
        centres.append(corner / outline.zoom + (cells + 0.5) * side - 0.5 + 0.01)
    if not centres:
        return Build((Part(outline.depth),), 0)
    places = np.vstack(centres)
    ones = np.ones(len(places))
    return Build(
        (), 0.04 * outline.height, Heap(shape.piece, places, ones * (side / 2 + 0.3 / outline.zoom), 0 * ones, ones)
    )


def threaded(outline: Outline, shape: Shape) -> Build:
    """One piece after another along the middle of each stroke: a rope, a chain or a string of beads."""
    piece = PIECES[shape.piece]
    unit = min(outline.unit, 0.125 * outline.height)
    unit *= 1 - 0.25 * outline.crowding
    radius, spacing = (piece.size * unit, piece.spacing) if piece.lie == "along" else (0.62 * unit, 1.9)
    backing = []
    if shape.backed:
        radius, spacing = 0.46 * unit, 2.9
        backing = [replace(part, coat=CHANNEL) for part in bevelled(outline, shape).parts]
    paths = sorted(middle_lines(outline.soft, outline.unit), key=len)  # a main stroke lies over its branches
    if not paths:
        return Build((Part(outline.depth),), 0)
    centres, angles = (
        np.concatenate(parts) for parts in zip(*(spaced(p, spacing * radius) for p in paths), strict=True)
    )
    pixels = centres.round().astype(int).clip(0, np.subtract(outline.shape[::-1], 1))
    if piece.lie != "along":  # where strokes meet, one bead is enough, and the main stroke's comes first
        kept = _kept_apart(pixels[::-1], np.full(len(pixels), round(0.68 * spacing * radius)), outline.shape)
        centres, angles, pixels = (values[::-1][kept] for values in (centres, angles, pixels))
    x, y = pixels.T
    radii = radius * np.round(outline.near[y, x] * 10) / 10
    return Build(tuple(backing), 0.05 * outline.height, Heap(shape.piece, centres, radii, angles, np.ones(len(radii))))


def strands(outline: Outline, shape: Shape) -> Build:
    """Cords that wander along the strokes and cross each other."""
    unit, (x, y) = outline.unit, outline.shadow
    radius = max(0.21 * min(unit, 0.14 * outline.height), 1.0)
    depth, spine = outline.soft, outline.spine
    parts, shade = [], np.ones(outline.shape, np.float32)
    for number, level in enumerate([0.42, 0.08, 0.72, 0.25, 0.58]):
        sway = [
            0.2
            * (1 - 0.6 * outline.crowding)
            * unit
            * fields.noise(outline.shape, 2.2 * unit, 2.2 * unit, 2 * number + k)
            for k in (0, 1)
        ]
        path = blur(fields.warped(depth - level * (spine - radius) - 0.6 * radius, *sway), 0.3 * radius)
        slope = fields.downhill(path)
        steepness = np.maximum(fields.length_of(slope), 0.5)
        offset = path / steepness / radius
        inside = radius * (1 - np.abs(offset))
        normal = fields.times(slope, -0.9 * offset.clip(-1, 1) / steepness)
        parts.append(Part(inside, normal, shade=shade, across=(1 - np.abs(offset)).clip(0, 1)))
        shadow = blur(shifted(fields.cover(inside), 0.5 * radius * x, 0.5 * radius * y), 0.5 * radius)
        shade = np.maximum(shade * (1 - 0.6 * shadow), 0.22)
    bed = Part(depth - 1.5 * radius, shade=0.6 * shade)
    return Build(
        (*(along_strokes(outline, parts) if shape.follow else parts), bed),
        0.05 * outline.height,
        within=_gaps_kept(outline),
    )


def furry(outline: Outline, shape: Shape) -> Build:
    """Tufts of hair, combed down and outwards. A smaller `side` is a shorter pile."""
    unit, zoom, rng = outline.unit, outline.zoom, np.random.default_rng(0)
    length = max(min((0.45 + 1.3 * shape.side) * min(unit, 0.13 * outline.height), outline.margin), 2)
    body = puffed(outline, outline.soft)
    out = fields.outward(outline.soft, 0.45 * unit)
    swirl = np.dstack([fields.noise(outline.shape, 1.3 * unit, 1.3 * unit, seed) for seed in (0, 1)])
    flow = out + 0.35 * swirl + np.array([0.1, 0.45], np.float32)
    roots = _scatter(outline.soft > 0.1 * unit, np.full(outline.shape, max(0.33 * length, 0.24 * unit, 1.5)))
    x, y = roots.T
    order = np.argsort(outline.soft[y, x] - 0.15 * y + rng.normal(0, 0.1 * unit, len(x)))  # roots lie under tips
    angles = np.arctan2(flow[y, x, 1], flow[y, x, 0]) + rng.normal(0, 0.2, len(x))
    turns = np.round(angles / (2 * np.pi) * TUFT_TURNS).astype(int) % TUFT_TURNS
    sizes = np.round(4 * (0.55 + 0.6 * outline.room[y, x] / length).clip(0.5, 1) * outline.near[y, x]) / 4
    coat = np.zeros((*scaled(outline.shape, zoom), 4), np.float32)
    for k in order.tolist():
        tuft, keep = _tuft(int(turns[k]), max(round(length * zoom * sizes[k]), 2))
        stamp(coat, tuft, keep, (x[k] + 0.5) * zoom, (y[k] + 0.5) * zoom)
    alpha = coat[..., 3].clip(0, 1)
    coat = fields.times(coat, 1 / np.maximum(alpha, 0.02))
    shade = (1.5 * coat[..., 0].clip(0) ** 1.5).clip(0, 1.35)
    # A hair has the colour of the skin at its root, so spots get a hairy edge.
    place = resize(outline.place, alpha.shape[::-1]) - (2 * coat[..., 1:3] - 1) * (length / outline.tile)
    assert body.normal is not None
    normal = 0.6 * blur(body.normal, 0.25 * unit)
    hair = Part(outline.soft + 1.3 * length, normal, shade, alpha, body.across, place=place)
    return Build((hair, replace(body, shade=0.45)), 0.05 * outline.height, within=_gaps_kept(outline))


@lru_cache(maxsize=4 * TUFT_TURNS)
def _tuft(turn: int, length: int) -> tuple[np.ndarray, np.ndarray]:
    """A stamp of brightness, the way from the root in x and y, and alpha; and what it keeps of the hair below it."""
    rng, fine = np.random.default_rng(turn), max(2, round(120 / length))
    count = int(np.clip(length * 1.1, 18, 70))
    side, along = 2 * length + 2, np.linspace(0, 1, 5)
    spread, bend = rng.normal(0, 0.19, (count, 1)), rng.normal(0, 0.14) + rng.normal(0, 0.1, (count, 1))
    hairs = along * rng.uniform(0.7, 1.15, (count, 1)) - 0.3 + 1j * (spread * (1 - 0.35 * along) + bend * along**2)
    hairs = (hairs * np.exp(2j * np.pi * turn / TUFT_TURNS) * length + side / 2 * (1 + 1j)) * fine
    points = np.stack([hairs.real, hairs.imag], 2).round().astype(np.int32)
    sheet = np.zeros((side * fine, side * fine, 4), np.uint8)
    width = max(0.016 * length, 0.7) * fine
    for hair, brightness in zip(points, np.sort(rng.uniform(0.62, 1, count)), strict=True):
        for k, (light, taper) in enumerate([(0.74, 1), (0.86, 1), (0.95, 0.8), (1, 0.5)]):
            x, y = (128 + 100 * (hair[k + 1] - hair[0]) / (length * fine)).tolist()
            cv2.line(sheet, hair[k], hair[k + 1], (255 * brightness * light, x, y, 255), max(round(width * taper), 1))
    tuft = resize(sheet, (side, side)) / np.float32(255)
    alpha = tuft[..., 3]
    return tuft, cv2.merge([(1 - alpha) * (1 - 0.16 * blur(alpha, 0.1 * length)), *[1 - alpha] * 3])
