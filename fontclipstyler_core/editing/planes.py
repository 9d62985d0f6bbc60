"""A photo's pixels as planes to compute on: (h, w, C) float32 from 0 to 255, with any alpha multiplied in."""

import numpy as np

from fontclipstyler_core.photo import Photo
from fontclipstyler_core.raster import Window


def cut(photo: Photo, window: Window) -> np.ndarray:
    colours = photo.pixels[window].astype(np.float32)
    if photo.alpha is None:
        return colours
    alpha = photo.alpha[window][..., None].astype(np.float32)
    return np.dstack([colours * alpha / 255, alpha])


def paste(photo: Photo, window: Window, planes: np.ndarray, where: np.ndarray) -> None:
    """Write into the photo, only on the (h, w) pixels that are true. The background promise rests on this."""
    values = planes[where].clip(0, 255)
    if photo.alpha is not None:
        photo.alpha[window][where] = values[:, 3].round()
        values = (values[:, :3] * 255 / values[:, 3:].clip(1)).clip(0, 255)
    photo.pixels[window][where] = values.round()
