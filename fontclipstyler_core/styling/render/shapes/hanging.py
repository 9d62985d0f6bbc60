"""Shapes that gravity makes: drips and icicles below the strokes, and snow on top of them."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, distance_from, shifted
from fontclipstyler_core.styling.material import Material
from fontclipstyler_core.styling.render import fields
from fontclipstyler_core.styling.render.outline import Outline
from fontclipstyler_core.styling.render.parts import Build, Part
from fontclipstyler_core.styling.render.shapes.solid import faced, puffed
from fontclipstyler_core.styling.shape import Shape

SNOW = Material.plain("#eef4ff", "vapour", "grit")
ICE = Material.plain("#cfe9fb", "crystal")
GAP_SHARE = 0.5  # of the gap below a stroke, which a drip may cross: more would read as another stroke


def _ledges(outline: Outline, depth: np.ndarray, spacing: float) -> Iterator[tuple[int, int, float]]:
    """Points on edges that face down, kept apart: x, y, and how far something may hang from there."""
    facing = fields.downhill(blur(depth, 0.3 * outline.unit))[..., 1]
    edges = (depth > 0) & (np.roll(depth, -1, 0) <= 0) & (facing > 0.75)
    blocked, taken = (depth > -0.25 * outline.unit) | outline.others, np.zeros(depth.shape, bool)
    skip, radius = round(0.4 * outline.unit) + 1, max(round(spacing), 1)
    for y, x in np.random.default_rng(0).permutation(np.argwhere(edges)).tolist():
        if not taken[y, x]:
            taken[max(y - radius, 0) : y + radius, max(x - radius, 0) : x + radius] = True
            below = np.flatnonzero(blocked[y + skip :, x])
            if depth[min(y + round(2 * outline.unit), len(depth) - 1), x] > -min(
                1.5 * outline.unit, 0.8 * outline.margin
            ):
                continue  # in a narrow opening it would turn an n into an m
            yield x, y, min(GAP_SHARE * (below[0] + skip) if len(below) else np.inf, 0.92 * outline.margin)


def _hang(depth: np.ndarray, x: int, y: int, radii: np.ndarray) -> None:
    """Add to a depth a shape that has these radii at each pixel down from x and y."""
    pad = int(radii.max() - depth[0, 0]) + 1
    top, left = max(y - pad, 0), max(x - pad, 0)
    window = depth[top : y + len(radii) + pad, left : x + pad + 1]
    rows, columns = np.indices(window.shape, np.float32)
    steps = np.arange(len(radii), dtype=np.float32)[:, None, None]
    discs = radii[:, None, None] - np.hypot(columns + left - x, rows + top - y - steps)
    np.maximum(window, discs.max(0), out=window)


def dripping(outline: Outline, shape: Shape) -> Build:
    unit, rng = outline.unit, np.random.default_rng(1)
    sag = min(0.09 * unit, 0.2 * outline.margin) * fields.noise(outline.shape, 1.6 * unit, 2.5 * unit, 0)
    body = np.minimum(outline.soft + sag, outline.room)
    drips = np.full(outline.shape, -0.9 * unit - 2, np.float32)
    for x, y, room in _ledges(outline, body, 1.45 * unit):
        width = min(unit, 0.13 * outline.height) * rng.uniform(0.3, 0.44) * outline.near[y, x]
        length = int(room * rng.choice([0.35, 0.65, 1]) * rng.uniform(0.85, 1) - width)
        if length > 0.6 * width + 1:
            down = np.arange(length, dtype=np.float32)
            _hang(
                drips, x, y, width * (0.58 + 0.7 * np.exp(-down / width) + 0.42 * np.exp((down - length) / width / 1.2))
            )
    depth = fields.depth_of(blur(fields.smooth_union(body, drips, 0.35 * unit), 0.05 * unit + 0.3))
    liquid = puffed(outline, depth)
    assert liquid.normal is not None
    waves = fields.downhill(0.055 * unit * fields.noise(outline.shape, 1.1 * unit, 1.8 * unit, 3))
    return Build((replace(liquid, normal=0.92 * liquid.normal + waves),), lift=0.04 * outline.height)


def snow_capped(outline: Outline, shape: Shape) -> Build:
    depth, unit = outline.depth, min(outline.unit, 0.12 * outline.height)
    snow = _snow(outline, unit)
    x, y = outline.shadow
    shade = 1 - 0.55 * blur(shifted(fields.cover(snow), 0.2 * unit * x, 0.3 * unit * y), 0.15 * unit)
    body = [replace(part, shade=shade) for part in faced(outline, shape, depth, 0.42)]
    spikes, rng = np.full(outline.shape, -0.6 * unit - 2, np.float32), np.random.default_rng(2)
    for left, top, room in _ledges(outline, depth, 0.62 * unit):
        length = int(room * (0.22 + 0.78 * rng.random() ** 2))
        if length > 2:
            width = min(0.14 * length + 0.05 * unit, 0.3 * unit) * outline.near[top, left]
            down = np.linspace(1, 0, length, dtype=np.float32)
            _hang(spikes, left, top, 0.3 + width * down**1.2 * (1 + 0.1 * np.sin(down * length / width * 3)))
    icicles = Part(spikes, 0.7 * fields.downhill(blur(spikes, 0.08 * unit + 0.4)), across=0.3, coat=ICE)
    normal = 0.85 * fields.pillow(snow, 0.5 * unit)
    cap = Part(snow, normal, ragged=0.03 * unit, coat=SNOW)
    return Build((cap, *body, icicles), lift=0.045 * outline.height)


def _snow(outline: Outline, unit: float) -> np.ndarray:
    """The depth of the snow that lies on edges which face up and have room above them."""
    depth = outline.depth
    thickness = min(0.52 * unit, 0.6 * outline.margin)
    upward = -fields.downhill(blur(depth, 0.2 * unit))[..., 1]
    open_above = fields.moved(depth, 0, 2.2 * thickness) < -1.1 * thickness
    ledge = (np.abs(depth) < 1) & (upward > 0.6) & open_above
    _, ledges, boxes, _ = cv2.connectedComponentsWithStats(ledge.view(np.uint8))
    ledge &= (boxes[:, cv2.CC_STAT_WIDTH] > 1.1 * unit)[ledges]  # on a shorter one it would be a ball
    distance = blur(np.minimum(distance_from(ledge), outline.height), 1)
    lumps = fields.noise(depth.shape, 0.9 * unit, 1.5 * unit, 4)
    drift = thickness * (0.85 + lumps.clip(-1.5, 1.5) * (0.1 + 0.22 * fields.cover(depth / unit))) - distance
    return fields.depth_of(blur(np.minimum(drift, outline.room + 0.15 * unit), 0.16 * unit))
