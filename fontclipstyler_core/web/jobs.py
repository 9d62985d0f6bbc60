"""The long runs, as the page watches them. All that goes in or comes out can be pickled, as ZeroGPU needs."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fontclipstyler_core as core
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import read_font
from fontclipstyler_core.fonts.library import font_named
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.settings import ZERO_GPU
from fontclipstyler_core.web import limits

STREAM_SIZE = 720
FRAME_SECONDS, FRAMES = 0.7, 60  # at most one report in this time, and about this many pictures in a run


@dataclass(frozen=True, eq=False)
class Report:
    step: int
    steps: int
    losses: list[float]
    seconds: float
    picture: Photo | None = None
    made: Any = None  # only in the last report


@dataclass(frozen=True, eq=False)
class Restyling:
    """Makes a Style, or by a published method a Photo."""

    photo: Photo
    lettering: Lettering
    prompt: str
    choices: dict[str, Any]

    @property
    def quick(self) -> bool:
        return self.choices.get("method", "fast") == "fast"

    def frames(self) -> Iterator[Any]:
        return core.stylize(self.photo, self.lettering, self.prompt, **self.choices)

    def shown(self, frame: Any) -> Photo:
        return frame.preview(STREAM_SIZE)

    def made(self, frame: Any) -> Any:
        return frame.style.to("cpu") if frame.style else frame.picture


@dataclass(frozen=True, eq=False)
class FontMaking:
    """Writes a font, and makes its sheet."""

    like: Photo | Path | str  # a photo, a font's file or a font's name: a Font cannot be pickled
    lettering: Lettering | None  # of a photo
    characters: str
    method: str
    path: Path
    checkpoint: Path

    @property
    def quick(self) -> bool:
        return self.method != "cyclegan"

    def frames(self) -> Iterator[Any]:
        like = self.like
        design = read_font(like) if isinstance(like, Path) else font_named(like) if isinstance(like, str) else like
        choices: dict[str, Any] = {"method": self.method, "lettering": self.lettering, "checkpoint": self.checkpoint}
        return core.transfer_font(design, self.characters, **choices)

    def shown(self, frame: Any) -> Photo:
        return frame.picture

    def made(self, frame: Any) -> Any:
        frame.save(self.path)
        return frame.picture


Job = Restyling | FontMaking


def _reports(job: Job, stop: Path) -> Iterator[Report]:
    """Until the run ends, its time is up, or the file `stop` appears."""
    losses: list[float] = []
    unread: list[Any] = []
    pictures, allowed = 0, limits.run_seconds(quick=job.quick)
    started = due = time.perf_counter()
    for frame in job.frames():
        unread.append(frame)
        now = time.perf_counter()
        over = frame.step == frame.steps or stop.exists() or now - started > allowed
        if not over and now < due:
            continue
        losses += [earlier.loss for earlier in unread]  # only now, so that a GPU is seldom waited for
        unread.clear()
        if over:
            yield Report(frame.step, frame.steps, losses, now - started, made=job.made(frame))
            return
        picture = job.shown(frame) if pictures <= FRAMES * frame.step / frame.steps else None
        pictures += picture is not None
        yield Report(frame.step, frame.steps, list(losses), now - started, picture)
        due = time.perf_counter() + max(FRAME_SECONDS, 3 * (time.perf_counter() - now))


def work(job: Job, stop: Path) -> Iterator[Report | UserError]:
    """On ZeroGPU this runs in a process of its own, from which a raised error would lose its message."""
    from fontclipstyler_core.hardware import enter_gpu_process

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
