"""Get the models ready: in the background when the page starts, and with visible progress when one is downloaded."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from importlib import import_module

import numpy as np

import fontclipstyler_core as core
from fontclipstyler_core import hub
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.settings import ZERO_GPU, PublishedSettings
from fontclipstyler_core.web.threads import on_own_thread

_worker = ThreadPoolExecutor(1)  # one at a time, so that nothing is loaded twice


@cache
@on_own_thread
def _load_finding() -> None:
    core.find_lettering(Photo(np.zeros((64, 64, 3), np.uint8)))


@cache
@on_own_thread
def _load() -> None:
    """One step of a run, on a blank: the first pays for much that the later ones do not."""
    blank = np.zeros((64, 64), np.uint8)
    blank[16:48, 24:40] = 255
    next(core.stylize(Photo(np.dstack([blank] * 3)), Lettering.from_mask(blank), "gold")).preview(64)


def warm_up() -> None:
    """Load the models while the visitor chooses a photo. CLIP is not downloaded before it is asked for."""
    _worker.submit(_load_finding)
    if ZERO_GPU:  # a model must be loaded in the process that has the GPU, but its code need not be
        _worker.submit(import_module, "open_clip")
    elif hub.CLIP.is_cached():
        _worker.submit(_load)


def fetch_models(prompt: str, method: str) -> Iterator[str]:
    """Words to show until the models for this run are here."""
    from fontclipstyler_core.styling.prompts import MAX_CHARACTERS, in_english, require_prompt

    yield from _fetch(hub.CLIP)
    if prompt.strip() and not in_english(require_prompt(prompt[:MAX_CHARACTERS])):
        yield from _fetch(hub.MULTILINGUAL)
    if method != "fast":
        yield from fetch_vgg()
    if not ZERO_GPU:
        yield from ("Loading CLIP…" for _ in _until_done(_worker.submit(_load)))


def fetch_vgg() -> Iterator[str]:
    return _fetch(hub.VGG[PublishedSettings.vgg])


def _fetch(model: hub.Model) -> Iterator[str]:
    for _ in () if model.is_cached() else _until_done(_worker.submit(model.fetch)):
        yield f"Downloading {model.title}, only this once: {model.megabytes_here()} of {model.megabytes} MB"


def _until_done(job: Future) -> Iterator[None]:
    while wait([job], 0.4).not_done:
        yield
    job.result()
