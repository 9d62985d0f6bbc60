"""The `stylize` command. It checks all that it can before it starts on the first photo."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

import fontclipstyler_core as core
from fontclipstyler_core.cli.batch import chosen, for_each, with_progress
from fontclipstyler_core.cli.options import TUNABLE
from fontclipstyler_core.cli.places import Places, list_photos
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import slug
from fontclipstyler_core.lettering.lines import Lettering, require_strokes
from fontclipstyler_core.photo import Photo, save_options
from fontclipstyler_core.settings import DIALS, choose_settings
from fontclipstyler_core.styling.animation import Animation, check_animation_name
from fontclipstyler_core.styling.prompts import check_prompt
from fontclipstyler_core.styling.style import Style

MAX_VARIANTS = 100


def stylize(options: Namespace) -> int:
    job = _Stylizing(options)
    return for_each(job.photos, job.finish)


@dataclass(frozen=True)
class _Look:
    prompt: str | None  # none for a saved style, or a reference picture alone
    seed: int


class _Stylizing:
    """Every look on every photo. A style knows nothing of the letters, so each is optimised only once."""

    def __init__(self, options: Namespace) -> None:
        self.options, self.photos = options, list_photos(options.photos)
        self.changes = {name: value for name in (*TUNABLE, "vgg") if (value := getattr(options, name)) is not None}
        self._check_options()
        prompts: list[str | None] = [check_prompt(prompt) for prompt in options.prompt]
        self.own_prompts = [(numbers, check_prompt(prompt)) for numbers, prompt in options.line_prompt]
        self.looks = [_Look(prompt, options.seed + k) for prompt in prompts or [None] for k in range(options.variants)]
        self.mask = core.open_mask(options.mask) if options.mask else None
        self.reference = core.open_photo(options.reference) if options.reference else None
        self.styles: dict[_Look, Style] = {}
        if options.style:
            dials = {name: value for name, value in self.changes.items() if name in DIALS}
            self.styles[self.looks[0]] = core.open_style(options.style).adjusted(**dials)
        self._assign_places()

    def _check_options(self) -> None:
        options = self.options
        choose_settings(options.method, options.quality, **self.changes)
        if not (options.prompt or options.style or options.reference or options.line_prompt):
            raise UserError('Say what the letters should become: --prompt "molten gold", --style or --reference.')
        if not 1 <= options.variants <= MAX_VARIANTS:
            raise UserError(f"The number of variants must be from 1 to {MAX_VARIANTS}.")
        conflicts = (
            (options.style, "--style", ("prompt", "reference", "animation")),
            (options.method != "fast", f"--method {options.method}", ("style", "line_prompt", "layer", "save_style")),
            (options.line_prompt, "--line-prompt", ("save_style", "animation", "reference")),
        )
        for given, flag, others in conflicts:
            for other in others:
                if given and getattr(options, other):
                    raise UserError(f"{flag} cannot be used with --{other.replace('_', '-')}.")
        if options.style and options.variants > 1:
            raise UserError("A saved style has no variants. Give a prompt.")

    def _assign_places(self) -> None:
        options, several = self.options, len(self.looks) > 1
        places = Places([*self.photos, options.mask, options.reference, Path(options.style) if options.style else None])
        names = [
            slug(look.prompt or "") + (f"-seed-{look.seed}" if options.variants > 1 else "") for look in self.looks
        ]
        stems = [f"{photo.stem}-{name}" if several else photo.stem for photo in self.photos for name in names]

        def assign(output: str | None, suffix: str) -> list[Path]:
            return places.assign(output, stems, suffix, folder=self.photos != options.photos) if output else []

        self.results, self.layers = assign(options.output or ".", ".png"), assign(options.layer, ".png")
        self.animations = assign(options.animation, ".gif")
        self.style_files = places.assign(options.save_style, names, ".style") if options.save_style else []
        for path in self.results:
            save_options(path)
        for path in self.animations:
            check_animation_name(path)
        if any(path.suffix.lower() not in (".png", ".webp", ".tif", ".tiff") for path in self.layers):
            raise UserError("The layer is transparent: end its name in .png, .webp or .tif.")

    def finish(self, index: int, photo: Photo) -> None:
        lettering = core.find_lettering(photo, self.mask)
        if self.options.method != "clipstyler":
            require_strokes(photo, lettering)
        for number, look in enumerate(self.looks):
            place, picture, layer = index * len(self.looks) + number, None, None
            for part_look, lines in self._parts(look, lettering):
                part = chosen(lettering, lines, self.options.thicken)
                made = self._make(photo, part, part_look, place)
                picture = made if isinstance(made, Photo) else core.paint(photo, part, made, picture)
                if isinstance(made, Style) and self.layers:
                    layer = core.paint_layer(photo, part, made, layer)
            for result, paths in ((picture, self.results), (layer, self.layers)):
                if result:
                    result.save(paths[place])
            if self.style_files:
                self.styles[look].save(self.style_files[number])
            print(self.results[place])

    def _parts(self, look: _Look, lettering: Lettering) -> list[tuple[_Look, list[int] | None]]:
        """Which lines take which look. Those with no prompt of their own take the common one, if there is one."""
        if not self.own_prompts:
            return [(look, self.options.lines)]
        spoken_for = {number for numbers, _ in self.own_prompts for number in numbers}
        lettering.select(spoken_for)
        rest = [n for n in self.options.lines or range(1, len(lettering.lines) + 1) if n not in spoken_for]
        common = [(look, rest)] if rest and (look.prompt or self.options.style) else []
        return [*common, *((_Look(prompt, look.seed), numbers) for numbers, prompt in self.own_prompts)]

    def _make(self, photo: Photo, lettering: Lettering, look: _Look, place: int) -> Style | Photo:
        if look in self.styles and not self.animations:
            return self.styles[look]
        choices = {"method": self.options.method, "quality": self.options.quality, "seed": look.seed, **self.changes}
        frames = core.stylize(photo, lettering, look.prompt, reference=self.reference, **choices)
        animation = Animation(photo) if self.animations else None
        for frame in with_progress(frames, look.prompt or "reference"):
            if animation:
                animation.add(frame)
        if animation:
            animation.save(self.animations[place])
        if frame.style is None:
            return frame.picture
        return self.styles.setdefault(look, frame.style)
