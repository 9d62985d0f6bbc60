"""Run the models on threads that end with their work.

torch's OpenMP keeps a team for each living thread that has used it. Once the teams outnumber the cores, idle or not,
they sleep between operations, and a run takes half as long again.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context


def in_background[Value](work: Callable[[], Value]) -> Future[Value]:
    """Start the work on a thread of its own, which does not hold up the server's stopping."""
    future: Future[Value] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    future.set_running_or_notify_cancel()
    threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return future
