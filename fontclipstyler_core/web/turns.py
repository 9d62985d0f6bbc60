"""Heavy jobs take turns. Those who wait see their place, and can stop or leave."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.web import limits

_line: list["Turn"] = []
_moved = threading.Condition()


@dataclass(eq=False)
class Turn:
    stop: Path  # a file that exists once the visitor has stopped or left

    def __enter__(self) -> "Turn":
        with _moved:
            if len(_line) > limits.MAX_WAITING:
                raise UserError("Too many people are waiting. Try again in a minute, or use a ready-made look.")
            _line.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        with _moved:
            _line.remove(self)
            _moved.notify_all()

    def waiting(self) -> Iterator[int]:
        """Its place in the queue, again and again until it is its turn, or it is stopped."""
        while not self.stop.exists() and (ahead := _line.index(self)):
            yield ahead
            with _moved:
                _moved.wait_for(lambda: _line.index(self) != ahead, 0.5)  # noqa: B023


def others_are_waiting() -> bool:
    return len(_line) > 1
