"""The `stylize` command. It checks all that it can before it starts on the first photo."""

from argparse import Namespace
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import fontclipstyler_core as core
from fontclipstyler_core.cli.batch import for_each, list_photos, with_progress
from fontclipstyler_core.cli.destinations import Destinations
from fontclipstyler_core.cli.looks import look_name, ready_style, while_loading
from fontclipstyler_core.cli.options import TUNABLE, given, refuse_unused
from fontclipstyler_core.cli.results import Results
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import slug
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Lettering, check_thickening, require_strokes
from fontclipstyler_core.settings import check_seed, choose_settings
from fontclipstyler_core.styling.animation import Animation, check_animation_name
from fontclipstyler_core.styling.style import Style

MAX_VARIANTS = 100


def stylize(options: Namespace) -> int:
    _check_options(options)
    job = _Stylizing(options)
    return for_each(job.photos, job.finish)


def _check_options(options: Namespace) -> None:
    choose_settings(options.method, options.quality or "standard", **given(options, [*TUNABLE, "vgg"]))
    check_thickening(options.thicken or 0)
    if not (options.prompt or options.style or options.texture or options.reference or options.line_prompt):
        raise UserError(
            'Say what the letters should become: --prompt "molten gold", --style, --texture or --reference.'
        )
    if options.variants is not None and not 1 <= options.variants <= MAX_VARIANTS:
        raise UserError(f"The number of variants must be from 1 to {MAX_VARIANTS}.")
    check_seed((options.seed or 0) + (options.variants or 1) - 1)
    if ready := "--style" if options.style else "--texture" if options.texture else None:
        refuse_unused(options, ["prompt", "reference", "animation", "variants"], f"with {ready}")
        refuse_unused(options, [] if options.line_prompt else ["quality", "seed", "steps"], f"with {ready}")
    if options.style:
        refuse_unused(options, ["texture"], "with --style")
    if options.line_prompt:
        refuse_unused(options, ["save_style", "animation", "reference"], "with --line-prompt")
    if options.method != "fast":
        refuse_unused(
            options, ["style", "texture", "line_prompt", "layer", "save_style"], f"with --method {options.method}"
        )
    if options.method == "clipstyler":
        refuse_unused(options, ["mask", "lines", "thicken"], "with --method clipstyler, which styles the whole photo")


def _checked(prompt: str) -> str:
    from fontclipstyler_core.styling.prompts.wording import check_prompt  # slow to import, and a preset needs none

    return check_prompt(prompt)


@dataclass(frozen=True)
class _Take:
    prompt: str | None  # none for a saved style, or a reference picture alone
    seed: int


class _Stylizing:
    """Every take on every photo. A style knows nothing of the letters, so each is optimised only once."""

    def __init__(self, options: Namespace) -> None:
        self.options, self.photos = options, list_photos(options.photos)
        prompts: list[str | None] = [_checked(prompt) for prompt in options.prompt or ()]
        self.own_prompts = [(numbers, _checked(prompt)) for numbers, prompt in options.line_prompt or ()]
        seeds = range(options.seed or 0, (options.seed or 0) + (options.variants or 1))
        self.takes = [_Take(prompt, seed) for prompt in prompts or [None] for seed in seeds]
        self.mask = core.open_mask(options.mask) if options.mask else None
        self.reference = core.open_photo(options.reference) if options.reference else None
        self.styles: dict[_Take, Style] = {}
        self.saved: set[_Take] = set()
        if style := ready_style(options):
            self.styles[self.takes[0]] = style

        destinations = Destinations([*self.photos, options.mask, options.reference, options.style, options.texture])
        several = len(self.takes) > 1 or self.photos != options.photos[:1]
        self.results = Results(options, destinations, several=several)
        self.animations = options.animation and destinations.add(options.animation, several=several).check(
            check_animation_name
        )
        self.style_files = options.save_style and destinations.add(options.save_style, several=len(self.takes) > 1)

    def finish(self, path: Path, photo: Photo) -> None:
        self.results.check_for(photo)
        if self.options.method == "clipstyler":
            lettering = Lettering(photo.size, ())
        else:
            lettering = while_loading(self.options, partial(core.find_lettering, photo, self.mask))
            require_strokes(photo, lettering)
        for take in self.takes:
            name = slug(take.prompt or "") + (f"-seed-{take.seed}" if (self.options.variants or 1) > 1 else "")
            stem = f"{path.stem}-{name}" if len(self.takes) > 1 else path.stem
            document = Document.of_lines(photo, lettering)
            for own_take, numbers in self._parts(take, lettering):
                chosen = lettering.select(numbers).thickened(self.options.thicken or 0)
                made = self._make(photo, chosen, own_take, stem)
                if isinstance(made, Photo):
                    document = replace(document, repainted=made)
                else:
                    title = look_name(self.options, own_take.prompt)
                    document = document.styled(made, numbers, name=title).thickened(self.options.thicken or 0, numbers)
            self.results.save(document, stem)
            if self.style_files and take not in self.saved:
                self.style_files.save(self.styles[take].save, name, ".style")
                self.saved.add(take)

    def _parts(self, take: _Take, lettering: Lettering) -> list[tuple[_Take, list[int]]]:
        """Which lines take which look. Those with no prompt of their own take the common one, if there is one."""
        wanted = self.options.lines or list(range(1, len(lettering.lines) + 1))
        if not self.own_prompts:
            return [(take, wanted)]
        spoken_for = {number for numbers, _ in self.own_prompts for number in numbers}
        lettering.select([*spoken_for, *wanted])
        rest = [number for number in wanted if number not in spoken_for]
        common = [(take, rest)] if rest and (take.prompt or take in self.styles) else []
        return [*common, *((_Take(prompt, take.seed), numbers) for numbers, prompt in self.own_prompts)]

    def _make(self, photo: Photo, lettering: Lettering, take: _Take, stem: str) -> Style | Photo:
        if take in self.styles and not self.animations:
            return self.styles[take]
        choices = given(self.options, ["method", "quality", *TUNABLE, "vgg"])
        frames = core.stylize(photo, lettering, take.prompt, reference=self.reference, seed=take.seed, **choices)
        animation = Animation(photo) if self.animations else None
        for frame in with_progress(frames, take.prompt or "reference"):
            if animation:
                animation.add(frame)
        if animation:
            self.animations.save(animation.save, stem, ".gif")
        return frame.picture if frame.style is None else self.styles.setdefault(take, frame.style)
