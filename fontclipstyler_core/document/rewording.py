"""Reword a document's blocks, each either row by row or as a paragraph."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fontclipstyler_core.document.blocks import Block, Reword
from fontclipstyler_core.editing.erase.erasing import Erasure, erase_line, erasing_window
from fontclipstyler_core.editing.letters import too_small
from fontclipstyler_core.editing.reword import paragraphs, replacing, selection
from fontclipstyler_core.editing.reword.composing import Type
from fontclipstyler_core.editing.reword.cutting import CutLine, cut_line, sure_text
from fontclipstyler_core.editing.reword.replacing import Job, Layout, Reworded, Setting
from fontclipstyler_core.editing.reword.study import Letter, Study, design_of, has_letters, spare_letters, study_line
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, intersection
from fontclipstyler_core.lettering.blocks import furigana_in, main_lines, set_alike
from fontclipstyler_core.lettering.lines import Line, lines_in
from fontclipstyler_core.lettering.recognition import Reading, read_line

KIN = 8  # lines of a block that are looked at to choose its font


class Rewordings:
    """All of one document's. `call(work, *arguments)` gives `work(photo, *arguments)`, perhaps from memory."""

    def __init__(
        self,
        photo: Photo,
        call: Callable[..., Any],
        blocks: Sequence[Block],
        erased: Sequence[Line],
    ) -> None:
        self.photo, self._call = photo, call
        self._memory: dict[tuple[Any, ...], Any] = {}
        self._lines = [line for block in blocks for line in block.lines]
        self._said = {line: said for block in blocks for line, said in zip(block.lines, block.rows_read, strict=True)}
        self._showing = [line for block in blocks if block.shows_text for line in block.lines]
        changes = {block: self._changes(block, block.fate) for block in blocks if isinstance(block.fate, Reword)}
        self._erased, self._going = erased, [line for rows in changes.values() for line in rows]
        self.results: dict[int, Reworded] = {}
        self.erasures: dict[Line, Erasure] = {}  # of only those strokes that go
        for block, rows in changes.items():
            assert isinstance(block.fate, Reword)
            self._reword(block, block.fate, rows)

    def staying(self, block: Block) -> tuple[Line, ...]:
        """The block's lines in which nothing changes."""
        return tuple(line for line in block.lines if block.shows_text and line not in self.erasures)

    def _once(self, work: Callable[..., Any], *arguments: Any) -> Any:
        if (key := (work, *arguments)) not in self._memory:
            self._memory[key] = self._call(work, *arguments)
        return self._memory[key]

    def _reading(self, line: Line) -> Reading:
        return self._once(read_line, line)

    def _old(self, line: Line) -> str:
        return self._said[line] or self._reading(line).text

    def _sure(self, line: Line) -> str:
        return self._said[line] or self._once(sure_text, line, self._reading(line))

    def _cut(self, line: Line, new: str = "") -> CutLine:
        """A guess at what the line says is believed if the new text bears it out."""
        text = self._old(line) if selection.is_borne_out(self._old(line), new) else self._sure(line)
        return self._once(cut_line, line, self._reading(line), text)

    def _is_rebroken(self, block: Block, fate: Reword) -> bool:
        """Whether the text has another number of rows than the block."""
        return fate.text.count("\n") + 1 not in (len(block.lines), len(main_lines(block.lines)))

    def _corrected_rows(self, block: Block, fate: Reword) -> list[str] | None:
        main = main_lines(block.lines)
        return selection.broken_like([self._old(line) for line in main], fate.text) if len(main) > 1 else None

    def _changes(self, block: Block, fate: Reword) -> dict[Line, Job]:
        """The lines that are not to stay as they are, if each is given a row."""
        rows, is_rebroken = selection.rows_for(block.lines, fate.text), self._is_rebroken(block, fate)
        rows = is_rebroken and self._corrected_rows(block, fate) or rows
        changes, start = {}, 0
        for line, row in zip(main_lines(block.lines), rows, strict=False):
            start = max(fate.text.find(row, start), start)
            job, start = _job(block, fate, row, start), start + len(row)
            if row:  # words that are asked for as they stand are still the new text, for a look to go on
                is_asked_for = fate.font or fate.colour or fate.picked or not fate.keep_same_words
                is_changed = row != self._old(line) or bool(is_asked_for) and any(job.picked)
            else:  # a line that cannot be read is shown as an empty row, so there an empty row is no change
                is_changed = is_rebroken or bool(self._sure(line))
            if is_changed:
                changes[line] = job
        furigana = [line for line, owner in furigana_in(block.lines).items() if owner in changes]
        return changes | dict.fromkeys(furigana, _job(block, fate, "", 0))

    def _erasure(self, line: Line, more: Sequence[Line] = ()) -> Erasure:
        window, going = erasing_window(line, self.photo.size), [*self._erased, *self._going, *more]
        others = tuple(dict.fromkeys(other for other in lines_in(going, window) if other is not line))
        staying = tuple(
            other for other in lines_in(self._lines, window) if other in self._showing and other not in going
        )
        return self._once(erase_line, line, staying, others)

    def _study(self, line: Line, erasure: Erasure, kin: Sequence[Line], text: str) -> Study:
        """Lines of one design get the font of the one that shows it best."""
        cut, characters = self._cut(line, text), "".join(sorted(set(text) - {"\n"}))
        cuts = [self._cut(other, text) for other in kin[:KIN] if set_alike(line, other)] if has_letters(cut) else []
        alike = [other for other in cuts if has_letters(other) and cut.has_design_of(other) is not False]
        lead = max(alike or [cut], key=lambda other: sum(piece.is_sound for piece in other.pieces))
        return self._once(study_line, erasure, cut, self._once(design_of, lead, characters))

    def _type(self, fate: Reword, studies: Sequence[Study], lines: Sequence[Line], text: str) -> Type:
        """With spare letters from other lines in the same design, if these lack any."""
        first, spares = studies[0], list[Letter]()
        lacking = set(filter(str.isalnum, text)) - {letter.character for each in studies for letter in each.letters}
        if first.letters and lacking and fate.keep_same_words and not fate.font:
            others = [other for other in self._lines if other not in lines]
            for other in replacing.likely_donors(self.photo, lines[0], others):
                if lacking & set(self._old(other)) and first.cut.has_design_of(cut := self._cut(other)):
                    spares += self._once(spare_letters, cut, first.match)
                    lacking -= {letter.character for letter in spares if letter.is_sound}
        return Type(tuple(studies), tuple(spares), fate.font, fate.keep_same_words)

    def _setting(self, window: Window, own: Sequence[Line], erasures: dict[Line, Erasure]) -> Setting:
        """What lies around some lines: the ground, with the text that goes taken off it, and the text that shows."""
        near = {line: self._erasure(line) for line in lines_in([*self._erased, *self._going], window)} | erasures
        repairs = tuple(each.repair for each in near.values() if intersection(each.repair.window, window))
        return Setting(repairs, tuple(line for line in lines_in(self._showing, window) if line not in own))

    def _reword(self, block: Block, fate: Reword, changes: dict[Line, Job]) -> None:
        main, is_rebroken = main_lines(block.lines), self._is_rebroken(block, fate)
        erasures = {line: self._erasure(line) for line in changes}
        studies = {line: self._study(line, erasures[line], main, fate.text) for line in changes if changes[line].text}
        # An empty row is a wish to have that line blank, and a row that cannot be read could not be set again.
        is_whole = is_rebroken or all(row.strip() for row in fate.text.split("\n")[: len(main)])
        may_wrap = bool(studies) and is_whole and paragraphs.may_wrap(main, fate.text)
        must_wrap = is_rebroken and not self._corrected_rows(block, fate)
        must_wrap |= len(studies) == len(main) > 1 and paragraphs.is_translation(list(studies.values()), fate.text)
        rows = [] if may_wrap and must_wrap else self._in_rows(block, fate, changes, studies)
        layouts = [layout for _, layout in rows]
        if may_wrap and (must_wrap or paragraphs.may_be_better(list(studies.values()), layouts, len(main))):
            every, paragraph = self._in_a_paragraph(block, fate)
            if must_wrap and not paragraph:
                raise too_small(fate.text)
            if must_wrap or paragraphs.is_better([layout for _, layout in paragraph], layouts, len(main)):
                erasures, rows = every, paragraph
        self._finish(block, erasures, [self._once(replacing.printed, *row) for row in rows])

    def _in_rows(
        self, block: Block, fate: Reword, changes: dict[Line, Job], studies: dict[Line, Study]
    ) -> list[tuple[Setting, Layout]]:
        """Each along its own old line."""
        rows, owners, blank = [], furigana_in(block.lines), [line for line in changes if line not in studies]
        for line, study in studies.items():
            furigana, job = tuple(each for each in owners if owners[each] is line), changes[line]
            setting = self._setting(replacing.rewording_window(line, self.photo.size), [line, *blank], {})
            type_ = self._type(fate, [study], [line], job.text)
            anchor = replacing.anchor_of(line, [other for other in self._lines if other not in (line, *furigana)])
            rows.append((setting, self._once(replacing.lay_out_row, setting, line, type_, job, anchor, furigana)))
        return rows

    def _in_a_paragraph(self, block: Block, fate: Reword) -> tuple[dict[Line, Erasure], list[tuple[Setting, Layout]]]:
        """With all the block's lines erased. There are no rows if the text cannot fit."""
        main, erasures = main_lines(block.lines), {line: self._erasure(line, block.lines) for line in block.lines}
        studies = [self._study(line, erasures[line], main, fate.text) for line in main]
        setting = self._setting(paragraphs.paragraph_window(main, self.photo.size), block.lines, erasures)
        type_, job = self._type(fate, studies, main, fate.text), _job(block, fate, fate.text, 0)
        layouts = self._once(paragraphs.lay_out_paragraph, setting, block.lines, type_, job)
        return erasures, [(setting, layout) for layout in layouts]

    def _finish(self, block: Block, erasures: dict[Line, Erasure], rows: Sequence[Reworded]) -> None:
        self.results[block.number] = result = Reworded.together(rows)
        for line, erasure in erasures.items():
            self.erasures[line] = self._once(
                replacing.sparing, erasure, lines_in(result.unmoved, erasure.repair.window)
            )
        self._showing = [*(line for line in self._showing if line not in erasures), *result.lines, *result.rest]


def _job(block: Block, fate: Reword, text: str, start: int) -> Job:
    """For the part of the block's text that begins at `start`."""
    places = np.arange(start, start + len(text))
    picked = np.any([(places >= first) & (places < end) for first, end in fate.picked or [(0, np.inf)]], 0)
    return Job(text, tuple(picked.tolist()), fate.colour, fate.within, reprinted=bool(block.look or fate.colour))
