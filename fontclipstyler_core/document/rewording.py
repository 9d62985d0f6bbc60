"""Reword a document's blocks: choose between keeping their rows and setting them as a paragraph, and gather the type."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fontclipstyler_core.document.blocks import Block, Reword
from fontclipstyler_core.editing.erase.erasing import Erasure, erase_line, erasing_window
from fontclipstyler_core.editing.reword import paragraphs, replacing, selection
from fontclipstyler_core.editing.reword.composing import Type
from fontclipstyler_core.editing.reword.cutting import CutLine, cut_line
from fontclipstyler_core.editing.reword.replacing import Job, Reworded, Setting
from fontclipstyler_core.editing.reword.study import Study, design_of, has_letters, spare_letters, study_line
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, intersection
from fontclipstyler_core.lettering.blocks import furigana_in, set_alike
from fontclipstyler_core.lettering.lines import Line, lines_in
from fontclipstyler_core.lettering.recognition import Reading

MOST_DONORS = 3  # other lines that are searched for letters to copy
SQUEEZED = 0.88  # of its natural width: a row that has less room than this makes its paragraph wrap anew
CRAMPED = 0.6  # and a line alone is broken into rows


class Rewordings:
    """All of one document's. `call(work, *arguments)` gives `work(photo, *arguments)`, perhaps from memory."""

    def __init__(
        self,
        photo: Photo,
        call: Callable[..., Any],
        read: Callable[[Line], Reading],
        blocks: Sequence[Block],
        erased: Sequence[Line],
    ) -> None:
        self.photo, self._call, self._read = photo, call, read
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
        if (line,) not in self._memory:
            self._memory[line,] = self._read(line)
        return self._memory[line,]

    def _old(self, line: Line) -> str:
        return self._said[line] or self._reading(line).text

    def _cut(self, line: Line) -> CutLine:
        return self._once(cut_line, line, self._reading(line), self._old(line))

    def _changes(self, block: Block, fate: Reword) -> dict[Line, Job]:
        """The lines that are not to stay as they are, if each is given a row."""
        small = furigana_in(block.lines)
        main = [line for line in block.lines if line not in small]
        rows = selection.rows_for(block.lines, fate.text)
        if len(main) > 1 and fate.text.count("\n") + 1 not in (len(main), len(block.lines)):
            rows = selection.broken_like([self._old(line) for line in main], fate.text) or rows
        changes, start = {}, 0
        for line, row in zip(main, rows, strict=False):
            start = max(fate.text.find(row, start), start)
            job = _job(block, fate, row, start)
            start += len(row)
            shown = self._said[line] or self._reading(line).sure_text
            is_same = row in (shown, self._old(line)) and (row or not shown)
            redrawn = row and (fate.font or fate.colour or not fate.keep_same_words or fate.picked or fate.within)
            if not is_same or redrawn and any(job.picked):
                changes[line] = job
        # Text that is asked for as it stands is still the new text, for a look to go on.
        return changes | {line: _job(block, fate, "", 0) for line, owner in small.items() if owner in changes}

    def _erasure(self, line: Line, more: Sequence[Line] = ()) -> Erasure:
        window, going = erasing_window(line, self.photo.size), [*self._erased, *self._going, *more]
        others = tuple(dict.fromkeys(other for other in lines_in(going, window) if other is not line))
        staying = tuple(
            other for other in lines_in(self._lines, window) if other in self._showing and other not in going
        )
        return self._once(erase_line, line, staying, others)

    def _study(self, line: Line, erasure: Erasure, kin: Sequence[Line], text: str) -> Study:
        """Lines of one design get the font of the one that shows it best."""
        cut, characters = self._cut(line), "".join(sorted(set(text) - {"\n"}))
        cuts = [self._cut(other) for other in kin[:8] if set_alike(line, other)] if has_letters(cut) else []
        alike = [other for other in cuts if has_letters(other) and cut.has_design_of(other) is not False]
        lead = max(alike or [cut], key=lambda other: sum(piece.is_sound for piece in other.pieces))
        return self._once(study_line, erasure, cut, self._once(design_of, lead, characters))

    def _type(self, fate: Reword, studies: Sequence[Study], lines: Sequence[Line], text: str) -> Type:
        first, spares = studies[0], []
        lacking = set(filter(str.isalnum, text)) - {own.character for each in studies for own in each.letters}
        if first.letters and lacking and fate.keep_same_words and not fate.font:
            for other in replacing.likely_donors(self.photo, lines[0], [o for o in self._lines if o not in lines])[
                :MOST_DONORS
            ]:
                if lacking & set(self._old(other)) and first.cut.has_design_of(cut := self._cut(other)):
                    spares += self._once(spare_letters, cut, first.match)
        return Type(tuple(studies), tuple(spares), fate.font, fate.keep_same_words)

    def _setting(self, window: Window, own: Sequence[Line], erasures: dict[Line, Erasure]) -> Setting:
        """What lies around some lines: the ground, with the text that goes taken off it, and the text that shows."""
        near = {line: self._erasure(line) for line in lines_in([*self._erased, *self._going], window)} | erasures
        repairs = tuple(each.repair for each in near.values() if intersection(each.repair.window, window))
        return Setting(repairs, tuple(line for line in lines_in(self._showing, window) if line not in own))

    def _reword(self, block: Block, fate: Reword, changes: dict[Line, Job]) -> None:
        small = furigana_in(block.lines)
        main = [line for line in block.lines if line not in small]
        rows = {line: job for line, job in changes.items() if job.text}
        erasures = {line: self._erasure(line) for line in changes}
        studies = {line: self._study(line, erasures[line], main, fate.text) for line in rows}
        may_wrap = (
            bool(rows)
            and paragraphs.may_wrap(main)
            and len(rows) + sum(line in small for line in changes) == len(changes)
            or bool(rows)
            and paragraphs.may_wrap(main)
            and fate.text.count("\n") + 1 != len(main)
        )
        layouts = {}
        if not may_wrap or not paragraphs.must_wrap(
            main, list(studies.values()), fate.text, self._is_rebroken(main, fate)
        ):
            for line, job in rows.items():
                own = [line, *(each for each in small if small[each] is line)]
                window = replacing.rewording_window(line, self.photo.size)
                setting = self._setting(window, [*own, *(each for each in changes if not changes[each].text)], erasures)
                type_ = self._type(fate, [studies[line]], [line], job.text)
                furigana = tuple((each, erasures[each]) for each in own[1:])
                anchor = replacing.anchor_of(line, [other for other in self._lines if other not in own])
                layouts[line] = setting, self._once(replacing.lay_out_row, setting, line, type_, job, anchor, furigana)
        squeeze = min((layout.squeeze for _, layout in layouts.values()), default=0)
        results = None
        is_turned = len(main) == 1 and bool(rows) and paragraphs.changes_direction(studies[main[0]], fate.text)
        if may_wrap and (is_turned or squeeze < (SQUEEZED if len(main) > 1 else CRAMPED)):
            results = self._as_paragraph(block, fate, main, [layout for _, layout in layouts.values()])
        if results is None:
            results = erasures, [self._once(replacing.printed, *pair) for pair in layouts.values()]
        self._finish(block, *results)

    def _is_rebroken(self, main: Sequence[Line], fate: Reword) -> bool:
        """Whether the text has other rows than the block, and is no mere correction of it."""
        if fate.text.count("\n") + 1 == len(main):
            return False
        return len(main) == 1 or not selection.broken_like([self._old(line) for line in main], fate.text)

    def _as_paragraph(
        self, block: Block, fate: Reword, main: Sequence[Line], as_rows: Sequence[replacing.Layout]
    ) -> tuple[dict[Line, Erasure], list[Reworded]] | None:
        """None if the rows that it has already are better."""
        erasures = {line: self._erasure(line, block.lines) for line in block.lines}
        studies = [self._study(line, erasures[line], main, fate.text) for line in main]
        setting = self._setting(paragraphs.paragraph_window(main, self.photo.size), block.lines, erasures)
        type_, job = self._type(fate, studies, main, fate.text), _job(block, fate, fate.text, 0)
        layouts = self._once(paragraphs.lay_out_paragraph, setting, block.lines, type_, job)
        if as_rows and not paragraphs.is_better(layouts, as_rows):
            return None
        if not layouts:
            raise replacing.too_small()
        return erasures, [self._once(replacing.printed, setting, layout) for layout in layouts]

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
