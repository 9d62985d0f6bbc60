"""A pair of Start and Stop buttons, and the run between them."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gradio as gr

from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.progress import progress
from fontclipstyler_core.web.turns import STARTING, Turn
from fontclipstyler_core.web.widgets import QUIET, Listener, Updates


class Controls:
    def __init__(self, label: str) -> None:
        self.name = label
        self.start = gr.Button(label, variant="primary", min_width=90)
        self.stop = gr.Button("Stop", interactive=False, min_width=90)

    def connect(self, handler: Callable[..., Any], inputs: list, outputs: list, event: Listener | None = None) -> None:
        """Run the handler on Start, or on an event that includes it."""
        (event or self.start.click)(handler, inputs, [*outputs, self.start, self.stop], **STARTING)
        self.stop.click(self.ask_to_stop, queue=False, **QUIET)

    def ask_to_stop(self, request: gr.Request) -> None:
        Desk(request).stop_flag(self.name).touch()

    def in_turn(self, work: Callable[[Path], Iterator[Updates]], status: gr.HTML, desk: Desk) -> Iterator[Updates]:
        """Wait for the others, then do the work. It is given the file that appears when it should stop."""
        stop = desk.stop_flag(self.name)
        stop.unlink(missing_ok=True)
        updates: Updates = {}
        try:
            with Turn(stop) as turn:
                for words in turn.waiting():
                    yield {status: progress(words)} | self._buttons(running=True)
                for updates in [{status: progress("Stopped before it began")}] if stop.exists() else work(stop):
                    yield updates | self._buttons(running=True)
        except Exception:
            yield {status: progress("Nothing was changed.")} | self._buttons(running=False)
            raise
        yield updates | self._buttons(running=False)  # again: a busy browser drops part of what is followed at once

    def _buttons(self, *, running: bool) -> Updates:
        return {self.start: gr.update(interactive=not running), self.stop: gr.update(interactive=running)}
