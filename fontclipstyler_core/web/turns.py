"""Heavy jobs take turns. Those who wait see their place, and can stop or leave."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Any

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.web import limits
from fontclipstyler_core.web.widgets import QUIET

# Gradio lets them all in, and one more to be refused: its own queue cannot be left with the Stop button.
HEAVY: dict[str, Any] = {"concurrency_id": "heavy", "concurrency_limit": limits.MAX_WAITING + 2}
STARTING: dict[str, Any] = {"trigger_mode": "once", **HEAVY, **QUIET}  # or a double click would outlast Stop

_line: list["Turn"] = []
_moved = threading.Condition()


@dataclass(eq=False)
class Turn:
    stop: Path  # a file that exists once the visitor has stopped or left

    def __enter__(self) -> "Turn":
        with _moved:
            if len(_line) > limits.MAX_WAITING:
                raise UserError("Too many people are waiting. Try again in a minute, or use a ready-made style.")
            _line.append(self)
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        with _moved:
            _line.remove(self)
            _moved.notify_all()

    def waiting(self) -> Iterator[str]:
        """Words to show until it is this one's turn, or it is stopped."""
        while not self.stop.exists() and (ahead := _line.index(self)):
            yield f"Waiting: you are number {ahead} in the queue"
            with _moved:
                _moved.wait_for(lambda: _line.index(self) != ahead, 0.5)  # noqa: B023
