"""Open photos and masks."""

from pathlib import Path

import cv2
import numpy as np

from fontclipstyler_core.files import AnyPath
from fontclipstyler_core.imaging.decoding import decode
from fontclipstyler_core.imaging.photo import DeepSamples, Photo

PHOTO_SUFFIXES = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".pjpeg", ".png", ".webp", ".heic", ".heif", ".hif", ".avif"),
    *(".tif", ".tiff", ".bmp", ".gif", ".jp2", ".ppm", ".pgm"),
}
# For each EXIF orientation: whether rows and columns are exchanged, and then the step down and the step across.
UPRIGHT = {2: (0, 1, -1), 3: (0, -1, -1), 4: (0, -1, 1), 5: (1, 1, 1), 6: (1, 1, -1), 7: (1, -1, -1), 8: (1, -1, 1)}
HIGHLIGHTS = 8  # how many times brighter than white the lamps in a float picture may be


def open_photo(path: AnyPath) -> Photo:
    """Raises UserError for a file that is no photo, or that holds something that could not be kept."""
    decoded = decode(Path(path))
    exchanged, down, across = UPRIGHT.get(decoded.orientation, (0, 1, 1))
    samples = np.atleast_3d(decoded.samples)
    samples = (samples.swapaxes(0, 1) if exchanged else samples)[::down, ::across]
    if samples.shape[2] < 3:
        samples = samples[..., [0, 0, 0, 1][: samples.shape[2] + 2]]
    deep = None
    if decoded.bits > 8:
        samples = np.ascontiguousarray(samples, np.float32 if decoded.bits == 32 else np.uint16)
        white = _white(samples, decoded.bits)
        opaque = samples.shape[2] == 4 and samples[..., 3].min() >= white
        deep = DeepSamples(np.ascontiguousarray(samples[..., :3]) if opaque else samples, white, decoded.bits)
        samples = deep.to_eight_bits()
    transparent = samples.shape[2] == 4 and (deep is not None or samples[..., 3].min() < 255)
    alpha = np.ascontiguousarray(samples[..., 3]) if transparent else None
    dpi = decoded.dpi[::-1] if decoded.dpi and exchanged else decoded.dpi
    return Photo(np.ascontiguousarray(samples[..., :3]), alpha, decoded.profile, dpi, deep)


def _white(samples: np.ndarray, bits: int) -> int:
    """Scanners and scripts put 8, 10 or 12 bits into a file of 16, and levels of 255 into floats."""
    if bits == 32:
        bright = np.nanpercentile(samples[::3, ::3], 99)
        return next((white for white in (1, 255) if bright <= HIGHLIGHTS * white), 65535)
    if bits < 16:
        return 2**bits - 1
    peak = samples.max()
    return next((white for white in (1, 255, 1023, 4095) if 0 < peak <= white), 65535)


def open_mask(path: AnyPath) -> np.ndarray:
    """(H, W) uint8, 255 on the strokes, from white on black or from paint on a transparent layer."""
    picture = open_photo(path)
    brightness = np.asarray(np.maximum.reduce(cv2.split(picture.pixels)))
    if picture.alpha is not None:
        # An opaque black ground with a few clear pixels is still white on black.
        on_black = picture.alpha.mean() > 127 and brightness[picture.alpha > 127].mean() < 127
        brightness = np.minimum(brightness, picture.alpha) if on_black else picture.alpha
    # Half-transparent paint and masks of ones and zeros count in full. A black JPEG's noise does not.
    peak = int(brightness.max())
    return cv2.convertScaleAbs(brightness, alpha=255 / peak) if peak == 1 or peak > 32 else brightness
