"""Bake a material into a repeating texture, at the size that a line needs."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import resize
from fontclipstyler_core.styling.material import GAMMA, LUMA, STOPS, Material, colour_logits, logit, sigmoid
from fontclipstyler_core.styling.render import fields, grain
from fontclipstyler_core.styling.render.patterns import PATTERNS
from fontclipstyler_core.styling.render.pieces import sheet_of

TILE_RELIEF = 1.1  # thousandths of the tile's side that a logit of brightness stands above the rest
TINTED_CONTRAST = 0.6  # the share of its light and dark that a material keeps under a tint


@dataclass(frozen=True, eq=False)
class Texture:
    logits: np.ndarray  # (S, S, 3)
    relief: np.ndarray  # (S, S, 3): the slope in x and y, and the height in deviations
    hue: tuple[float, ...]  # its usual linear colour, at full brightness

    @cached_property
    def mean(self) -> np.ndarray:
        """(3,) logits."""
        return logit(np.array(cv2.mean(sigmoid(self.logits))[:3]))


def size_for(pixels: float) -> int:
    """The texture's side for a tile that covers this many pixels."""
    return int(2 ** np.clip(np.ceil(np.log2(pixels) - 0.3), 4, np.log2(grain.SIZE)))


@lru_cache(maxsize=24)
def pattern_planes(pattern: str, piece: str | None, size: int) -> np.ndarray:
    """(size, size, 4): tone, mark, height and shade. A heap's pieces bring a pattern of their own."""
    if size < grain.SIZE:
        return resize(pattern_planes(pattern, piece, grain.SIZE), (size, size))
    drawn = sheet_of(piece).pattern if piece else PATTERNS[pattern]()
    planes = (np.clip(drawn.tone, -1, 1), drawn.mark, drawn.height, drawn.shade)
    return cv2.merge([np.broadcast_to(plane, (size, size)).astype(np.float32) for plane in planes])


def palette_shares(planes: np.ndarray) -> np.ndarray:
    """(S, S, STOPS + 1): how much of each of the palette's colours each texel of a pattern has."""
    return _coloured(planes, np.eye(STOPS + 1, dtype=np.float32))


def _coloured(planes: np.ndarray, palette: np.ndarray) -> np.ndarray:
    steps = np.linspace(0, STOPS - 1, 256)
    ramp = np.column_stack([np.interp(steps, range(STOPS), channel) for channel in palette[:-1].T]).astype(np.float32)
    body = ramp.take((127.5 * planes[..., 0] + 128).astype(np.uint8), axis=0)
    return body + fields.times(palette[-1] - body, np.ascontiguousarray(planes[..., 1]))


@lru_cache(maxsize=8)
def bake(material: Material, piece: str | None, tint: str | None, size: int) -> Texture:
    planes = pattern_planes(material.pattern, piece, size)
    _, _, height, shade = cv2.split(planes)
    logits = _coloured(planes, material.palette) + cv2.merge([shade] * 3)
    if material.tile is not None:
        tile = _tile_at(material.tile, size)
        logits += tile
        height = height + TILE_RELIEF * grain.softened(tile @ LUMA, max(size / 200, 0.5))
    if tint:
        logits = _tinted(logits, tint)
    slope = fields.downhill(np.pad(height, 1, "wrap"))[1:-1, 1:-1] * (size / 1000)
    step = max(1, size // 32)
    mean = (sigmoid(logits[::step, ::step]) ** GAMMA).mean((0, 1)) + 0.004
    hue = tuple((mean / mean.max()).round(2).clip(0.01).tolist())
    return Texture(logits, np.dstack([slope, (height - height.mean()) / (height.std() + 0.15)]), hue)


def _tinted(logits: np.ndarray, tint: str) -> np.ndarray:
    """The material's light and dark, in one colour."""
    brightness = logits @ LUMA
    change = TINTED_CONTRAST * (brightness - np.median(brightness[::4, ::4]))
    colour = sigmoid(colour_logits(tint))
    level = float(colour.max())
    return logit(sigmoid(logit(np.array(min(level, 0.93))) + change)[..., None] * (colour / min(level, 0.93)))


def _tile_at(tile: np.ndarray, size: int) -> np.ndarray:
    """Averaged for small letters. For large ones, its edges are made steep again, and broken up by a finer grain."""
    factor = size / len(tile)
    if factor <= 1:
        return resize(tile, (size, size))
    large = grain.enlarged(tile, size)
    if factor < 2:
        return large
    side = 2 * round(0.75 * factor) + 1
    closed, kernel = np.pad(large, ((side, side), (side, side), (0, 0)), "wrap"), np.ones((side, side), np.uint8)
    high, low = (
        cv2.blur(extreme(closed, kernel), (side, side))[side:-side, side:-side] for extreme in (cv2.dilate, cv2.erode)
    )
    middle, half = (high + low) / 2, (high - low) / 2 + 1e-3
    position = ((large - middle) @ LUMA) / (half @ LUMA)
    steeper = np.tanh(0.3 * factor * (position + 0.25 * _fine_grain(size))) - position
    return large + fields.times(half, min(0.12 * factor, 0.7) * steeper)


@lru_cache(maxsize=4)
def _fine_grain(size: int) -> np.ndarray:
    return resize(grain.fractal(140, octaves=3, gain=0.8), (size, size))
