"""The API for programs: `/stylize`."""

from collections.abc import Iterator
from pathlib import Path

import gradio as gr

import fontclipstyler_core as core
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import PRESETS, shortened
from fontclipstyler_core.lettering.lines import require_strokes
from fontclipstyler_core.settings import QUALITIES
from fontclipstyler_core.web import jobs
from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.threads import on_own_thread
from fontclipstyler_core.web.turns import HEAVY, Turn


def add_endpoint() -> None:
    with gr.Column(visible=False):
        inputs = [
            gr.File(label="photo"),
            gr.Textbox("", label="prompt"),
            gr.Dropdown(["", *core.preset_names()], value="", label="preset"),
            gr.Radio(QUALITIES, value="standard", label="quality"),
            gr.Number(0, precision=0, label="seed"),
        ]
        gr.Button().click(stylize, inputs, gr.File(label="result"), api_name="stylize", **HEAVY)


@on_own_thread
def stylize(photo: str, prompt: str, preset: str, quality: str, seed: int, request: gr.Request) -> Iterator[str | None]:
    """Restyle all the text in a photo from a prompt or a preset. Returns a PNG at the photo's full size."""
    try:
        if not photo or bool(prompt) == bool(preset):
            raise UserError("Give a photo, and either a prompt or a preset.")
        result = Desk(request).place(f"{shortened(Path(photo).stem)}.png")
        picture = core.open_photo(photo)
        require_strokes(picture, lettering := core.find_lettering(picture))
        style = core.open_style(PRESETS / f"{preset}.style") if preset else None
        if style is None:
            job = jobs.Restyling(picture, lettering, prompt, {"quality": quality, "seed": seed or 0})
            with Turn(result) as turn:  # never stopped: the result is written after the run
                yield from (None for _ in turn.waiting())
                for report in jobs.run(job, result):
                    style = report.made
                    yield None
        assert style
        core.paint(picture, lettering, style).save(result)
        yield str(result)
    except UserError as error:
        raise gr.Error(str(error), print_exception=False) from error
