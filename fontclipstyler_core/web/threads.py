"""Run the models on threads that end with their work.

torch's OpenMP keeps a team for each living thread that has used it. Once the teams outnumber the cores, idle or not,
they sleep between operations, and a run takes half as long again.
"""

import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from functools import wraps
from typing import Any

_END = object()


def on_own_thread(work: Callable[..., Any]) -> Callable[..., Any]:
    """The same function or generator function. Gradio's context goes with it."""

    def answer(*arguments: Any) -> Any:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(copy_context().run, work, *arguments).result()

    def stream(*arguments: Any) -> Iterator[Any]:
        with ThreadPoolExecutor(1) as thread, closing(work(*arguments)) as values:
            while (value := thread.submit(copy_context().run, lambda: next(values, _END)).result()) is not _END:
                yield value

    return wraps(work)(stream if inspect.isgeneratorfunction(work) else answer)
