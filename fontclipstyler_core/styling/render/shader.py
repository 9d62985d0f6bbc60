"""Colour the parts of a build: each pixel's material, under the light."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.styling.material import GAMMA, Material, sigmoid
from fontclipstyler_core.styling.render.fields import length_of, times
from fontclipstyler_core.styling.render.lighting import light_table
from fontclipstyler_core.styling.render.parts import Part, Plane
from fontclipstyler_core.styling.render.texture import Texture

ROW, ROWS = 256, 96  # pixels are shaded this many at once, so that the work stays in the cache
FLAT_SWEEP = (0.05, 0.2)  # how far the normal seems to turn across flat letters, in x and in y


@dataclass(frozen=True, eq=False)
class Shader:
    """Draws in one window. A sheet is (h, w, 4) float32 sRGB from 0 to 1, with its alpha multiplied in."""

    material: Material
    texture_of: Callable[[Material], Texture]
    place: np.ndarray  # as in Outline
    sweep: np.ndarray
    turn: float
    shadow: tuple[float, float]
    texture_size: float
    offset: float  # in tiles: which part of the material the letters are cut from
    relief: float
    calm: float  # the share of its contrast and its bumps that the material gives up
    probing: bool = False  # for the specimen, whose colours stand for places: they may pass white, and are not calmed

    def draw_behind(self, sheet: np.ndarray, part: Part) -> None:
        """Put the part behind what the sheet already holds."""
        size = sheet.shape[1::-1]
        zoom = size[0] / part.depth.shape[1]
        depth = cv2.resize(part.depth, size, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_LINEAR)
        wanted = (depth > -0.5 / zoom - part.ragged) & (sheet[..., 3] < 0.998)
        if isinstance(part.opacity, np.ndarray):
            wanted &= cv2.resize(part.opacity, size) > 0.003
        indices = np.flatnonzero(wanted)
        rows = np.concatenate([indices, indices[-1:].repeat(-len(indices) % ROW)]).reshape(-1, ROW)
        pixels = sheet.reshape(-1, 4)
        for start in range(0, len(rows), ROWS):
            index = rows[start : start + ROWS]
            y, x = (axis.astype(np.float32) + 0.5 for axis in np.divmod(index, size[0]))
            at = _Points(x, y, size)
            colour, height = self._colour(part, at)
            inside = depth.ravel().take(index)
            if part.ragged:
                inside = inside + part.ragged * np.tanh(height)
            front = pixels.take(index, axis=0)
            alpha = (inside * zoom + 0.5).clip(0, 1) * self._opacity(part, at, height) * (1 - front[..., 3])
            pixels[index] = front + times(cv2.cvtColor(colour, cv2.COLOR_RGB2RGBA), alpha)

    def _opacity(self, part: Part, at: "_Points", height: np.ndarray) -> Plane:
        finish, opacity = (part.coat or self.material).finish, at(part.opacity)
        if finish.wear:
            opacity = opacity * (1 - finish.wear * sigmoid(-3 * height - 1.5))
        if finish.clarity:
            opacity = opacity * (1 - finish.clarity * np.sqrt(at(part.across)))
        return opacity

    def _colour(self, part: Part, at: "_Points") -> tuple[np.ndarray, np.ndarray]:
        """sRGB at the points, and the material's height there."""
        material = part.coat or self.material
        texture, finish = self.texture_of(material), material.finish
        place = at.plane(self.place if part.place is None else part.place) / self.texture_size + self.offset
        texels = (place - np.floor(place)) * len(texture.logits) - 0.5
        logits, relief = (
            cv2.remap(plane, texels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
            for plane in (texture.logits, texture.relief)
        )
        if self.calm:
            logits += self.calm * (texture.mean - logits)
        cos, sin = finish.bump * (1 - self.calm) * np.array([np.cos(self.turn), np.sin(self.turn)])
        normal: np.ndarray = cv2.transform(relief, np.array([[cos, -sin, 0], [sin, cos, 0]]))
        if part.normal is not None:
            normal += at.plane(part.normal, cv2.INTER_CUBIC)
        normal += cv2.transform(at.plane(self.sweep), np.diag(FLAT_SWEEP) * (0.35 + 0.65 * finish.metal))
        normal *= self.relief
        normal = times(normal, 1 / np.maximum(length_of(normal), 1))

        across = at(part.across)
        if material.sheen is not None:
            logits += _look_up(material.sheen, normal)
        if material.profile is not None:
            stops = len(material.profile) - 1
            logits += cv2.merge(
                [
                    np.interp(stops * (across + 0 * at.x), range(stops + 1), c).astype(np.float32)
                    for c in material.profile.T
                ]
            )
        albedo = cv2.pow(sigmoid(logits), GAMMA)
        if part.heat is not None and finish.shading:  # a material that carries its own light keeps its colours
            colour = _shining(albedo, at(part.heat) + 0 * at.x, part.saturation)
        else:
            if finish.translucency > 0.5:  # thin edges pass more light, and the middle has the deepest colour
                albedo = np.exp(times(np.log(albedo + 1e-4), (0.55 + 1.0 * across + 0 * at.x)))
            light = _look_up(light_table(finish, texture.hue, self.shadow), normal)
            colour = albedo * cv2.cvtColor(light, cv2.COLOR_RGBA2RGB) + cv2.merge([light[..., 3]] * 3)
            if finish.emission:  # the brightest colours burn towards white, and dark ones stay as they are lit
                glow = times(albedo, -5 * finish.emission**2 * brightest(albedo) ** 2)
                colour += finish.emission * (1 - np.exp(glow)) * (1 - colour).clip(0) / 0.75
        shade = at(part.shade)
        colour = times(colour, shade) if isinstance(shade, np.ndarray) else colour * shade
        return cv2.pow(colour.clip(0) if self.probing else _tone_curve(colour), 1 / GAMMA), relief[..., 2]


def _shining(albedo: np.ndarray, heat: np.ndarray, saturation: float) -> np.ndarray:
    """A hotter light is whiter: red goes by way of orange and yellow, as its weaker channels rise."""
    hue = cv2.pow(times(albedo + 0.003, 1 / (brightest(albedo) + 0.003)), saturation)
    return 1 - np.exp(times(hue, -np.exp(7 * heat - 1.8)))


def brightest(colours: np.ndarray) -> np.ndarray:
    red, green, blue = cv2.split(colours)
    return np.maximum(np.maximum(red, green), blue)


def _tone_curve(colour: np.ndarray) -> np.ndarray:
    """Light that one channel cannot hold spills into the others, so that a colour keeps its hue on its way to white."""
    peak = np.maximum(brightest(colour), 1)
    white = 1 - peak**-0.6
    return (times(colour, (1 - white) / peak) + cv2.merge([white] * 3)).clip(0, 1)


def _look_up(table: np.ndarray, normal: np.ndarray) -> np.ndarray:
    places = (normal + 1) * ((len(table) - 1) / 2)
    return cv2.remap(table, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


@dataclass(frozen=True, eq=False)
class _Points:
    """Pixels of a sheet. Calling it reads a plane of any size at them."""

    x: np.ndarray
    y: np.ndarray
    size: tuple[int, ...]

    def __call__(self, plane: Plane) -> Plane:
        return self.plane(plane) if isinstance(plane, np.ndarray) else plane

    def plane(self, plane: np.ndarray, interpolation: int = cv2.INTER_LINEAR) -> np.ndarray:
        across, down = plane.shape[1] / self.size[0], plane.shape[0] / self.size[1]
        if across > 0.7:
            interpolation = cv2.INTER_LINEAR
        x, y = self.x * across - 0.5, self.y * down - 0.5
        return cv2.remap(plane, x, y, interpolation, borderMode=cv2.BORDER_REPLICATE)
