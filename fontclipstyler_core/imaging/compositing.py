"""Put new pixels on a photo. This is the one place that keeps the background promise.

The promise is that no pixel changes beyond the reach of the letters' strokes. Every change to a photo is a Layer or a
Repair, each is cut to `within_reach` as it is made, and only this module writes them to a photo.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from fontclipstyler_core.imaging.filters import distance_from
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import (
    Window,
    intersection,
    relative_to,
    rescaled_window,
    size_of,
    whole_window,
)


def within_reach(strokes: np.ndarray, reach: float) -> np.ndarray:
    """(h, w) bool: the pixels that are at most `reach` from the (h, w) uint8 strokes."""
    solid = strokes > min(127, strokes.max() // 2)  # thin strokes fade in a small preview
    return distance_from(solid) <= reach + 1e-3


def to_planes(photo: Photo) -> np.ndarray:
    """The pixels to compute on: (h, w, 3) float32 from 0 to 255, or (h, w, 4) with the alpha multiplied in."""
    colours = photo.pixels.astype(np.float32)
    if photo.alpha is None:
        return colours
    alpha = photo.alpha[..., None].astype(np.float32)
    return np.dstack([colours * alpha / 255, alpha])


@dataclass(frozen=True, eq=False)
class Repair:
    """Pixels that take the place of a photo's own, transparency included."""

    window: Window
    values: np.ndarray  # (h, w, C) uint8, as Photo.channels
    where: np.ndarray  # (h, w) bool

    @classmethod
    def of(cls, window: Window, planes: np.ndarray, where: np.ndarray, strokes: np.ndarray, reach: float) -> "Repair":
        """From planes as `to_planes` gives them, at the (h, w) pixels that are true and near enough to the strokes."""
        values = planes.clip(0, 255)
        if values.shape[2] == 4:
            values[..., :3] = (values[..., :3] * 255 / values[..., 3:].clip(1)).clip(0, 255)
        return cls(window, values.round().astype(np.uint8), where & within_reach(strokes, reach))

    def limited(self, photo: Photo, strokes: np.ndarray, reach: float, strength: float) -> "Repair":
        """Only within this reach of the strokes, and only this share of the way from the photo's pixels to its own."""
        values = cv2.addWeighted(self.values, strength, photo.cropped(self.window).channels, 1 - strength, 0)
        return Repair(self.window, values, self.where & within_reach(strokes, reach))

    def apply(self, picture: Photo, part: Window) -> None:
        """Put a part of it into a picture of that part's size."""
        values, where = self.values[part], self.where[part]
        np.copyto(picture.pixels, values[..., :3], where=where[..., None])
        if picture.alpha is not None:
            np.copyto(picture.alpha, values[..., 3], where=where)


@dataclass(frozen=True, eq=False)
class Layer:
    """Paint that lies over a window of a photo."""

    window: Window
    rgba: np.ndarray  # (h, w, 4) uint8 with straight alpha, in the photo's colour space

    @classmethod
    def of(cls, window: Window, rgba: np.ndarray, strokes: np.ndarray, reach: float) -> "Layer":
        """The paint, which is changed in place, with nothing left beyond the strokes' reach."""
        rgba[..., 3] *= within_reach(strokes, reach)
        return cls(window, rgba)

    def faded(self, opacity: float) -> "Layer":
        return Layer(self.window, cv2.multiply(self.rgba, (1, 1, 1, opacity)))

    def resized(self, old: tuple[int, int], new: tuple[int, int]) -> "Layer":
        """For a photo that has been shrunk from one width and height to another."""
        if old == new:
            return self
        window, source = rescaled_window(self.window, old, new)
        shrunk = flatten_layers([self], source).to_image().resize(size_of(window), Image.Resampling.BOX)
        return Layer(window, np.asarray(shrunk))

    def apply(self, picture: Photo, part: Window) -> None:
        """Lay a part of it over a picture of that part's size."""
        below = cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2RGBA)
        if picture.alpha is not None:
            below[..., 3] = picture.alpha
        merged = np.asarray(Image.alpha_composite(Image.fromarray(below), Image.fromarray(self.rgba[part])))
        picture.pixels[:] = cv2.cvtColor(merged, cv2.COLOR_RGBA2RGB)
        if picture.alpha is not None:
            picture.alpha[:] = merged[..., 3]


Change = Repair | Layer


def compose(photo: Photo, changes: Iterable[Change], window: Window | None = None) -> Photo:
    """A copy of the photo, or of a window of it, with the changes made in their order."""
    picture = (photo.cropped(window) if window else photo).copy()
    return _changed(picture, changes, window or whole_window(photo.size))


def flatten_layers(layers: Iterable[Layer], window: Window) -> Photo:
    """A window of the layers, over nothing."""
    width, height = size_of(window)
    return _changed(Photo(np.zeros((height, width, 3), np.uint8), np.zeros((height, width), np.uint8)), layers, window)


def _changed(picture: Photo, changes: Iterable[Change], window: Window) -> Photo:
    for change in changes:
        if shared := intersection(change.window, window):
            change.apply(picture.cropped(relative_to(shared, window)), relative_to(shared, change.window))
    return picture


def paint_between(before: np.ndarray, after: np.ndarray, cover: np.ndarray) -> np.ndarray:
    """(h, w, 4) uint8: the thinnest paint that turns some planes into others, and is at least `cover` (h, w) opaque."""
    change = after.clip(0, 255) - before
    needed = np.where(change > 0, change / (255 - before).clip(1), -change / before.clip(1)).max(2)
    alpha = np.where(np.abs(change).max(2) < 0.5, cover, np.maximum(needed, cover)).clip(0, 1)[..., None]
    alpha = np.ceil(alpha * 255 - 1e-3)
    colours = before[..., :3] + change[..., :3] * 255 / alpha.clip(1)
    return np.dstack([colours.clip(0, 255).round(), alpha]).astype(np.uint8)
