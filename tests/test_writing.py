import gc
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st

from fontclipstyler_core import Photo, UserError, open_font, read_lines, write
from fontclipstyler_core.editing.write.placement import Placement
from fontclipstyler_core.editing.write.writing import fit_text
from fontclipstyler_core.fonts import library
from fontclipstyler_core.fonts.shaping import Spacing, language_of, shape
from fontclipstyler_core.lettering.box import Box
from tests.signs import changed, distance_from, mean_colour, overlap

WALL = Photo(np.full((300, 500, 3), 200, np.uint8))
BOX = (40, 60, 460, 240)
SAMPLES = ["Crème brûlée", "Привет", "Ελλάδα", "ラーメン屋", "欢迎光临", "안녕하세요", "مرحبا", "नमस्ते", "สวัสดี", "שלום"]


def numbers(text, **spacing):
    return [glyph.number for glyph in shape(text, library.default_font(), Spacing(**spacing))[0]]


@pytest.mark.parametrize("text", SAMPLES)
def test_a_fresh_install_writes_each_script(text, monkeypatch):
    monkeypatch.setattr(library, "installed", list)
    assert 0 not in numbers(text)
    assert 0.05 < changed(WALL, write(WALL, text, BOX).picture)[60:240, 40:460].mean() < 0.8


def test_arabic_joins_and_runs_from_the_right_around_a_number():
    assert not set(numbers("ببب")) >= set(numbers("ب"))
    assert numbers("ا 12 و")[::-1][:1] == numbers("ا") and numbers("ا 12 و")[2:4] == numbers("ا12")[:2]


def test_a_devanagari_vowel_goes_before_its_consonant_and_conjuncts_form():
    assert numbers("कि")[-1] == numbers("क")[0]
    assert len(numbers("क्ष")) == 1


def test_japanese_runs_down_a_tall_box_with_its_own_punctuation():
    assert all(numbers(f"あ{mark}")[1] != numbers(f"あ{mark}", stacked=True)[1] for mark in "ー、。「")
    edit = write(WALL, "ラーメン", (200, 10, 300, 290))
    assert edit.lettering.lines[0].box.vertical and read_lines(edit.picture, edit.lettering) == ["ラーメン"]


def test_several_lines_are_written_in_the_colour_asked_for():
    edit = write(WALL, "Fresh bread\nevery day", BOX, color="#c0392b")
    assert read_lines(edit.picture, edit.lettering) == ["Fresh bread", "every day"]
    assert np.abs(mean_colour(edit.picture, edit.lettering.mask) - (0xC0, 0x39, 0x2B)).max() < 6


@given(
    st.text("Wijg Äあ国بน\n.", min_size=1, max_size=12), st.integers(0, 300), st.integers(0, 150), st.integers(60, 190)
)
def test_text_stays_inside_its_box(text, left, top, side):
    try:
        outside = changed(WALL, write(WALL, text, (left, top, left + side, top + 140)).picture)
    except UserError as error:
        assert "empty" in str(error) or "too small" in str(error)
        return
    outside[top : top + 140, left : left + side] = False
    assert not outside.any()


@pytest.mark.parametrize("direction", [1, -1])
def test_text_follows_a_stroke_whichever_way_it_was_drawn(direction):
    x = np.arange(40, 460)[::direction]
    stroke = cv2.polylines(np.zeros((300, 500), np.uint8), [np.c_[x, 80 + (x - 250) ** 2 // 400]], False, 255, 9)
    mask = write(WALL, "Over the rainbow", along=stroke).lettering.mask
    assert distance_from(stroke)[mask > 127].max() < 32
    assert np.ptp(np.nonzero(mask)[1]) > 380


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
def test_a_font_file_writes_as_the_same_font_by_name(tmp_path, flavor):
    font = TTFont(next(library.package_folder("fontpkg_lobster").rglob("*.ttf")))
    font.flavor = flavor
    font.save(tmp_path / "私の font.BIN")
    named, filed = (write(WALL, "Menu", BOX, font=open_font(name)) for name in ("lobster", tmp_path / "私の font.BIN"))
    assert overlap(named.lettering.mask, filed.lettering.mask) == 1


@pytest.mark.parametrize("keep", [0, 11, 3000, 200_000])
def test_a_damaged_font_is_refused_in_one_line(tmp_path, keep):
    (tmp_path / "a.ttf").write_bytes(next(library.package_folder("fontpkg_lobster").rglob("*.ttf")).read_bytes()[:keep])
    with pytest.raises(UserError, match="a.ttf is not a font, or it is damaged"):
        open_font(tmp_path / "a.ttf")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("\u200b", {"box": BOX}, "use erase"),
        ("Hi", {"box": BOX, "color": "goldish"}, "not a colour"),
        ("Hi", {}, "in a box, or along a stroke"),
        ("Hi", {"along": np.zeros((300, 500), np.uint8)}, "no stroke"),
        ("مرحبا", {"box": BOX, "vertical": True}, "joined"),
    ],
)
def test_bad_input_gets_one_line(text, options, message):
    with pytest.raises(UserError, match=message):
        write(WALL, text, **options)


def test_a_line_longer_than_harfbuzz_can_draw_is_whole():
    edit = write(Photo(np.full((700, 9000, 3), 200, np.uint8)), "I" * 60, (0, 0, 9000, 700))
    assert cv2.connectedComponents((edit.lettering.mask > 127).view(np.uint8))[0] == 61


def test_text_with_no_place_given_keeps_off_the_text_that_is_there():
    there = write(WALL, "MIDDLE", (40, 100, 460, 200))
    new = write(there.picture, "New", Placement.clear_of(there.lettering).box.corners[[0, 2]].ravel())
    assert distance_from(there.lettering.mask)[new.lettering.mask > 0].min() > 5


def test_a_font_is_not_kept_in_memory_after_writing():
    font = library.read_font(next(library.MINCHO.glob("*.otf")))
    holders = sys.getrefcount(font.face)
    write(WALL, "喫茶", BOX, font=replace(font))
    gc.collect()
    afterwards = sys.getrefcount(font.face)
    assert afterwards == holders


def test_brackets_stay_with_their_words_in_text_of_both_directions():
    assert numbers("שלום abc (def)")[:9] == numbers("abc (def)")
    mirrored = numbers("abc (שלום)")
    assert (mirrored[4], mirrored[-1]) == (*numbers("("), *numbers(")"))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("直 骨 髙橋", "ja"),
        ("𠮷野家", "ja"),
        ("森鷗外", "ja"),
        ("欢迎光临", "zh-Hans"),
        ("你好嗎", "zh-Hant"),
        ("直\nです", "ja"),
    ],
)
def test_han_characters_take_the_forms_of_their_language(text, language):
    assert language_of(text) == language


def test_a_rare_japanese_name_does_not_turn_the_rest_chinese():
    assert numbers("直髙")[0] == numbers("直の")[0] != numbers("直欢")[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("コーヒー・ケーキ・サンドイッチ・メニュー", ["コーヒー", "ケーキ", "サンドイッチ", "メニュー"]),
        ("ยินดีต้อนรับสู่ร้านอาหารของเรา", ["ยินดี", "ต้อนรับ", "อาหาร"]),
    ],
)
def test_a_long_line_wraps_between_words(text, words):
    rows = fit_text(text, library.default_font(), Spacing(), Placement(Box(0, 0, 200, 200)))[0].text.split("\n")
    assert len(rows) > 2 and "".join(rows) == text
    assert all(any(word in row for row in rows) for word in words)


@pytest.mark.parametrize("mark", "…—–=")
def test_dots_and_dashes_run_down_a_column(mark):
    mask = write(WALL, f"けど{mark}", (200, 0, 300, 300)).lettering.mask
    _, _, width, height = cv2.boundingRect((mask[217:] > 127).view(np.uint8))  # below the kana
    assert height > 1.2 * width


def test_a_drawn_circle_gives_a_ring_of_text():
    stroke = cv2.circle(np.zeros((300, 500), np.uint8), (250, 150), 100, 255, 9)
    rows, columns = np.nonzero(write(WALL, "ROUND AND ROUND WE GO", along=stroke).lettering.mask > 127)
    assert np.abs(np.hypot(columns - 250, rows - 150) - 100).max() < 25
    assert np.histogram(np.arctan2(rows - 150, columns - 250), 8)[0].all()


def test_the_font_packages_are_read_and_never_imported():
    assert len(library.bundled()) > 30
    assert not [name for name in sys.modules if name.startswith(("fontpkg", "noto_cjk"))]
