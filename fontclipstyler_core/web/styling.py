"""The tab that restyles: a prompt or a saved style, and the run."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

import fontclipstyler_core as core
from fontclipstyler_core.files import PRESETS
from fontclipstyler_core.settings import DIALS, QUALITIES, ZERO_GPU
from fontclipstyler_core.web import jobs, warming
from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.draft import Brushwork
from fontclipstyler_core.web.masking import Masking, ready
from fontclipstyler_core.web.messages import reporting
from fontclipstyler_core.web.progress import duration, progress, reported
from fontclipstyler_core.web.result import Result, for_screen
from fontclipstyler_core.web.running import Controls
from fontclipstyler_core.web.viewer import Shelf, Viewer
from fontclipstyler_core.web.widgets import QUICK, QUIET, Updates, drop_zone, thumbnails

METHODS = [("Fast", "fast"), ("FontCLIPstyler paper", "paper"), ("CLIPstyler (whole photo)", "clipstyler")]


class Styling:
    """Made among the tabs. The ready-made styles come after the result, from `add_presets`."""

    def __init__(self, masking: Masking) -> None:
        self.masking, self.presets = masking, core.preset_names()
        with gr.Tab("Restyle") as self.tab:
            with gr.Row(equal_height=True, elem_id="ask"):
                hint = "What should the letters be made of?"
                self.prompt = gr.Textbox(
                    "molten gold", label="Prompt", placeholder=hint, max_lines=1, scale=5, container=False
                )
                self.controls = Controls("Start")
            self.expected = gr.Markdown(visible=False, elem_classes="hint")

    def add_presets(self) -> None:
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
            self.reference = drop_zone("reference", "Reference picture of the material")

    def connect(self, viewer: Viewer) -> None:
        self.viewer, work = viewer, [*self.masking.inputs, viewer.shelf]
        asked = [self.prompt, self.reference, self.method, self.quality, self.seed, self.variants, *viewer.dials]
        started = self.masking.with_brushwork(partial(gr.on, [self.controls.start.click, self.prompt.submit]))
        self.controls.connect(reporting(self.run), work + asked, viewer.outputs, started)
        chosen = [self.method, self.quality]
        gr.on([choice.change for choice in chosen], reporting(self.foresee), chosen, self.expected, **QUIET)
        with_dials = [*viewer.outputs, *viewer.dials]
        preset = gr.State()
        picked = self.preset_gallery.select(self.preset_file, None, preset, queue=False, **QUICK).then
        for event, file in ((picked, preset), (self.open_style.upload, self.open_style)):
            self.masking.with_brushwork(event)(reporting(self.apply_file), [*work, file], with_dials, **QUICK)

    def foresee(self, method: str, quality: str) -> Any:
        from fontclipstyler_core.styling.run import expected_seconds

        words = f"This will take about **{duration(expected_seconds(method, quality))}** here."
        hint = " Draft quality is much quicker." if method != "fast" and quality != "draft" else ""
        return gr.update(value=words + hint, visible=(method, quality) != ("fast", "standard") and not ZERO_GPU)

    def run(
        self,
        request: gr.Request,
        brushwork: Brushwork,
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
        draft, lettering = ready(brushwork, request, needs_text=method != "clipstyler")
        choices: dict[str, Any] = dict(zip(DIALS, dials, strict=True)) if method == "fast" else {}
        choices.update(method=method, quality=quality, reference=core.open_photo(reference) if reference else None)
        if prompt.strip() or not reference:
            from fontclipstyler_core.styling.prompts import require_prompt

            require_prompt(prompt)

        def work(stop: Path) -> Iterator[Updates]:
            for words in warming.fetch_models(prompt, method):
                yield {self.viewer.status: progress(words)}
            for variant in range(seed or 0, (seed or 0) + variants):
                job = jobs.Restyling(draft.photo, lettering, prompt, choices | {"seed": variant})
                caption = (prompt.strip() or "reference") + (f" (seed {variant})" if variant or variants > 1 else "")
                moments: list[str] = []
                for report in jobs.run(job, stop):
                    updates = {self.viewer.status: reported(report)}
                    if report.picture:
                        moments.append(for_screen(report.picture, desk))
                        updates |= self.viewer.show_picture(moments[-1])
                    if report.made:
                        shelf.add(Result.make(draft, lettering, report.made, caption, desk, moments))
                        updates |= self.viewer.show(shelf)
                    yield updates
                if report.step < report.steps:
                    break

        yield from self.controls.in_turn(work, self.viewer.status, desk)

    def preset_file(self, event: gr.SelectData) -> str:
        return str(PRESETS / f"{self.presets[event.index]}.style")

    def apply_file(self, brushwork: Brushwork, shelf: Shelf, path: str, request: gr.Request) -> Updates:
        style, desk = core.open_style(path), Desk(request)
        shelf.add(Result.make(*ready(brushwork, request), style, Path(path).stem.replace("-", " "), desk))
        return self.viewer.show_with_dials(shelf)
