"""Save photos and masks, with their colour profile, resolution and depth."""

import struct
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image, PngImagePlugin

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import AnyPath, writing
from fontclipstyler_core.imaging.colour import flattened
from fontclipstyler_core.imaging.photo import DeepSamples, Photo

FORMATS = {".png": "PNG", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF", ".jpg": "JPEG", ".jpeg": "JPEG"}
OPTIONS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 1},  # several times faster than the default, for a file slightly larger
    "WEBP": {"lossless": True, "exact": True, "method": 0},
    "TIFF": {"compression": "tiff_adobe_deflate"},
    "JPEG": {"quality": 95, "subsampling": 0},
}
PNG_HEADER_BYTES = 33  # the signature and the IHDR chunk


def format_for(path: AnyPath, photo: Photo | None = None) -> str:
    """The format that a name's ending asks for. Refuses a lossless one that cannot hold the photo's depth."""
    name, kind = Path(path).name, FORMATS.get(Path(path).suffix.lower())
    if kind is None:
        raise UserError(f"Cannot save a picture as {name}. End the name in .png, .jpg, .webp or .tif.")
    if photo and photo.deep and (kind == "WEBP" or kind == "PNG" and photo.deep.bits == 32):
        depth = "floating-point" if photo.deep.bits == 32 else f"{photo.deep.bits}-bit"
        raise UserError(f"{name} cannot hold this photo's {depth} colour. End the name in {lossless_suffix(photo)}.")
    return kind


def lossless_suffix(photo: Photo) -> str:
    """The ending for a result that the user has not named."""
    return ".tif" if photo.deep and photo.deep.bits == 32 else ".png"


def save_photo(photo: Photo, path: AnyPath) -> None:
    kind = format_for(path, photo)
    if kind == "JPEG" and photo.alpha is not None:
        photo = replace(photo, pixels=flattened(photo.pixels, photo.alpha, "white"), alpha=None)
    if photo.deep is None or kind == "JPEG":
        _save_image(photo.to_image(), path, photo.dpi)
        return
    with writing(path) as unfinished:
        (_save_deep_png if kind == "PNG" else _save_deep_tiff)(photo, photo.deep, unfinished)


def save_mask(mask: np.ndarray, path: AnyPath) -> None:
    _save_image(Image.fromarray(mask), path, None)


def _save_image(image: Image.Image, path: AnyPath, dpi: tuple[float, float] | None) -> None:
    kind = format_for(path)
    options: dict[str, Any] = (
        OPTIONS[kind] | {"icc_profile": image.info.get("icc_profile")} | ({"dpi": dpi} if dpi else {})
    )
    if dpi and kind == "WEBP":  # which has no other place for it
        options["exif"] = exif = Image.Exif()
        exif.update(zip((ExifTags.Base.XResolution, ExifTags.Base.YResolution), dpi, strict=True))
    with writing(path) as unfinished:
        try:
            image.save(unfinished, kind, **options)
        except ValueError as error:  # a side longer than the format allows
            raise UserError(f"Cannot save {Path(path).name}: {error}. Use .png.") from error


def _save_deep_png(photo: Photo, deep: DeepSamples, path: Path) -> None:
    from imagecodecs import png_encode

    values = deep.updated(photo.channels)
    if deep.bits < 16:  # PNG has no depth between 8 and 16. Repeating the top bits fills the range, and loses nothing.
        values = values << (16 - deep.bits) | values >> (2 * deep.bits - 16)
    data = bytes(png_encode(values, 1, iccprofile=photo.profile))
    with path.open("wb") as file:
        file.write(data[:PNG_HEADER_BYTES])
        if photo.dpi:
            PngImagePlugin.putchunk(file, b"pHYs", struct.pack(">IIB", *(round(n / 0.0254) for n in photo.dpi), 1))
        file.write(data[PNG_HEADER_BYTES:])


def _save_deep_tiff(photo: Photo, deep: DeepSamples, path: Path) -> None:
    import tifffile

    storage: dict[str, Any] = {"bitspersample": deep.bits} if deep.bits < 16 else {"compression": "adobe_deflate"}
    tifffile.imwrite(
        path,
        deep.updated(photo.channels),
        photometric="rgb",
        extrasamples=None if photo.alpha is None else ["unassalpha"],
        iccprofile=photo.profile,
        resolution=photo.dpi,
        resolutionunit="inch" if photo.dpi else "none",
        metadata=None,
        **storage,
    )
