"""Start a run of any method."""

import time
from collections.abc import Iterator
from typing import Any

import torch

from fontclipstyler_core import hardware
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.lettering.lines import Lettering, require_strokes
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.settings import QUALITIES, FastSettings, PaperSettings, check_seed, choose_settings
from fontclipstyler_core.styling.fast import Fast
from fontclipstyler_core.styling.loop import Frame, optimise
from fontclipstyler_core.styling.prompts import aim_at, check_prompt

# The time of one step, in billions of operations at the speed of `_gigaflops`: at each quality.
STEP_COSTS = {"fast": (20, 26, 44), "paper": (100, 400, 400), "clipstyler": (170, 1800, 1800)}


def stylize(
    photo: Photo,
    lettering: Lettering,
    prompt: str | None = None,
    *,
    reference: Photo | None = None,
    method: str = "fast",
    quality: str = "standard",
    seed: int = 0,
    **changes: Any,
) -> Iterator[Frame]:
    """Restyle the lettering after a prompt, a reference picture or both. Yields a frame after each step.

    `changes` are dials, such as `spread`, or fields of the method's settings, such as `steps`.
    Bad input raises UserError here, before any frame is asked for.
    """
    settings, dials = choose_settings(method, quality, **changes)
    check_seed(seed)
    prompt = None if reference is not None and not (prompt or "").strip() else check_prompt(prompt or "")
    if method != "clipstyler":  # which styles the whole picture, text or none
        require_strokes(photo, lettering)
    if isinstance(settings, FastSettings):
        return optimise(Fast(photo, lettering, aim_at(prompt, reference), settings, dials, seed), photo.size)
    if prompt is None or reference is not None:
        raise UserError(f"The {method} method takes only a prompt. Use the fast method for a reference picture.")
    from fontclipstyler_core.styling.published.methods import Clipstyler, Paper  # slow to import

    if isinstance(settings, PaperSettings):
        return optimise(Paper(photo, lettering, prompt, settings, seed), photo.size)
    return optimise(Clipstyler(photo, prompt, settings, seed), photo.size)


def expected_seconds(method: str, quality: str) -> float:
    """About how long a run takes on this device, once its models are loaded."""
    return choose_settings(method, quality)[0].steps * STEP_COSTS[method][QUALITIES.index(quality)] / _gigaflops()


def _gigaflops() -> float:
    """Measured each time, or a moment when the machine was busy would stand for ever."""
    side = 1024 if hardware.device().type == "cpu" else 4096
    matrix, times = torch.ones(side, side, device=hardware.device()), []
    for _ in range(4):
        start = time.perf_counter()
        float((matrix @ matrix)[0, 0])
        times.append(time.perf_counter() - start)
    return 2 * side**3 / min(times) / 1e9
