import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from skimage import data
from skimage.morphology import skeletonize

from fontclipstyler_core import (
    Lettering,
    Photo,
    UserError,
    find_lettering,
    find_near,
    open_font,
    open_mask,
    open_photo,
    read_lines,
    write,
)
from fontclipstyler_core.files import EXAMPLES, OPENING_MASK, WEIGHTS
from fontclipstyler_core.imaging.filters import scaled
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.finding import lettering as finding
from tests.signs import distance_from, letter_height, make_sign, overlap
from training.masknet import likeness_to_palette


@pytest.mark.parametrize("turn", [0, 25, 90])
@pytest.mark.parametrize(("ink", "ground"), [((240, 235, 220), (30, 60, 110)), ((150, 20, 20), (230, 220, 190))])
def test_strokes_are_found_in_either_polarity_and_at_any_angle(ink, ground, turn):
    sign = make_sign((("Market", 320, 320, 110),), (640, 640), ink, ground, turn)
    lettering = find_lettering(sign.photo)
    assert len(lettering.lines) == 1
    assert overlap(lettering.mask, sign.mask) > 0.9


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("1-bakery", 2),
        ("2-ramen", 2),
        ("3-open-late", 2),
        ("4-tea-house", 1),
        ("5-directions", 3),
        ("6-lift-off", 1),
        ("7-coffee", 1),
    ],
)
def test_each_example_needs_no_correcting(name, lines):
    assert len(find_lettering(open_photo(EXAMPLES / f"{name}.jpg")).lines) == lines


@pytest.mark.parametrize("zoom", [1, 4])
def test_an_arrow_and_a_border_are_left_alone(zoom):
    photo = open_photo(EXAMPLES / "5-directions.jpg")
    lettering = find_lettering(photo.resized(scaled(photo.size, zoom)))
    assert len(lettering.lines) == 3
    assert lettering.mask[:, 740 * zoom :].max() == 0
    assert lettering.mask[: 140 * zoom].max() == 0


def test_lamps_round_a_word_are_left_alone():
    sign = make_sign((("CABARET", 320, 200, 100),), ground=(50, 10, 30))
    pixels = sign.photo.pixels.copy()
    for x in range(70, 600, 42):
        for y in (135, 178, 222, 265) if x in (70, 574) else (135, 265):
            cv2.circle(pixels, (x, y), 8, (255, 225, 170), cv2.FILLED, cv2.LINE_AA)
    assert not find_lettering(Photo(pixels)).mask[distance_from(sign.mask) > 4].any()


@pytest.mark.parametrize("letter", ["R", "S", "g", "7"])
def test_a_single_letter_that_fills_the_frame_is_found(letter):
    sign = make_sign(((letter, 400, 330 if letter == "g" else 450, 850),), (800, 900))
    assert overlap(find_lettering(sign.photo).mask, sign.mask) > 0.95


def test_a_page_past_the_line_limit_is_refused_before_any_stroke_is_looked_for(monkeypatch):
    page = Image.new("RGB", (1500, 1000), "white")
    for k in range(600):
        place = 20 + k % 15 * 98, 10 + k // 15 * 24
        ImageDraw.Draw(page).text(place, f"Line {k}", "black", font_size=14)
    monkeypatch.setattr(finding, "choose_strips", lambda *_: pytest.fail("MaskNet was asked"))
    with pytest.raises(UserError, match="The photo has over 500 lines of text"):
        find_lettering(Photo(np.asarray(page)))


def test_small_text_in_a_twelve_megapixel_photo_is_found():
    sign = make_sign((("PLATFORM 12", 2500, 900, 22),), (4000, 3000))
    assert letter_height(sign.mask) <= 17
    assert overlap(find_lettering(sign.photo).mask, sign.mask) > 0.7


def test_the_edges_of_large_letters_are_right_to_the_pixel():
    sign = make_sign((("GO", 700, 450, 800),), (1400, 900))
    wrong = (find_lettering(sign.photo).mask > 127) != (sign.mask > 127)
    assert not cv2.erode(wrong.astype(np.uint8), np.ones((4, 4))).any()


@pytest.mark.parametrize("name", ["brick", "chelsea", "coffee", "grass", "gravel", "moon", "hubble_deep_field"])
def test_a_photo_without_text_has_an_empty_mask(name):
    pixels = getattr(data, name)()
    assert find_lettering(Photo(np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels)).mask.max() == 0


@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (900, 2)])
def test_a_sliver_of_a_photo_has_no_text(shape):
    assert find_lettering(Photo(np.full((*shape, 3), 90, np.uint8))).lines == ()


def test_lines_are_numbered_from_the_top_and_can_be_chosen(sign):
    lettering = find_lettering(sign.photo)
    assert [lettering.number_at(320, y) for y in (130, 290, 399)] == [1, 2, None]
    assert overlap(lettering.select([2]).mask, sign.masks[1]) > 0.85
    assert [line.height for line in lettering.lines] == pytest.approx([letter_height(m) for m in sign.masks], abs=2)
    with pytest.raises(UserError, match="no line 3"):
        lettering.select([3])


@pytest.mark.parametrize(
    "stroke", [[(215, 135), (430, 125)], [(170, 95), (230, 170), (300, 95), (380, 170), (470, 95)]]
)
def test_a_scribble_finds_the_strokes_under_it_and_no_others(sign, stroke):
    stroke = [(160, 130), *stroke, (485, 130)]
    scribble = cv2.polylines(np.zeros_like(sign.mask), [np.array(stroke)], False, 255, 14)
    found = find_near(sign.photo, Lettering(sign.photo.size, ()), scribble)
    assert overlap(found.mask, sign.masks[0]) > 0.88


@pytest.mark.parametrize("amount", [-0.5, 0.5])
def test_thickening_changes_each_line_in_proportion_to_its_strokes(lettering, amount):
    for before, after in zip(lettering.lines, lettering.thickened(amount).lines, strict=True):
        assert after.strokes.sum() / before.strokes.sum() == pytest.approx(1 + amount, abs=0.12)


@given(st.lists(st.tuples(*[st.integers(0, 99)] * 4, st.integers(1, 9)), max_size=8))
def test_sorting_a_mask_into_lines_loses_and_adds_nothing(strokes):
    mask = np.zeros((100, 100), np.uint8)
    for x0, y0, x1, y1, width in strokes:
        cv2.line(mask, (x0, y0), (x1, y1), 255, width)
    lettering = Lettering.from_mask(mask)
    assert np.array_equal(lettering.mask, mask)
    assert np.array_equal(Lettering.from_mask(mask, lettering.boxes).mask, mask)


def test_a_wrong_or_empty_mask_is_refused(sign):
    with pytest.raises(UserError, match="mask is 400×640 but the upright photo is 640×400"):
        find_lettering(sign.photo, sign.mask.T)
    with pytest.raises(UserError, match="mask is empty"):
        find_lettering(sign.photo, sign.mask * 0)
    with pytest.raises(UserError, match="black on white"):
        find_lettering(sign.photo, 255 - sign.mask)


def test_a_missed_stroke_of_the_inks_colour_stands_out_from_a_mark_of_another():
    strip, logits = torch.full((1, 3, 32, 400), 0.5), torch.full((1, 1, 32, 400), -6.0)
    strip[0, 0, :, :100] = strip[0, 0, :, 380:390] = strip[0, 2, :, 360:370] = 1
    logits[..., :100] = 6
    odds = likeness_to_palette(strip, logits)[0, -1, 16]
    assert odds[385] > 0 > odds[365]


def test_masknet_is_under_ten_megabytes():
    assert (WEIGHTS / "masknet.onnx").stat().st_size < 10e6


@pytest.mark.parametrize("zoom", [1, 3.5])
def test_a_word_is_one_line_at_any_size(zoom):
    photo = open_photo(EXAMPLES / "1-bakery.jpg")
    photo = photo.resized(scaled(photo.size, zoom))
    assert read_lines(photo, find_lettering(photo)) == ["BAKERY", "fresh every morning"]


def test_a_round_sign_is_not_taken_for_a_letter():
    sign = make_sign((("Station Road", 1200, 1130, 190), ("Platform One", 1200, 1370, 190)), (2400, 2400))
    rows, columns = np.ogrid[:2400, :2400]
    ring = np.abs(np.hypot(rows - 1250, columns - 1200) - 850) < 130
    pixels = np.where((ring | (np.abs(rows - 1250) < 260))[..., None], sign.photo.pixels, np.uint8(235))
    assert overlap(find_lettering(Photo(pixels)).mask, sign.mask) > 0.8


def test_letters_cut_by_the_photos_edge_are_found():
    sign = make_sign((("EDGE", 125, 28, 110),), (300, 110))
    assert overlap(find_lettering(sign.photo).mask, sign.mask) > 0.8


def test_hairlines_are_kept_in_a_soft_photo():
    blank = Photo(np.full((200, 500, 3), (250, 190, 60), np.uint8))
    edit = write(blank, "HIGH LION", (40, 50, 460, 150), font=open_font("Playfair Display Bold"))
    mask = find_lettering(Photo(cv2.GaussianBlur(edit.picture.pixels, (0, 0), 0.8))).mask
    assert cv2.connectedComponents((mask > 100).view(np.uint8))[0] - 1 <= 10


def test_the_mask_that_the_page_opens_with_is_the_one_that_is_found():
    found, saved = find_lettering(open_photo(min(EXAMPLES.glob("*.jpg")))), open_mask(OPENING_MASK)
    assert overlap(found.mask, saved) > 0.98 and len(Lettering.from_mask(saved).lines) == len(found.lines)


def test_a_line_on_a_busy_ground_is_followed_past_a_box_that_cuts_it_short():
    sign = make_sign((("HARBOUR", 300, 200, 100),), (600, 400))
    pixels = np.where(sign.mask[..., None] > 127, sign.photo.pixels, data.coffee() // 2)
    (strip,) = finding.choose_strips(pixels, [[(Box(200, 200, 260, 95), 0.8)]])
    strip.draw(mask := np.zeros_like(sign.mask), pixels)
    assert overlap(mask, sign.mask) > 0.9


@pytest.mark.parametrize("words", [("GO", "ON"), ("NEW", "DEAL"), ("EAT", "OUT")])
def test_large_lines_that_are_stacked_tightly_are_numbered_apart(words):
    sign = make_sign([(word, 400, 172 + 215 * row, 280) for row, word in enumerate(words)], (800, 559), turn=-4)
    lettering = find_lettering(sign.photo)
    assert len(lettering.lines) == len(words)
    assert all(overlap(lettering.select([k]).mask, mask) > 0.9 for k, mask in enumerate(sign.masks, 1))


def test_large_kanji_with_a_gap_at_the_waist_stay_one_line():
    blank = Photo(np.full((3000, 4000, 3), 230, np.uint8))
    assert len(find_lettering(write(blank, "雷雲星空", (300, 1270, 2100, 1730)).picture).lines) == 1


def test_a_logo_in_line_with_the_letters_is_left_alone():
    sign = make_sign((("CITY PARK", 440, 150, 90),), (760, 300), (200, 40, 40), (190, 205, 200))
    pixels, x = sign.photo.pixels.copy(), np.arange(115, 186)
    cv2.circle(pixels, (150, 150), 42, (70, 90, 190), cv2.FILLED, cv2.LINE_AA)
    wave = np.stack([x, 150 + 14 * np.sin((x - 150) / 13)], 1).astype(np.int32)
    cv2.polylines(pixels, [wave], False, (245, 245, 245), 9, cv2.LINE_AA)
    mask = find_lettering(Photo(pixels)).mask
    assert overlap(mask, sign.mask) > 0.9 and not mask[:, :195].any()


@pytest.mark.parametrize("word", ["MAIL", "BEEF", "WAVE"])
def test_large_letters_that_are_all_hairline_are_found(word):
    drawn = make_sign(((word, 600, 250, 330),), (1200, 500)).mask > 127
    thin = cv2.dilate(skeletonize(drawn) * np.uint8(255), np.ones((4, 4)))
    mask = find_lettering(Photo(np.where(thin[..., None] > 0, np.uint8(25), np.uint8((205, 195, 175))))).mask
    assert np.mean(mask[thin > 0] > 127) > 0.85 and not mask[distance_from(thin) > 4].any()
