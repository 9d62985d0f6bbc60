"""What letters do to the wall: they shade it, they light it, and they must stand out from it."""

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, resize, shifted
from fontclipstyler_core.styling.material import LUMA
from fontclipstyler_core.styling.render import fields
from fontclipstyler_core.styling.render.outline import Outline
from fontclipstyler_core.styling.render.shader import brightest

CLOSE_TONES = 0.24  # letters nearer than this to their wall's colour begin to vanish
HUE_WORTH = 0.4  # a difference in hue separates them this much as well as one in brightness


def closeness(colours: np.ndarray, wall: np.ndarray) -> float:
    """0 to 1: the share of (N, 3) colours that would be lost against the wall's."""
    difference = colours - wall
    brightness = difference @ LUMA
    hue = np.square(difference - brightness[:, None]).sum(1)
    return float(np.exp(-(brightness**2 + HUE_WORTH**2 * hue) / CLOSE_TONES**2).mean())


def shadows(outline: Outline, alpha: np.ndarray, lift: float, strength: float) -> np.ndarray:
    """0 to 1: the cast shadow of letters this far from the wall, and the dark line where they meet it."""
    lift, (x, y) = min(lift * min(outline.relief, 1.5), 0.3 * outline.reach), outline.shadow
    cast = blur(shifted(alpha, lift * x, lift * y), 0.6 * lift)
    contact = blur(shifted(alpha, 0.2 * lift * x, 0.2 * lift * y), 0.25 * lift)
    dark = 1 - (1 - 0.45 * cast) * (1 - 0.35 * contact)
    strength *= 1 - 0.35 * outline.crowding
    return (strength * min(lift, 1) * dark * (2 * outline.fade).clip(0, 1)).clip(0, 1)


def contour(outline: Outline, alpha: np.ndarray) -> np.ndarray:
    """0 to 1: close all round the letters."""
    close = blur(alpha, min(0.022 * outline.height, outline.reach / 4))
    wide = blur(alpha, min(0.08 * outline.height, outline.reach / 3))
    return (0.55 * fields.smoothstep(2.4 * close) + 0.45 * fields.smoothstep(2 * wide)) * (2 * outline.fade).clip(0, 1)


def keyline(outline: Outline, alpha: np.ndarray) -> np.ndarray:
    """0 to 1: a fine line round the letters."""
    return fields.smoothstep(
        5 * blur(alpha, min(max(0.01 * outline.height, 0.7 * outline.scale), outline.reach / 4)) - 0.2
    )


def lamplight(
    outline: Outline, body: np.ndarray, strength: float, usual: tuple[float, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The (h, w, 3) hue of the light that a sheet of letters casts on the wall, and its (h, w) strength from 0 to 1.

    `usual` is the material's hue, which the letters themselves lose where they are white-hot.
    """
    shining = body[..., :3] ** 2
    wide, close = (blur(shining, share * outline.reach) for share in (0.5, 0.11))
    level = [brightest(plane) for plane in (wide, close)]
    hue = (wide + close + 1e-5) * np.power(usual, 0.55, dtype=np.float32)
    wide_level, close_level = (plane / (np.percentile(plane[::4, ::4], 97) + 1e-4) for plane in level)
    light = 1 - np.exp(-strength * (wide_level * outline.fade + 1.1 * close_level * outline.fade**0.5))
    return fields.times(hue, 1 / brightest(hue)), light


def lit_wall(wall: np.ndarray, hue: np.ndarray) -> np.ndarray:
    """(H, W, 3) uint8: the wall in the full light of a lamp. Its own colour is multiplied, so its grain shows."""
    brightened = (255 * (0.4 + 0.75 * np.linspace(0, 1, 256) ** 0.5).clip(0, 1)).astype(np.uint8)
    return cv2.multiply(
        cv2.LUT(wall, brightened), resize(cv2.convertScaleAbs(hue, alpha=255), wall.shape[1::-1]), scale=1 / 255
    )
