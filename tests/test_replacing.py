import cv2
import numpy as np
import pytest

from fontclipstyler_core import (
    Document,
    Lettering,
    Photo,
    UserError,
    find_lettering,
    open_font,
    read_lines,
    render,
    replace,
    retype,
    write,
)
from fontclipstyler_core.document.blocks import Reword
from fontclipstyler_core.editing.reword.cutting import cut_line
from fontclipstyler_core.editing.reword.study import design_of
from fontclipstyler_core.fonts.matching.search import has_serifs, match_line
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.lettering.recognition import read_line
from tests.signs import changed, distance_from, letter_height, make_sign, mean_colour, overlap
from training.scenes import Finish, letter

BLANK = Photo(np.full((300, 700, 3), (200, 190, 60), np.uint8))


def written(text, font="Arimo Bold", box=(120, 100, 580, 200), **options):
    return write(BLANK, text, box, font=open_font(font), color="#203080", **options)


def test_the_lines_are_read(sign, lettering):
    assert read_lines(sign.photo, lettering) == ["OPEN", "SALE"]


@pytest.mark.parametrize("text", ["SHUT", "Closed today", "営業中"])
def test_the_new_words_are_read_in_the_old_colour_and_nothing_else_changes(sign, lettering, text):
    edit = replace(sign.photo, lettering, text, find="open")
    assert read_lines(edit.picture, edit.lettering) == [text]
    assert np.abs(mean_colour(edit.picture, edit.lettering.mask) - mean_colour(sign.photo, sign.masks[0])).max() < 8
    far = [distance_from(mask) > letter_height(mask) / 2 for mask in (sign.masks[0], edit.lettering.mask)]
    assert not changed(sign.photo, edit.picture)[far[0] & far[1] | (sign.masks[1] > 0)].any()


@pytest.mark.parametrize("name", ["Montserrat Bold", "Playfair Display", "Oswald", "Lobster"])
def test_the_font_is_recognised(name):
    (line,) = written("Hamburg", name).lettering.lines
    assert match_line(line, "Hamburg", "Bremen").font.family == open_font(name).family


@pytest.mark.parametrize(("name", "is_serif"), [("Arimo Bold", False), ("Jost", False), ("PT Serif", True)])
def test_a_sans_stays_a_sans_and_a_serif_a_serif_in_any_script(name, is_serif):
    sign = written("Hamburg", name)
    (line,) = sign.lettering.lines
    cut = cut_line(sign.picture, line, read_line(sign.picture, line), "Hamburg")
    assert design_of(sign.picture, cut, "Bremen").font.family == open_font(name).family
    assert has_serifs(design_of(sign.picture, cut, "港").font) == is_serif


def test_perspective_and_curve_are_kept():
    x = np.arange(90, 610)
    arc = cv2.polylines(np.zeros((300, 700), np.uint8), [np.c_[x, 110 + (x - 350) ** 2 // 900]], False, 255, 9)
    curved = write(BLANK, "MARKET HALL", along=arc)
    matrix = np.array([[1.25, 0.1, -20], [0.05, 1.2, -15], [0.0005, 0, 1]])
    flat = written("MARKET HALL")
    pixels, mask = (
        cv2.warpPerspective(plane, matrix, (700, 300), borderMode=cv2.BORDER_REPLICATE)
        for plane in (flat.picture.pixels, flat.lettering.mask)
    )
    for photo, lettering in ((curved.picture, curved.lettering), (Photo(pixels), Lettering.from_mask(mask))):
        document = Document.of(photo, lettering).with_fate(1, Reword("MARKET HALL", keep_same_words=False))
        assert overlap(Lettering(photo.size, render(document).new_lines).mask, lettering.mask) > 0.65


def test_an_outline_a_shadow_and_a_gradient_are_kept():
    old, fill = written("HOTEL").lettering, np.linspace((1, 1, -0.6), (1, -0.2, 0.4), 300).clip(0, 1)[:, None]
    finish = Finish(fill, backing=(4, np.ones(3)), shadow=(8, 8, 1, 0.7))
    picture, _ = letter(np.full((300, 700, 3), 0.5), old.mask / np.float32(255), finish)
    edit = replace(Photo((picture * 255).astype(np.uint8)), old, "MOTOR")
    true, _ = letter(np.full((300, 700, 3), 0.5), edit.lettering.mask / np.float32(255), finish)
    near = distance_from(edit.lettering.mask) < 14
    assert np.abs(edit.picture.pixels - true * 255)[near].mean() < 13


def test_longer_text_stays_on_the_sign():
    wall = written("BAR", box=(250, 100, 450, 200))
    pixels = wall.picture.pixels.copy()
    pixels[:, :200] = pixels[:, 500:] = pixels[:90] = pixels[210:] = (90, 40, 30)
    edit = replace(Photo(pixels), wall.lettering, "The Old Railway Bar")
    rows, columns = np.nonzero(changed(Photo(pixels), edit.picture))
    assert columns.min() > 200 and columns.max() < 500 and rows.min() > 90 and rows.max() < 210
    assert read_lines(edit.picture, edit.lettering) == ["The Old Railway Bar"]


def test_new_text_stays_inside_a_box_that_is_given(sign, lettering):
    edit = replace(sign.photo, lettering, "Everything must go", box=(220, 250, 420, 330))
    assert edit.lettering.mask[250:330, 220:420].sum() == edit.lettering.mask.sum() > 0


def test_words_that_are_not_retyped_keep_their_pixels():
    sign = written("Fresh fish daily")
    for edit in (
        retype(sign.picture, sign.lettering, {1: "Fresh figs daily"}),
        replace(sign.picture, sign.lettering, "figs", find="FISH"),
    ):
        assert not changed(sign.picture, edit.picture)[:, np.r_[:290, 430:700]].any()
        assert read_lines(edit.picture, find_lettering(edit.picture))[0].replace(" ", "") == "Freshfigsdaily"


def test_a_column_stays_a_column():
    sign = written("営業時間", "Noto Sans CJK JP", (300, 10, 400, 290))
    edit = replace(sign.picture, sign.lettering, "準備中")
    assert edit.lettering.lines[0].box.vertical
    assert read_lines(edit.picture, edit.lettering) == ["準備中"]


def test_a_script_that_cannot_be_read_is_replaced_by_its_size():
    sign = written("مرحبا بكم")
    edit = replace(sign.picture, sign.lettering, "Welcome")
    assert read_lines(edit.picture, edit.lettering) == ["Welcome"]


def test_slanted_text_on_a_transparent_ground_is_reworded():
    mask = make_sign((("OPEN", 320, 200, 130),), turn=15).mask
    edit = replace(Photo(np.zeros((400, 640, 3), np.uint8), mask), find_lettering(Photo(np.dstack([mask] * 3))), "SHUT")
    assert overlap(edit.picture.alpha, edit.lettering.mask) > 0.85


@pytest.mark.parametrize(
    ("text", "where", "message"),
    [
        (" ", {}, "use erase"),
        ("a\U000f0000", {}, r"U\+F0000"),
        ("wide " * 90, {"box": (220, 250, 420, 330)}, "“wide wide.*too small"),
        ("a" * 501, {}, "over 500"),
        ("SHUT", {"find": "clo(sed"}, "“OPEN”, “SALE”"),
        ("SHUT", {"box": (700, 0, 800, 50)}, "640×400"),
        ("SHUT", {"box": (0, 340, 120, 399)}, "use write"),
    ],
)
def test_bad_input_gets_one_line(sign, lettering, text, where, message):
    with pytest.raises(UserError, match=message):
        replace(sign.photo, lettering, text, **where)


@pytest.mark.parametrize(
    ("says", "find", "text", "result"),
    [
        ("Only $5.99", "$5.99", "$6.49", "Only $6.49"),
        ("Menu (new)", "(NEW)", "(old)", "Menu (old)"),
        ("150 or 1.50", "150", "200", "200 or 1.50"),
        ("Joe's Bar", "Joes", "Max", "Max Bar"),
        ("Große Straße", "STRASSE", "Gasse", "Große Gasse"),
        ("Bookshop", "shop", "case", "Bookcase"),
    ],
)
def test_find_takes_just_the_words_that_it_names(says, find, text, result):
    sign = written(says)
    edit = replace(sign.picture, sign.lettering, text, find=find)
    whole = Line.joined([*edit.lettering.lines, *edit.lettering.left_out])
    assert read_lines(edit.picture, Lettering(BLANK.size, (whole,)))[0].replace(" ", "") == result.replace(" ", "")


def test_a_box_that_cuts_through_the_old_letters_cuts_none_of_the_new(sign, lettering):
    edit = replace(sign.photo, lettering, "PIZZA", box=(-50, 95, 385, 170))
    assert read_lines(edit.picture, edit.lettering) == ["PIZZA"]
    mask = edit.lettering.mask
    assert max(mask[:, 384:].max(), mask[:95].max(), mask[170:].max()) < 128


def test_each_line_in_a_box_takes_a_line_of_the_new_text(sign, lettering):
    edit = replace(sign.photo, lettering, "SHUT\nSOON", box=(0, 0, 640, 400))
    assert read_lines(edit.picture, edit.lettering) == ["SHUT", "SOON"]
