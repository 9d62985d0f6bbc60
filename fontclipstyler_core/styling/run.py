"""Start a run of any method."""

import time
from collections.abc import Iterator
from typing import Any

import torch

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Lettering, require_strokes
from fontclipstyler_core.models import hardware
from fontclipstyler_core.models.loop import Optimisable, descend
from fontclipstyler_core.settings import QUALITIES, FastSettings, PaperSettings, check_seed, choose_settings
from fontclipstyler_core.styling.fast.method import Fast
from fontclipstyler_core.styling.frames import Frame, Progress
from fontclipstyler_core.styling.prompts.targets import targets_for
from fontclipstyler_core.styling.prompts.wording import check_prompt

# The time of one step, in billions of operations at the speed of `_gigaflops`: at each quality.
STEP_COSTS = {"fast": (20, 26, 44), "paper": (100, 400, 400), "clipstyler": (170, 1800, 1800)}


def repaint(
    photo: Photo,
    lettering: Lettering,
    prompt: str | None,
    reference: Photo | None,
    method: str,
    quality: str,
    seed: int,
    **changes: Any,
) -> Iterator[Frame]:
    """Run a published method, which changes the picture itself. The arguments are those of `stylize`."""
    settings, _ = choose_settings(method, quality, **changes)
    assert not isinstance(settings, FastSettings)
    if method != "clipstyler":  # which styles the whole picture, text or none
        require_strokes(photo, lettering)
    check_seed(seed)
    if reference is not None:
        raise UserError(f"The {method} method takes only a prompt. Use the fast method for a reference picture.")
    prompt = check_prompt(prompt or "")
    from fontclipstyler_core.styling.published.methods import Clipstyler, Paper  # slow to import

    with hardware.exclusive():
        if isinstance(settings, PaperSettings):
            published: Paper | Clipstyler = Paper(photo, lettering, prompt, settings, seed)
        else:
            published = Clipstyler(photo, prompt, settings, seed)

    def picture(frame: Frame, size: tuple[int, int]) -> Photo:
        assert isinstance(frame.output, torch.Tensor)
        return published.picture(frame.output, size)

    return (Frame(**vars(progress), size=photo.size, _paint=picture) for progress in _progress(published))


def optimise_style(
    prompt: str | None = None,
    *,
    reference: Photo | None = None,
    quality: str = "standard",
    seed: int = 0,
    **changes: Any,
) -> Iterator[Progress]:
    """Make a style by the fast method, which needs no photo. The arguments are those of `stylize`."""
    settings, dials = choose_settings("fast", quality, **changes)
    assert isinstance(settings, FastSettings)
    check_seed(seed)
    prompt = None if reference is not None and not (prompt or "").strip() else check_prompt(prompt or "")
    with hardware.exclusive():
        return _progress(Fast(targets_for(prompt, reference), settings, dials, seed))


def _progress(method: Optimisable) -> Iterator[Progress]:
    steps = hardware.exclusively(descend(method))
    return (Progress(step, method.steps, output, loss) for step, output, loss in steps)


def expected_seconds(method: str, quality: str) -> float:
    """About how long a run takes on this device, once its models are loaded."""
    cost = choose_settings(method, quality)[0].steps * STEP_COSTS[method][QUALITIES.index(quality)]
    with hardware.exclusive():
        return cost / _gigaflops()


def _gigaflops() -> float:
    """Measured each time, or a moment when the machine was busy would stand for ever."""
    side = 1024 if hardware.device().type == "cpu" else 4096
    matrix, times = torch.ones(side, side, device=hardware.device()), []
    for _ in range(4):
        start = time.perf_counter()
        float((matrix @ matrix)[0, 0])
        times.append(time.perf_counter() - start)
    return 2 * side**3 / min(times) / 1e9
