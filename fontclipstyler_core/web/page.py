"""The page: its two halves side by side, and the server."""

from pathlib import Path

import gradio as gr

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.web import warming
from fontclipstyler_core.web.masking import Masking
from fontclipstyler_core.web.styling import Styling
from fontclipstyler_core.web.widgets import PRIVATE, Downloads

MAX_UPLOAD = "400mb"  # a 64-megapixel TIFF of 16 bits
DAY = 24 * 3600


def build_page() -> gr.Blocks:
    with gr.Blocks(title="FontCLIPstyler", analytics_enabled=False, fill_width=True, delete_cache=(3600, DAY)) as page:
        gr.Markdown(
            "# FontCLIPstyler\nRestyle the lettering in a photo. The rest of it stays as it was.", elem_id="title"
        )
        with gr.Row():
            with gr.Column(scale=5, min_width=320):
                masking = Masking()
            with gr.Column(scale=7, min_width=320):
                styling = Styling(masking)
        downloads = Downloads()
        masking.connect(page, downloads)
        styling.connect(downloads)
        masking.draft.change(warming.warm_up, **PRIVATE)  # only once the page is up, which it would slow
    return page


def serve(host: str | None = None, port: int | None = None) -> None:
    """Serve until interrupted. Gradio's defaults apply: this computer only, on the first free port from 7860."""
    page = build_page()
    theme = gr.themes.Default(
        primary_hue="pink", neutral_hue="zinc", font=["system-ui", "sans-serif"], font_mono=["monospace"]
    )
    try:
        page.launch(
            server_name=host,
            server_port=port,
            theme=theme,
            css_paths=Path(__file__).with_name("page.css"),
            max_file_size=MAX_UPLOAD,
            footer_links=[],
            ssr_mode=False,
            prevent_thread_lock=True,
        )
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host or 'localhost'}, port {port or 7860}. Choose another with --port."
        ) from error
    page.block_thread()
