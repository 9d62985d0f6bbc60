import cv2
import numpy as np
import pytest
from skimage import data

from fontclipstyler_core import Lettering, Photo, UserError, erase
from fontclipstyler_core.lettering.box import Box
from tests.signs import changed, distance_from, letter_height, make_sign
from training.scenes import Finish, letter

WHITE, RED = np.ones(3, np.float32), np.array([0.8, 0.1, 0.1], np.float32)
INK = make_sign((("OPEN", 320, 200, 130),)).mask / np.float32(255)
GRADIENT = np.broadcast_to(np.linspace((0.3, 0.4, 0.5), (0.6, 0.6, 0.4), 640), (400, 640, 3)).astype(np.float32)


def lettered(ground, finish):
    picture, strokes = letter(ground, INK, finish)
    return Photo((picture * 255).round().astype(np.uint8)), (strokes * 255).astype(np.uint8)


@pytest.mark.parametrize(
    "effects",
    [{}, {"backing": (6, WHITE)}, {"shadow": (7, 8, 2, 0.7)}, {"extrusion": (9, 6, RED / 3)}, {"glow": (6, WHITE)}],
    ids=lambda effects: next(iter(effects), "plain"),
)
def test_letters_go_with_their_trim_and_leave_no_ghost(effects):
    photo, mask = lettered(GRADIENT, Finish(RED, **effects))
    result = erase(photo, Lettering.from_mask(mask))
    assert np.abs(result.pixels - GRADIENT * 255).max() < 9
    assert distance_from(mask)[changed(photo, result)].max() <= letter_height(mask) / 2


@pytest.mark.parametrize("texture", [data.brick, data.gravel])
def test_the_ground_keeps_its_texture(texture):
    ground = np.dstack([np.tile(texture(), 2)[:400, :640] / np.float32(255)] * 3)
    photo, mask = lettered(ground, Finish(RED))
    result, smeared = erase(photo, Lettering.from_mask(mask)).pixels, cv2.inpaint(photo.pixels, mask, 3, 1)
    true, ours, theirs = (cv2.Laplacian(p, cv2.CV_32F)[mask == 255].std() for p in (ground * 255, result, smeared))
    assert ours > 0.5 * true and ours > 1.5 * theirs
    assert np.ptp(result[mask > 0], axis=1).max() < 4


def test_a_narrow_plate_behind_the_letters_stays():
    ground = GRADIENT.copy()
    rows, columns = np.nonzero(INK)
    ground[rows.min() - 14 : rows.max() + 14, columns.min() - 14 : columns.max() + 14] = 0.95
    photo, mask = lettered(ground, Finish(RED))
    assert np.abs(erase(photo, Lettering.from_mask(mask)).pixels - ground * 255).mean(2)[mask > 0].max() < 15


def test_a_line_that_is_left_out_is_neither_touched_nor_copied():
    sign = make_sign((("OPEN", 320, 150, 130), ("SALE", 320, 268, 130)))
    result = erase(sign.photo, Lettering.from_mask(sign.mask, [Box(320, y, 400, 110) for y in (150, 268)]).select([1]))
    assert not changed(sign.photo, result)[sign.masks[1] > 0].any()
    assert result.pixels[sign.masks[0] > 0].max() < 125


def test_letters_on_a_transparent_ground_leave_it_clear(sign, lettering):
    assert erase(Photo(np.zeros_like(sign.photo.pixels), sign.mask), lettering).alpha.max() == 0


def test_a_photo_without_text_is_refused(sign):
    with pytest.raises(UserError, match="No text was found"):
        erase(sign.photo, Lettering(sign.photo.size, ()))
