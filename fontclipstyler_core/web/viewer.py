"""The result on show: streaming, before and after, its dials, its downloads, and the earlier ones."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import gradio as gr

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.settings import DIALS, Dials
from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.draft import Draft
from fontclipstyler_core.web.masking import QUEUE, Masking
from fontclipstyler_core.web.messages import reporting
from fontclipstyler_core.web.progress import progress
from fontclipstyler_core.web.result import Result, for_screen
from fontclipstyler_core.web.widgets import QUICK, Downloads, Updates, thumbnails

EXPORTS = {"layer": "Letters alone (PNG)", "style": "Style file", "animation": "Animation (GIF)"}
KEPT_PRESETS = 6  # results of saved styles are made again with a click; those of runs are all kept
INVITATION = "Press Start, or click a ready-made style below."


@dataclass
class Shelf:
    """A visitor's results, newest first. It is changed in place, since a run and a click can both add to it."""

    results: list[Result] = field(default_factory=list)
    shown: Result | None = None

    def add(self, result: Result) -> None:
        results = [result, *self.results]
        surplus = [each for each in results if each.moments_path is None and each.dials][KEPT_PRESETS:]
        self.results, self.shown = [each for each in results if each not in surplus], result

    def require_shown(self) -> Result:
        if self.shown is None:
            raise UserError(f"There is no result yet. {INVITATION}")
        return self.shown


class Viewer:
    def __init__(self, masking: Masking) -> None:
        self.masking, self.shelf = masking, gr.State(Shelf())
        self.live = gr.Image(label="Result", show_label=False, buttons=[], interactive=False, elem_id="live")
        self.compare = gr.ImageSlider(
            label="Before and after",
            show_label=False,
            buttons=["fullscreen"],
            slider_position=12,
            visible=False,
            elem_id="compare",
        )
        self.status = gr.HTML(progress(INVITATION), elem_id="status", elem_classes="status", padding=False)
        with gr.Row():
            self.download = gr.Button("Download at full size", variant="primary", interactive=False, min_width=210)
            self.carry_on = gr.Button("Keep this, and restyle other lines", interactive=False, min_width=320)
            self.undo = gr.Button("Undo the edit", visible=False, min_width=140)
        with gr.Accordion("Adjust the look", open=False), gr.Row():
            self.dials = [_slider(dial.name, **dial.metadata) for dial in fields(Dials)]
        with gr.Accordion("Save more", open=False), gr.Row():
            self.exports = {kind: gr.Button(label, size="sm") for kind, label in EXPORTS.items()}
        self.history = thumbnails("history", None, visible=False)
        self.outputs = [self.live, self.compare, self.status, self.download, self.carry_on, self.undo, self.history]

    def connect(self, downloads: Downloads) -> None:
        self.history.select(self.show_earlier, self.shelf, [*self.outputs, *self.dials], **QUICK)
        turned = [dial.input for dial in self.dials]
        gr.on(turned, reporting(self.adjust), [self.shelf, *self.dials], self.compare, **QUICK)
        changed = [*self.masking.outputs, *self.outputs]
        self.carry_on.click(reporting(self.build_on), self.shelf, changed, show_progress_on=self.status, **QUEUE)
        for kind, button in {"picture": self.download, **self.exports}.items():
            downloads.offer(button.click, _exporter(kind), [self.shelf])

    def show(self, shelf: Shelf) -> Updates:
        result = shelf.require_shown()
        return self._history(shelf) | {
            self.live: gr.update(visible=False),
            self.compare: gr.update(value=(result.before, result.after), visible=True),
            self.download: gr.update(interactive=True),
            self.carry_on: gr.update(interactive=True),
        }

    def show_with_dials(self, shelf: Shelf) -> Updates:
        result = shelf.require_shown()
        dials = dict(zip(self.dials, vars(result.dials or Dials()).values(), strict=True))
        return self.show(shelf) | dials | {self.status: progress(result.caption.capitalize())}

    def show_picture(self, picture: str) -> Updates:
        return {self.live: gr.update(value=picture, visible=True), self.compare: gr.update(visible=False)}

    def work_on(self, draft: Draft, shelf: Shelf, request: gr.Request) -> Updates:
        """Another photo takes the mask's place and the result's. Earlier results stay in the gallery."""
        shelf.shown, shelf.results = None, [kept for kept in shelf.results if kept.made_path.exists()]
        idle = {button: gr.update(interactive=False) for button in (self.download, self.carry_on)}
        picture = self.show_picture(for_screen(draft.photo, Desk(request)))
        words = (
            INVITATION
            if draft.corrected().lines
            else "No letters are chosen. Choose lines, brush some, or write new ones."
        )
        others = {self.status: progress(words), self.undo: gr.update(visible=bool(draft.earlier))}
        return self.masking.show(draft, request) | picture | idle | self._history(shelf) | others

    def show_earlier(self, shelf: Shelf, event: gr.SelectData) -> Updates:
        shelf.shown = shelf.results[event.index]
        return self.show_with_dials(shelf)

    def _history(self, shelf: Shelf) -> Updates:
        others = any(result is not shelf.shown for result in shelf.results)
        return {self.history: gr.update(value=[(r.after, r.caption) for r in shelf.results], visible=others)}

    def adjust(self, request: gr.Request, shelf: Shelf, *dials: float) -> Any:
        old = shelf.shown
        if old is None or old.dials is None:
            return gr.skip()
        new = replace(old, dials=Dials(**dict(zip(DIALS, dials, strict=True)))).previewed(Desk(request))
        shelf.results, shelf.shown = [new if result is old else result for result in shelf.results], new
        return new.before, new.after

    def build_on(self, shelf: Shelf, request: gr.Request) -> Updates:
        """The result becomes the photo, with the lines that it left out chosen."""
        result, desk = shelf.require_shown(), Desk(request)
        draft = replace(result.draft.the_rest(desk), photo_path=desk.keep(result.picture()))
        return self.work_on(draft, shelf, request)


def _slider(name: str, low: float, high: float, meaning: str) -> gr.Slider:
    label = name.replace("_", " ").capitalize()
    return gr.Slider(low, high, getattr(Dials, name), step=0.05, label=label, info=meaning, min_width=290)


def _exporter(kind: str) -> Callable[..., Path]:
    def export(shelf: Shelf, request: gr.Request) -> Path:
        return shelf.require_shown().export(kind, Desk(request))

    return export
