import io
import struct
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms

from fontclipstyler_core import Photo, UserError, find_lettering, open_mask, open_photo, paint
from fontclipstyler_core.files import writing
from fontclipstyler_core.imaging.colour import SRGB
from tests.signs import make_sign, overlap

T = Image.Transpose
STORED_AS = {2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM, 5: T.TRANSPOSE}
STORED_AS |= {6: T.ROTATE_90, 7: T.TRANSVERSE, 8: T.ROTATE_270}


def swapped_profile():
    """sRGB with red and blue exchanged: any mishandling of a profile is then plain to see."""
    return SRGB.tobytes().replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_photo_opens_upright(sign, tmp_path, orientation, suffix):
    exif = Image.Exif()
    exif[0x0112] = orientation
    sign.photo.to_image().transpose(STORED_AS[orientation]).save(tmp_path / f"a{suffix}", exif=exif)
    assert np.array_equal(open_photo(tmp_path / f"a{suffix}").pixels, sign.photo.pixels)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("JPEG", "CMYK"),
        ("JPEG", "RGB"),
        ("WEBP", "RGB"),
        ("AVIF", "RGB"),
        ("BMP", "RGB"),
        ("PNG", "P"),
        ("TIFF", "RGB"),
    ],
)
def test_everyday_formats_open_whatever_the_name_says(sign, tmp_path, kind, mode):
    image = sign.photo.to_image()
    (image.quantize() if mode == "P" else image.convert(mode)).save(
        tmp_path / "看板 1.TXT", kind, quality=95, progressive=True
    )
    assert np.abs(open_photo(tmp_path / "看板 1.TXT").pixels - sign.photo.pixels.astype(int)).mean() < 3


def test_sixteen_bit_grey_keeps_its_tones(tmp_path):
    Image.fromarray(np.array([[0, 100 * 257, 65535]], np.uint16)).save(tmp_path / "a.png")
    assert open_photo(tmp_path / "a.png").pixels[0, :, 0].tolist() == [0, 100, 255]


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp", ".tif"])
def test_results_keep_the_profile_and_lose_the_location(sign, tmp_path, suffix):
    exif = Image.Exif()
    exif[0x010F] = "Secret Camera"
    exif.get_ifd(0x8825)[2] = (35.0, 41.0, 0.0)
    sign.photo.to_image().save(tmp_path / "in.jpg", exif=exif, icc_profile=swapped_profile(), comment="Secret")
    open_photo(tmp_path / "in.jpg").save(tmp_path / f"out{suffix}")
    with Image.open(tmp_path / f"out{suffix}") as result:
        assert result.info["icc_profile"] == swapped_profile()
        assert not result.getexif().get_ifd(0x8825)
    assert b"Secret" not in (tmp_path / f"out{suffix}").read_bytes()


def test_a_style_looks_the_same_in_any_colour_space(sign, lettering, gold):
    twin = Photo(sign.photo.pixels[..., ::-1].copy(), profile=swapped_profile())
    shown = ImageCms.profileToProfile(paint(twin, lettering, gold).to_image(), io.BytesIO(twin.profile), SRGB)
    assert np.abs(np.asarray(shown) - paint(sign.photo, lettering, gold).pixels.astype(int)).mean() < 0.5


@pytest.mark.parametrize("ink", [0, 255])
def test_text_on_a_transparent_ground_is_found_and_the_ground_stays_clear(sign, gold, tmp_path, ink):
    Photo(np.full_like(sign.photo.pixels, ink), sign.mask).save(tmp_path / "logo.png")
    photo = open_photo(tmp_path / "logo.png")
    lettering = find_lettering(photo)
    assert overlap(lettering.mask, sign.mask) > 0.85
    alpha = paint(photo, lettering, gold).alpha
    assert alpha[:30].max() == 0
    assert alpha[sign.mask == 255].min() == 255


@pytest.mark.parametrize("form", ["L", "1", "RGB", "RGBA", "ones", "black paint", "faint paint"])
def test_masks_open_alike_however_they_were_saved(sign, tmp_path, form):
    solid = np.where(sign.mask > 127, 255, 0).astype(np.uint8)
    nothing = np.zeros_like(solid)
    special = {
        "ones": solid // 255,
        "black paint": np.dstack([nothing, nothing, nothing, solid]),
        "faint paint": np.dstack([solid, nothing, nothing, solid // 3]),
    }
    (Image.fromarray(special[form]) if form in special else Image.fromarray(solid).convert(form)).save(
        tmp_path / "m.png"
    )
    assert np.array_equal(open_mask(tmp_path / "m.png"), solid)


@pytest.mark.parametrize(("keep", "cause"), [(0, "not an image"), (3, "not an image"), (3000, "damaged or incomplete")])
def test_a_broken_file_is_named_in_one_line(sign_file, keep, cause):
    sign_file.write_bytes(sign_file.read_bytes()[:keep])
    with pytest.raises(UserError, match=f"sign.png.*{cause}"):
        open_photo(sign_file)


@pytest.mark.parametrize("side", [15900, 20000, 60000])
def test_an_oversized_photo_is_refused_from_its_header_alone(tmp_path, side):
    header = b"BM" + struct.pack("<IHHIIiiHHIIiiII", 0, 0, 0, 54, 40, side, side, 1, 24, 0, 0, 0, 0, 0, 0)
    (tmp_path / "huge.bmp").write_bytes(header)
    with pytest.raises(UserError, match="over 250 megapixels"):
        open_photo(tmp_path / "huge.bmp")


def test_an_interrupted_save_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a.png").write_text("old")
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / "a.png") as unfinished:
        unfinished.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_malformed_exif_does_not_stop_a_photo_opening_upright(sign, tmp_path):
    # Orientation 6, then a resolution that is text and not a number.
    entries = struct.pack("<HHIHH", 0x0112, 3, 1, 6, 0) + struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    sign.photo.to_image().save(tmp_path / "a.jpg", exif=b"Exif\0\0II*\0\x08\0\0\0\x02\0" + entries + bytes(4))
    assert open_photo(tmp_path / "a.jpg").size == sign.photo.size[::-1]


@pytest.mark.parametrize(("white", "kind"), [(1, np.float32), (255, np.uint16), (65535, np.uint16)])
def test_deep_masks_open_whole(tmp_path, white, kind):
    Image.fromarray(np.array([[0, white]], kind)).save(tmp_path / "a.tif")
    assert open_mask(tmp_path / "a.tif").tolist() == [[0, 255]]


def test_a_heic_photo_opens(sign):
    photo = open_photo(Path(__file__).with_name("sign.heic"))
    assert np.abs(photo.pixels - sign.photo.pixels.astype(int)).mean() < 3


@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_sixteen_bit_colour_opens_as_its_eight_bit_twin(sign, tmp_path, suffix):
    cv2.imwrite(tmp_path / f"a{suffix}", sign.photo.pixels[..., ::-1] * np.uint16(257))
    assert np.array_equal(open_photo(tmp_path / f"a{suffix}").pixels, sign.photo.pixels)


@pytest.mark.parametrize("mode", ["L", "LA", "1"])
def test_greyscale_gives_the_same_mask(sign, tmp_path, mode):
    sign.photo.to_image().convert(mode, dither=Image.Dither.NONE).save(tmp_path / "a.png")
    assert overlap(find_lettering(open_photo(tmp_path / "a.png")).mask, sign.mask) > 0.85


def test_display_p3_is_seen_as_its_srgb_twin(sign, tmp_path):
    profile = bytearray(SRGB.tobytes())
    primaries = {b"rXYZ": (0.5151, 0.2412, -0.001), b"gXYZ": (0.292, 0.6922, 0.0419), b"bXYZ": (0.1571, 0.0666, 0.7841)}
    for tag, xyz in primaries.items():
        (start,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, start + 8, *(round(value * 65536) for value in xyz))
    wide = ImageCms.profileToProfile(sign.photo.to_image(), SRGB, io.BytesIO(profile))
    wide.save(tmp_path / "a.png", icc_profile=bytes(profile))
    photo = open_photo(tmp_path / "a.png")
    errors = [np.abs(pixels - sign.photo.pixels.astype(int)).mean() for pixels in (photo.seen, photo.pixels)]
    assert errors[0] < 1 < errors[1]


def test_a_panorama_gives_the_mask_of_its_crop():
    panorama = make_sign((("OPEN", 9000, 300, 130),), (12000, 600))
    assert overlap(find_lettering(panorama.photo).mask, panorama.mask) > 0.85
