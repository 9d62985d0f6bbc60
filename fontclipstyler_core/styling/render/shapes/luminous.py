"""Shapes that shine: bent glass tubes, and flames."""

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur
from fontclipstyler_core.styling.render import fields
from fontclipstyler_core.styling.render.outline import Outline
from fontclipstyler_core.styling.render.parts import Build, Part
from fontclipstyler_core.styling.render.skeleton import middle_lines
from fontclipstyler_core.styling.shape import Shape

FINE = 16  # paths are drawn at this many steps to a pixel
OUTLINED = 0.05  # strokes narrower than this share of the letters' height have no room for a tube on each side


def neon_tube(outline: Outline, shape: Shape) -> Build:
    radius = min(0.047 * outline.height, 0.62 * outline.unit) * (0.6 + 0.4 * outline.weight)
    sheet = np.zeros([2 * side for side in outline.shape], np.uint8)
    paths = [((2 * path + 0.5) * FINE).round().astype(np.int32) for path in middle_lines(outline.soft, outline.unit)]
    cv2.polylines(sheet, paths, False, (255,), max(round(4 * radius), 2), cv2.LINE_AA, 4)
    drawn = cv2.resize(sheet, outline.shape[::-1], interpolation=cv2.INTER_AREA) / np.float32(255)
    return _tubes(outline, fields.depth_of(blur(drawn, 0.8) - 0.5) + radius * (outline.near - 1), radius)


def neon_outline(outline: Outline, shape: Shape) -> Build:
    if outline.unit < OUTLINED * outline.height or outline.line.stroke_width < 5:
        return neon_tube(outline, shape)
    radius = min(0.023 * outline.height, 0.26 * outline.unit)
    middle = fields.rounded(outline.depth, 1.3 * radius) - 0.6 * radius
    return _tubes(outline, radius * outline.near - np.abs(middle), radius)


def _tubes(outline: Outline, depth: np.ndarray, radius: float) -> Build:
    inward = (blur(depth, 0.12 * radius) / radius).clip(0, 1.2)
    heat = 0.36 + 0.2 * inward + 0.5 * fields.smoothstep((inward - 0.25) / 0.6)
    return Build((Part(depth, heat=heat, saturation=1.25, across=inward),), lift=0.05 * outline.height, lamp=1)


def burning(outline: Outline, shape: Shape) -> Build:
    height, size = outline.height, outline.shape
    length = min(outline.margin, 6 * outline.unit)
    depth = outline.depth

    def turbulence(across: float, down: float, seed: int) -> np.ndarray:
        return fields.noise(size, across * height, down * height, seed)

    cold = -3.2 * depth  # the distance to a stroke, counted dear sideways and cheap upwards
    step = 1
    while step < min(1.5 * length, len(cold)):
        cold[:-step] = np.minimum(cold[:-step], cold[step:].clip(0) + step)
        step *= 2
    # Flames are low inside the letters, where they would hide the counters.
    covered = np.maximum.accumulate(fields.cover(depth), 0) * fields.widest(fields.cover(depth), 0.12 * height)
    tall = length * (1 - (0.7 + 0.25 * outline.crowding) * blur(covered, 0.03 * height))
    rise = (cold / length).clip(0, 1)
    sway = height * (0.045 * turbulence(0.22, 0.16, 1) + 0.016 * turbulence(0.07, 0.08, 2))
    parts = []
    for seed, (width, reach) in enumerate([(0.075, 0.7), (0.11, 1)]):
        tongues = 1 - np.abs(turbulence(width, 0.7, 3 + seed)).clip(0, 1.4) / 1.75
        flame = fields.warped(1 - cold / (reach * tall * tongues**1.3 + 0.5), sway * (0.12 + rise) * (1 - 2 * seed), 0)
        wisps = fields.warped(turbulence(0.035, 0.2, 5 + seed), 1.5 * sway, 0)
        heat = (0.27 - 0.12 * seed) * flame.clip(0, 1) + 0.27 + 0.04 * wisps
        opacity = (
            fields.smoothstep(flame * 3.2) * (0.9 - 0.2 * seed) * fields.smoothstep(5 + 5 * depth / outline.margin)
        )
        parts.append(Part(outline.margin + depth, heat=heat, opacity=opacity, across=0.0))
    licks = fields.warped(0.7 * turbulence(0.06, 0.2, 7) + 0.4 * turbulence(0.022, 0.08, 8), 1.2 * sway, 0)
    core = fields.warped(depth, 0.12 * (1 - outline.crowding) * sway, 0)
    heat = 0.74 - 0.17 * np.abs(licks).clip(0, 1.4) * (0.4 + outline.across) + 0.03 * outline.sweep[..., 1]
    body = Part(core, heat=heat, across=outline.across, opacity=fields.smoothstep(0.3 + core / (0.15 * outline.unit)))
    return Build((body, *parts), lift=0, lamp=0.7)
