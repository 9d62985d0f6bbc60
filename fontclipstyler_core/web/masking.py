"""The mask that every tab works on, and the tools that correct it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import gradio as gr

import fontclipstyler_core as core
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.lettering.overlay import INCLUDED, number_lines
from fontclipstyler_core.raster import fitted
from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.draft import BRUSH_OPACITY, CANVAS, PLACE, SCRIBBLE, Brushwork, Draft
from fontclipstyler_core.web.messages import reporting, tell
from fontclipstyler_core.web.widgets import PRIVATE, QUIET, Downloads, Listener, Updates

NO_TEXT = "No text was found in this photo. Brush over the letters, or scribble over them in blue."
HINT = "**Pink** paints the mask. A **blue** scribble over missed text finds it. **Green** marks where to write."
QUEUE: dict[str, Any] = {"concurrency_id": "mask", **PRIVATE}  # its own, so a mask never waits behind a run
# Two values in quick succession leave the editor with two layers, of which the last takes the brush.
TOP_LAYER = "(editor, caption) => [(editor?.layers ?? []).slice(-1).map(image => ({image, caption}))]"
# Only the last of a slider's quick ticks gets through.
SETTLED = "() => new Promise(done => { clearTimeout(window.settling); window.settling = setTimeout(done, 200) })"


def current(brushwork: Brushwork, request: gr.Request) -> Draft:
    """The visitor's draft, with what they have done in the editor since it was shown."""
    return Desk(request).draft.edited(brushwork, Desk(request))


def ready(brushwork: Brushwork, request: gr.Request, *, needs_text: bool = True) -> tuple[Draft, Lettering]:
    """The photo and its mask as they are now."""
    draft = current(brushwork, request)
    lettering = draft.corrected()
    if needs_text and not lettering.lines:
        empty = "The mask is empty. Choose a line, brush over some letters, or reset the mask."
        raise UserError(empty if draft.lettering.lines else NO_TEXT)
    return draft, lettering


def _note_click(clicks: list[list[int]], event: gr.SelectData) -> None:
    clicks.append(event.index)


class Masking:
    def __init__(self) -> None:
        self.edition = gr.Textbox(visible=False)  # changes whenever a draft is shown
        self.brushwork, self.clicks = gr.Gallery(visible=False), gr.State([])
        gr.Markdown("### 2 · Letters to work on")
        with gr.Tabs():
            with gr.Tab("Brush"):
                colours: list[Any] = [
                    ("#{:02x}{:02x}{:02x}".format(*rgb), BRUSH_OPACITY) for rgb in (INCLUDED, SCRIBBLE, PLACE)
                ]
                self.editor = gr.ImageEditor(
                    label="Mask",
                    show_label=False,
                    format="png",
                    sources=(),
                    transforms=(),
                    layers=False,
                    buttons=["fullscreen"],
                    canvas_size=CANVAS,
                    fixed_canvas=True,
                    height=460,
                    brush=gr.Brush(10, colours, colours[0], "fixed"),
                    eraser=gr.Eraser(24),
                    interactive=True,
                    elem_id="editor",
                )
                gr.Markdown(HINT, elem_classes="hint")
                self.find = gr.Button("Find the text under the blue scribble", size="sm")
            with gr.Tab("Choose lines"):
                self.lines = gr.Image(label="Lines", show_label=False, format="jpeg", buttons=[], elem_id="lines")
                gr.Markdown("Click a line to leave it out, and again to include it.", elem_classes="hint")
                with gr.Row():
                    self.all, self.none = (
                        gr.Button(name, size="sm", min_width=80) for name in ("All lines", "No lines")
                    )
        with gr.Accordion("More mask tools", open=False):
            self.thickness = gr.Slider(-1, 1, 0, step=0.05, label="Thin or thicken")
            with gr.Row():
                self.reset = gr.Button("Reset the mask", size="sm", min_width=110)
                self.save = gr.Button("Save the mask", size="sm", min_width=110)
                self.load = gr.UploadButton("Upload a mask", size="sm", min_width=110)
        self.inputs = [self.brushwork]
        self.outputs = [self.edition, self.editor, self.lines, self.thickness]

    def with_brushwork(self, event: Listener) -> Listener:
        """The same event, once `brushwork` is up to date.

        No handler may take the editor itself: from then on, Gradio would upload it anew at each frame of every run.
        """
        return event(None, [self.editor, self.edition], self.brushwork, js=TOP_LAYER, **PRIVATE).then

    def connect(self, downloads: Downloads) -> None:
        clicked = self.lines.select(_note_click, self.clicks, trigger_mode="multiple", queue=False, **QUIET).then
        slid = self.thickness.input(None, js=SETTLED, **PRIVATE).then
        events: tuple[tuple[Any, Any, list], ...] = (
            (self.with_brushwork(self.find.click), self.apply_edits, self.inputs),
            (self.with_brushwork(clicked), self.toggle_lines, [*self.inputs, self.clicks]),
            (self.with_brushwork(self.all.click), self.include_all, self.inputs),
            (self.with_brushwork(self.none.click), self.include_none, self.inputs),
            (self.with_brushwork(slid), self.thicken, [*self.inputs, self.thickness]),
            (self.reset.click, self.start_over, []),
            (self.load.upload, self.use_mask, [self.load]),
        )
        for event, handler, inputs in events:
            event(
                reporting(handler),
                inputs,
                self.outputs,
                trigger_mode="always_last",
                show_progress_on=self.lines,
                **QUEUE,
            )
        downloads.offer(self.with_brushwork(self.save.click), self.mask_file, self.inputs)

    def show(self, draft: Draft, request: gr.Request) -> Updates:
        draft, editor = draft.shown(Desk(request))
        lines = number_lines(draft.photo, draft.lettering, draft.left_out, max(CANVAS)).pixels
        Desk(request).lay_out(draft)
        return {self.edition: draft.edition, self.editor: editor, self.lines: lines, self.thickness: draft.thickness}

    def start_over(self, request: gr.Request, lettering: Path | None = None) -> Updates:
        draft = Desk(request).draft
        fresh = Draft(
            draft.name, draft.photo_path, draft.found_path, lettering or draft.found_path, earlier=draft.earlier
        )
        return self.show(fresh, request)

    def use_mask(self, path: str, request: gr.Request) -> Updates:
        lettering = core.find_lettering(Desk(request).draft.photo, core.open_mask(path))
        return self.start_over(request, Desk(request).keep(lettering))

    def apply_edits(self, brushwork: Brushwork, request: gr.Request) -> Updates:
        before = Desk(request).draft
        after = before.edited(brushwork, Desk(request))
        if after.lettering_path == before.lettering_path:
            raise UserError("Choose the brush's blue colour, and scribble over the missed text first.")
        if (after.lettering.mask == before.lettering.mask).all():
            tell("No new strokes were found there. Paint them with the pink brush.")
        return self.show(after, request)

    def toggle_lines(self, brushwork: Brushwork, clicks: list[list[int]], request: gr.Request) -> Updates:
        places = [clicks.pop() for _ in range(len(clicks))]  # more may arrive meanwhile
        draft = current(brushwork, request)
        zoom = draft.photo.size[0] / fitted(draft.photo.size, max(CANVAS))[0]
        for x, y in places:
            if number := draft.lettering.number_at(x * zoom, y * zoom):
                draft = draft.leaving_out(draft.left_out ^ {number}, Desk(request))
        return self.show(draft, request)

    def include_all(self, brushwork: Brushwork, request: gr.Request) -> Updates:
        draft = current(brushwork, request)
        return self.show(draft.leaving_out(frozenset(), Desk(request)), request)

    def include_none(self, brushwork: Brushwork, request: gr.Request) -> Updates:
        draft = current(brushwork, request)
        return self.show(draft.leaving_out(draft.numbers, Desk(request)), request)

    def thicken(self, brushwork: Brushwork, amount: float, request: gr.Request) -> Updates:
        return self.show(replace(current(brushwork, request), thickness=amount), request)

    def mask_file(self, brushwork: Brushwork, request: gr.Request) -> Path:
        draft = current(brushwork, request)
        path = Desk(request).place(f"{draft.name}-mask.png")
        core.save_mask(draft.corrected().mask, path)
        return path
