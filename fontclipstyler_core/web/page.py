"""The Gradio app, and the server."""

import signal
import time
from contextvars import copy_context
from pathlib import Path

import gradio as gr

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.settings import ZERO_GPU
from fontclipstyler_core.web import limits, storage
from fontclipstyler_core.web.endpoint import add_endpoint
from fontclipstyler_core.web.routes import Routes
from fontclipstyler_core.web.threads import in_background
from fontclipstyler_core.web.visitors import Visitors

SWEEP_SECONDS = 300
LOAD = """
const base = new URL("studio/", location.origin + location.pathname.replace(/\\/?$/, "/"));
const askForGpu = (visitor) => props.zero_gpu && trigger("submit", { visitor });
import(new URL("browser/main.js", base)).then((studio) => studio.start(element, base, askForGpu));
"""


def build_page(visitors: Visitors, api_folder: Path) -> gr.Blocks:
    def give_ticket(event: gr.EventData) -> None:
        with visitors.visit(event.visitor) as studio:
            studio.gpu_ticket = copy_context()
            studio.announce()

    with gr.Blocks(title="FontCLIPstyler", analytics_enabled=False, fill_width=True) as page:
        studio = gr.HTML(js_on_load=LOAD, apply_default_css=False, zero_gpu=ZERO_GPU)
        studio.submit(give_ticket, api_visibility="private", show_progress="hidden", trigger_mode="multiple")
        add_endpoint(api_folder)
    return page.queue(max_size=8 * limits.MAX_WAITING)


def _keep_house(folder: Path, visitors: Visitors) -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        visitors.sweep()
        for name in ("api", "gradio"):
            storage.delete_older(folder / name, limits.KEPT_HOURS * 3600)


def serve(host: str | None = None, port: int | None = None) -> None:
    """Serve until interrupted. Gradio's defaults apply: this computer only, on the first free port from 7860."""
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):  # each stops the server as Ctrl+C does, so that it clears up
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with storage.server_folder() as folder:
        visitors = Visitors(folder / "visitors")
        page = build_page(visitors, folder / "api")
        try:
            page.launch(
                server_name=host,
                server_port=port,
                theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]),  # no web fonts
                max_file_size=f"{limits.MAX_UPLOAD_MEGABYTES}mb",
                allowed_paths=[str(folder / "api")],
                footer_links=[],
                ssr_mode=False,
                app_kwargs={"routes": Routes(visitors).all()},
                prevent_thread_lock=True,
            )
        except OSError as error:
            raise UserError(
                f"Cannot listen on {host or 'localhost'}, port {port or 7860}. Choose another with --port."
            ) from error
        in_background(lambda: _keep_house(folder, visitors))
        page.block_thread()
