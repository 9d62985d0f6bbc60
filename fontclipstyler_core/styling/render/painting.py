"""Paint a style on a lettering, as a layer for each line."""

from collections.abc import Iterator
from functools import cached_property

import torch
from torch import Tensor

from fontclipstyler_core.imaging.compositing import Layer, compose
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Lettering, Line
from fontclipstyler_core.styling.render.patch import Patch, surface_at, texels
from fontclipstyler_core.styling.style import Style

KEPT_BYTES = 200e6  # of a canvas's patches. Those of further lines are prepared again for each painting.


class Brush:
    """A style, with its material at each size that has been needed."""

    def __init__(self, style: Style) -> None:
        self.style = style.to("cpu")
        self._surfaces: dict[int, Tensor] = {}

    @torch.no_grad()
    def paint(self, patch: Patch, photo: Photo) -> Layer:
        size = texels(patch.tile_size * self.style.dials.texture_size, self.style.tile.shape[-1])
        if size not in self._surfaces:
            self._surfaces[size] = surface_at(self.style.tile, size)
        rgba = patch.draw(self.style, self._surfaces[size])
        rgba[..., :3] = photo.from_srgb(rgba[..., :3])
        return Layer(patch.window, rgba)


class Canvas:
    """A photo and its lettering, ready to be painted many times at one size, as a run's frames are."""

    def __init__(self, photo: Photo, lettering: Lettering, size: tuple[int, int]) -> None:
        self.photo, self.lettering, self.size = photo, lettering, size
        self._patches: dict[tuple[Line, float], Patch] = {}

    @cached_property
    def ground(self) -> Photo:
        return self.photo if self.size == self.photo.size else self.photo.resized(self.size)

    def paint(self, style: Style) -> Photo:
        return compose(self.ground, self._layers(Brush(style)))

    def _layers(self, brush: Brush) -> Iterator[Layer]:
        spread = brush.style.dials.spread
        for line in self.lettering.lines:
            patch = self._patches.get((line, spread))
            if patch is None:
                patch = Patch.prepare(
                    self.photo, (), self.lettering.lines + self.lettering.left_out, line, self.size, spread
                )
                if sum(kept.nbytes for kept in self._patches.values()) < KEPT_BYTES:
                    self._patches[line, spread] = patch
            yield brush.paint(patch, self.photo)
