"""The second half of the page: a prompt or a saved style, and the run."""

import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import gradio as gr

import fontclipstyler_core as core
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.settings import DIALS, QUALITIES
from fontclipstyler_core.styling.loop import Frame
from fontclipstyler_core.styling.run import expected_seconds
from fontclipstyler_core.styling.style import PRESETS
from fontclipstyler_core.web import warming
from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.draft import Draft
from fontclipstyler_core.web.masking import NO_TEXT, Masking, require
from fontclipstyler_core.web.messages import reporting
from fontclipstyler_core.web.progress import duration, progress
from fontclipstyler_core.web.result import Result, for_screen
from fontclipstyler_core.web.viewer import Shelf, Viewer
from fontclipstyler_core.web.widgets import QUICK, QUIET, Downloads, Updates, thumbnails

METHODS = [("Fast", "fast"), ("FontCLIPstyler paper", "paper"), ("CLIPstyler (whole photo)", "clipstyler")]
STREAM_SIZE = 720
FRAME_SECONDS, FRAMES = 0.7, 60  # at most one picture in this time, and about this many in a run


class Styling:
    def __init__(self, masking: Masking) -> None:
        self.masking, self.presets = masking, core.preset_names()
        gr.Markdown("### 3 · What should they be made of?")
        with gr.Row(equal_height=True, elem_id="ask"):
            self.prompt = gr.Textbox("molten gold", label="Prompt", max_lines=1, scale=5, container=False)
            self.start = gr.Button("Start", variant="primary", min_width=90)
            self.stop = gr.Button("Stop", interactive=False, min_width=90)
        self.expected = gr.Markdown(visible=False, elem_classes="hint")
        self.viewer = Viewer(masking)
        gr.Markdown("### Ready-made styles")
        pictures = [(PRESETS / f"{name}.webp", name.replace("-", " ")) for name in self.presets]
        self.preset_gallery = thumbnails("presets", pictures)
        self.open_style = gr.UploadButton("Open a style file", size="sm")
        with gr.Accordion("More settings", open=False):
            self.quality = gr.Radio([(q.capitalize(), q) for q in QUALITIES], value="standard", label="Quality")
            self.method = gr.Radio(METHODS, value="fast", label="Method")
            with gr.Row():
                self.variants = gr.Slider(1, 4, 1, step=1, label="Variants", info="Several takes to choose from")
                self.seed = gr.Number(0, precision=0, label="Seed", info="The same seed gives the same picture")
            self.reference = gr.File(label="Reference picture of the material", height=130, elem_id="reference")

    def connect(self, downloads: Downloads) -> None:
        viewer, work = self.viewer, [*self.masking.inputs, self.viewer.shelf]
        asked = [self.prompt, self.reference, self.method, self.quality, self.seed, self.variants, *viewer.dials]
        running = [*viewer.outputs, self.start, self.stop]
        starts = [self.start.click, self.prompt.submit]
        gr.on(starts, reporting(self.run), work + asked, running, trigger_mode="always_last", **QUIET)
        self.stop.click(self.ask_to_stop, queue=False, **QUIET)
        chosen = [self.method, self.quality]
        gr.on([choice.change for choice in chosen], self.foresee, chosen, self.expected, **QUIET)
        with_dials = [*viewer.outputs, *viewer.dials]
        self.preset_gallery.select(reporting(self.apply_preset), work, with_dials, **QUICK)
        self.open_style.upload(reporting(self.apply_file), [*work, self.open_style], with_dials, **QUICK)
        viewer.connect(downloads)

    def foresee(self, method: str, quality: str) -> Any:
        words = f"This will take about **{duration(expected_seconds(method, quality))}** here."
        hint = " Draft quality is much quicker." if method != "fast" and quality != "draft" else ""
        return gr.update(value=words + hint, visible=(method, quality) != ("fast", "standard"))

    def ask_to_stop(self, request: gr.Request) -> None:
        Desk(request).stop_flag.touch()

    def run(
        self,
        request: gr.Request,
        draft: Draft | None,
        editor: dict,
        shelf: Shelf,
        prompt: str,
        reference: str | None,
        method: str,
        quality: str,
        seed: int | None,
        variants: int,
        *dials: float,
    ) -> Iterator[Updates]:
        desk = Desk(request)
        desk.stop_flag.unlink(missing_ok=True)
        draft, lettering = _ready(draft, editor, desk, needs_text=method != "clipstyler")
        choices: dict[str, Any] = dict(zip(DIALS, dials, strict=True)) if method == "fast" else {}
        choices.update(method=method, quality=quality, reference=core.open_photo(reference) if reference else None)
        try:
            for words in warming.fetch_models(prompt, method) if prompt.strip() or reference else ():
                yield {self.viewer.status: progress(words)}
            for variant in range(seed or 0, (seed or 0) + variants):
                frames = core.stylize(draft.photo, lettering, prompt, seed=variant, **choices)
                frame, moments, status = yield from self._stream(frames, desk)
                caption = (prompt.strip() or "reference") + (f" (seed {variant})" if variant or variants > 1 else "")
                shelf.add(Result.make(draft, lettering, frame.style or frame.picture, caption, desk, moments))
                yield self.viewer.show(shelf) | status | self._buttons(running=False)
                if desk.stop_flag.exists():
                    break
        except Exception:
            yield self._buttons(running=False)
            raise

    def _buttons(self, *, running: bool) -> Updates:
        return {self.start: gr.update(interactive=not running), self.stop: gr.update(interactive=running)}

    def _stream(self, frames: Iterator[Frame], desk: Desk) -> Generator[Updates, None, tuple[Frame, list, Updates]]:
        """Show a run until it ends or is stopped. Returns its last frame, the pictures shown, and the last status."""
        losses: list[float] = []
        moments: list[str] = []
        unread: list[Frame] = []
        started = shown_at = time.perf_counter()
        for frame in frames:
            unread.append(frame)
            now, over = time.perf_counter(), frame.step == frame.steps or desk.stop_flag.exists()
            if not (over or frame.step == 1 or now - shown_at > FRAME_SECONDS):
                continue
            losses += [earlier.loss for earlier in unread]  # only now, so that a GPU is seldom waited for
            unread.clear()
            if over:
                break
            left = duration((now - started) / frame.step * (frame.steps - frame.step))
            words = f"Step {frame.step} of {frame.steps}, about {left} left"
            updates = {self.viewer.status: progress(words, losses, frame.steps)} | self._buttons(running=True)
            if len(moments) <= FRAMES * frame.step / frame.steps:
                moments.append(for_screen(frame.preview(STREAM_SIZE), desk))
                updates |= self.viewer.show_picture(moments[-1])
            yield updates
            shown_at = time.perf_counter()
        words = f"Done in {duration(now - started)}" if frame.step == frame.steps else f"Stopped at step {frame.step}"
        return frame, moments, {self.viewer.status: progress(words, losses, frame.steps)}

    def apply_preset(
        self, draft: Draft | None, editor: dict, shelf: Shelf, request: gr.Request, event: gr.SelectData
    ) -> Updates:
        return self.apply_file(draft, editor, shelf, str(PRESETS / f"{self.presets[event.index]}.style"), request)

    def apply_file(self, draft: Draft | None, editor: dict, shelf: Shelf, path: str, request: gr.Request) -> Updates:
        style, desk = core.open_style(path), Desk(request)
        shelf.add(Result.make(*_ready(draft, editor, desk), style, Path(path).stem.replace("-", " "), desk))
        return self.viewer.show_with_dials(shelf)


def _ready(draft: Draft | None, editor: dict, desk: Desk, *, needs_text: bool = True) -> tuple[Draft, Lettering]:
    """The photo and its mask as they are now."""
    draft = require(draft).edited(editor, desk)
    lettering = draft.corrected()
    if needs_text and not lettering.lines:
        empty = "The mask is empty. Choose a line, brush over some letters, or reset the mask."
        raise UserError(empty if draft.lettering.lines else NO_TEXT)
    return draft, lettering
