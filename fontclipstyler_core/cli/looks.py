"""The style that a command's options ask for."""

from argparse import Namespace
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


def look_name(options: Namespace, prompt: str | None) -> str:
    return prompt or Path(options.style or options.texture or "reference").stem
