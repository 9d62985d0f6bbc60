"""The page as a whole, and the server."""

import threading
import time
from pathlib import Path

import gradio as gr

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.web import desk, limits
from fontclipstyler_core.web.endpoint import add_endpoint
from fontclipstyler_core.web.fontmaking import FontMaking
from fontclipstyler_core.web.masking import Masking
from fontclipstyler_core.web.opening import Opening
from fontclipstyler_core.web.reworking import Reworking
from fontclipstyler_core.web.styling import Styling
from fontclipstyler_core.web.viewer import Viewer
from fontclipstyler_core.web.widgets import Downloads

SWEEP_SECONDS = 3600


def build_page() -> gr.Blocks:
    deletion = SWEEP_SECONDS, limits.KEPT_SECONDS
    with gr.Blocks(title="FontCLIPstyler", analytics_enabled=False, fill_width=True, delete_cache=deletion) as page:
        gr.Markdown(
            "# FontCLIPstyler\nChange the lettering in a photo. The rest of it stays as it was.", elem_id="title"
        )
        with gr.Tabs(elem_id="top"):
            with gr.Tab("Edit a photo"), gr.Row():
                with gr.Column(scale=5, min_width=320):
                    opening, masking = Opening(), Masking()
                with gr.Column(scale=7, min_width=320):
                    gr.Markdown("### 3 · What to do with them")
                    with gr.Tabs(elem_id="jobs"):
                        styling, reworking = Styling(masking), Reworking(masking)
                    reworking.add_font_choice()
                    viewer = Viewer(masking)
                    styling.add_presets()
            with gr.Tab("Make a font"):
                font_making = FontMaking()
        downloads = Downloads()
        opening.connect(page, viewer)
        masking.connect(downloads)
        viewer.connect(downloads)
        styling.connect(viewer)
        reworking.connect(viewer, styling.tab)
        font_making.connect(downloads, reworking.font_file)
        add_endpoint()
        page.unload(desk.leave)
    return page.queue(max_size=8 * limits.MAX_WAITING)


def _keep_house() -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        desk.sweep(limits.KEPT_SECONDS)


def serve(host: str | None = None, port: int | None = None) -> None:
    """Serve until interrupted. Gradio's defaults apply: this computer only, on the first free port from 7860."""
    page = build_page()
    theme = gr.themes.Default(
        primary_hue="pink", neutral_hue="zinc", font=["system-ui", "sans-serif"], font_mono=["monospace"]
    ).set(block_info_text_color="*neutral_500", block_info_text_color_dark="*neutral_400")
    try:
        page.launch(
            server_name=host,
            server_port=port,
            theme=theme,
            css_paths=Path(__file__).with_name("page.css"),
            max_file_size=limits.MAX_UPLOAD,
            footer_links=["api"],
            ssr_mode=False,
            state_session_capacity=limits.MAX_SESSIONS,
            prevent_thread_lock=True,
        )
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host or 'localhost'}, port {port or 7860}. Choose another with --port."
        ) from error
    threading.Thread(target=_keep_house, daemon=True).start()
    page.block_thread()
