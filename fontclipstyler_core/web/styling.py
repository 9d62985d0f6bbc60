"""The second half of the page: the prompt, the run, and the result."""

import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import gradio as gr

import fontclipstyler_core as core
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.settings import DIALS, QUALITIES, Dials
from fontclipstyler_core.styling.loop import Frame
from fontclipstyler_core.styling.run import expected_seconds
from fontclipstyler_core.styling.style import PRESETS, Style
from fontclipstyler_core.web import warming
from fontclipstyler_core.web.desk import Desk, recall
from fontclipstyler_core.web.draft import Draft
from fontclipstyler_core.web.masking import NO_TEXT, QUEUE, Masking, require
from fontclipstyler_core.web.messages import reporting
from fontclipstyler_core.web.progress import duration, progress
from fontclipstyler_core.web.result import Result, for_screen
from fontclipstyler_core.web.widgets import PRIVATE, Downloads, Updates, thumbnails

METHODS = [("Fast", "fast"), ("FontCLIPstyler paper", "paper"), ("CLIPstyler (whole photo)", "clipstyler")]
EXPORTS = {"layer": "Letters alone (PNG)", "style": "Style file", "animation": "Animation (GIF)"}
STREAM_SIZE = 720
FRAME_SECONDS, FRAMES = 0.5, 60  # at most one picture in this time, and about this many in a run
KEPT_RESULTS = 24
QUIET: dict[str, Any] = {"show_progress": "hidden", **PRIVATE}


class Styling:
    def __init__(self, masking: Masking) -> None:
        self.masking, self.presets = masking, core.preset_names()
        self.results, self.shown = gr.State(()), gr.State()  # the newest first, and which of them is on show
        gr.Markdown("### 3 · What should they be made of?")
        with gr.Row(equal_height=True, elem_id="ask"):
            self.prompt = gr.Textbox(
                "molten gold", label="Prompt", max_lines=1, scale=5, min_width=200, container=False
            )
            self.start = gr.Button("Start", variant="primary", min_width=90)
            self.stop = gr.Button("Stop", interactive=False, min_width=90)
        self.expected = gr.Markdown(visible=False, elem_classes="hint")
        self.live = gr.Image(label="Result", show_label=False, buttons=[], interactive=False, elem_id="live")
        self.compare = gr.ImageSlider(
            label="Before and after",
            show_label=False,
            buttons=["fullscreen"],
            slider_position=12,
            visible=False,
            elem_id="compare",
        )
        self.status = gr.HTML(
            progress("Press Start, or click a ready-made style below."), elem_id="status", padding=False
        )
        with gr.Row():
            self.download = gr.Button("Download at full size", variant="primary", interactive=False)
            self.carry_on = gr.Button("Keep this, and restyle other lines", interactive=False)
        with gr.Accordion("Adjust the look", open=False), gr.Row():
            self.dials = [
                gr.Slider(
                    low,
                    high,
                    getattr(Dials, dial.name),
                    step=0.05,
                    label=dial.name.replace("_", " ").capitalize(),
                    info=meaning,
                    min_width=220,
                )
                for dial in fields(Dials)
                for low, high, meaning in [dial.metadata.values()]
            ]
        self.history = thumbnails("history", None, visible=False)
        self.preset_gallery = thumbnails(
            "presets", [(PRESETS / f"{n}.webp", n.replace("-", " ")) for n in self.presets]
        )
        self._build_folds()
        self.pictures = [self.live, self.compare, self.status, self.download, self.carry_on]
        self.outputs = [self.results, self.shown, self.history, self.start, self.stop, *self.pictures]

    def _build_folds(self) -> None:
        with gr.Accordion("Save more, or open a style", open=False), gr.Row():
            self.exports = {kind: gr.Button(label, size="sm") for kind, label in EXPORTS.items()}
            self.open_style = gr.UploadButton("Open a style file", size="sm")
        with gr.Accordion("More settings", open=False):
            self.quality = gr.Radio(
                [(name.capitalize(), name) for name in QUALITIES], value="standard", label="Quality"
            )
            self.method = gr.Radio(METHODS, value="fast", label="Method")
            with gr.Row():
                self.variants = gr.Slider(1, 4, 1, step=1, label="Variants", info="Several takes to choose from")
                self.seed = gr.Number(0, precision=0, label="Seed", info="The same seed gives the same picture")
            self.reference = gr.File(label="A picture of the material, with the words or without them", height=130)

    def connect(self, downloads: Downloads) -> None:
        work, chosen = [*self.masking.inputs, self.results], [self.results, self.shown]
        asked = [self.prompt, self.reference, self.method, self.quality, self.seed, self.variants]
        triggers = [self.start.click, self.prompt.submit]
        inputs = [*work, *asked, *self.dials]
        gr.on(
            triggers,
            reporting(self.run),
            inputs,
            self.outputs,
            trigger_mode="always_last",
            concurrency_id="run",
            **QUIET,
        )
        self.stop.click(self.ask_to_stop, queue=False, **QUIET)
        gr.on(
            [self.method.change, self.quality.change], self.foresee, [self.method, self.quality], self.expected, **QUIET
        )

        quick: dict[str, Any] = {"concurrency_id": "paint", "trigger_mode": "always_last", **QUIET}
        with_dials = [*self.outputs, *self.dials]
        self.preset_gallery.select(reporting(self.apply_preset), work, with_dials, **quick)
        self.open_style.upload(reporting(self.apply_file), [*work, self.open_style], with_dials, **quick)
        self.history.select(self.show_earlier, self.results, with_dials, **quick)
        gr.on(
            [dial.input for dial in self.dials],
            reporting(self.adjust),
            [*chosen, *self.dials],
            [self.results, self.compare],
            **quick,
        )
        self.masking.draft.change(self.show_photo, [self.masking.draft, *chosen], [self.shown, *self.pictures], **QUIET)
        self.carry_on.click(reporting(self.build_on), [self.masking.draft, *chosen], self.masking.outputs, **QUEUE)
        for kind, button in {"picture": self.download, **self.exports}.items():
            downloads.offer(button, _exporter(kind), chosen)

    def show(self, results: tuple[Result, ...], index: int) -> Updates:
        result = results[index]
        return {
            self.results: results,
            self.shown: index,
            self.history: gr.update(value=[(r.after, r.caption) for r in results], visible=len(results) > 1),
            self.live: gr.update(visible=False),
            self.compare: gr.update(value=(result.before, result.after), visible=True),
            self.download: gr.update(interactive=True),
            self.carry_on: gr.update(interactive=result.dials is not None),
        }

    def show_picture(self, picture: str) -> Updates:
        return {self.live: gr.update(value=picture, visible=True), self.compare: gr.update(visible=False)}

    def show_photo(self, draft: Draft, results: tuple[Result, ...], shown: int | None, request: gr.Request) -> Any:
        """A new photo takes the result's place. Earlier results stay in the gallery."""
        if shown is not None and results[shown].photo_path == draft.photo_path:
            return gr.skip()
        idle = {button: gr.update(interactive=False) for button in (self.download, self.carry_on)}
        return self.show_picture(for_screen(draft.photo, Desk(request))) | idle | {self.shown: None}

    def show_earlier(self, results: tuple[Result, ...], event: gr.SelectData) -> Updates:
        result = results[event.index]
        dials = dict(zip(self.dials, vars(result.dials or Dials()).values(), strict=True))
        return self.show(results, event.index) | dials | {self.status: progress(result.caption)}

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
        results: tuple[Result, ...],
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
        blank = _begin(draft, editor, desk)
        picture = core.open_photo(reference) if reference else None
        choices: dict[str, Any] = {
            "method": method,
            "quality": quality,
            **(dict(zip(DIALS, dials, strict=True)) if method == "fast" else {}),
        }
        running = {self.start: gr.update(interactive=False), self.stop: gr.update(interactive=True)}
        idle = {self.start: gr.update(interactive=True), self.stop: gr.update(interactive=False)}
        try:
            for words in warming.fetch_models(prompt, method):
                yield {self.status: progress(words)}
            for variant in range(seed or 0, (seed or 0) + variants):
                photo, lettering = recall(blank.photo_path), recall(blank.lettering_path)
                frames = core.stylize(photo, lettering, prompt, reference=picture, seed=variant, **choices)
                frame, moments = yield from self._stream(frames, running, desk)
                caption = (prompt.strip() or "reference") + (f" (seed {variant})" if variant or variants > 1 else "")
                begun = replace(blank, caption=caption, moments_path=desk.keep(moments))
                results = _add(results, begun, frame.style or frame.picture, desk)
                yield self.show(results, 0)
                if desk.stop_flag.exists():
                    break
        except Exception:
            yield idle
            raise
        yield self.show(results, 0) | idle

    def _stream(
        self, frames: Iterator[Frame], running: Updates, desk: Desk
    ) -> Generator[Updates, None, tuple[Frame, list[str]]]:
        """Show a run until it ends or is stopped. Returns its last frame, and the pictures that were shown."""
        losses: list[float] = []
        moments: list[str] = []
        seen: list[Frame] = []
        started = shown_at = time.perf_counter()
        for frame in frames:
            seen.append(frame)
            now, over = time.perf_counter(), frame.step == frame.steps or desk.stop_flag.exists()
            if not (over or frame.step == 1 or now - shown_at > FRAME_SECONDS):
                continue
            losses += [earlier.loss for earlier in seen]  # read only now, so that a GPU is seldom waited for
            seen.clear()
            if over:
                break
            left = duration((now - started) / frame.step * (frame.steps - frame.step))
            updates = {
                self.status: progress(f"Step {frame.step} of {frame.steps}, about {left} left", losses, frame.steps)
            }
            if len(moments) <= FRAMES * frame.step / frame.steps or frame.step == 1:
                moments.append(for_screen(frame.preview(STREAM_SIZE), desk))
                updates |= self.show_picture(moments[-1])
            yield updates | running
            shown_at = time.perf_counter()
        ending = "Done" if frame.step == frame.steps else f"Stopped at step {frame.step} of {frame.steps}"
        yield {self.status: progress(f"{ending} in {duration(time.perf_counter() - started)}", losses, frame.steps)}
        return frame, moments

    def apply_preset(
        self, draft: Draft | None, editor: dict, results: tuple, request: gr.Request, event: gr.SelectData
    ) -> Updates:
        return self.apply_file(draft, editor, results, str(PRESETS / f"{self.presets[event.index]}.style"), request)

    def apply_file(self, draft: Draft | None, editor: dict, results: tuple, path: str, request: gr.Request) -> Updates:
        style, desk, caption = core.open_style(path), Desk(request), Path(path).stem.replace("-", " ")
        results = _add(results, replace(_begin(draft, editor, desk), caption=caption), style, desk)
        dials = dict(zip(self.dials, vars(style.dials).values(), strict=True))
        return self.show(results, 0) | dials | {self.status: progress(caption.capitalize())}

    def adjust(self, request: gr.Request, results: tuple[Result, ...], shown: int | None, *dials: float) -> Any:
        if shown is None or results[shown].dials is None:
            return gr.skip()
        result = replace(results[shown], dials=Dials(**dict(zip(DIALS, dials, strict=True))))
        result = replace(result, after=for_screen(result.preview(), Desk(request)))
        return (*results[:shown], result, *results[shown + 1 :]), (result.before, result.after)

    def build_on(self, draft: Draft, results: tuple[Result, ...], shown: int | None, request: gr.Request) -> Updates:
        """The result becomes the photo, and the lines that it styled are left out."""
        result, desk = _on_show(results, shown), Desk(request)
        found = draft.lettering_path if draft.photo_path == result.photo_path else result.lettering_path
        styled = recall(result.lettering_path).mask > 127
        lines = enumerate(recall(found).lines, 1)
        done = frozenset(number for number, line in lines if styled[line.window][line.strokes > 127].mean() > 0.3)
        if len(done) == len(recall(found).lines):
            raise UserError("Every line has been restyled. Under Choose lines, leave some out before you press Start.")
        untouched = frozenset(range(1, len(recall(found).lines) + 1)) - done
        rest = desk.keep(recall(found).select(untouched))
        return self.masking.start_over(Draft(result.name, desk.keep(result.picture()), rest, rest), request)


def _exporter(kind: str) -> Callable[..., Path]:
    def export(results: tuple[Result, ...], shown: int | None, request: gr.Request) -> Path:
        return _on_show(results, shown).export(kind, Desk(request))

    return export


def _begin(draft: Draft | None, editor: dict, desk: Desk) -> Result:
    """A result in waiting, for the photo and the mask as they are now."""
    draft = require(draft).edited(editor, desk)
    lettering = draft.corrected()
    if not lettering.lines:
        raise UserError(
            "The mask is empty. Brush over the letters, or reset the mask." if draft.lettering.lines else NO_TEXT
        )
    return Result(draft.name, "", draft.photo_path, desk.keep(lettering), Path(), for_screen(draft.photo, desk), None)


def _add(results: tuple[Result, ...], begun: Result, made: Style | Photo, desk: Desk) -> tuple[Result, ...]:
    result = replace(begun, made_path=desk.keep(made), dials=made.dials if isinstance(made, Style) else None)
    return (replace(result, after=for_screen(result.preview(), desk)), *results)[:KEPT_RESULTS]


def _on_show(results: tuple[Result, ...], shown: int | None) -> Result:
    if shown is None:
        raise UserError("There is no result yet. Press Start, or click a ready-made style.")
    return results[shown]
