"""A document's words as a JSON file, for a translator to edit and put back."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from fontclipstyler_core.document.blocks import Block, Keep, Reword, Write
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.rendering import Renderer
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import AnyPath, writing
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.imaging.windows import bounds_of, union
from fontclipstyler_core.lettering.blocks import main_lines

MAX_BYTES = 4_000_000
SAME_PLACE = 0.5  # the share of two boxes' union that they must have in common
Entry = dict[str, Any]


def read_blocks(document: Document, renderer: Renderer | None = None) -> list[Entry]:
    """What each block says in the picture, and where. A `renderer` of the photo saves reading it again."""
    renderer = renderer or Renderer(document.photo)
    entries = []
    for block in document.blocks:
        entry: Entry = {"number": block.number, "text": words_of(renderer, block), "box": _box(document, block)}
        if is_unread(renderer, block):
            main = main_lines(block.lines)
            entry |= {"unread": True, "guess": "\n".join(renderer.reading(line).text for line in main).strip()}
        entries.append(entry)
    return entries


def words_of(renderer: Renderer, block: Block) -> str:
    """What the block says in the picture."""
    return block.fate.text if isinstance(block.fate, Reword | Write) else old_words(renderer, block) * block.shows_text


def is_unread(renderer: Renderer, block: Block) -> bool:
    """Whether it shows the photo's own words, and some of those cannot be read."""
    return isinstance(block.fate, Keep) and not all(old_words(renderer, block).split("\n"))


def old_words(renderer: Renderer, block: Block) -> str:
    """What it says in the photo: a row for each line, which is empty where the line cannot be read."""
    text = "\n".join(renderer.old_rows(block)[: len(main_lines(block.lines))])
    return text if text.strip() else ""


def save_texts(blocks: list[Entry], path: AnyPath) -> None:
    """With a line for each field, which is easy to edit."""

    def written(entry: Entry) -> str:
        fields = (f'      "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in entry.items())
        return "    {\n" + ",\n".join(fields) + "\n    }"

    with writing(path) as unfinished:
        unfinished.write_text('{\n  "blocks": [\n' + ",\n".join(map(written, blocks)) + "\n  ]\n}\n", "utf-8")


def open_texts(path: AnyPath) -> list[Entry]:
    """In UTF-8 or UTF-16, with or without a byte order mark. Raises UserError, which names the place of any fault."""
    name = Path(path).name
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UserError(f"{name} is too large to be a file of texts.")
        whole = json.loads(data, strict=False)  # which allows a real line break within a text
    except OSError as error:
        raise UserError(f"Cannot read {name}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise UserError(f"{name}, line {line}: this is not UTF-8. Save the file as UTF-8.") from error
    except json.JSONDecodeError as error:
        line, column = error.lineno, error.colno
        raise UserError(
            f"{name}, line {line}, column {column}: this is not JSON. Check the quotes and commas."
        ) from error
    except (ValueError, RecursionError):  # a number of thousands of digits, or lists without end
        whole = None
    if not isinstance(whole, dict) or not isinstance(whole.get("blocks"), list):
        raise UserError(f'{name} has no list of "blocks". Start from the file of texts that was saved for this photo.')
    _check(whole["blocks"])
    return whole["blocks"]


def with_texts(
    document: Document, blocks: list[Entry], renderer: Renderer | None = None, *, font: Font | None = None
) -> Document:
    """With each listed block saying its `text`. An emptied text erases its block, and the rest are left alone."""
    _check(blocks)
    renderer, done = renderer or Renderer(document.photo), set[int]()
    for entry in blocks:
        block, text = _block_for(document, entry), entry["text"].replace("\r\n", "\n")
        if block.number in done:
            raise UserError(f"Block {entry['number']} is listed twice. Keep one of them.")
        done.add(block.number)
        if text == words_of(renderer, block):
            continue
        own_font, colour = font or getattr(block.fate, "font", None), getattr(block.fate, "colour", None)
        if entry.get("reads") and block.lines:
            document = document.changed([block.number], reads=entry["reads"])
        if block.lines and text == old_words(renderer, document.block(block.number)) and text:
            document = document.with_fate(block.number, Keep())
        elif not text.strip():
            document = document.erased([block.number])
        else:
            try:
                document = document.reworded(block.number, text, font=own_font, color=colour)
            except UserError as error:
                raise UserError(f"Block {entry['number']}: {error}") from error
    return document


def _check(blocks: list[Any]) -> None:
    for place, entry in enumerate(blocks, 1):
        if not isinstance(entry, dict) or type(entry.get("number")) is not int:
            raise UserError(f'Entry {place} of "blocks" needs a whole "number".')
        number, box, reads = entry["number"], entry.get("box", [0] * 4), entry.get("reads", "")
        if not isinstance(entry.get("text"), str):
            raise UserError(f'Block {number} needs a "text" in quotes.')
        if not isinstance(reads, str) or len(reads) > 2000:
            raise UserError(f'The "reads" of block {number} must be a short text in quotes.')
        if not isinstance(box, list) or len(box) != 4 or not all(type(n) in (int, float) and abs(n) < 1e7 for n in box):
            raise UserError(f'The "box" of block {number} must be four numbers.')


def _box(document: Document, block: Block) -> list[int]:
    if isinstance(block.fate, Write):
        return list(bounds_of(block.fate.placement.window(document.photo.size)))
    return list(map(int, bounds_of(union(line.window for line in block.lines))))


def _block_for(document: Document, entry: Entry) -> Block:
    """By its box where it has one, so that another photo's file is not put on this one."""
    if "box" not in entry:
        return document.block(entry["number"])

    def shared(block: Block) -> float:
        boxes = np.array([_box(document, block), entry["box"]], float)
        common = np.prod((boxes[:, 2:].min(0) - boxes[:, :2].max(0)).clip(0))
        return float(common / max(np.abs(np.prod(boxes[:, 2:] - boxes[:, :2], 1)).sum() - common, 1))

    best = max(document.blocks, key=lambda block: (shared(block), block.number == entry["number"]), default=None)
    if best is None or shared(best) < SAME_PLACE:
        raise UserError(f"This photo has no text in the box of block {entry['number']}. Is the file for another photo?")
    return best
