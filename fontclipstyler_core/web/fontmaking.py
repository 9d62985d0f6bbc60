"""The tab that makes a Japanese font in the design of a Latin one."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import gradio as gr

import fontclipstyler_core as core
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import slug
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.transfer.design import open_design
from fontclipstyler_core.web import jobs, limits, warming
from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.messages import reporting
from fontclipstyler_core.web.progress import progress, reported
from fontclipstyler_core.web.result import for_screen
from fontclipstyler_core.web.running import Controls
from fontclipstyler_core.web.widgets import QUIET, Downloads, Updates, drop_zone

METHODS = [("Match (seconds)", "match"), ("Style transfer (under a minute)", "nst"), ("CycleGAN (minutes)", "cyclegan")]


class FontMaking:
    def __init__(self) -> None:
        self.made = gr.State()
        with gr.Row():
            with gr.Column(scale=5, min_width=320):
                gr.Markdown("### 1 · A Latin design")
                self.file = drop_zone("design", "A font file, or a photo of lettering")
                self.name = gr.Dropdown(core.font_names(), value="Playfair Display", label="Or a font that is here")
                gr.Markdown("### 2 · The characters that it needs")
                self.characters = gr.Textbox("喫茶とパンの店、本日も営業中です。", label="Characters", lines=3)
                self.method = gr.Radio(METHODS, value="match", label="Method")
                with gr.Row():
                    self.controls = Controls("Make the font")
            with gr.Column(scale=7, min_width=320):
                self.sheet = gr.Image(label="Glyphs", show_label=False, buttons=[], interactive=False, elem_id="sheet")
                self.status = gr.HTML(
                    progress("The glyphs will appear here."),
                    elem_classes="status",
                    elem_id="font-status",
                    padding=False,
                )
                with gr.Row():
                    self.download = gr.Button("Download the font", variant="primary", interactive=False)
                    self.use = gr.Button("Use it to reword and write", interactive=False)
                gr.Markdown("The font derives from its sources, and is bound by their licences.", elem_classes="hint")

    def connect(self, downloads: Downloads, font_file: gr.File) -> None:
        outputs = [self.made, self.sheet, self.status, self.download, self.use]
        self.controls.connect(reporting(self.run), [self.file, self.name, self.characters, self.method], outputs)
        self.name.input(lambda: None, None, self.file, **QUIET)  # a file would overrule the choice
        downloads.offer(self.download.click, _require, [self.made])
        chosen = progress("It is now the font of Reword and Write.")
        self.use.click(lambda path: (str(path), chosen), self.made, [font_file, self.status], **QUIET)

    def run(self, request: gr.Request, file: str | None, name: str, characters: str, method: str) -> Iterator[Updates]:
        if len(set(characters)) > limits.MAX_GLYPHS:
            raise UserError(f"This server makes up to {limits.MAX_GLYPHS} characters at a time. Ask for fewer.")
        desk, like = Desk(request), Path(file) if file else name
        design = open_design(like) if file else None
        photo = design if isinstance(design, Photo) else None
        lettering = core.find_lettering(photo) if photo else None
        path = desk.place(f"{slug(Path(file).stem if file else name)}-jp.ttf")
        checkpoint = desk.folder / hashlib.sha256(f"{like} {characters}".encode(errors="ignore")).hexdigest()
        job = jobs.FontMaking(photo or like, lettering, characters, method, path, checkpoint)

        def work(stop: Path) -> Iterator[Updates]:
            for words in warming.fetch_vgg() if method != "match" else ():
                yield {self.status: progress(words)}
            yield {self.status: progress("Studying the design…")}
            for report in jobs.run(job, stop):
                updates: Updates = {self.status: reported(report)}
                if picture := report.picture or report.made:
                    updates[self.sheet] = for_screen(picture, desk)
                if report.made:
                    updates |= {button: gr.update(interactive=True) for button in (self.download, self.use)}
                    updates[self.made] = path
                yield updates

        yield from self.controls.in_turn(work, self.status, desk)


def _require(path: Path | None) -> Path:
    if path is None:
        raise UserError("There is no font yet. Press “Make the font”.")
    return path
