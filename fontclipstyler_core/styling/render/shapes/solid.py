"""Shapes that keep the letters' silhouette, and give it a height."""

from dataclasses import replace

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur
from fontclipstyler_core.styling.material import Material
from fontclipstyler_core.styling.render import fields
from fontclipstyler_core.styling.render.outline import Outline
from fontclipstyler_core.styling.render.parts import Build, Part
from fontclipstyler_core.styling.shape import Shape

# Made once, since a texture is baked anew for each Material that is not the very same one.
VINYL, INK = Material.plain("#fbfbf9", "satin"), Material.plain("#1d1a24", "satin")
LIT_LIP, DARK_LIP = Material.plain("white", "cloth"), Material.plain("black", "cloth")
EXTRUSION = 0.13  # of the letters' height
GRAIN_TURNS = 4  # directions in which a material can lie, when it follows the strokes


def raggedness(outline: Outline, shape: Shape) -> float:
    return min(0.2 * shape.ragged * outline.unit, 0.4 * outline.margin) * (1 - 0.7 * outline.crowding)


def flat(outline: Outline, shape: Shape) -> Build:
    return Build((Part(outline.depth, across=outline.across, ragged=raggedness(outline, shape)),), lift=0)


def bevelled(outline: Outline, shape: Shape) -> Build:
    front = faced(outline, shape, outline.depth, 0.42)
    length = min(shape.side * EXTRUSION * outline.height * outline.relief, 0.6 * outline.unit, 0.5 * outline.margin)
    length *= 1 - outline.crowding
    sides = [_sides(outline, outline.depth, length, raggedness(outline, shape))] if length > 0.5 else []
    return Build((*front, *sides), lift=0.04 * outline.height)


def extruded(outline: Outline, shape: Shape) -> Build:
    length = min(EXTRUSION * outline.height * outline.relief, 1.5 * outline.unit, 0.7 * outline.margin)
    length *= 1 - 0.5 * outline.crowding
    x, y = _view(outline) * length * -0.3  # the face stands out from the wall, so the letters keep their place
    face = fields.moved(outline.depth, x, y)
    front = faced(outline, replace(shape, dome=0.3 * shape.dome), face, 0.17)
    return Build((*front, _sides(outline, face, length, raggedness(outline, shape))), lift=0.06 * outline.height)


def faced(outline: Outline, shape: Shape, depth: np.ndarray, rim: float) -> list[Part]:
    """A face, and a bevel around it that takes this share of the way to the spine."""
    width = rim * np.minimum(outline.spine, 1.2 * outline.unit)
    across = (depth / outline.spine).clip(0, 1)
    bulge = shape.dome * blur(fields.downhill(depth), 0.6 * outline.unit)
    # A bevel that is a little round catches a highlight somewhere on every side.
    slope = shape.bevel * (1.25 - 0.5 * (depth / width).clip(0, 1))
    edge = fields.times(fields.outward(depth, 0.055 * outline.unit + 0.7), slope)
    ragged = raggedness(outline, shape)
    parts = [
        Part(depth - width, bulge, across=across, ragged=ragged),
        Part(depth, bulge + edge, across=across, ragged=ragged),
    ]
    return along_strokes(outline, parts) if shape.follow else parts


def along_strokes(outline: Outline, parts: list[Part]) -> list[Part]:
    """The parts cut into lengths, each with the material turned so that its columns run along the stroke."""
    cos, sin = outline.stroke_direction(1.2 * outline.unit)
    angles = np.arange(GRAIN_TURNS) * np.pi / GRAIN_TURNS
    fits = [cos * float(np.cos(2 * angle)) + sin * float(np.sin(2 * angle)) for angle in angles]
    cut = []
    for part in parts:
        for number, angle in enumerate(angles - outline.turn):
            later = fits[number + 1 :]
            opacity = fields.smoothstep(0.5 + 8 * (fits[number] - np.max(later, 0))) if later else 1.0
            turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
            cut.append(replace(part, opacity=opacity, place=cv2.transform(outline.place, turn)))
    return cut


def _view(outline: Outline) -> np.ndarray:
    """The way that side walls run from the face. A line that recedes shows the sides that face its near end."""
    direction = np.array([0.55, 0.83]) + 5 * outline.taper * outline.line.box.axes[0] * (abs(outline.taper) > 0.1)
    return direction / np.hypot(*direction)


def _sides(outline: Outline, face: np.ndarray, length: float, ragged: float) -> Part:
    """The walls that the face sweeps on its way back."""
    way, depth = _view(outline), face
    alpha = fields.cover(face + 0.5)
    planes = fields.times(np.dstack([fields.outward(face, 0.04 * outline.unit + 0.8), 0 * face, 1 + 0 * face]), alpha)
    doublings = max(int(np.ceil(np.log2(max(length, 1) + 1))), 1)
    for share in (2**k / (2**doublings - 1) for k in range(doublings)):
        x, y = way * length * share
        behind = cv2.transform(fields.moved(planes, x, y), np.eye(4) + share * np.outer((0, 0, 1, 0), (0, 0, 0, 1)))
        planes = planes + fields.times(behind, 1 - planes[..., 3])
        depth = np.maximum(depth, fields.moved(depth, x, y))
    planes = fields.times(planes, 1 / np.maximum(planes[..., 3], 1e-3))
    normal = np.ascontiguousarray(planes[..., :2]) * 0.8
    return Part(depth, normal, shade=0.62 - 0.36 * planes[..., 2], across=0.3, ragged=ragged)


def puffed(outline: Outline, depth: np.ndarray, ragged: float = 0) -> Part:
    """A silhouette, blown up."""
    across = (blur(depth, 0.3 * outline.unit) / outline.unit).clip(0, 1)
    return Part(depth, fields.pillow(depth, outline.unit), across=across, ragged=ragged)


def rounded(outline: Outline, shape: Shape) -> Build:
    body = puffed(outline, fields.rounded(outline.depth, 0.25 * outline.unit), raggedness(outline, shape))
    assert body.normal is not None
    # Flatter than a balloon, so that the material shows.
    parts = [replace(body, normal=fields.times(body.normal, 0.4 + 0.55 * fields.length_of(body.normal) ** 2))]
    return Build(tuple(along_strokes(outline, parts) if shape.follow else parts), lift=0.055 * outline.height)


def inflated(outline: Outline, shape: Shape) -> Build:
    swollen = np.minimum(outline.soft + min(0.07 * outline.unit * outline.weight, 0.3 * outline.margin), outline.room)
    depth = fields.rounded(swollen, 0.62 * outline.unit * (1 - 0.5 * outline.crowding))
    body, unit = puffed(outline, depth), outline.unit
    assert body.normal is not None
    # The skin gathers into small pleats at the seam: noise, read at the nearest edge, runs straight in from it.
    out = fields.outward(depth, 0.25 * unit)
    pleats = fields.warped(fields.noise(depth.shape, 0.2 * unit, 0.2 * unit, 1), *cv2.split(fields.times(out, depth)))
    gathered = fields.smoothstep(0.4 + 0.6 * fields.noise(depth.shape, 2 * unit, 2 * unit, 2))
    pleats *= 0.3 * shape.ragged * gathered * np.exp(-depth.clip(0) / (0.25 * unit))
    normal = body.normal + fields.times(cv2.transform(out, np.array([[0, -1], [1, 0]], np.float32)), pleats)
    return Build((replace(body, normal=normal),), lift=0.075 * outline.height)


def carved(outline: Outline, shape: Shape) -> Build:
    """A V-cut. The edge nearest to the light shades it, and the far lip catches the light."""
    depth, (x, y) = outline.depth, outline.shadow
    drop = 0.4 * outline.unit * outline.relief
    lit = blur(fields.cover(fields.moved(depth, drop * x, drop * y)), 0.1 * outline.unit + 0.3)
    shade = (0.4 + 0.75 * lit) * (1 - 0.3 * outline.across**6)
    walls = -0.8 * fields.outward(depth, 0.025 * outline.unit + 0.6)
    cut = Part(depth, walls, shade=shade, across=outline.across, ragged=0.4 * raggedness(outline, shape))
    lip = min(0.016 * outline.height + 0.4, 0.5 * outline.margin)
    edges = [
        Part(fields.moved(depth, side * lip * x, side * lip * y), opacity=0.5, coat=coat)
        for side, coat in ((1, LIT_LIP), (-0.7, DARK_LIP))
    ]
    return Build((cut, *edges), lift=0)


def sticker(outline: Outline, shape: Shape) -> Build:
    border = min(0.085 * outline.height, 0.6 * outline.margin)
    grown = outline.depth + 1.5 * border
    _, holes, sizes, _ = cv2.connectedComponentsWithStats((grown <= 0).view(np.uint8))
    grown = np.where((sizes[:, cv2.CC_STAT_AREA] < (2 * border) ** 2)[holes], grown.clip(1), grown)  # too small to cut
    backing = fields.depth_of(blur(fields.depth_of(grown), 0.3 * border) - 0.5 * border)
    edge = fields.times(fields.outward(backing, 1), 0.6 * fields.smoothstep(1 - backing / (0.3 * border)))
    keyline = Part(outline.depth + 0.2 * border, coat=INK)
    parts = Part(outline.depth, across=outline.across), keyline, Part(backing, edge, coat=VINYL)
    return Build(parts, 0.03 * outline.height, bordered=True)
