"""Open and save photos and masks."""

import io
import warnings
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageCms

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import AnyPath, writing
from fontclipstyler_core.raster import resize

pi_heif.register_heif_opener()

MAX_MEGAPIXELS = 64
READABLE = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF", "JPEG2000", "PPM")
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp", ".gif"}
_T = Image.Transpose
UPRIGHT = dict(enumerate((_T.FLIP_LEFT_RIGHT, _T.ROTATE_180, _T.FLIP_TOP_BOTTOM, _T.TRANSPOSE), 2))
UPRIGHT |= {6: _T.ROTATE_270, 7: _T.TRANSVERSE, 8: _T.ROTATE_90}
_JPEG = {"quality": 95, "subsampling": 0}
_TIFF = {"compression": "tiff_adobe_deflate"}
SAVE_OPTIONS: dict[str, dict] = {
    ".png": {"compress_level": 1},  # several times faster than the default, for a file slightly larger
    ".webp": {"lossless": True, "exact": True, "method": 0},
    **{".tif": _TIFF, ".tiff": _TIFF, ".jpg": _JPEG, ".jpeg": _JPEG},
}
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))


@dataclass(frozen=True, eq=False)
class Photo:
    """An upright picture. It keeps its transparency and its colour profile, and no other metadata."""

    pixels: np.ndarray  # (H, W, 3) uint8, in the profile's colour space
    alpha: np.ndarray | None = None  # (H, W) uint8
    profile: bytes | None = None  # ICC; sRGB when there is none

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]

    @cached_property
    def seen(self) -> np.ndarray:
        """(H, W, 3) uint8 sRGB, as the models see it: what is transparent becomes a ground that shows the rest."""
        pixels = _convert(self.pixels, self.profile, to_srgb=True)
        if self.alpha is None:
            return pixels
        pale = np.mean(cv2.mean(pixels, self.alpha)[:3]) > 160
        return _flatten(pixels, self.alpha, "black" if pale else "white")

    def from_srgb(self, colours: np.ndarray) -> np.ndarray:
        """(H, W, 3) uint8 sRGB, in this photo's colour space."""
        return _convert(colours, self.profile, to_srgb=False)

    def copy(self) -> "Photo":
        """A twin to draw on."""
        return replace(self, pixels=self.pixels.copy(), alpha=None if self.alpha is None else self.alpha.copy())

    def resized(self, size: tuple[int, int]) -> "Photo":
        alpha = None if self.alpha is None else resize(self.alpha, size)
        return replace(self, pixels=resize(self.pixels, size), alpha=alpha)

    def to_image(self) -> Image.Image:
        image = Image.fromarray(self.pixels if self.alpha is None else np.dstack([self.pixels, self.alpha]))
        if self.profile:
            image.info["icc_profile"] = self.profile
        return image

    def save(self, path: AnyPath) -> None:
        """Write a PNG, WebP or TIFF without loss, or a JPEG, by the name's ending."""
        opaque = self.alpha is not None and save_options(path) is _JPEG
        photo = Photo(_flatten(self.pixels, self.alpha, "white"), None, self.profile) if opaque else self
        _save(photo.to_image(), path)


def open_photo(path: AnyPath) -> Photo:
    image = _decode(path)
    profile = image.info.get("icc_profile")
    alpha = np.asarray(image.convert("RGBA").getchannel("A")) if image.has_transparency_data else None
    space = profile[16:20] if profile else None  # the ICC header names the colour space here
    try:
        if image.mode == "CMYK" and space == b"CMYK":
            image = ImageCms.profileToProfile(image, io.BytesIO(profile or b""), SRGB, outputMode="RGB") or image
        elif space == b"RGB ":
            _convert(np.zeros((1, 1, 3), np.uint8), profile, to_srgb=False)
    except ImageCms.PyCMSError as error:
        raise UserError(f"{Path(path).name} has a damaged colour profile. Save it again as sRGB.") from error
    pixels = np.asarray(image if image.mode == "RGB" else image.convert("RGB" if alpha is None else "RGBA"))[..., :3]
    transparent = alpha is not None and alpha.min() < 255
    return Photo(np.ascontiguousarray(pixels), alpha if transparent else None, profile if space == b"RGB " else None)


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


def save_mask(mask: np.ndarray, path: AnyPath) -> None:
    _save(Image.fromarray(mask), path)


def save_options(path: AnyPath) -> dict:
    suffix = Path(path).suffix.lower()
    if suffix not in SAVE_OPTIONS:
        raise UserError(f"Cannot save a picture as {Path(path).name}. End the name in .png, .jpg, .webp or .tif.")
    return SAVE_OPTIONS[suffix]


def _save(image: Image.Image, path: AnyPath) -> None:
    options = save_options(path)
    with writing(path) as unfinished:
        try:
            image.save(unfinished, icc_profile=image.info.get("icc_profile"), **options)
        except ValueError as error:  # a side longer than the format allows
            raise UserError(f"Cannot save {Path(path).name}: {error}. Use .png.") from error


def _decode(path: AnyPath) -> Image.Image:
    """The file's first picture, upright, with eight bits to a channel."""
    name = Path(path).name
    too_large = UserError(f"{name} is over {MAX_MEGAPIXELS} megapixels. Scale it down or crop it.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=READABLE) as file:
            if file.width * file.height > MAX_MEGAPIXELS * 1e6:
                raise too_large
            file.load()
            # Not ImageOps.exif_transpose, which also rewrites the EXIF data, and fails where that is malformed.
            turn = UPRIGHT.get(file.getexif().get(ExifTags.Base.Orientation, 1))
            image = file if turn is None else file.transpose(turn)
    except Image.DecompressionBombError:
        raise too_large from None
    except Image.UnidentifiedImageError as error:
        raise UserError(f"{name} is not an image. Use a JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP file.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or "the file is damaged or incomplete"
        raise UserError(f"Cannot read {name}: {reason}.") from error
    if image.mode[0] in "IF":  # deep grey, which Pillow's own conversion clips
        levels = np.asarray(image, np.float32)
        white = next((white for white in (1, 255) if levels.max() <= white), 65535)
        return Image.fromarray(cv2.convertScaleAbs(levels, alpha=255 / white))
    return image


def _convert(pixels: np.ndarray, profile: bytes | None, *, to_srgb: bool) -> np.ndarray:
    return np.asarray(_transform(profile, to_srgb).apply(Image.fromarray(pixels))) if profile else pixels


@lru_cache(maxsize=8)
def _transform(profile: bytes, to_srgb: bool) -> ImageCms.ImageCmsTransform:
    own = io.BytesIO(profile)
    return ImageCms.buildTransform(own if to_srgb else SRGB, SRGB if to_srgb else own, "RGB", "RGB")


def _flatten(pixels: np.ndarray, alpha: np.ndarray | None, colour: str) -> np.ndarray:
    ground = Image.new("RGB", pixels.shape[1::-1], colour)
    ground.paste(Image.fromarray(pixels), None, None if alpha is None else Image.fromarray(alpha))
    return np.asarray(ground)
