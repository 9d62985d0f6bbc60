"""A photo's pixels as planes to compute on: (h, w, C) float32 from 0 to 255, with any alpha multiplied in."""

from dataclasses import replace

import cv2
import numpy as np

from fontclipstyler_core.photo import Photo

Window = tuple[slice, slice]


def copied(photo: Photo) -> Photo:
    """A twin to paste into."""
    return replace(photo, pixels=photo.pixels.copy(), alpha=None if photo.alpha is None else photo.alpha.copy())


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


def distance_from(strokes: np.ndarray) -> np.ndarray:
    """(h, w) float32 pixels to the nearest true one."""
    return cv2.distanceTransform((~strokes).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def shifted(plane: np.ndarray, x: float, y: float) -> np.ndarray:
    return cv2.warpAffine(plane, np.array([[1, 0, x], [0, 1, y]], np.float32), plane.shape[1::-1])


def swept(plane: np.ndarray, x: float, y: float) -> np.ndarray:
    """All that the plane's ink passes over on its way to an offset."""
    for halving in range(1, int(np.log2(np.hypot(x, y) + 1)) + 2):
        plane = np.maximum(plane, shifted(plane, x / 2**halving, y / 2**halving))
    return plane
