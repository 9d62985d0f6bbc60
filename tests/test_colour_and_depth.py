"""What a file holds besides eight bits of sRGB is kept, or refused by name."""

import io
import struct

import imagecodecs
import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from fontclipstyler_core import Photo, UserError, erase, open_photo, paint
from fontclipstyler_core.cli import main
from fontclipstyler_core.imaging.colour import SRGB
from fontclipstyler_core.imaging.decoding import MAX_MEGAPIXELS
from tests.signs import distance_from

ORANGE = np.full((32, 32, 3), (200, 120, 60), np.uint8)


def deepened(sign, white, kind):
    """The sign, with detail below its eighth bit."""
    detail = np.random.default_rng(0).uniform(-0.4, 0.4, sign.photo.pixels.shape)
    return ((sign.photo.pixels + detail).clip(0, 255) * (white / 255)).astype(kind)


@pytest.mark.parametrize("source", [".png", ".jpg", ".tif"])
@pytest.mark.parametrize("target", [".png", ".jpg", ".tif", ".webp"])
def test_the_resolution_is_kept(sign, lettering, gold, tmp_path, source, target):
    sign.photo.to_image().save(tmp_path / f"in{source}", dpi=(300, 300))
    paint(open_photo(tmp_path / f"in{source}"), lettering, gold).save(tmp_path / f"out{target}")
    assert open_photo(tmp_path / f"out{target}").dpi == pytest.approx((300, 300), abs=0.01)
    assert target == ".webp" or Image.open(tmp_path / f"out{target}").info["dpi"] == pytest.approx((300, 300), abs=0.01)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".jpg"])
def test_no_resolution_is_made_up(sign, tmp_path, suffix):
    sign.photo.save(tmp_path / f"a{suffix}")
    assert open_photo(tmp_path / f"a{suffix}").dpi is None


@pytest.mark.parametrize(
    ("white", "kind", "options"),
    [(65535, np.uint16, {}), (4095, np.uint16, {"bitspersample": 12}), (4095, np.uint16, {}), (1, np.float32, {})],
)
def test_a_deep_tiff_keeps_its_samples_beyond_the_reach(sign, lettering, gold, tmp_path, white, kind, options):
    samples = deepened(sign, white, kind)
    tifffile.imwrite(tmp_path / "in.tif", samples, photometric="rgb", resolution=(300, 300), **options)
    photo = open_photo(tmp_path / "in.tif")
    assert np.abs(photo.pixels - sign.photo.pixels.astype(int)).max() <= 1
    for picture in (paint(photo, lettering, gold), erase(photo, lettering)):
        picture.save(tmp_path / "out.tif")
        result, far = tifffile.imread(tmp_path / "out.tif"), distance_from(sign.mask) > 50
        assert result.dtype == kind and np.array_equal(result[far], samples[far])
        again = open_photo(tmp_path / "out.tif")
        assert np.array_equal(again.pixels, picture.pixels) and again.dpi == (300, 300)


def test_a_sixteen_bit_png_keeps_its_samples_its_alpha_and_its_resolution(sign, lettering, gold, tmp_path):
    samples = np.dstack([deepened(sign, 65535, np.uint16), np.full(sign.mask.shape, 60001, np.uint16)])
    (tmp_path / "in.png").write_bytes(imagecodecs.png_encode(samples))
    photo = open_photo(tmp_path / "in.png")
    paint(Photo(photo.pixels, photo.alpha, dpi=(300, 300), deep=photo.deep), lettering, gold).save(tmp_path / "out.png")
    far = distance_from(sign.mask) > 50
    assert np.array_equal(imagecodecs.png_decode((tmp_path / "out.png").read_bytes())[far], samples[far])
    assert Image.open(tmp_path / "out.png").info["dpi"] == pytest.approx((300, 300), abs=0.01)


def test_a_deep_photo_is_turned_upright(sign, tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.rot90(sign.photo.pixels * np.uint16(257)), extratags=[(274, "H", 1, 6)])
    assert np.array_equal(open_photo(tmp_path / "a.tif").pixels, sign.photo.pixels)


def test_floats_go_to_a_tiff_in_a_folder_and_are_refused_as_a_png(sign, tmp_path, capsys):
    tifffile.imwrite(tmp_path / "a.tif", deepened(sign, 1, np.float32), photometric="rgb")
    assert main(["erase", str(tmp_path / "a.tif"), "-o", f"{tmp_path}/out/"]) == 0
    assert tifffile.imread(tmp_path / "out/a.tif").dtype == np.float32
    assert main(["erase", str(tmp_path / "a.tif"), "-o", str(tmp_path / "b.png")]) == 1
    assert "floating-point" in capsys.readouterr().err and not (tmp_path / "b.png").exists()


def tagged(kind, path, primaries, transfer):
    if kind == "heic":
        tags = {"color_primaries": primaries, "transfer_characteristics": transfer, "save_nclx_profile": True}
        pillow_heif.encode("RGB", (32, 32), ORANGE.tobytes(), path, quality=100, **tags)
    else:
        encode = imagecodecs.png_encode if kind == "png" else imagecodecs.avif_encode
        path.write_bytes(encode(ORANGE, primaries=primaries, transfer=transfer))
    return path


@pytest.mark.parametrize("kind", ["png", "avif", "heic"])
def test_a_colour_tag_becomes_a_profile(tmp_path, kind):
    p3 = io.BytesIO(imagecodecs.cms_profile("displayp3"))
    expected = np.asarray(ImageCms.profileToProfile(Image.fromarray(ORANGE), p3, SRGB)).astype(int)
    open_photo(tagged(kind, tmp_path / "a", 12, 13)).save(tmp_path / "out.png")
    assert np.abs(open_photo(tmp_path / "out.png").seen - expected).max() <= 3 < np.abs(ORANGE - expected).max()
    assert open_photo(tagged(kind, tmp_path / "b", 1, 13)).profile is None
    with pytest.raises(UserError, match=r"HDR \(PQ\)"):
        open_photo(tagged(kind, tmp_path / "c", 9, 16))


def test_a_pngs_gamma_and_a_cameras_adobe_rgb_mark_are_colour_tags_too(tmp_path):
    chunks, exif = PngImagePlugin.PngInfo(), Image.Exif()
    chunks.add(b"gAMA", struct.pack(">I", 100_000))
    Image.fromarray(ORANGE).save(tmp_path / "a.png", pnginfo=chunks)
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.IFD.Interop] = {ExifTags.Interop.InteropIndex: "R03"}
    Image.fromarray(ORANGE).save(tmp_path / "a.jpg", exif=exif, quality=100)
    assert open_photo(tmp_path / "a.png").seen[0, 0, 2] > 120
    assert open_photo(tmp_path / "a.jpg").seen[0, 0, 0] > 215


@pytest.mark.parametrize("suffix", [".tif", ".gif", ".webp", ".png", ".heic"])
def test_several_pages_or_frames_are_refused_by_name(tmp_path, suffix):
    Image.fromarray(ORANGE).save(tmp_path / f"a{suffix}", save_all=True, append_images=[Image.fromarray(ORANGE // 2)])
    with pytest.raises(UserError, match="has 2 pages or frames"):
        open_photo(tmp_path / f"a{suffix}")


def test_a_phones_jpeg_with_a_preview_inside_is_one_photo(tmp_path):
    Image.fromarray(ORANGE).save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[Image.fromarray(ORANGE[:8])])
    assert open_photo(tmp_path / "a.jpg").size == (32, 32)


def test_the_largest_photos_that_phones_make_open(tmp_path):
    Image.new("L", (9248, 6936)).save(tmp_path / "a.jpg")
    assert open_photo(tmp_path / "a.jpg").size == (9248, 6936)
    assert min(MAX_MEGAPIXELS * 1e6, 2 * Image.MAX_IMAGE_PIXELS) > 16384 * 12288
