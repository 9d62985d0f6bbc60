"""Only what changed is changed: the photo's own letters, with their colours, sizes and baselines, are kept."""

import numpy as np
import pytest

from fontclipstyler_core import Document, Lettering, Photo, open_project, read_lines, render, replace, save_project
from fontclipstyler_core.document.replacing import replacing
from fontclipstyler_core.lettering.box import Box
from tests.lettered import INK, arched, boxes_of, ink_of, lettered
from tests.signs import changed, overlap

RED = (200, 20, 20)


def test_changing_one_letter_touches_no_other():
    photo, lettering = lettered([("WEATHER", 60, 110, 60)])
    edit = replace(photo, lettering, "FEATHER")
    second = boxes_of(ink_of(photo))[1]
    assert not changed(photo, edit.picture)[:, second[0] :].any()
    assert read_lines(edit.picture, edit.lettering) == ["FEATHER"]


def test_letters_that_must_move_keep_their_pixels():
    photo, lettering = lettered([("TOP HOUSE", 60, 110, 56)])
    after = replace(photo, lettering, "TOWER", find="TOP").picture
    (left, top, right, bottom), moved = boxes_of(ink_of(photo))[-2], boxes_of(ink_of(after))[-2]
    assert moved[0] > left + 10
    assert np.allclose(photo.pixels[top:bottom, left:right], after.pixels[top:bottom, moved[0] : moved[2]], atol=2)


def test_a_new_letter_is_made_from_the_photos_own_even_in_another_line():
    photo, _ = lettered([("HEATS", 60, 70, 60), ("HALTED", 60, 190, 60)])
    left, top, right, bottom = boxes_of(ink_of(photo)[:100])[-1]
    pixels = photo.pixels.copy()
    pixels[top : top + 14, right - 12 : right] = INK  # a spur on the S, which no font has
    photo = Photo(pixels)
    after = replace(photo, Lettering.from_mask(ink_of(photo)), "SALTED", find="HALTED").picture
    x, y, *_ = boxes_of(ink_of(after)[100:])[0]
    copy = ink_of(after)[100 + y :, x:][: bottom - top, : right - left]
    assert overlap(copy, ink_of(photo)[top:bottom, left:right]) > 0.9


def test_a_red_word_stays_red():
    photo, lettering = lettered([("BIG", 40, 110, 50), ("SALE", 145, 110, 50, RED), ("NOW", 290, 110, 50)])
    after = replace(photo, lettering, "OUR DEAL NOW").picture
    letters = [after.pixels[top:bottom, left:right, 0].min() for left, top, right, bottom in boxes_of(ink_of(after))]
    assert [darkest > 150 for darkest in letters] == [False] * 3 + [True] * 4 + [False] * 3


@pytest.fixture(scope="module")
def price():
    photo, _ = lettered([("$", 100, 100, 60), ("12", 136, 150, 130), ("49", 286, 100, 60)])
    return photo, Lettering.from_mask(ink_of(photo), [Box(230, 100, 300, 130)])


def test_only_the_digit_that_differs_changes_in_a_price(price):
    photo, lettering = price
    columns = np.flatnonzero(changed(photo, replace(photo, lettering, "15", find="12").picture).any(0))
    _, one, _, four, _ = boxes_of(ink_of(photo))
    assert one[2] <= columns.min() and columns.max() < four[0]


@pytest.mark.parametrize("new", ["$1575", "$875"])
def test_raised_cents_stay_small_and_raised(price, new):
    photo, lettering = price
    old, now = (np.array(boxes_of(ink_of(each))) for each in (photo, replace(photo, lettering, new).picture))
    assert len(now) == len(new)
    assert np.abs(now[-3:, 1::2] - old[-3:, 1::2]).max() <= 3


def test_text_on_an_arc_stays_on_that_arc_in_a_sans():
    photo, lettering = arched("HARBOUR MARKET")
    edit, (true, _) = replace(photo, lettering, "HARBOUR BASKET"), arched("HARBOUR BASKET")
    old, new = (np.hypot(*(np.argwhere(ink_of(each)) - (290, 260)).T) for each in (true, edit.picture))
    assert np.abs(np.percentile(old, (0, 50, 100)) - np.percentile(new, (0, 50, 100))).max() < 2
    assert abs(len(new) / len(old) - 1) < 0.06
    assert read_lines(edit.picture, edit.lettering) == ["HARBOUR BASKET"]


def test_a_longer_word_stays_on_the_straight_baseline():
    photo, lettering = lettered([("COLLECT BY CAR", 20, 110, 40)], font="PT Serif")
    feet = [box[3] for box in boxes_of(ink_of(replace(photo, lettering, "TRAIN", find="CAR").picture))]
    assert np.ptp(feet) <= 1


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_text_on_its_side_or_upside_down_keeps_its_direction(turns):
    upright, _ = lettered([("Garden gate", 60, 110, 50)])
    photo = Photo(np.ascontiguousarray(np.rot90(upright.pixels, turns)))
    box = Box.around(np.argwhere(ink_of(photo))[:, ::-1])
    after = replace(photo, Lettering.from_mask(ink_of(photo), [box]), "Garden path").picture
    back = Photo(np.ascontiguousarray(np.rot90(after.pixels, -turns)))
    assert read_lines(back, Lettering.from_mask(ink_of(back))) == ["Garden path"]


def test_a_look_goes_on_the_found_words_alone_and_a_project_remembers_that(gold, tmp_path):
    photo, lettering = lettered([("FRESH FISH", 60, 110, 50)])
    document = replacing(photo, lettering, "FIGS", find="fish")
    save_project(document.styled(gold, [document.blocks[-1].number]), tmp_path / "figs.lettering")
    touched, letters = (
        changed(photo, render(open_project(tmp_path / "figs.lettering")).picture),
        boxes_of(ink_of(photo)),
    )
    assert not touched[:, : letters[4][0]].any()
    assert touched[:, letters[5][0] : letters[5][2]][ink_of(photo)[:, letters[5][0] : letters[5][2]] > 0].all()


def test_a_new_colour_keeps_the_letters_shapes():
    photo, lettering = lettered([("Market", 60, 110, 60)], font="Lobster")
    after = render(Document.of(photo, lettering).reworded(1, "Market", color="#c81414")).picture
    assert overlap(ink_of(after), ink_of(photo)) > 0.9
    assert np.abs(np.median(after.pixels[ink_of(after) > 0], 0) - RED).max() < 10


def test_a_centred_word_that_gets_shorter_stays_centred():
    photo, lettering = lettered([("PLACES", 120, 110, 60)])
    before, after = (np.nonzero(ink_of(each).any(0))[0] for each in (photo, replace(photo, lettering, "ACES").picture))
    assert abs(before[[0, -1]].mean() - after[[0, -1]].mean()) < 10
