"""A translator saves a photo's texts, edits the file, and puts it back."""

import json

import pytest

from fontclipstyler_core import (
    Document,
    UserError,
    open_photo,
    open_texts,
    read_blocks,
    save_mask,
    with_texts,
)
from fontclipstyler_core.cli import main
from tests.lettered import lettered
from tests.signs import changed


def test_the_command_reads_the_blocks_and_puts_an_edited_file_back(sign, sign_file, tmp_path):
    save_mask(sign.mask, mask := tmp_path / "mask.png")
    texts, result, given = tmp_path / "sign.json", tmp_path / "new.png", [str(sign_file), "--mask", str(mask)]
    assert main(["read", *given, "-o", str(texts)]) == 0
    blocks = json.loads(texts.read_bytes())["blocks"]
    assert [(block["number"], block["text"]) for block in blocks] == [(1, "OPEN"), (2, "SALE")]
    texts.write_text(texts.read_text().replace("OPEN", "営業中"), "utf-8-sig", newline="\r\n")
    assert main(["replace", *given, "-o", str(result), "--texts", str(texts)]) == 0
    touched = changed(sign.photo, open_photo(result))
    assert touched[sign.masks[0] > 200].mean() > 0.5 and not touched[blocks[1]["box"][1] :].any()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_an_ordinary_editor_opens(encoding, tmp_path):
    (tmp_path / "a.json").write_text('{"blocks": [{"number": 1, "text": "café\nbar"}]}', encoding, newline="\n")
    assert open_texts(tmp_path / "a.json") == [{"number": 1, "text": "café\nbar"}]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b'{"blocks": [\n{"number": 1 "text": "A"}]}', "a.json, line 2, column 14"),
        (b'{"blocks": [\n\n{"number": 1, "text": "caf\xe9"}]}', "line 3: this is not UTF-8"),
        (b"[]", 'no list of "blocks"'),
        (b'{"blocks": [{"text": "A"}]}', "Entry 1"),
        (b'{"blocks": [{"number": 2, "text": 5}]}', 'Block 2 needs a "text"'),
        (b'{"blocks": [{"number": 2, "text": "A", "box": [1]}]}', '"box" of block 2'),
        (b'{"blocks": [{"number": 7, "text": "A"}]}', "no block 7"),
        (b'{"blocks": [{"number": 1, "text": "A", "box": [0, 0, 20, 20]}]}', "another photo"),
        (b'{"blocks": [{"number": 1, "text": "A"}, {"number": 1, "text": "B"}]}', "listed twice"),
        (b'{"blocks": [{"number": 2, "text": "\\udb80\\udc00"}]}', "Block 2: No font"),
    ],
)
def test_a_broken_file_gets_a_line_that_names_the_place(sign, lettering, contents, message, tmp_path):
    (tmp_path / "a.json").write_bytes(contents)
    with pytest.raises(UserError, match=message):
        with_texts(Document.of(sign.photo, lettering), open_texts(tmp_path / "a.json"))


def test_an_unchanged_file_changes_nothing_and_an_emptied_text_erases(sign, lettering):
    document = Document.of(sign.photo, lettering)
    first, second = read_blocks(document)
    assert with_texts(document, [first, second]) == document
    assert with_texts(document, [first, second | {"text": ""}]) == document.erased([2])


@pytest.mark.parametrize("text", ["Аптека", "출구", "שלום עולם", "ยินดีต้อนรับ"])
def test_a_script_that_cannot_be_read_is_not_passed_off_as_another(text):
    document = Document.of(*lettered([(text, 60, 130, 60)]))
    (block,) = read_blocks(document)
    assert block["text"] == "" and block["unread"]
    assert with_texts(document, [block]) == document
