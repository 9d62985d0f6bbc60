"""The tabs that reword, write and erase. Each edit's result becomes the photo, so the next one builds on it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import gradio as gr

import fontclipstyler_core as core
from fontclipstyler_core.editing.edit import Edit
from fontclipstyler_core.editing.placing import around_mark, clear_band
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font, read_font
from fontclipstyler_core.fonts.library import font_named
from fontclipstyler_core.lettering.lines import Lettering, Line
from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.draft import Brushwork, Draft
from fontclipstyler_core.web.masking import QUEUE, Masking, current, ready
from fontclipstyler_core.web.messages import reporting
from fontclipstyler_core.web.progress import progress
from fontclipstyler_core.web.result import Result
from fontclipstyler_core.web.viewer import Shelf, Viewer
from fontclipstyler_core.web.widgets import QUIET, Updates, drop_zone

ROWS = 8  # lines on offer at once
NO_LINES = "No text was found in this photo. Brush over the letters, and press Reword."
AUTOMATIC = "Automatic"
IN_BOX, ALONG = "In the box around it", "Along it"
DIRECTIONS = {"Automatic": None, "Across": False, "Downwards": True}


@dataclass(frozen=True)
class Offered:
    """A line that the visitor can type over."""

    x: float
    y: float
    text: str


class Reworking:
    """Made among the tabs. The font's controls come after them, from `add_font_choice`."""

    def __init__(self, masking: Masking) -> None:
        self.masking = masking
        with gr.Tab("Reword") as self.reword_tab:
            self.offered, self.open = gr.State(()), gr.State(False)  # directly among the tabs, they would count as two
            self.hint = gr.Markdown("Reading the lines…", elem_classes="hint")
            with gr.Row(elem_id="rows"):
                self.rows = [
                    gr.Textbox(max_lines=1, visible=False, min_width=260, interactive=True) for _ in range(ROWS)
                ]
            self.reword = gr.Button("Reword", variant="primary")
        with gr.Tab("Write") as self.write_tab:
            with gr.Row(equal_height=True):
                self.text = gr.Textbox(
                    "", label="New text", placeholder="Any script, one line or several", lines=2, scale=3
                )
                self.colour = gr.Textbox(
                    "", label="Colour", placeholder="white, gold, #c0392b", max_lines=1, min_width=120
                )
            with gr.Row():
                info = "Mark the place on the photo with the brush's green colour"
                self.placing = gr.Radio([IN_BOX, ALONG], value=IN_BOX, label="Where", info=info)
                info = "Japanese runs down a tall place by itself"
                self.direction = gr.Radio(list(DIRECTIONS), value="Automatic", label="Direction", info=info)
            self.write = gr.Button("Write", variant="primary")
        with gr.Tab("Erase") as self.erase_tab:
            gr.Markdown("Removes the pink letters, with their outline and shadow.", elem_classes="hint")
            self.erase = gr.Button("Erase the letters", variant="primary")

    def add_font_choice(self) -> None:
        with gr.Accordion("Font", open=False, visible=False, elem_id="font-choice") as self.font_fold:
            info = "Automatic is the nearest to the old letters, or a bold sans for new ones"
            self.font_name = gr.Dropdown([AUTOMATIC, *core.font_names()], value=AUTOMATIC, label="Font", info=info)
            self.font_file = drop_zone("font-file", "Or a font file")
            info = "Helps to find the font of a line that is misread, or in a script that cannot be read"
            self.really = gr.Textbox("", label="What the line really says", max_lines=1, info=info)

    def connect(self, viewer: Viewer, restyle_tab: gr.Tab) -> None:
        self.viewer, masking = viewer, self.masking
        for tab in (restyle_tab, self.reword_tab, self.write_tab, self.erase_tab):
            reads, writes = tab is self.reword_tab, tab in (self.reword_tab, self.write_tab)
            tab.select(lambda a=reads, b=writes: (a, gr.update(visible=b)), None, [self.open, self.font_fold], **QUIET)
        self.font_name.input(lambda: None, None, self.font_file, **QUIET)  # a file would overrule the choice
        asked, reading = [self.open, self.offered], [self.offered, self.hint, self.really, *self.rows]
        opened = masking.with_brushwork(self.open.change)
        for event, inputs in ((opened, asked + masking.inputs), (masking.edition.change, asked)):
            event(reporting(self.read), inputs, reading, trigger_mode="always_last", **QUEUE)

        work, font = [*masking.inputs, viewer.shelf], [self.font_name, self.font_file]
        events: tuple[tuple[list, Any, list], ...] = (
            (
                [self.reword.click, *(row.submit for row in self.rows)],
                self.retype,
                [*font, self.really, self.offered, *self.rows],
            ),
            ([self.write.click], self.put, [*font, self.text, self.colour, self.placing, self.direction]),
            ([self.erase.click], self.remove, []),
        )
        outputs = [*masking.outputs, *viewer.outputs, *reading]
        for triggers, handler, inputs in events:  # in the masks' queue, or a slow edit could bring back an old photo
            event = masking.with_brushwork(partial(gr.on, triggers))
            event(reporting(handler), work + inputs, outputs, show_progress_on=viewer.status, **QUEUE)
        viewer.undo.click(reporting(self.go_back), viewer.shelf, outputs, show_progress_on=viewer.status, **QUEUE)

    def read(self, request: gr.Request, is_open: bool, before: tuple[Offered, ...], brushwork: Brushwork = None) -> Any:
        """Offer the chosen lines, then the largest. What the visitor has typed stays while the lines do."""
        if not is_open:
            return gr.skip()
        chosen = current(brushwork, request).corrected()
        everything = chosen.everything()
        ranked = sorted(
            enumerate(everything.lines, 1), key=lambda pair: (pair[1] in chosen.left_out, -pair[1].prominence)
        )
        numbers = sorted(number for number, _ in ranked[:ROWS])
        lettering = everything.select(numbers)
        texts = core.read_lines(Desk(request).draft.photo, lettering)
        offered = tuple(
            Offered(line.box.x, line.box.y, text) for line, text in zip(lettering.lines, texts, strict=True)
        )
        if offered and offered == before:
            return gr.skip()
        more = " Choose lines on the left to reach the others." * (len(ranked) > ROWS)
        updates: Updates = {row: gr.update(visible=False, value="") for row in self.rows}
        for row, number, text in zip(self.rows, numbers, texts, strict=False):
            updates[row] = gr.update(
                visible=True, value=text, label=f"Line {number}", placeholder="Not read: type its new text"
            )
        return updates | {
            self.offered: offered,
            self.really: "",
            self.hint: f"Type over a word or a whole line.{more}" if offered else NO_LINES,
        }

    def retype(
        self,
        request: gr.Request,
        brushwork: Brushwork,
        shelf: Shelf,
        name: str,
        file: str | None,
        really: str,
        offered: tuple[Offered, ...],
        *typed: str,
    ) -> Updates:
        if not offered:  # there may be brushwork by now
            return self.read(request, True, offered, brushwork)
        draft, font = current(brushwork, request), _font(name, file)
        lettering = draft.corrected().everything()
        changed = [(row, text or "") for row, text in zip(offered, typed, strict=False) if (text or "") != row.text]
        texts = {number: text for row, text in changed if (number := lettering.number_at(row.x, row.y))}
        if not texts:
            raise UserError("Type over a word or a line first.")
        reads = dict.fromkeys(texts, really) if really.strip() and len(texts) == 1 else None
        edit = core.retype(draft.photo, lettering, texts, reads=reads, font=font)
        return self._show(draft, edit, list(edit.lettering.left_out), " ".join(texts.values()), shelf, request)

    def put(
        self,
        request: gr.Request,
        brushwork: Brushwork,
        shelf: Shelf,
        name: str,
        file: str | None,
        text: str,
        colour: str,
        placing: str,
        direction: str,
    ) -> Updates:
        draft = current(brushwork, request)
        marked, everything = draft.marked(brushwork), draft.corrected().everything()
        where: dict[str, Any] = (
            {"along": marked} if placing == ALONG else {"box": around_mark(marked) or clear_band(everything)}
        )
        looks: dict[str, Any]
        looks = {"font": _font(name, file), "color": colour.strip() or None, "vertical": DIRECTIONS[direction]}
        edit = core.write(draft.photo, text, **where, **looks)
        return self._show(draft, edit, list(everything.lines), text, shelf, request)

    def remove(self, request: gr.Request, brushwork: Brushwork, shelf: Shelf) -> Updates:
        draft, lettering = ready(brushwork, request)
        edit = Edit(core.erase(draft.photo, lettering), Lettering(lettering.size, ()))
        return self._show(draft, edit, list(lettering.left_out), "erased", shelf, request)

    def go_back(self, request: gr.Request, shelf: Shelf) -> Updates:
        draft = Desk(request).draft
        return self.viewer.work_on(draft.earlier or draft, shelf, request)

    def _show(
        self, draft: Draft, edit: Edit, others: list[Line], caption: str, shelf: Shelf, request: gr.Request
    ) -> Updates:
        desk = Desk(request)
        after = draft.after(edit, others, desk)
        shelf.add(Result.of_edit(draft, after, " ".join(caption.split()), desk))
        words = (
            "Done. A prompt or a ready-made style now goes on the pink letters." if edit.lettering.lines else "Done."
        )
        done = {self.viewer.status: progress(words), self.viewer.undo: gr.update(visible=True)}
        return self.masking.show(after, request) | self.viewer.show(shelf) | done


def _font(name: str, file: str | None) -> Font | None:
    return read_font(file) if file else None if name == AUTOMATIC else font_named(name)
