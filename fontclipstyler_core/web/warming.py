"""Get the models ready: in the background when the page starts, and with visible progress when one is downloaded."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache

from fontclipstyler_core import hardware, hub
from fontclipstyler_core.settings import PublishedSettings
from fontclipstyler_core.styling import clip
from fontclipstyler_core.styling.forms import choose_form
from fontclipstyler_core.styling.prompts import MAX_CHARACTERS, aim_at, in_english

_worker = ThreadPoolExecutor(1)  # one at a time, so that nothing is loaded twice


@cache
def _load() -> None:
    clip.image_encoder(hardware.fastest_format())
    choose_form(aim_at("gold", None).subject)


def warm_up() -> None:
    """Load CLIP while the visitor chooses a photo. It is not downloaded before it is asked for."""
    if hub.CLIP.is_cached():
        _worker.submit(_load)


def fetch_models(prompt: str, method: str) -> Iterator[str]:
    """Words to show until the models for this run are here."""
    models = [hub.CLIP]
    models += [] if not prompt.strip() or in_english(prompt[:MAX_CHARACTERS]) else [hub.MULTILINGUAL]
    models += [] if method == "fast" else [hub.VGG[PublishedSettings.vgg]]
    for model in models:
        if not model.is_cached():
            for _ in _until_done(_worker.submit(model.fetch)):
                yield f"Downloading {model.title}, only this once: {model.megabytes_here()} of {model.megabytes} MB"
    for _ in _until_done(_worker.submit(clip.image_encoder, hardware.fastest_format())):
        yield "Loading CLIP…"


def _until_done(job: Future) -> Iterator[None]:
    while wait([job], 0.4).not_done:
        yield
    job.result()
