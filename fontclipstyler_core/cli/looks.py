"""The style that a command's options ask for."""

from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from more_itertools import last

import fontclipstyler_core as core
from fontclipstyler_core.cli.batch import with_progress
from fontclipstyler_core.cli.options import given
from fontclipstyler_core.settings import DIALS, Dials
from fontclipstyler_core.styling.style import Style


def ready_style(options: Namespace) -> Style | None:
    """The one that needs no optimising: a saved style, a preset, or the user's own texture."""
    Dials(**(dials := given(options, DIALS)))
    if options.texture is not None:
        return core.style_from_texture(core.open_photo(options.texture), **dials)
    return core.open_style(options.style).adjusted(**dials) if options.style is not None else None


def prompted_style(options: Namespace) -> Style | None:
    frames = core.optimise_style(options.prompt, **given(options, ["quality", "seed", *DIALS]))
    return last(with_progress(frames, options.prompt)).style


def while_loading[Value](options: Namespace, work: Callable[[], Value]) -> Value:
    """Do the work, and meanwhile import torch if the look will need it. That takes only one core."""
    if options.prompt is None:
        return work()
    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(work)
        import_module("fontclipstyler_core.styling.run")
        return result.result()


def look_name(options: Namespace, prompt: str | None) -> str:
    return prompt or Path(options.style or options.texture or "reference").stem
