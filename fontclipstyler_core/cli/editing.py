"""The `erase`, `replace` and `write` commands."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from more_itertools import last

import fontclipstyler_core as core
from fontclipstyler_core.cli.batch import chosen, for_each, with_progress
from fontclipstyler_core.cli.places import Places, list_photos
from fontclipstyler_core.editing.edit import Edit
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.typesetting import check_text
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.settings import DIALS, Dials


def erase(options: Namespace) -> int:
    photos = list_photos(options.photos)
    stems, folder = [path.stem for path in photos], photos != options.photos
    results = Places([*photos, options.mask]).for_pictures(options.output, stems, folder=folder)
    mask = core.open_mask(options.mask) if options.mask else None

    def finish(index: int, photo: Photo) -> None:
        core.erase(photo, chosen(core.find_lettering(photo, mask), options.lines, options.thicken)).save(results[index])
        print(results[index])

    return for_each(photos, finish)


def replace(options: Namespace) -> int:
    def edit(photo: Photo, font: Font | None) -> Edit:
        lettering = core.find_lettering(photo, core.open_mask(options.mask) if options.mask else None)
        lettering = lettering if options.line is None else lettering.select([options.line])
        return core.replace(
            photo, lettering, options.text, find=options.find, box=options.box, reads=options.reads, font=font
        )

    return _put_text(options, edit, options.mask)


def write(options: Namespace) -> int:
    def edit(photo: Photo, font: Font | None) -> Edit:
        along = core.open_mask(options.along) if options.along else None
        return core.write(
            photo, options.text, options.box, along=along, font=font, color=options.color, vertical=options.vertical
        )

    return _put_text(options, edit, options.along)


def _put_text(options: Namespace, make: Callable[[Photo, Font | None], Edit], mask: Path | None) -> int:
    named = [Path(name) for name in (options.font, options.style) if name]
    (result,) = Places([options.photo, mask, *named]).for_pictures(options.output, [options.photo.stem])
    font = core.open_font(options.font) if options.font else None
    check_text(options.text, font)  # before the seconds that finding the old text takes
    dials = {name: value for name in DIALS if (value := getattr(options, name)) is not None}
    Dials(**dials)
    style = core.open_style(options.style).adjusted(**dials) if options.style else None
    edit = make(core.open_photo(options.photo), font)
    picture = core.paint(edit.picture, edit.lettering, style) if style else edit.picture
    if options.prompt is not None:
        frames = core.stylize(
            picture, edit.lettering, options.prompt, quality=options.quality, seed=options.seed, **dials
        )
        picture = last(with_progress(frames, options.prompt)).picture
    picture.save(result)
    print(result)
    return 0
