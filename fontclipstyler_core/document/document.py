"""A document, and the steps that give a new one. No step touches the photo."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fontclipstyler_core.document.blocks import Block, Erase, Fate, Keep, Look, Reword, Write
from fontclipstyler_core.editing.write.placement import Placement
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.typesetting import check_text, require_text
from fontclipstyler_core.imaging.colour import parse_colour
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.blocks import group_lines, in_reading_order
from fontclipstyler_core.lettering.lines import Lettering, Line, check_thickening, require_same_size
from fontclipstyler_core.styling.style import Style

MAX_BLOCKS = 1000
MAX_BLOCK_CHARACTERS = 50_000  # in all its rows
Numbers = Iterable[int] | None  # of blocks; None is all of them


@dataclass(frozen=True)
class Document:
    """The untouched photo plus its blocks of text. Later blocks are painted over earlier ones."""

    photo: Photo
    blocks: tuple[Block, ...] = ()
    # The published methods repaint every pixel. Their result covers the blocks until one of those is changed.
    repainted: Photo | None = None
    title_width: int | None = None  # for a title, whose photo is an empty board: how wide it is saved

    @classmethod
    def of(cls, photo: Photo, lettering: Lettering) -> "Document":
        """With lines that are set alike, one under another, as one block."""
        require_same_size(photo, lettering)
        return cls(photo).with_new_blocks(group_lines(photo, lettering.everything()))

    @classmethod
    def of_lines(cls, photo: Photo, lettering: Lettering) -> "Document":
        """With a block for each line, under the line's own number. Lines that are left out come after them."""
        require_same_size(photo, lettering)
        return cls(photo).with_new_blocks((line,) for line in (*lettering.lines, *lettering.left_out))

    @property
    def lines(self) -> tuple[Line, ...]:
        """All the photo's own text."""
        return tuple(line for block in self.blocks for line in block.lines)

    @property
    def lettering(self) -> Lettering:
        return Lettering.of(self.photo.size, self.lines)

    @property
    def next_number(self) -> int:
        return max((block.number for block in self.blocks), default=0) + 1

    def block(self, number: int) -> Block:
        for block in self.blocks:
            if block.number == number:
                return block
        raise UserError(f"There is no block {number}.")

    def chosen(self, numbers: Numbers) -> tuple[Block, ...]:
        return self.blocks if numbers is None else tuple(map(self.block, numbers))

    def with_blocks(self, blocks: Iterable[Block]) -> "Document":
        """With these blocks, less any that have neither strokes nor added text."""
        kept = tuple(block for block in blocks if block.lines or isinstance(block.fate, Write))
        if len(kept) > MAX_BLOCKS:
            raise UserError(f"A picture can have up to {MAX_BLOCKS} blocks of text. Join some, or crop the photo.")
        return self if kept == self.blocks else replace(self, blocks=kept, repainted=None)

    def with_new_blocks(self, groups: Iterable[tuple[Line, ...]]) -> "Document":
        return self.with_blocks([*self.blocks, *(Block(n, lines) for n, lines in enumerate(groups, self.next_number))])

    def updated(self, changed: Iterable[Block]) -> "Document":
        """With these blocks in the place of those of the same numbers."""
        by_number = {block.number: block for block in changed}
        return self.with_blocks(by_number.get(block.number, block) for block in self.blocks)

    def changed(self, numbers: Numbers, **fields: Any) -> "Document":
        return self.updated(replace(block, **fields) for block in self.chosen(numbers))

    def styled(self, style: Style | None, numbers: Numbers = None, *, name: str = "style") -> "Document":
        """With a style on the blocks, or with None their own look again."""
        return self.changed(numbers, look=Look(style, name) if style else None)

    def with_material(self, style: Style, numbers: Numbers, *, name: str) -> "Document":
        """The same, but a block that has a style keeps its dials."""
        chosen = {block: block.look.style.dials if block.look else style.dials for block in self.chosen(numbers)}
        looks = {dials: Look(replace(style, dials=dials), name) for dials in chosen.values()}
        return self.updated(replace(block, look=looks[dials]) for block, dials in chosen.items())

    def adjusted(self, numbers: Numbers = None, **dials: Any) -> "Document":
        """With some dials turned, on those of the blocks that have a style."""
        looks = {block.look for block in self.chosen(numbers) if block.look}
        turned = {look: replace(look, style=look.style.adjusted(**dials)) for look in looks}
        return self.updated(replace(block, look=turned[block.look]) for block in self.chosen(numbers) if block.look)

    def thickened(self, amount: float, numbers: Numbers = None) -> "Document":
        check_thickening(amount)
        return self.changed(numbers, thickness=amount)

    def erased(self, numbers: Numbers = None) -> "Document":
        """Without the blocks' text. Added text is simply gone."""
        return self.changed(numbers, fate=Erase())

    def restored(self, numbers: Numbers = None) -> "Document":
        """With the blocks as they are in the photo."""
        return self.changed(numbers, fate=Keep(), look=None, thickness=0)

    def reworded(self, number: int, text: str, *, font: Font | None = None, color: str | None = None) -> "Document":
        """With new words in a block. Letters that are the same keep their pixels, unless a font or colour is given."""
        fate = self.block(number).fate
        if isinstance(fate, Write):
            return self.with_fate(number, replace(fate, text=text, font=font, colour=color))
        return self.with_fate(number, Reword(text, font, color))

    def written(
        self,
        text: str,
        placement: Placement,
        *,
        font: Font | None = None,
        color: str | None = None,
        vertical: bool | None = None,
    ) -> "Document":
        """With added text, as a last block."""
        return self.with_blocks(
            [*self.blocks, Block(self.next_number, (), _checked(Write(text, placement, font, color, vertical)))]
        )

    def with_fate(self, number: int, fate: Fate) -> "Document":
        return self.changed([number], fate=_checked(fate))

    def joined(self, numbers: Sequence[int], texts: Sequence[Sequence[str]]) -> "Document":
        """With these blocks as one, which has the first one's number. `texts` are the rows that each shows now."""
        first, *rest = blocks = self.chosen(numbers)
        if not rest or not all(block.lines for block in blocks):
            raise UserError("Pick two or more blocks of the photo's own text to join. Added text cannot be joined.")
        own_rows = zip(blocks, texts, strict=True)
        rows = {line: row for block, own in own_rows for line, row in zip(block.lines, own, strict=True)}
        # A line that cannot be read shows an empty row too. An erased one must differ from it, to stay erased.
        reads = {
            line: said or "-" * (not block.shows_text)
            for block in blocks
            for line, said in zip(block.lines, block.rows_read, strict=True)
        }
        lines, fates = in_reading_order(list(rows)), [block.fate for block in blocks]
        fate = first.fate
        if len(set(fates)) > 1 or isinstance(fate, Reword):
            model = next((fate for fate in fates if isinstance(fate, Reword)), Reword(""))
            fate = replace(model, text="\n".join(rows[line] for line in lines), within=None, picked=None)
        said = "\n".join(reads[line] for line in lines).rstrip() if isinstance(fate, Reword) else None
        look = next((block.look for block in blocks if block.look), None)
        whole = Block(first.number, lines, fate, look, first.thickness, said or None)
        return self.updated([whole, *(replace(block, lines=()) for block in rest)])

    def split(self, number: int, rows: Sequence[str]) -> "Document":
        """With each line of a block as a block of its own, which looks as it did. `rows` are what they show now."""
        block = self.block(number)
        numbers, pieces = [number, *range(self.next_number, self.next_number + len(rows))], []
        for own_number, line, row, reads in zip(numbers, block.lines, rows, block.rows_read, strict=False):
            fate = block.fate
            if isinstance(fate, Reword):
                fate = replace(fate, text=row, picked=None)
            pieces.append(replace(block, number=own_number, lines=(line,), fate=fate, reads=reads))
        return self.with_blocks(
            piece for old in self.blocks for piece in (pieces if old is block and pieces else [old])
        )


def _checked(fate: Fate) -> Fate:
    if not isinstance(fate, Reword | Write):
        return fate
    if fate.colour:
        parse_colour(fate.colour)
    if isinstance(fate, Write) or len(fate.text) > MAX_BLOCK_CHARACTERS or not fate.text.strip():
        return replace(fate, text=require_text(fate.text, fate.font))
    # An empty first or last row erases its line, so it must keep its place.
    text = "\n".join(check_text(row, fate.font) for row in fate.text.split("\n"))
    return replace(fate, text=text if text.strip() else require_text(""))
