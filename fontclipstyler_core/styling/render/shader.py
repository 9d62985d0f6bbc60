"""The colour of each pixel of styled letters. The optimiser and the painter both draw through it."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from fontclipstyler_core.styling.render.geometry import Maps
from fontclipstyler_core.styling.style import Style

LUMA = (0.3, 0.55, 0.15)
TURNS = 6  # directions in which a material can lie, when it follows the stroke
BEVEL_WIDTH = 0.55  # of a stroke's half width


def luma(colours: Tensor, dim: int = 0) -> Tensor:
    red, green, blue = colours.unbind(dim)
    return LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue


def material(tile: Tensor) -> Tensor:
    """(6, T, T): the tile's logits, a height of unit deviation in which bright is high, and the height's slopes."""
    height = luma(tile)
    height = (height - height.mean()) / (height.std() + 0.1)
    smooth = height
    for distance in (1, 2):
        for axis in (0, 1):
            smooth = (2 * smooth + smooth.roll(distance, axis) + smooth.roll(-distance, axis)) / 4
    slopes = [(smooth.roll(1, axis) - smooth.roll(-1, axis)) * (len(height) / 128) for axis in (1, 0)]
    return torch.cat([tile, torch.stack([(height + 2 * smooth) / 2, *slopes])])


def look_up(table: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """A (C, H, W) table at x and y in [-1, 1], each (N, h, w). Returns (N, C, h, w)."""
    grid = torch.stack([x, y], -1).clamp(-1, 1)
    return F.grid_sample(table.expand(len(x), -1, -1, -1), grid, align_corners=True)


def repeat(tile: Tensor, u: Tensor, v: Tensor) -> Tensor:
    """A (C, T, T) tile, repeated over the plane, at u and v in tiles."""
    closed = F.pad(tile[None], (0, 1, 0, 1), "circular")[0]
    return look_up(closed, (u - u.floor()) * 2 - 1, (v - v.floor()) * 2 - 1)


def _along_strokes(tile: Tensor, u: Tensor, v: Tensor, maps: Maps) -> Tensor:
    """The tile turned so that its columns run along each stroke, blended between the two nearest of TURNS."""
    turn = (torch.atan2(maps.run_y, maps.run_x) / 2 - math.pi / 2) * (TURNS / math.pi)
    blend = ((turn - turn.floor() - 0.5) * 5 + 0.5).clamp(0, 1)
    angles = [(turn.floor() + k).remainder(TURNS) * (math.pi / TURNS) for k in (0, 1)]
    first, second = (repeat(tile, u * a.cos() + v * a.sin(), v * a.cos() - u * a.sin()) for a in angles)
    return torch.lerp(first, second, blend[:, None])


def body(
    style: Style, surface: Tensor, maps: Maps, sharpness: Tensor | float, *, follow: bool
) -> tuple[Tensor, Tensor]:
    """The letters themselves: colour logits (N, 3, h, w) and coverage (N, 1, h, w).

    surface: from `material`. maps: planes of (N, h, w). sharpness: pixels to half a stroke's width.
    """
    amount, dials = style.amounts, style.dials
    u, v = maps.u / dials.texture_size, maps.v / dials.texture_size
    sampled = _along_strokes(surface, u, v, maps) if follow else repeat(surface, u, v)
    texture, (height, slope_x, slope_y) = sampled[:, :3], sampled[:, 3:].unbind(1)

    # The outline only grows, or the old letters would show.
    swell = amount["swell"] * maps.room
    growth = swell + amount["ragged"] * (maps.room - swell) * (2 * height - 1).sigmoid()
    coverage = ((maps.depth + growth) * sharpness + 0.5).clamp(0, 1)
    inward = (maps.depth + swell).clamp(min=0)
    across = inward / (maps.spine + swell)

    rim = amount["bevel"] * ((1 - across / BEVEL_WIDTH) * 3).clamp(0, 1)
    normal_x = amount["dome"] * maps.dome_x + rim * maps.edge_x + amount["bump"] * slope_x
    normal_y = amount["dome"] * maps.dome_y + rim * maps.edge_y + amount["bump"] * slope_y
    # Even a flat face mirrors the sky at its top and the street at its foot.
    light = look_up(style.matcap, normal_x * dials.relief, (normal_y + 0.22 * maps.level) * dials.relief)
    logits = texture + light + look_up(style.profile[:, None], across * 2 - 1, torch.zeros_like(across))

    flame = (amount["flames"] * maps.tongues * (2.2 + 0.6 * height)).clamp(0, 1) * (1 - coverage)
    cooling = ((1 - coverage) * (1.3 - maps.tongues) * amount["flames"])[:, None]
    logits = torch.lerp(logits, style.halo.view(3, 1, 1), cooling.clamp(max=1))
    return logits, (coverage + flame)[:, None]


def backdrop(style: Style, maps: Maps) -> tuple[Tensor, Tensor]:
    """The shadow and the halo on the sign: premultiplied colour (N, 3, h, w) and opacity (N, 1, h, w)."""
    amount, dials = style.amounts, style.dials
    glow = amount["halo"] * dials.glow + 0.6 * max(dials.glow - 1, 0)  # past 1, any style can be made to glow
    halo = (glow * maps.halo).clamp(max=1)[:, None]
    shadow = (amount["shadow"] * min(dials.relief, 1.3) * maps.shadow).clamp(max=1)[:, None]
    return halo * style.halo.sigmoid().view(3, 1, 1), halo + shadow * (1 - halo)
