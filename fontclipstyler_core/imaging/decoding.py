"""Decode a picture's file as it is stored. Pillow reads eight bits; deeper files go to their formats' own libraries."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging import colour

MAX_MEGAPIXELS = 250  # the largest phone sensors have 200, and medium-format backs 151
READABLE = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF", "JPEG2000", "PPM")
TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
PER_INCH = {2: 1.0, 3: 2.54}  # TIFF's and EXIF's units of resolution: the inch and the centimetre
TAG = ExifTags.Base

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
if Image.MAX_IMAGE_PIXELS:  # Pillow refuses a picture of twice this many pixels
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_MEGAPIXELS * 10**6 // 2)


@dataclass(frozen=True, eq=False)
class Decoded:
    samples: np.ndarray  # (H, W) or (H, W, C): grey or RGB, with or without alpha
    bits: int
    orientation: int  # EXIF's number
    profile: bytes | None
    dpi: tuple[float, float] | None


def decode(path: Path) -> Decoded:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _deep_tiff(path) or _through_pillow(path)
    except Image.DecompressionBombError:
        raise _too_large(path) from None
    except Image.UnidentifiedImageError as error:
        raise UserError(f"{path.name} is not an image. Use a JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP file.") from error
    except ImageCms.PyCMSError as error:
        raise UserError(f"{path.name} has a damaged colour profile. Save it again as sRGB.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, cv2.error) as error:
        reason = getattr(error, "strerror", None) or "the file is damaged or incomplete"
        raise UserError(f"Cannot read {path.name}: {reason}.") from error


def _too_large(path: Path) -> UserError:
    return UserError(f"{path.name} is over {MAX_MEGAPIXELS} megapixels. Scale it down or crop it.")


def _check_header(path: Path, size: tuple[int, int], pictures: int) -> None:
    if size[0] * size[1] > MAX_MEGAPIXELS * 1e6:
        raise _too_large(path)
    if pictures > 1:
        raise UserError(f"{path.name} has {pictures} pages or frames. Save the one that you want as a file of its own.")


def _deep_tiff(path: Path) -> Decoded | None:
    """None for any other file. Pillow cannot even open a TIFF of floats or of 12 bits in colour."""
    with path.open("rb") as file:
        if file.read(4) not in TIFF_SIGNATURES:
            return None
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        page = tiff.pages.first
        pages = sum(not other.aspage().subfiletype & 0b101 for other in tiff.pages)  # without previews and masks
        _check_header(path, (page.imagewidth, page.imagelength), pages * page.imagedepth)
        if np.max(page.bitspersample) <= 8:
            return None
        kind = tifffile.PHOTOMETRIC(page.photometric).name
        if kind not in ("MINISBLACK", "MINISWHITE", "RGB") or page.samplesperpixel > (4 if kind == "RGB" else 2):
            space = "CMYK" if kind == "SEPARATED" else f"{kind} with {page.samplesperpixel} channels"
            raise UserError(f"{path.name} is {page.bitspersample}-bit {space}, which cannot be kept. Save it as RGB.")
        samples = np.moveaxis(page.asarray(), 0, -1) if page.axes[0] == "S" else page.asarray()
        if samples.dtype not in (np.uint16, np.float16, np.float32):
            raise UserError(f"{path.name} holds {samples.dtype} samples, which cannot be kept. Save it at 16 bits.")
        if kind == "MINISWHITE":
            samples = (1 if samples.dtype.kind == "f" else 2**page.bitspersample - 1) - samples
        if page.extrasamples == (tifffile.EXTRASAMPLE.ASSOCALPHA,):
            raise UserError(f"{path.name} has premultiplied alpha, which cannot be kept. Save it with straight alpha.")
        if page.extrasamples == (tifffile.EXTRASAMPLE.UNSPECIFIED,):  # a saved selection, not transparency
            samples = samples[..., :-1]
        dpi = _in_inches(page.resolution, page.resolutionunit) if TAG.XResolution in page.tags else None
        bits = 32 if samples.dtype.kind == "f" else page.bitspersample
        return Decoded(samples, bits, page.tags.valueof(TAG.Orientation, 1), _if_rgb(page.iccprofile), dpi)


def _through_pillow(path: Path) -> Decoded:
    with Image.open(path, formats=READABLE) as image:
        # A phone's JPEG (MPO) holds previews and gain maps as frames, and a TIFF's pages have been counted.
        _check_header(path, image.size, 1 if image.format in ("MPO", "TIFF") else getattr(image, "n_frames", 1))
        profile = _profile(image, path)
        samples, bits = _deep_samples(image, path) or (_eight_bit_samples(image), 8)
        # Not ImageOps.exif_transpose, which also rewrites the EXIF data, and fails where that is malformed.
        return Decoded(samples, bits, image.getexif().get(TAG.Orientation, 1), profile, _dpi(image))


def _eight_bit_samples(image: Image.Image) -> np.ndarray:
    profile = image.info.get("icc_profile")
    if image.mode == "CMYK" and profile and profile[16:20] == b"CMYK":
        image = ImageCms.profileToProfile(image, io.BytesIO(profile), colour.SRGB, outputMode="RGB") or image
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return np.asarray(image if image.mode == mode else image.convert(mode))


def _deep_samples(image: Image.Image, path: Path) -> tuple[np.ndarray, int] | None:
    """The samples and the bits in each, for a file that has more than eight."""
    if image.format == "HEIF" and image.info["bit_depth"] > 8:
        return np.array(pillow_heif.open_heif(path, convert_hdr_to_8bit=False)), 16
    if image.format in ("PNG", "AVIF") and (bits := _header(image, path)["bitspersample"]) > 8:
        import imagecodecs

        return (imagecodecs.png_decode if image.format == "PNG" else imagecodecs.avif_decode)(path.read_bytes()), bits
    if image.format in ("JPEG2000", "PPM"):
        samples = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_COLOR_RGB)
        if samples is not None and samples.itemsize > 1:
            return samples, 8 * samples.itemsize
    return None


def _header(image: Image.Image, path: Path) -> dict:
    """What Pillow does not report of a PNG or an AVIF."""
    import imagecodecs

    return (imagecodecs.png_info if image.format == "PNG" else imagecodecs.avif_info)(path.read_bytes())


def _profile(image: Image.Image, path: Path) -> bytes | None:
    """The file's RGB profile, or one for whichever tag it has in its place."""
    header = _header(image, path) if image.format in ("PNG", "AVIF") else {}
    codes = header.get("primaries"), header.get("transfer")
    if nclx := image.info.get("nclx_profile"):
        codes = nclx["color_primaries"], nclx["transfer_characteristics"]
    own = image.info.get("icc_profile")
    if codes[0] is not None and codes[1] is not None and (image.format == "PNG" or not own):  # cICP outranks a profile
        return colour.profile_for_codes(int(codes[0]), int(codes[1]), path.name)
    if own:
        return _if_rgb(own)
    if image.format == "PNG" and "srgb" not in image.info:
        gamma = image.info.get("gamma")
        return colour.profile_for(image.info.get("chromaticity", colour.PRIMARIES[1]), 1 / gamma if gamma else None)
    exif = image.getexif()
    if ExifTags.IFD.Interop in exif.get_ifd(ExifTags.IFD.Exif):  # how a camera marks Adobe RGB
        is_adobe = exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex) == "R03"
        return colour.profile_for(*colour.ADOBE_RGB) if is_adobe else None
    return None


def _if_rgb(profile: bytes | None) -> bytes | None:
    if not profile or profile[16:20] != b"RGB ":  # the ICC header names the colour space here
        return None
    try:
        colour.to_srgb(np.zeros((1, 1, 3), np.uint8), profile)
    except OSError as error:
        raise ImageCms.PyCMSError(error) from error
    return profile


def _dpi(image: Image.Image) -> tuple[float, float] | None:
    exif = image.getexif()
    if image.format != "TIFF" and "dpi" in image.info:  # for a TIFF that has none, Pillow makes one up
        return _in_inches(image.info["dpi"], 2)
    return _in_inches((exif.get(TAG.XResolution), exif.get(TAG.YResolution)), exif.get(TAG.ResolutionUnit, 2))


def _in_inches(resolution: tuple, unit: int) -> tuple[float, float] | None:
    try:
        across, down = (float(value) * PER_INCH[unit] for value in resolution)
    except (TypeError, ValueError, KeyError):
        return None
    return (across, down) if 0 < across < 65536 and 0 < down < 65536 else None
