import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fontclipstyler_core import (
    Lettering,
    Photo,
    UserError,
    erase,
    find_lettering,
    open_font,
    open_style,
    paint,
    paint_layer,
    preset_names,
    write,
)
from fontclipstyler_core.settings import SHAPES
from fontclipstyler_core.styling.material import sigmoid
from fontclipstyler_core.styling.render.survey import taper
from tests.signs import changed, distance_from, letter_height, make_sign, mean_colour

WIDEST = {"spread": 1, "glow": 2, "relief": 2, "weight": 2}


@given(st.sampled_from(SHAPES), st.integers(10, 150), st.floats(0, 1))
def test_pixels_beyond_the_reach_of_the_style_are_untouched(shape, size, spread):
    sign = make_sign((("HEAT", 250, 100, size), ("COLD", 250, 290, 40)), (500, 340))
    style = open_style("leaves").adjusted(**WIDEST | {"spread": spread, "shape": shape})
    result = paint(sign.photo, Lettering.from_mask(sign.mask), style)
    beyond = np.all([distance_from(mask) > letter_height(mask) / 2 for mask in sign.masks], 0)
    assert changed(sign.photo, result)[sign.mask > 127].mean() > 0.98
    assert not changed(sign.photo, result)[beyond].any()


@pytest.mark.parametrize("size", [16, 130, 1100])
@pytest.mark.parametrize("name", ["fire", "neon", "moss"])
def test_with_no_spread_nothing_changes_past_two_pixels(name, size):
    sign = make_sign((("S", size, size // 2 + 20, size),), (2 * size, size + 40))
    result = paint(sign.photo, Lettering.from_mask(sign.mask), open_style(name).adjusted(**WIDEST | {"spread": 0}))
    assert 0 < distance_from(sign.mask)[changed(sign.photo, result)].max() <= 2


@given(
    st.lists(st.tuples(*[st.integers(0, 59)] * 4, st.integers(1, 70)), min_size=1, max_size=4), st.sampled_from(SHAPES)
)
def test_any_brushwork_is_painted(strokes, shape):
    mask = np.zeros((40, 60), np.uint8)
    for x0, y0, x1, y1, width in strokes:
        cv2.line(mask, (x0, y0 % 40), (x1, y1 % 40), 255, width)
    photo = Photo(np.full((40, 60, 3), (0, 0, 255), np.uint8))
    assert changed(photo, paint(photo, Lettering.from_mask(mask), open_style("roses").adjusted(shape=shape))).any()


def test_no_fringe_of_the_old_colour_shows():
    sign = make_sign(ink=(255, 0, 255), ground=(120, 120, 120))
    photo = Photo(cv2.GaussianBlur(sign.photo.pixels, (0, 0), 1.2))
    red, green, blue = cv2.split(paint(photo, find_lettering(photo), open_style("gold")).pixels.astype(np.int16))
    assert np.sum(np.minimum(red, blue) - green > 40) < 20


@pytest.mark.parametrize(("name", "ground"), [("marble", (225, 222, 215)), ("chocolate", (60, 35, 28))])
def test_letters_do_not_vanish_into_a_ground_of_their_own_colour(name, ground):
    sign = make_sign(ink=(0, 120, 255), ground=ground)
    grey = paint(sign.photo, Lettering.from_mask(sign.mask), open_style(name)).pixels.mean(2)
    distance = distance_from(sign.masks[0])
    tones = [grey[(distance > d) & (distance <= d + 1)].mean() for d in range(-1, 9)]
    assert np.ptp(tones) > 30


def test_letters_take_the_shade_that_falls_on_the_sign(sign, lettering):
    shade = np.where(np.arange(640) < 320, 0.45, 1)[:, None]
    marble = open_style("marble")
    lit, shaded = (paint(Photo((sign.photo.pixels * s).astype(np.uint8)), lettering, marble) for s in (1, shade))
    left, right = sign.masks[0] * (np.arange(640) < 280), sign.masks[0] * (np.arange(640) > 360)
    assert mean_colour(shaded, left).sum() < 0.75 * mean_colour(lit, left).sum()
    assert mean_colour(shaded, right).sum() > 0.9 * mean_colour(lit, right).sum()


def test_letters_take_the_photos_blur(sign, lettering):
    soft, leopard = Photo(cv2.GaussianBlur(sign.photo.pixels, (0, 0), 2.5)), open_style("leopard")
    details = [
        cv2.Laplacian(paint(p, lettering, leopard).pixels, cv2.CV_32F)[sign.masks[0] > 0].std()
        for p in (sign.photo, soft)
    ]
    assert details[1] < details[0] / 2


def test_a_receding_line_is_seen_to_recede():
    mask = make_sign((("HOHOHOHO", 500, 150, 140),), (1000, 300)).mask
    flat = np.float32([[0, 0], [1000, 0], [1000, 300], [0, 300]])
    leaning = cv2.getPerspectiveTransform(flat, np.float32([[0, 0], [900, 70], [900, 230], [0, 300]]))
    tapers = [taper(Lettering.from_mask(m).lines[0]) for m in (mask, cv2.warpPerspective(mask, leaning, (1000, 300)))]
    assert abs(tapers[0]) < 0.08
    assert tapers[1] < -0.15


def test_flames_rise(sign, lettering):
    rows = np.nonzero(
        np.abs(paint(sign.photo, lettering.select([1]), open_style("fire")).pixels - sign.photo.pixels.astype(int)).max(
            2
        )
        > 90
    )[0]
    top, bottom = np.nonzero(sign.masks[0])[0][[0, -1]]
    assert top - rows.min() > 1.5 * (rows.max() - bottom)


def test_the_layer_over_the_erased_photo_is_the_picture(sign, lettering):
    neon = open_style("neon")
    plate = erase(sign.photo, lettering).to_image().convert("RGBA")
    stacked = Image.alpha_composite(plate, paint_layer(sign.photo, lettering, neon).to_image())
    assert np.abs(np.asarray(stacked)[..., :3] - paint(sign.photo, lettering, neon).pixels.astype(int)).max() <= 6


@pytest.mark.parametrize(
    "dial",
    [
        {"spread": 0.02},
        {"relief": 0},
        {"glow": 2},
        {"texture_size": 2},
        {"strength": 0.5},
        {"weight": 0},
        {"light": 90},
    ],
)
def test_each_dial_changes_the_picture(sign, lettering, dial):
    brick = open_style("brick")
    before, after = (paint(sign.photo, lettering, s).pixels.astype(int) for s in (brick, brick.adjusted(**dial)))
    assert np.sum(np.abs(before - after).max(2) > 10) > 1000


def test_at_no_strength_the_photo_is_as_it_was(sign, lettering, gold):
    assert not changed(sign.photo, paint(sign.photo, lettering, gold.adjusted(strength=0))).any()


def test_the_presets_show_every_shape_and_each_paints_its_own_picture():
    sign, styles = make_sign((("Oak", 80, 40, 60),), (160, 80)), list(map(open_style, preset_names()))
    pictures = {paint(sign.photo, Lettering.from_mask(sign.mask), style).pixels.tobytes() for style in styles}
    assert len(pictures) == len(styles) >= 36
    assert {style.shape.name for style in styles} == set(SHAPES)


def test_no_text_invites_the_brush(sign, gold):
    with pytest.raises(UserError, match="No text was found.*Brush"):
        paint(sign.photo, Lettering(sign.photo.size, ()), gold)


def test_flames_do_not_cover_a_line_that_was_left_out():
    sign = make_sign((("ABOVE", 320, 100, 110), ("BELOW", 320, 205, 110)))
    lower = find_lettering(sign.photo, sign.mask).select([2])
    difference = changed(sign.photo, paint(sign.photo, lower, open_style("fire").adjusted(**WIDEST)))
    assert difference[:140].any() and not difference[sign.masks[0] == 255].any()


def test_large_close_set_letters_keep_a_dark_style_dark():
    board = Photo(np.full((300, 900, 3), (30, 55, 45), np.uint8))
    edit = write(board, "BAKERY", (60, 40, 840, 260), font=open_font("Roboto Slab Bold"))
    night = open_style("night")
    picture = paint(edit.picture, edit.lettering, night)
    assert mean_colour(picture, edit.lettering.mask).mean() < 255 * sigmoid(night.material.palette[:-1]).mean() + 30
