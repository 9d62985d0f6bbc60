"""The long jobs. All that goes in or comes out can be pickled, as ZeroGPU needs."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fontclipstyler_core as core
from fontclipstyler_core.document.display import STREAMED
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.settings import ZERO_GPU
from fontclipstyler_core.web import limits

FRAME_SECONDS = 0.7  # at most one report in this time: painting a frame takes the cores from the run


@dataclass(frozen=True, eq=False)
class Report:
    step: int
    steps: int
    losses: tuple[float, ...]
    made: Any  # so far
    last: bool


@dataclass(frozen=True, eq=False)
class Styling:
    """Makes a Style by the fast method."""

    prompt: str
    choices: dict[str, Any]
    quick = True

    def frames(self) -> Iterator[Any]:
        return core.optimise_style(self.prompt, **self.choices)

    def made(self, frame: Any, *, last: bool) -> Any:
        return frame.style


@dataclass(frozen=True, eq=False)
class Repainting:
    """Makes a Photo by a published method."""

    photo: Photo
    lettering: Lettering
    prompt: str
    choices: dict[str, Any]
    quick = False

    def frames(self) -> Iterator[Any]:
        return core.stylize(self.photo, self.lettering, self.prompt, **self.choices)

    def made(self, frame: Any, *, last: bool) -> Any:
        return frame.picture if last else frame.preview(STREAMED)


@dataclass(frozen=True, eq=False)
class FontMaking:
    """Writes a font, and makes its sheet."""

    like: Photo | Font
    lettering: Lettering | None  # of a photo
    characters: str
    method: str
    path: Path
    checkpoint: Path

    @property
    def quick(self) -> bool:
        return self.method != "cyclegan"

    def frames(self) -> Iterator[Any]:
        choices: dict[str, Any] = {"method": self.method, "lettering": self.lettering, "checkpoint": self.checkpoint}
        return core.transfer_font(self.like, self.characters, **choices)

    def made(self, frame: Any, *, last: bool) -> Any:
        if last:
            frame.save(self.path)
        return frame.picture


Job = Styling | Repainting | FontMaking


def _reports(job: Job, stop: Path) -> Iterator[Report]:
    """Until the run ends, its time is up, or the file `stop` appears."""
    losses: list[float] = []
    unread: list[Any] = []
    started = due = time.perf_counter()
    for frame in job.frames():
        unread.append(frame)
        now = time.perf_counter()
        last = frame.step == frame.steps or stop.exists() or now - started > limits.run_seconds(quick=job.quick)
        if not last and now < due:
            continue
        losses += [earlier.loss for earlier in unread]  # only now, so that a GPU is seldom waited for
        unread.clear()
        yield Report(frame.step, frame.steps, tuple(losses), job.made(frame, last=last), last)
        if last:
            return
        due = time.perf_counter() + max(FRAME_SECONDS, 3 * (time.perf_counter() - now))


def work(job: Job, stop: Path) -> Iterator[Report | UserError]:
    """On ZeroGPU this runs in a process of its own, from which a raised error would lose its message."""
    from fontclipstyler_core.models.hardware import enter_gpu_process

    enter_gpu_process()
    try:
        yield from _reports(job, stop)
    except UserError as error:
        yield error


def _placed() -> Callable[[Job, Path], Iterator[Report | UserError]]:
    if not ZERO_GPU:
        return work
    import spaces

    return spaces.GPU(work, duration=lambda job, _: limits.run_seconds(quick=job.quick) + limits.LOADING_SECONDS)


_work = _placed()


def run(job: Job, stop: Path) -> Iterator[Report]:
    on_cpu = isinstance(job, FontMaking) and job.method == "match"
    for report in (_reports if on_cpu else _work)(job, stop):
        if isinstance(report, UserError):
            raise report
        yield report
