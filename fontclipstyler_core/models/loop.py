"""The one optimising loop. Styles, the published methods and font transfer all run through it."""

from collections.abc import Iterator
from typing import Any, Protocol

import torch
from torch import Tensor

from fontclipstyler_core.models.adam import Adam


class Optimisable(Protocol):
    """A network and its losses."""

    @property
    def optimiser(self) -> torch.optim.Adam | Adam: ...

    @property
    def steps(self) -> int: ...

    def output(self) -> Any: ...

    def loss(self, output: Any, step: int) -> Tensor: ...

    def rate(self, step: int) -> float:
        """The share of its learning rate that each parameter has at this step, from 0."""


def descend(method: Optimisable) -> Iterator[tuple[int, Any, Tensor]]:
    """After each step: its number from 1, the output, and the loss."""
    with torch.enable_grad():
        output = method.output()
    for step in range(method.steps):
        for group in method.optimiser.param_groups:
            group["lr"] = group.setdefault("initial_lr", group["lr"]) * method.rate(step)
        with torch.enable_grad():  # left before each yield, since the setting is the caller's too
            loss = method.loss(output, step)
            method.optimiser.zero_grad()
            loss.backward()
            method.optimiser.step()
            output = method.output()
        yield step + 1, output.detach(), loss.detach()
