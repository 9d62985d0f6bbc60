import cv2
import numpy as np
import pytest
from skimage import data

from fontclipstyler_core import Lettering, Photo, UserError, erase, find_lettering
from fontclipstyler_core.lettering.box import Box
from tests import lettered as printed
from tests.signs import changed, distance_from, letter_height, make_sign
from training.scenes import Finish, grow, letter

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


def erased(pixels):
    return erase(Photo(pixels), find_lettering(Photo(pixels))).pixels.astype(int)


def column_on(ground, outline):
    """Japanese lettering with a white outline of this width, and all that it covers."""
    _, lettering = printed.lettered(
        [("風の強い日だった", 150, 30, 32)], ground.shape[1::-1], "Noto Sans CJK JP Bold", stacked=True
    )
    ink = lettering.mask / np.float32(255)
    picture, _ = letter(ground / np.float32(255), ink, Finish(0 * RED, backing=(outline, WHITE)))
    return (picture * 255).round().astype(np.uint8), grow(ink, outline) > 0.5


def test_a_thick_white_outline_on_a_picture_goes_with_its_letters():
    ground = data.chelsea()[:, 100:400].repeat(2, 0)[100:440]
    pixels, covered = column_on(ground, 5)
    assert np.abs(erased(pixels) - ground)[covered].mean() < 20


@pytest.mark.parametrize("outline", [0.01, 4])
def test_screentone_goes_on_through_the_letters(outline):
    rows, columns = np.indices((340, 300))
    dots = np.cos((rows + columns) * np.pi / 4) + np.cos((rows - columns) * np.pi / 4) > 0.9
    ground = np.dstack([np.where(dots, np.uint8(20), np.uint8(255))] * 3)
    pixels, covered = column_on(ground, outline)
    assert np.abs(erased(pixels) - ground)[covered].mean() < 5


def test_furigana_go_with_their_column():
    runs = [
        ("今夜は花火を見よう", 150, 30, 30),
        ("こんや", 172, 36, 13),
        ("はなび", 172, 128, 13),
        ("み", 172, 222, 13),
    ]
    photo, _ = printed.lettered(runs, (300, 340), "Noto Sans CJK JP", stacked=True)
    assert erased(photo.pixels).min() > 245


def test_a_frame_and_a_rule_that_touch_the_letters_stay():
    ground = np.full((240, 520, 3), 255, np.uint8)
    cv2.rectangle(ground, (40, 30), (440, 100), printed.INK, 2)
    cv2.line(ground, (20, 181), (500, 181), printed.INK, 2)
    photo, _ = printed.lettered([("NEXT MORNING", 39, 60, 32), ("Signed by the payer", 70, 180, 36)], ground=ground)
    result, lines = erased(photo.pixels)[..., 0], ground[..., 0] < 128
    assert np.mean(result[:140][lines[:140]] < 128) > 0.95 and np.mean(result[140:][lines[140:]] < 128) > 0.95
    assert np.mean(result[~lines] < 200) < 0.001


def test_a_shadow_that_lies_apart_from_its_letters_goes_with_them():
    ground = np.dstack([np.tile(data.brick(), 2)[:400, :640] / np.float32(255)] * 3) * np.float32((1.5, 0.9, 0.7))
    photo, mask = lettered(ground.clip(0, 1), Finish(WHITE, shadow=(24, 22, 1.5, 0.6)))
    shadow = (np.roll(mask, (22, 24), (0, 1)) == 255) & (mask == 0)
    assert erase(photo, Lettering.from_mask(mask)).pixels[shadow].mean() > 0.93 * 255 * ground.clip(0, 1)[shadow].mean()


def test_a_letter_that_the_mask_leaves_out_stays():
    photo, mask = lettered(GRADIENT, Finish(RED))
    _, labels = cv2.connectedComponents(mask)
    last = labels == labels[200][labels[200] > 0][-1]
    assert not changed(photo, erase(photo, Lettering.from_mask(mask * ~last)))[last & (mask > 127)].any()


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
