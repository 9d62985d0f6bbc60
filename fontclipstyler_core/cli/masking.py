"""The `mask` command."""

from argparse import Namespace
from functools import partial
from pathlib import Path

import fontclipstyler_core as core
from fontclipstyler_core.cli.batch import for_each, list_photos
from fontclipstyler_core.cli.console import say
from fontclipstyler_core.cli.destinations import Destinations
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.saving import format_for
from fontclipstyler_core.imaging.windows import bounds_of
from fontclipstyler_core.lettering.lines import check_thickening
from fontclipstyler_core.lettering.overlay import number_lines


def mask(options: Namespace) -> int:
    check_thickening(options.thicken or 0)
    photos = list_photos(options.photos)
    add = partial(Destinations(photos).add, several=photos != options.photos[:1])
    masks = add(options.output).check(format_for)
    numbered = add(options.numbered).check(format_for) if options.numbered else None

    def find(path: Path, photo: Photo) -> None:
        lettering = core.find_lettering(photo)
        chosen = (lettering.select(options.lines) if options.lines else lettering).thickened(options.thicken or 0)
        say(masks.save(partial(core.save_mask, chosen.mask), path.stem, ".png"))
        if numbered:
            numbered.save(number_lines(photo, lettering).save, path.stem, ".png")
        for number, line in enumerate(lettering.lines, 1):
            say(f"  line {number}: {','.join(map(str, bounds_of(line.window)))}")

    return for_each(photos, find)
