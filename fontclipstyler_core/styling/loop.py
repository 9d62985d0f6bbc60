"""The one optimising loop, and the frames that it streams."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import torch
from torch import Tensor

from fontclipstyler_core.photo import Photo
from fontclipstyler_core.raster import fitted
from fontclipstyler_core.styling.style import Style


class Descent(Protocol):
    """A network and its losses."""

    optimiser: torch.optim.Adam

    @property
    def steps(self) -> int: ...

    def output(self) -> Any: ...

    def loss(self, output: Any, step: int) -> Tensor: ...

    def rate(self, step: int) -> float:
        """The share of its learning rate that each parameter has at this step, from 0."""


class Method(Descent, Protocol):
    """One whose output is a style, or a whole picture."""

    def picture(self, output: Any, size: tuple[int, int]) -> Photo: ...


@dataclass(frozen=True, eq=False)
class Frame:
    """The state of a run after one step. Nothing is painted, and no GPU is waited for, until it is asked for."""

    step: int  # from 1
    steps: int
    size: tuple[int, int]
    _method: Method
    _output: Style | Tensor
    _loss: Tensor

    @property
    def loss(self) -> float:
        return float(self._loss)

    @property
    def style(self) -> Style | None:
        """The look so far. The published methods change the whole picture, and have none."""
        return self._output if isinstance(self._output, Style) else None

    @cached_property
    def picture(self) -> Photo:
        """The result so far, at the photo's full size."""
        return self._method.picture(self._output, self.size)

    def preview(self, longest: int) -> Photo:
        """The same, sooner, with no side over `longest` pixels."""
        return self._method.picture(self._output, fitted(self.size, longest))


def optimise(method: Method, size: tuple[int, int]) -> Iterator[Frame]:
    return (Frame(step, method.steps, size, method, output, loss) for step, output, loss in descend(method))


def descend(method: Descent) -> Iterator[tuple[int, Any, Tensor]]:
    """After each step: its number from 1, the output, and the loss."""
    schedule = torch.optim.lr_scheduler.LambdaLR(method.optimiser, method.rate)
    with torch.enable_grad():
        output = method.output()
    for step in range(method.steps):
        with torch.enable_grad():  # left before each yield, since the setting is the caller's too
            loss = method.loss(output, step)
            method.optimiser.zero_grad()
            loss.backward()
            method.optimiser.step()
            schedule.step()
            output = method.output()
        yield step + 1, output.detach(), loss.detach()
