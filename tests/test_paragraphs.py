"""Blocks of several lines are wrapped and aligned as they were, inside their bubble."""

import cv2
import numpy as np
import pytest

from fontclipstyler_core import Document, read_blocks, read_lines, render, replace
from fontclipstyler_core.document import replacing
from tests.lettered import ink_of, lettered
from tests.signs import changed

CENTRED = [("WE SHOULD LEAVE", 130, 100, 26), ("BEFORE THE LAST", 135, 135, 26), ("TRAIN IS GONE.", 156, 170, 26)]
COLUMNS = [("明日の朝に", 250, 70, 30), ("駅前の公園で", 195, 70, 30), ("待ってるよ", 140, 70, 30)]
FURIGANA = [("あした", 273, 80, 13), ("こうえん", 218, 166, 13)]


def bubble(size):
    ground = np.full((size[1], size[0], 3), 190, np.uint8)
    return cv2.ellipse(ground, (np.divide(size, 2).tolist(), np.subtract(size, 30).tolist(), 0), (255,) * 3, -1)


@pytest.fixture(scope="module")
def speech():
    return lettered(CENTRED, (520, 250), ground=bubble((520, 250)))


@pytest.fixture(scope="module")
def manga():
    return lettered(COLUMNS + FURIGANA, (400, 330), "Noto Sans CJK JP", stacked=True, ground=bubble((400, 330)))


def test_a_longer_paragraph_is_wrapped_and_centred_in_its_bubble(speech):
    text = "WIR SOLLTEN GEHEN, BEVOR DER LETZTE ZUG WEG IST."
    edit = replace(*speech, text, box=(105, 55, 415, 195))
    rows = edit.lettering.lines
    assert " ".join(read_lines(edit.picture, edit.lettering)) == text
    assert len(rows) >= 3 and min(row.height for row in rows) >= 15
    assert np.abs([row.box.x - 260 for row in rows]).max() < 5
    assert (bubble((520, 250))[edit.lettering.mask > 0] == 255).all()


def test_a_paragraph_that_is_flush_left_stays_so_at_its_own_size():
    photo, lettering = lettered([("Please keep the", 60, 90, 30), ("gate shut", 60, 128, 30)])
    rows = render(Document.of(photo, lettering).reworded(1, "Dogs must be held on a lead here")).new_lines
    assert len(rows) > 1 and np.abs([row.left - lettering.lines[0].left for row in rows]).max() <= 3


def test_words_are_found_across_rows_and_only_they_change(speech):
    edit = replace(*speech, "NEXT BUS", find="last train")
    touched = changed(speech[0], edit.picture)
    assert read_lines(edit.picture, edit.lettering) == ["NEXT", "BUS"]
    assert not touched[:108].any() and not touched[:140, :305].any()


def test_a_long_text_is_skimmed_and_the_words_are_still_found(speech, monkeypatch):
    monkeypatch.setattr(replacing, "LONG_TEXT", 0)
    monkeypatch.setattr(replacing, "SHORT_BLOCK", 0)
    block = replacing.replacing(*speech, "NEXT BUS", find="last train").blocks[-1]
    assert block.fate.text == "BEFORE THE NEXT\nBUS IS GONE."


def test_a_correction_typed_as_one_paragraph_keeps_the_rows(speech):
    after = render(Document.of(*speech).reworded(1, "WE SHOULD LEAVE BEFORE THE LAST TRAIN IS DONE.")).picture
    assert 0 < np.ptp(np.nonzero(changed(speech[0], after)), axis=1).max() < 36


def test_columns_become_rows_in_english_and_their_furigana_go(manga):
    photo, lettering = manga
    assert [block["text"] for block in read_blocks(Document.of(*manga))] == ["明日の朝に\n駅前の公園で\n待ってるよ"]
    edit = replace(photo, lettering, "See you at the park tomorrow!", box=(105, 60, 295, 275))
    rows = edit.lettering.lines
    assert " ".join(read_lines(edit.picture, edit.lettering)) == "See you at the park tomorrow!"
    assert not any(row.box.vertical for row in rows) and max(row.box.length for row in rows) > 0.6 * 190
    assert not ink_of(edit.picture)[cv2.dilate(edit.lettering.mask, np.ones((3, 3))) == 0].any()


def test_furigana_go_with_their_word_and_the_others_stay(manga):
    after = replace(*manga, "広場", find="公園").picture
    assert not ink_of(after)[160:230, 213:228].any()
    assert not changed(manga[0], after)[:, 230:].any()


def test_rows_in_a_tall_bubble_become_columns_in_japanese():
    runs = [(word, 160, 110 + 36 * row, 28) for row, word in enumerate(["SEE", "YOU", "HERE", "SOON"])]
    photo, lettering = lettered(runs, (400, 330), ground=bubble((400, 330)))
    columns = render(Document.of(photo, lettering).reworded(1, "またここで会おうね")).new_lines
    assert len(columns) > 1 and all(column.box.vertical for column in columns)
    assert columns[0].box.x > columns[1].box.x
