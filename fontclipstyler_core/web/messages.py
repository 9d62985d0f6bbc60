"""How the page tells a visitor what is wrong, without touching their work."""

import html
import inspect
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

import gradio as gr

from fontclipstyler_core.errors import UserError


def tell(message: object) -> None:
    gr.Warning(html.escape(str(message), quote=False), title="Not quite")


def reporting(handler: Callable[..., Any]) -> Callable[..., Iterator[Any]]:
    """Show a handler's UserError as one line. gr.Error would cover every output, the mask editor too."""

    @wraps(handler)
    def guarded(*arguments: Any) -> Iterator[Any]:
        try:
            if inspect.isgeneratorfunction(handler):
                yield from handler(*arguments)
            else:
                yield handler(*arguments)
        except UserError as error:
            tell(error)
            yield gr.skip()

    return guarded
