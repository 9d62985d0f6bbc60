"""Paint a style on a prepared line: the letters, what they do to the wall, and what the photo does to them."""

from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from fontclipstyler_core.imaging.colour import parse_colour
from fontclipstyler_core.imaging.compositing import Layer
from fontclipstyler_core.imaging.filters import blur, resize
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.styling.material import LUMA, Material
from fontclipstyler_core.styling.render import backdrop
from fontclipstyler_core.styling.render.patch import Form, Patch
from fontclipstyler_core.styling.render.texture import Texture, bake
from fontclipstyler_core.styling.style import Style

LEVELS = np.arange(256, dtype=np.float32) / 255
# Powers, which are tried to part the letters from the wall.
EXPOSURES = (1, 0.9, 1.12, 0.8, 1.25, 0.7, 1.4, 0.6, 1.6, 0.5, 1.9, 0.4, 2.4)


def form_of(style: Style) -> Form:
    dials = style.dials
    return Form(style.chosen_shape, dials.spread, dials.weight, dials.relief, dials.light)


def paint_patch(patch: Patch, style: Style, photo: Photo) -> Layer:
    def baked(material: Material, piece: str | None, size: int) -> Texture:
        return bake(material, piece, style.tint if material is own else None, size)

    size, own = patch.allowed.shape[::-1], style.material
    if style.tint and (own.finish.clarity or own.finish.wear):  # the wall would show through, and change the colour
        own = replace(own, finish=replace(own.finish, clarity=0, wear=0.3 * own.finish.wear))
    sheet = patch.draw(own, baked, style.dials.texture_size)
    small = resize(sheet, patch.outline.shape[::-1]).clip(0, 1)
    if (sigma := patch.site.light.blur * patch.outline.scale * patch.outline.zoom) > 0.4:
        sheet = blur(sheet, sigma)
    sheet = sheet if sheet.shape[1::-1] == size else resize(sheet, size)
    letters = cv2.cvtColor(cv2.convertScaleAbs(sheet, alpha=255), cv2.COLOR_mRGBA2RGBA)

    own_light = max(patch.build.lamp, style.material.finish.emission)
    letters = _photographed(letters, patch, shaded=own_light < 0.5)
    colours = _inside(letters, patch)
    if len(colours) and not (style.tint and patch.build.lamp):
        curves = _tint_curves(colours, style.tint) if style.tint else _exposure_curves(colours, patch)
        letters = cv2.LUT(letters, np.dstack([*(255 * curves).round(), 255 * LEVELS]).round().astype(np.uint8))
        colours = _inside(letters, patch)

    behind = _behind(patch, style, small, colours, own_light)
    rgba = np.array(Image.alpha_composite(behind, Image.fromarray(letters)))
    rgba[..., 3] = cv2.multiply(rgba[..., 3], patch.allowed, scale=style.dials.strength / 255)
    if photo.profile:
        rgba[..., :3] = photo.from_srgb(rgba[..., :3])
    return Layer(patch.site.window, rgba)


def _inside(letters: np.ndarray, patch: Patch) -> np.ndarray:
    """(N, 3) from 0 to 1: a sample of the letters' colours where the strokes are."""
    step = max(1, round((patch.site.strokes.size / 60_000) ** 0.5))
    sample = letters[::step, ::step]
    return sample[(patch.site.strokes[::step, ::step] > 127) & (sample[..., 3] > 100)][:, :3] / np.float32(255)


def _photographed(letters: np.ndarray, patch: Patch, *, shaded: bool) -> np.ndarray:
    """With the shade, the colour of the light and the grain that the photo gives its own letters."""
    light, size = patch.site.light, letters.shape[1::-1]
    if shaded and light.shade.min() < 0.98:
        shade = cv2.cvtColor(light.shade, cv2.COLOR_RGB2RGBA)
        letters = cv2.multiply(letters, cv2.resize(cv2.convertScaleAbs(shade, alpha=255), size), scale=1 / 255)
    deviation = 0.6 * 255 * light.grain * min(1, patch.outline.scale * size[0] / patch.outline.shape[1])
    if deviation > 1:
        grain = np.random.default_rng(0).integers(-127, 128, size[::-1], np.int8)
        letters = cv2.addWeighted(letters, 1, cv2.merge([grain] * 3 + [0 * grain]), deviation / 73, 0, dtype=cv2.CV_8U)
    return letters


def _tint_curves(colours: np.ndarray, tint: str) -> np.ndarray:
    """(3, 256): they keep black and white, and take the letters' median colour to the tint."""
    pairs = zip(np.median(colours, 0), np.divide(parse_colour(tint), 255), strict=True)
    return np.array([np.interp(LEVELS, [-1e-3, median, 1.001], [0, wanted, 1]) for median, wanted in pairs])


def _exposure_curves(colours: np.ndarray, patch: Patch) -> np.ndarray:
    """(3, 256): lighter or darker, if that keeps the letters from vanishing into the wall."""
    wall, power = patch.site.light.wall, 1.0
    if wall is not None and not patch.build.bordered:
        colours = colours[:: len(colours) // 1000 + 1]
        # An edge keeps large letters distinct, and fine ones have only their tone.
        freedom = 0.35 + 3.5 * patch.outline.fineness
        power = min(EXPOSURES, key=lambda p: backdrop.closeness(colours**p, wall) + np.log(p) ** 2 / freedom)
    return np.array([LEVELS**power] * 3)


def _behind(patch: Patch, style: Style, small: np.ndarray, colours: np.ndarray, own_light: float) -> Image.Image:
    """The shadow, a contour if the letters need one, and their light on the wall."""
    outline, wall, size = patch.outline, patch.site.light.wall, patch.allowed.shape[::-1]
    alpha, presence = np.ascontiguousarray(small[..., 3]), min(1, 4 * style.dials.spread)

    def layer(colour: np.ndarray | int, opacity: np.ndarray) -> Image.Image:
        rgba = np.empty((*size[::-1], 4), np.uint8)
        rgba[..., :3], rgba[..., 3] = colour, cv2.resize(cv2.convertScaleAbs(opacity, alpha=255 * presence), size)
        return Image.fromarray(rgba)

    dark = backdrop.shadows(outline, alpha, patch.build.lift, style.shape.shadow * (1 - 0.6 * own_light))
    need = 0.0 if wall is None or not len(colours) else min(1, 2.4 * backdrop.closeness(colours, wall) - 0.6)
    layers = []
    if need > 0.1 and not patch.build.bordered:
        assert wall is not None
        if colours.mean(0) @ LUMA > 0.42 or wall @ LUMA > 0.55:
            dark = dark + (1 - dark) * 0.65 * need * backdrop.contour(outline, alpha)
        else:
            layers.append(layer(240, 0.85 * need * backdrop.keyline(outline, alpha)))
    layers.insert(0, layer(0, dark))

    lamp = style.material.lamp
    strength = max(own_light if own_light > 0.5 else 0, 0 if lamp is None else float(lamp[3]))
    strength = strength * style.dials.glow + 0.6 * max(style.dials.glow - 1, 0)  # past 1, any style can be made to glow
    if strength > 0:
        usual = bake(style.material, None, style.tint, 64).hue
        hue, light = backdrop.lamplight(outline, small, strength, usual)
        hue = hue if lamp is None or style.tint else np.broadcast_to(lamp[:3], hue.shape).copy()
        bare = np.full((*size[::-1], 3), 160, np.uint8) if patch.site.wall is None else patch.site.wall
        daylight = 0 if wall is None else float(np.clip(2 * (wall @ LUMA) - 0.6, 0, 0.7))  # a bright wall shows little
        layers.append(layer(backdrop.lit_wall(bare, hue), light * (1 - daylight)))
    behind, *rest = layers
    for other in rest:
        behind = Image.alpha_composite(behind, other)
    return behind
