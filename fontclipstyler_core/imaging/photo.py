"""A photo in memory."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from PIL import Image

from fontclipstyler_core.files import AnyPath
from fontclipstyler_core.imaging import colour
from fontclipstyler_core.imaging.filters import resize
from fontclipstyler_core.imaging.windows import Window


@dataclass(frozen=True, eq=False)
class DeepSamples:
    """A file's own samples, where it has more than eight bits to a channel."""

    values: np.ndarray  # (H, W, 3) or with alpha (H, W, 4): uint16 or float32
    white: float  # the value that stands for full brightness
    bits: int  # to a sample, as the file declares: from 9 to 16, or 32 for floats

    def to_eight_bits(self) -> np.ndarray:
        positive = np.nan_to_num(self.values).clip(0, self.white) if self.bits == 32 else self.values
        return cv2.convertScaleAbs(positive, alpha=255 / self.white)

    def updated(self, levels: np.ndarray) -> np.ndarray:
        """The values, except at the pixels where these (H, W, C) uint8 levels differ from theirs."""
        changed = (self.to_eight_bits() != levels).any(2)
        values, new = self.values.copy(), levels[changed] * (self.white / 255)
        values[changed] = new if self.bits == 32 else new.round()
        return values


@dataclass(frozen=True, eq=False)
class Photo:
    """An upright picture. It keeps its transparency, colour profile, resolution and depth, and no other metadata.

    All work is done on eight bits. Saving a deeper photo puts its own samples back wherever nothing has changed.
    """

    pixels: np.ndarray  # (H, W, 3) uint8, in the profile's colour space
    alpha: np.ndarray | None = None  # (H, W) uint8
    profile: bytes | None = None  # ICC; sRGB when there is none
    dpi: tuple[float, float] | None = None  # across and down
    deep: DeepSamples | None = None

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]

    @cached_property
    def seen(self) -> np.ndarray:
        """(H, W, 3) uint8 sRGB, as the models see it: what is transparent becomes a ground that shows the rest."""
        pixels = colour.to_srgb(self.pixels, self.profile)
        if self.alpha is None:
            return pixels
        pale = np.mean(cv2.mean(pixels, self.alpha)[:3]) > 160
        return colour.flattened(pixels, self.alpha, "black" if pale else "white")

    @property
    def channels(self) -> np.ndarray:
        """(H, W, 3) uint8, or (H, W, 4) with the alpha."""
        return self.pixels if self.alpha is None else np.dstack([self.pixels, self.alpha])

    def from_srgb(self, colours: np.ndarray) -> np.ndarray:
        """(H, W, 3) uint8 sRGB, in this photo's colour space."""
        return colour.from_srgb(colours, self.profile)

    def copy(self) -> "Photo":
        """A twin to draw on."""
        return replace(self, pixels=self.pixels.copy(), alpha=None if self.alpha is None else self.alpha.copy())

    def cropped(self, window: Window) -> "Photo":
        """Some rows and columns, at eight bits. They share this photo's memory."""
        return Photo(self.pixels[window], None if self.alpha is None else self.alpha[window], self.profile)

    def resized(self, size: tuple[int, int]) -> "Photo":
        """At another width and height, and at eight bits."""
        return Photo(resize(self.pixels, size), None if self.alpha is None else resize(self.alpha, size), self.profile)

    def cleared(self) -> "Photo":
        """A transparent picture of the same size, colour space and resolution."""
        return replace(self, pixels=np.zeros_like(self.pixels), alpha=np.zeros(self.size[::-1], np.uint8), deep=None)

    def to_image(self) -> Image.Image:
        image = Image.fromarray(self.channels)
        if self.profile:
            image.info["icc_profile"] = self.profile
        return image

    def save(self, path: AnyPath) -> None:
        """Write a PNG, WebP or TIFF without loss, or a JPEG, by the name's ending."""
        from fontclipstyler_core.imaging.saving import save_photo  # which imports this module

        save_photo(self, path)
