"""How the page tells a visitor what is wrong, without touching their work."""

import html
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import gradio as gr

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.web.threads import on_own_thread


def tell(message: object) -> None:
    gr.Warning(html.escape(str(message), quote=False), title="Not quite")


@contextmanager
def telling() -> Iterator[None]:
    """Show a UserError as one line. gr.Error would cover every output, the mask editor too."""
    try:
        yield
    except UserError as error:
        tell(error)


def reporting(handler: Callable[..., Any]) -> Callable[..., Any]:
    """A handler whose UserError is told, and changes nothing.

    A plain function stays one: Gradio applies a generator's last value twice, which doubles the editor's layer.
    """

    def answer(*arguments: Any) -> Any:
        with telling():
            return handler(*arguments)
        return gr.skip()

    def stream(*arguments: Any) -> Iterator[Any]:
        with telling():
            yield from handler(*arguments)
            return
        yield gr.skip()

    return on_own_thread(wraps(handler)(stream if inspect.isgeneratorfunction(handler) else answer))
