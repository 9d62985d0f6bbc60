"""The API for programs: `/stylize`."""

import tempfile
from pathlib import Path

import gradio as gr
from more_itertools import last

import fontclipstyler_core as core
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import PRESETS, shortened
from fontclipstyler_core.imaging.saving import lossless_suffix
from fontclipstyler_core.lettering.lines import require_strokes
from fontclipstyler_core.settings import QUALITIES
from fontclipstyler_core.web import jobs, limits
from fontclipstyler_core.web.threads import in_background
from fontclipstyler_core.web.turns import Turn


def add_endpoint(folder: Path) -> None:
    """Its results are written under the folder."""

    def stylize(photo: str, prompt: str, preset: str, quality: str, seed: int) -> str:
        """Restyle all the text in a photo from a prompt or a preset. Returns a PNG at the photo's full size."""
        try:
            return str(in_background(lambda: _stylize(folder, photo, prompt, preset, quality, seed or 0)).result())
        except UserError as error:
            raise gr.Error(str(error), print_exception=False) from error

    with gr.Column(visible=False):
        inputs = [
            gr.File(label="photo"),
            gr.Textbox("", label="prompt"),
            gr.Dropdown(["", *core.preset_names()], value="", label="preset"),
            gr.Radio(QUALITIES, value="standard", label="quality"),
            gr.Number(0, precision=0, label="seed"),
        ]
        # Gradio lets in all who may wait for a turn, and one more to be refused.
        gr.Button().click(
            stylize, inputs, gr.File(label="result"), api_name="stylize", concurrency_limit=limits.MAX_WAITING + 2
        )


def _stylize(folder: Path, photo: str, prompt: str, preset: str, quality: str, seed: int) -> Path:
    if not photo or bool(prompt) == bool(preset):
        raise UserError("Give a photo, and either a prompt or a preset.")
    picture = core.open_photo(photo)
    require_strokes(picture, lettering := core.find_lettering(picture))
    folder.mkdir(exist_ok=True)
    result = Path(tempfile.mkdtemp(dir=folder), shortened(Path(photo).stem) + lossless_suffix(picture))
    if preset:
        style = core.open_style(PRESETS / f"{preset}.style")
    else:
        with Turn(result) as turn:  # never stopped: the result is written after the run
            last(turn.waiting(), None)
            style = last(jobs.run(jobs.Styling(prompt, {"quality": quality, "seed": seed}), result)).made
    core.paint(picture, lettering, style).save(result)
    return result
