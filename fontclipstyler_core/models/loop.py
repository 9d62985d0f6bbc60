"""The one optimising loop. Styles, the published methods and font transfer all run through it."""

import threading
from collections.abc import Iterator
from functools import cache
from typing import Any, Protocol, runtime_checkable

import torch
from torch import Tensor


class Optimisable(Protocol):
    """A network and its losses."""

    optimiser: torch.optim.Adam

    @property
    def steps(self) -> int: ...

    def output(self) -> Any: ...

    def loss(self, output: Any, step: int) -> Tensor: ...

    def rate(self, step: int) -> float:
        """The share of its learning rate that each parameter has at this step, from 0."""


@runtime_checkable
class Replayable(Protocol):
    """A method whose every step is the same work, so that CUDA can record one and replay it."""

    generator: torch.Generator  # the only source of its random numbers

    def copied(self, output: Any) -> Any:
        """An output that the next step will not write over."""


def descend(method: Optimisable) -> Iterator[tuple[int, Any, Tensor]]:
    """After each step: its number from 1, the output, and the loss."""
    if isinstance(method, Replayable) and method.generator.device.type == "cuda":
        yield from _replayed(method)
        return
    schedule = torch.optim.lr_scheduler.LambdaLR(method.optimiser, method.rate)
    with torch.enable_grad():
        output = method.output()
    for step in range(method.steps):
        with torch.enable_grad():  # left before each yield, since the setting is the caller's too
            loss = _step(method, output, step)
            schedule.step()
            output = method.output()
        yield step + 1, output.detach(), loss


def _step(method: Optimisable, output: Any, step: int) -> Tensor:
    loss = method.loss(output, step)
    method.optimiser.zero_grad()
    loss.backward()
    method.optimiser.step()
    return loss.detach()


def _replayed(method: Any) -> Iterator[tuple[int, Any, Tensor]]:
    """The same steps as one CUDA graph. Launching a step's small kernels one by one takes longer than running them."""
    device, groups = method.generator.device, method.optimiser.param_groups
    full_rates = torch.tensor([group["lr"] for group in groups], device=device)
    rates = full_rates.clone()
    for group, rate in zip(groups, rates, strict=True):
        group.update(lr=rate, capturable=True)

    @torch.enable_grad()
    def whole_step() -> tuple[Tensor, Any]:
        return _step(method, method.output(), 0), method.output().detach()

    graph, stream = torch.cuda.CUDAGraph(), _recording_stream(device)
    for step in range(method.steps):
        with torch.cuda.device(device):
            torch.mul(full_rates, method.rate(step), out=rates)
            if step == 0:  # it must be run once before it can be recorded, and off the default stream
                stream.wait_stream(torch.cuda.current_stream())
                with _recording, torch.cuda.stream(stream):
                    loss, output = whole_step()
                torch.cuda.current_stream().wait_stream(stream)
            if step == 1:
                with _recording, torch.cuda.stream(stream):
                    graph.register_generator_state(method.generator)
                    graph.capture_begin(capture_error_mode="thread_local")
                    loss, output = whole_step()
                    graph.capture_end()
            if step >= 1:
                graph.replay()
            result = step + 1, method.copied(output), loss.clone()
        yield result


_recording = threading.Lock()  # runs share one stream for this, since each new one gets workspaces of its own
_recording_stream = cache(torch.cuda.Stream)
