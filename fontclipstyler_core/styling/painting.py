"""Paint a style on a lettering, line by line, and lay it over the photo."""

from dataclasses import replace

import cv2
import numpy as np
import torch
from PIL import Image
from torch import Tensor

from fontclipstyler_core.lettering.lines import Lettering, require_strokes
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.styling.patch import Patch, surface_at, texels
from fontclipstyler_core.styling.style import Style


def paint(photo: Photo, lettering: Lettering, style: Style, onto: Photo | None = None) -> Photo:
    """The photo with its letters in this style. Every pixel beyond the style's reach is left as it was.

    `onto` is an earlier result for the same photo, to add these lines to.
    """
    return Canvas(photo, lettering).paint(style, onto)


def paint_layer(photo: Photo, lettering: Lettering, style: Style, onto: Photo | None = None) -> Photo:
    """The styled letters alone, with their halo and shadow, on a transparent ground of the photo's size."""
    clear = replace(photo, pixels=np.zeros_like(photo.pixels), alpha=np.zeros(photo.size[::-1], np.uint8))
    return paint(photo, lettering, style, onto or clear)


class Canvas:
    """A photo and its lettering, ready to be painted many times at one size."""

    def __init__(self, photo: Photo, lettering: Lettering, size: tuple[int, int] | None = None) -> None:
        require_strokes(photo, lettering)
        self.photo, self.lettering = photo, lettering
        self.ground = photo if size in (None, photo.size) else photo.resized(size)
        self._patches: dict[float, list[Patch]] = {}  # for the latest spread

    @torch.no_grad()
    def paint(self, style: Style, onto: Photo | None = None) -> Photo:
        style, spread, ground = style.to("cpu"), style.dials.spread, onto or self.ground
        patches = self._patches.get(spread)
        if patches is None:
            lines = self.lettering.lines
            patches = [Patch.prepare(self.photo, self.lettering, line, ground.size, spread) for line in lines]
            self._patches = {spread: patches}
        picture = ground.copy()
        pixels, alpha = picture.pixels, picture.alpha
        surfaces: dict[int, Tensor] = {}
        for patch in patches:
            size = texels(patch.tile_size * style.dials.texture_size, style.tile.shape[-1])
            if size not in surfaces:
                surfaces[size] = surface_at(style.tile, size)
            layer = patch.draw(style, surfaces[size])
            layer[..., :3] = ground.from_srgb(layer[..., :3])
            below = cv2.cvtColor(pixels[patch.window], cv2.COLOR_RGB2RGBA)
            if alpha is not None:
                below[..., 3] = alpha[patch.window]
            merged = np.asarray(Image.alpha_composite(Image.fromarray(below), Image.fromarray(layer)))
            pixels[patch.window] = cv2.cvtColor(merged, cv2.COLOR_RGBA2RGB)
            if alpha is not None:
                alpha[patch.window] = merged[..., 3]
        return picture
