"""Get the models ready: in the background when the page starts, and with visible progress when one is downloaded."""

import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from importlib import import_module

import numpy as np

import fontclipstyler_core as core
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.models import hub, ocr
from fontclipstyler_core.settings import ZERO_GPU, PublishedSettings
from fontclipstyler_core.styling.prompts.wording import MAX_CHARACTERS, in_english, require_prompt
from fontclipstyler_core.web.studio import Status
from fontclipstyler_core.web.threads import in_background

_started: dict[Hashable, Future] = {}
_lock = threading.Lock()


def _once(key: Hashable, work: Callable[[], object]) -> Future:
    """The work's future. It is started again only if it has failed."""
    with _lock:
        if key not in _started or _started[key].done() and _started[key].exception():
            _started[key] = in_background(work)
        return _started[key]


def _load_finding() -> None:
    core.find_lettering(Photo(np.zeros((64, 64, 3), np.uint8)))
    ocr.chance_of_text(np.zeros((32, 32, 3), np.uint8))  # which a blank photo is never shown to


def _load_clip() -> None:
    """One step of a run: the first pays for much that the later ones do not."""
    _once(_load_finding, _load_finding).result()  # which a visitor needs sooner
    if ZERO_GPU:  # a model must be loaded in the process that has the GPU, but its code need not be
        import_module("fontclipstyler_core.styling.run")
    else:
        next(core.optimise_style("moss"))


def warm_up() -> None:
    """Load the models while the visitor looks round. CLIP is not downloaded before it is asked for."""
    _once(_load_finding, _load_finding)
    if hub.CLIP.is_cached():
        _once(_load_clip, _load_clip)


def fetch_models(prompt: str, method: str) -> Iterator[Status]:
    """What to show until the models for this run are here. To stop waiting, stop iterating."""
    yield from _fetch(hub.CLIP)
    yield from (Status("Getting ready…") for _ in _until_done(_once(_load_clip, _load_clip)))
    if _is_foreign(prompt):
        yield from _fetch(hub.MULTILINGUAL)
    if method != "fast":
        yield from fetch_vgg()


def is_ready_for(prompt: str) -> bool:
    """Whether this prompt can be read without a download. It waits for CLIP, which must be on the disk, to load."""
    _once(_load_clip, _load_clip).result()
    return not _is_foreign(prompt) or hub.MULTILINGUAL.is_cached()


def _is_foreign(prompt: str) -> bool:
    return bool(prompt.strip()) and not in_english(require_prompt(prompt[:MAX_CHARACTERS]))


def fetch_vgg() -> Iterator[Status]:
    return _fetch(hub.VGG[PublishedSettings.vgg])


def _fetch(model: hub.Model) -> Iterator[Status]:
    for _ in () if model.is_cached() else _until_done(_once(model, model.fetch)):
        here = model.megabytes_here()
        yield Status(
            "Downloading a model, only this once: {} of {} MB", (here, model.megabytes), here / model.megabytes
        )


def _until_done(job: Future) -> Iterator[None]:
    while wait([job], 0.3).not_done:
        yield
    job.result()
