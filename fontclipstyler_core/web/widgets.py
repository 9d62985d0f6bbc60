"""Pieces that several parts of the page use."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import gradio as gr

from fontclipstyler_core.web.messages import telling
from fontclipstyler_core.web.threads import on_own_thread

Updates = dict[Any, Any]  # new values, by component
Listener = Callable[..., Any]  # such as a button's `click`
PRIVATE: dict[str, Any] = {"api_visibility": "private"}
QUIET: dict[str, Any] = {"show_progress": "hidden", **PRIVATE}
QUICK: dict[str, Any] = {"concurrency_id": "paint", "trigger_mode": "always_last", **QUIET}
SAVE_FILE = """file => {
    if (file) Object.assign(document.createElement('a'), {href: file.url, download: file.orig_name}).click()
}"""


def thumbnails(name: str, pictures: Sequence[Any] | None, **options: Any) -> gr.Gallery:
    """A row of small pictures to click, which the style sheet lays out."""
    return gr.Gallery(
        pictures,
        label=name.capitalize(),
        show_label=False,
        allow_preview=False,
        buttons=[],
        container=False,
        interactive=False,
        elem_id=name,
        elem_classes="thumbnails",
        **options,
    )


def drop_zone(name: str, label: str, *, show_label: bool = True) -> gr.File:
    return gr.File(
        label=label, show_label=show_label, height=96 if show_label else 72, elem_id=name, elem_classes="drop"
    )


class Downloads:
    """Files that are made when their button is pressed, so that none is ever stale or made in vain."""

    def __init__(self) -> None:
        self.file = gr.File(visible="hidden", interactive=False)

    def offer(self, event: Listener, make: Callable[..., Path], inputs: Sequence[Any]) -> None:
        @on_own_thread
        @wraps(make)
        def deliver(*arguments: Any) -> str | None:
            with telling():
                return str(make(*arguments))
            return None

        made = event(deliver, inputs, self.file, concurrency_id="files", **PRIVATE)
        made.success(None, self.file, js=SAVE_FILE, **PRIVATE)
