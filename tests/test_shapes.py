import cv2
import numpy as np
import pytest
from skimage import data
from skimage.color import deltaE_ciede2000, rgb2lab

from fontclipstyler_core import (
    Document,
    Lettering,
    Photo,
    open_font,
    open_style,
    paint,
    paint_layer,
    render,
    style_from_texture,
    write,
)
from fontclipstyler_core.document.rendering import Renderer
from fontclipstyler_core.imaging.colour import parse_colour
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.lettering.strokes import stem_widths
from fontclipstyler_core.settings import SHAPES
from fontclipstyler_core.styling.recipe import Recipe
from fontclipstyler_core.styling.render.patterns import PATTERNS
from fontclipstyler_core.styling.render.texture import pattern_planes
from tests.signs import distance_from, make_sign, mean_colour

RED = Recipe("flat", colour="red").style()


def written(text, font, size=(900, 300)):
    return write(
        Photo(np.full((*size[::-1], 3), 200, np.uint8)),
        text,
        (40, 50, size[0] - 40, size[1] - 50),
        font=open_font(font),
    )


def solid(photo, lettering, style):
    return paint_layer(photo, lettering, style.adjusted(glow=0)).alpha > 220


@pytest.fixture(scope="module")
def dense():
    return written("BOA議書", "Noto Sans CJK JP Bold")


@pytest.mark.parametrize("shape", sorted(set(SHAPES) - {"sticker", "extruded", "burning"}))
def test_counters_stay_open(dense, shape):
    count, holes = cv2.connectedComponents((dense.lettering.mask < 128).view(np.uint8), connectivity=4)
    open_ground = ~solid(dense.picture, dense.lettering, open_style("leaves").adjusted(shape=shape))
    counters = [holes == number for number in range(2, count) if np.sum(holes == number) > 60]
    assert len(counters) >= 6
    assert np.mean([open_ground[counter].mean() > 0.08 for counter in counters]) >= 0.85


def test_weight_widens_stems_more_than_hairlines_and_keeps_corners():
    edit = written("HIH", "Playfair Display Bold")
    thin, bold = (solid(edit.picture, edit.lettering, RED.adjusted(weight=weight)) for weight in (0, 2))
    stems, hairlines = stem_widths(255 * bold) - stem_widths(255 * thin)
    assert stems > 5 and stems > 1.2 * hairlines
    bars = np.zeros((200, 500), np.uint8)
    bars[40:160, 60:440] = 255 * (np.arange(380) % 90 < 20)
    grown = solid(
        Photo(np.dstack([bars] * 3)), Lettering((500, 200), (Line.measure(bars, 0, 0, 0),)), RED.adjusted(weight=2)
    )[:, :115]
    _, _, width, height = cv2.boundingRect(grown.view(np.uint8))
    assert width > 26 and grown.sum() > 0.99 * width * height


@pytest.mark.parametrize(("shape", "side"), [("dripping", "below"), ("snow-capped", "below"), ("burning", "above")])
def test_gravity_and_heat_go_the_right_way(sign, lettering, gold, shape, side):
    rows = np.nonzero(paint_layer(sign.photo, lettering.select([1]), gold.adjusted(shape=shape, glow=0)).alpha > 160)[0]
    top, bottom = np.nonzero(sign.masks[0])[0][[0, -1]]
    beyond = {"above": top - rows.min(), "below": rows.max() - bottom}
    assert max(beyond, key=beyond.get) == side and beyond[side] > 0.15 * (bottom - top)


def test_the_old_letters_are_erased_from_under_a_thin_shape():
    sign = make_sign(ink=(0, 255, 0), ground=(40, 40, 40))
    red, green, _ = cv2.split(paint(sign.photo, Lettering.from_mask(sign.mask), open_style("neon")).pixels.astype(int))
    assert (green - red).max() < 10


def test_a_lamp_lights_the_wall_in_its_own_colour(sign, lettering):
    near = ((distance_from(sign.mask) > 4) & (distance_from(sign.mask) < 10)) * np.uint8(255)
    gain = mean_colour(paint(sign.photo, lettering, open_style("neon")), near) - mean_colour(sign.photo, near)
    assert gain[0] > 25 and gain[0] > 2 * gain[1]


@pytest.mark.parametrize("side", [-1, 1])
def test_shadows_fall_as_the_old_letters_shadows_fell(side):
    sign = make_sign((("OPEN", 320, 200, 170),), ink=(200, 30, 30), ground=(215, 215, 215))
    shadow = np.roll(sign.mask, (7, 9 * side), (0, 1)) / 255 * (1 - sign.mask / 255)
    photo = Photo((sign.photo.pixels * (1 - 0.6 * shadow[..., None])).astype(np.uint8))
    alpha = paint_layer(photo, Lettering.from_mask(sign.mask), open_style("balloon")).alpha
    assert side * (np.nonzero((alpha > 20) & (alpha < 200))[1].mean() - np.nonzero(alpha > 250)[1].mean()) > 2


@pytest.mark.parametrize("name", ["enamel", "chrome", "balloon", "fur", "wood", "roses", "carved", "slime"])
@pytest.mark.parametrize("tint", ["#0b5fa5", "#ffc72c", "white"])
def test_a_tint_is_exact_even_on_a_wall_of_nearly_that_colour(name, tint):
    sign = make_sign((("Oak", 130, 60, 100),), (260, 130), ground=(20, 90, 160))
    picture = paint(sign.photo, Lettering.from_mask(sign.mask), open_style(name).adjusted(tint=tint))
    colours = np.median(picture.seen[sign.mask > 127], 0), parse_colour(tint)
    assert deltaE_ciede2000(*(rgb2lab(np.divide(colour, 255)) for colour in colours)) <= 3


def test_the_users_own_picture_is_the_material_and_is_saved_with_the_style(sign, lettering, tmp_path):
    style = style_from_texture(Photo(data.coffee()), shape="flat")
    picture = paint(sign.photo, lettering, style)
    assert np.abs(mean_colour(picture, sign.mask) - data.coffee()[:, 100:500].mean((0, 1))).max() < 35
    style.save(tmp_path / "own.style")
    assert np.array_equal(paint(sign.photo, lettering, open_style(tmp_path / "own.style")).pixels, picture.pixels)


@pytest.mark.parametrize("pattern", ["wood", "marble", "cracked", "bricks", "scales", "knit", "daubs", "circuit"])
def test_a_pattern_repeats_without_a_seam(pattern):
    assert pattern in PATTERNS
    planes = pattern_planes(pattern, None, 256)
    for axis in (0, 1):
        steps = np.abs(planes - np.roll(planes, 1, axis)).mean((1 - axis, 2))
        assert steps[0] <= 1.3 * steps[1:].max()


@pytest.mark.parametrize("name", ["honey", "autumn"])
def test_a_preview_has_the_same_drips_and_pieces_as_the_full_picture(sign, lettering, name):
    document = Document.of(sign.photo, lettering).styled(open_style(name))
    pictures = Renderer(sign.photo).render(document, (376, 235)).picture, render(document).picture.resized((376, 235))
    assert cv2.absdiff(*(cv2.GaussianBlur(picture.pixels, (0, 0), 2.5) for picture in pictures)).max() < 30


@pytest.mark.parametrize("shape", ["neon-tube", "threaded", "rounded", "inflated"])
@pytest.mark.parametrize("font", ["Montserrat Bold", "Playfair Display Bold"])
def test_no_bar_or_hairline_is_lost(gold, shape, font):
    edit = written("Aft", font, (500, 300))
    kept = solid(edit.picture, edit.lettering, gold.adjusted(shape=shape))
    line = edit.lettering.largest
    assert distance_from(255 * kept)[edit.lettering.mask > 127].max() < 0.16 * line.height
    assert cv2.connectedComponents((~kept).view(np.uint8), connectivity=4)[0] >= 3  # the counter of the A is closed in
