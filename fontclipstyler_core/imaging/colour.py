"""Colour profiles: the ones that a file's tags stand for, and conversion between a profile and sRGB."""

import io
import re
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms, ImageColor

from fontclipstyler_core.errors import UserError

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
D65 = (0.3127, 0.3290)
# ITU-T H.273's codes, which HEIC and AVIF (nclx) and PNG (cICP) share. Each is x, y of white, red, green, blue.
PRIMARIES = {
    1: (*D65, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06),  # sRGB
    5: (*D65, 0.64, 0.33, 0.29, 0.60, 0.15, 0.06),  # PAL
    6: (*D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07),  # NTSC
    9: (*D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046),  # Rec. 2020
    11: (0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),  # DCI-P3
    12: (*D65, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),  # Display P3
}
ADOBE_RGB = (*D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06), 563 / 256
UNSPECIFIED = 2
# None is sRGB's curve. Browsers show a still picture that is tagged with a video curve (1, 6, 14, 15) by that one too.
GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0} | dict.fromkeys((1, UNSPECIFIED, 6, 13, 14, 15))
HDR_CURVES = {16: "PQ", 18: "HLG"}


def profile_for_codes(primaries: int, transfer: int, name: str) -> bytes | None:
    """The ICC profile that the nclx or cICP tag of the file `name` stands for."""
    primaries = 1 if primaries == UNSPECIFIED else primaries
    if transfer in HDR_CURVES:
        raise UserError(f"{name} is HDR ({HDR_CURVES[transfer]}), which cannot be kept. Export it as SDR first.")
    if primaries not in PRIMARIES or transfer not in GAMMAS:
        raise UserError(f"{name} has a colour tag ({primaries}/{transfer}) that cannot be kept. Export it as sRGB.")
    return profile_for(PRIMARIES[primaries], GAMMAS[transfer])


def profile_for(chromaticities: tuple[float, ...], gamma: float | None) -> bytes | None:
    """An ICC profile, or None if it would be sRGB's. With no gamma, the curve is sRGB's."""
    if np.allclose(chromaticities, PRIMARIES[1], atol=2e-3) and abs((gamma or 2.2) - 2.2) < 0.03:
        return None
    from imagecodecs import cms_profile

    white, primaries, curve = chromaticities[:2], chromaticities[2:], None if gamma else "srgb"
    return cms_profile("rgb", whitepoint=white, primaries=primaries, gamma=gamma, transferfunction=curve)


def to_srgb(pixels: np.ndarray, profile: bytes | None) -> np.ndarray:
    """(H, W, 3) uint8, from the profile's space."""
    return np.asarray(_transforms(profile)[0].apply(Image.fromarray(pixels))) if profile else pixels


def from_srgb(pixels: np.ndarray, profile: bytes | None) -> np.ndarray:
    """(H, W, 3) uint8, into the profile's space."""
    return np.asarray(_transforms(profile)[1].apply(Image.fromarray(pixels))) if profile else pixels


@lru_cache(maxsize=8)
def _transforms(profile: bytes) -> tuple[ImageCms.ImageCmsTransform, ImageCms.ImageCmsTransform]:
    own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    return ImageCms.buildTransform(own, SRGB, "RGB", "RGB"), ImageCms.buildTransform(SRGB, own, "RGB", "RGB")


def parse_colour(name: str) -> tuple[int, int, int]:
    """sRGB levels, from a CSS name or value. The # of a code may be left out."""
    name = name.strip()
    try:
        red, green, blue, *_ = ImageColor.getrgb(f"#{name}" if re.fullmatch("[0-9a-fA-F]{6}", name) else name)
    except ValueError:
        raise UserError(f"{name} is not a colour. Use a name such as gold, or a value such as #c0392b.") from None
    return min(red, 255), min(green, 255), min(blue, 255)


def flattened(pixels: np.ndarray, alpha: np.ndarray, ground: str) -> np.ndarray:
    """(H, W, 3) uint8 pixels with their alpha, over a ground of a named colour."""
    picture = Image.new("RGB", pixels.shape[1::-1], ground)
    picture.paste(Image.fromarray(pixels), None, Image.fromarray(alpha))
    return np.asarray(picture)
