"""Runs go on in the background, on the server. A page only watches, so a lost connection stops nothing."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from gradio import Error as GradioError
from pydantic import Field

import fontclipstyler_core as core
from fontclipstyler_core.document.blocks import Look
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import read_font
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.settings import MAX_SEED, ZERO_GPU
from fontclipstyler_core.styling.animation import MOMENTS
from fontclipstyler_core.web import jobs, limits, warming
from fontclipstyler_core.web.actions import Tab, action, font_for
from fontclipstyler_core.web.studio import Run, Status, Studio, Take, new_token
from fontclipstyler_core.web.threads import in_background
from fontclipstyler_core.web.turns import Turn, others_are_waiting
from fontclipstyler_core.web.uploads import add_font

Method = Literal["fast", "paper", "clipstyler"]
Quality = Literal["draft", "standard", "best"]
TICKET_SECONDS = 10
NOT_BEGUN = Status("Stopped before it began")


@action
def start(
    tab: Tab,
    prompt: str,
    method: Method = "fast",
    quality: Quality = "standard",
    seed: Annotated[int, Field(ge=0, le=MAX_SEED - limits.MAX_VARIANTS)] = 0,
    variants: Annotated[int, Field(ge=1, le=limits.MAX_VARIANTS)] = 1,
) -> None:
    studio = tab.studio
    reference = studio.reference[1] if studio.reference else None
    if not prompt.strip() and not reference:
        raise UserError("The prompt is empty. Say what the letters should be made of, such as “molten gold”.")
    numbers = [] if method == "clipstyler" else tab.numbers_with_text
    choices = {"quality": quality, "reference": reference}
    styling = _Styling(studio, studio.document, numbers, prompt, method, choices, range(seed, seed + variants))
    _launch(studio, "look", warming.fetch_models(prompt, method), styling.statuses)


@action
def make_font(tab: Tab, like: str, characters: str, font_method: Literal["match", "nst", "cyclegan"]) -> None:
    """From an uploaded design, or else a font by its name, or with "" the picked lettering in the photo."""
    studio, document = tab.studio, tab.studio.document
    if len(set(characters)) > limits.MAX_GLYPHS:
        raise UserError(f"This server makes up to {limits.MAX_GLYPHS} characters at a time. Ask for fewer.")
    lines, upload = [line for block in tab.blocks(document) for line in block.lines], studio.design
    key = f"{upload or like or (studio.source.token, tab.picked)} {characters}".encode(errors="ignore")
    files = studio.place("lettering.ttf"), studio.folder / hashlib.sha256(key).hexdigest()

    def statuses(run: Run) -> Iterator[Status]:
        from fontclipstyler_core.fonts.transfer.design import open_design

        yield Status("Studying the design…")
        design = open_design(upload[1]) if upload else font_for(studio, like) if like else document.photo
        lettering = None
        if isinstance(design, Photo):
            lettering = core.find_lettering(design) if upload else core.Lettering.of(design.size, lines)
        started = time.monotonic()
        for report in jobs.run(jobs.FontMaking(design, lettering, characters, font_method, *files), run.stop_flag):
            studio.sheet = new_token(), report.made
            if report.last:
                studio.made_font = files[0]
                add_font(studio, read_font(files[0]))
            yield _status(report, started)

    _launch(studio, "font", iter(()) if font_method == "match" else warming.fetch_vgg(), statuses)


def stop(studio: Studio) -> None:
    if run := studio.run:
        run.stop_flag.touch()


def estimate(method: Method, quality: Quality) -> Status:
    if (method, quality) == ("fast", "standard") or ZERO_GPU:
        return Status()
    from fontclipstyler_core.styling.run import expected_seconds

    return Status("This will take about {} here.", (_duration(expected_seconds(method, quality)),))


def _launch(studio: Studio, kind: str, preparing: Iterator[Status], working: Callable[[Run], Iterator[Status]]) -> None:
    if studio.run:  # a double click, or another tab
        return
    studio.run = run = Run(kind, studio.folder / f"stop-{new_token()}")
    studio.statuses[kind] = Status("Getting ready…")

    def show(status: Status) -> None:
        studio.statuses[kind] = status
        studio.announce()
        if time.monotonic() - studio.watched_at > limits.ABSENT_SECONDS and others_are_waiting():
            run.stop_flag.touch()

    def in_turn() -> None:
        for status in preparing:
            if run.stop_flag.exists():
                return show(NOT_BEGUN)
            show(status)
        with Turn(run.stop_flag) as turn:
            for place in turn.waiting():
                show(Status("Waiting: you are number {} in the queue", (place,)))
            for status in [NOT_BEGUN] if run.stop_flag.exists() else working(run):
                show(status)

    def guarded() -> None:
        try:
            _with_ticket(studio, in_turn)
        except (UserError, GradioError) as error:  # ZeroGPU tells of its quota with the second
            show(Status(getattr(error, "message", str(error)), failed=True))
        except Exception:
            logging.exception("A run failed")
            show(Status("Something went wrong, and the run has stopped. Your work is safe.", failed=True))
        finally:
            if run.dropped.is_set():
                studio.statuses[kind] = Status()
            studio.run = None
            studio.announce()

    in_background(guarded)


def _with_ticket(studio: Studio, work: Callable[[], None]) -> None:
    """ZeroGPU charges the visitor named in a Gradio event, so the work borrows the context of one."""
    with studio.changed:
        studio.changed.wait_for(lambda: not ZERO_GPU or studio.gpu_ticket, TICKET_SECONDS)
        ticket, studio.gpu_ticket = studio.gpu_ticket, None
    ticket.run(work) if ticket else work()


@dataclass
class _Styling:
    """Each frame of the run becomes the document's own look, so the picture, the dials and a download all have it."""

    studio: Studio
    started_on: Document
    numbers: list[int]
    prompt: str
    method: str
    choices: dict[str, Any]
    seeds: range
    latest: Look | None = field(default=None, init=False)

    def statuses(self, run: Run) -> Iterator[Status]:
        started = time.monotonic()
        for finished, seed in enumerate(self.seeds):
            name = (" ".join(self.prompt.split()) or "reference") + (f" ({seed})" if self.seeds != range(1) else "")
            gesture, moments = new_token(), dict[int, Any]()
            for report in jobs.run(self._job(seed), run.stop_flag):
                made = report.made if isinstance(report.made, Photo) else Look(report.made, name)
                with self.studio.lock:
                    if run.dropped.is_set():
                        return
                    self.studio.history = self.studio.history.then(self._showing(made), gesture)
                    if report.last:
                        take = Take(name, made, self.studio.source.token, tuple(moments.values()))
                        self.studio.takes = [take, *self.studio.takes][: limits.MAX_TAKES]
                moments.setdefault(report.step * MOMENTS // report.steps, report.made)
                yield _status(report, started, finished, len(self.seeds))
            if report.step < report.steps or run.stop_flag.exists():
                yield Status("Stopped at step {}", (report.step,))
                return

    def _job(self, seed: int) -> jobs.Job:
        if self.method == "fast":
            return jobs.Styling(self.prompt, self.choices | {"seed": seed})
        rendering = self.studio.renderer_for(self.started_on).render(replace(self.started_on, repainted=None))
        picture = rendering.picture
        lettering = core.Lettering.of(
            picture.size, [line for number in self.numbers for line in rendering.lines[number]]
        )
        return jobs.Repainting(picture, lettering, self.prompt, self.choices | {"seed": seed, "method": self.method})

    def _showing(self, made: Look | Photo) -> Document:
        document = self.studio.document
        if isinstance(made, Photo):
            return replace(document, repainted=made)
        # Blocks may have been split or joined since the run began.
        latest, self.latest = self.latest, made
        numbers = [
            b.number for b in document.blocks if (latest.is_like(b.look) if latest else b.number in self.numbers)
        ]
        if not latest:  # a new prompt chooses its own shape and colour
            document = document.adjusted(numbers, shape=None, tint=None)
        return document.with_material(made.style, numbers, name=made.name)


def _status(report: jobs.Report, started: float, finished: int = 0, runs: int = 1) -> Status:
    """For the whole of several runs, of which some are finished."""
    seconds, done = time.monotonic() - started, (finished + report.step / report.steps) / runs
    if report.last and report.step < report.steps:
        return Status("Stopped at step {}", (report.step,))
    if done == 1:
        return Status("Done in {}", (_duration(seconds),))
    taken = finished * report.steps + len(report.losses)  # a resumed run has fewer behind it than its number says
    left = _duration(seconds / taken * (1 - done) * runs * report.steps)
    values = finished * report.steps + report.step, runs * report.steps, left
    return Status("Step {} of {}, about {} left", values, done, report.losses)


def _duration(seconds: float) -> Status:
    return Status("{} s", (max(1, round(seconds)),)) if seconds < 90 else Status("{} min", (round(seconds / 60),))
