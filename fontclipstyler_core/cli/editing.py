"""The `erase`, `replace`, `write`, `title` and `render` commands."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import fontclipstyler_core as core
from fontclipstyler_core.cli.batch import for_each, list_photos
from fontclipstyler_core.cli.console import say
from fontclipstyler_core.cli.destinations import Destinations
from fontclipstyler_core.cli.looks import look_name, prompted_style, ready_style
from fontclipstyler_core.cli.options import given, refuse_unused
from fontclipstyler_core.cli.results import Results, check_transparent_name
from fontclipstyler_core.document.blocks import Reword, Write
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.export import save_title
from fontclipstyler_core.document.replacing import replacing
from fontclipstyler_core.document.shortcuts import placement_for
from fontclipstyler_core.document.titles import title_document
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import PROJECT_SUFFIX, slug
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.typesetting import require_text
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import check_thickening, require_strokes
from fontclipstyler_core.settings import DIALS


def erase(options: Namespace) -> int:
    check_thickening(options.thicken or 0)
    if (options.thicken or 0) < 0:
        raise UserError("Erasing with a thinned mask would leave slivers of the letters. Give --thicken from 0 to 1.")
    photos = list_photos(options.photos)
    results = Results(options, Destinations([*photos, options.mask]), several=photos != options.photos[:1])
    mask = core.open_mask(options.mask) if options.mask else None

    def finish(path: Path, photo: Photo) -> None:
        results.check_for(photo)
        require_strokes(photo, lettering := core.find_lettering(photo, mask))
        lettering.select(options.lines or ())
        document = Document.of_lines(photo, lettering).erased(options.lines)
        results.save(document.thickened(options.thicken or 0, options.lines), path.stem)

    return for_each(photos, finish)


def replace(options: Namespace) -> int:
    if options.texts is not None:
        return _replace_texts(options)
    if options.find is not None:
        refuse_unused(options, ["reads"], "with --find. Use it with --box or --line")

    def edit(photo: Photo, font: Font | None) -> Document:
        lettering = core.find_lettering(photo, core.open_mask(options.mask) if options.mask else None)
        lettering = lettering if options.line is None else lettering.select([options.line])
        return replacing(photo, lettering, options.text, font=font, **given(options, ["find", "box", "reads"]))

    return _put_text(options, edit, options.mask)


def _replace_texts(options: Namespace) -> int:
    refuse_unused(options, ["find", "box", "line", "reads"], "with --texts")
    blocks = core.open_texts(options.texts)

    def edit(photo: Photo, font: Font | None) -> Document:
        lettering = core.find_lettering(photo, core.open_mask(options.mask) if options.mask else None)
        return core.with_texts(Document.of(photo, lettering), blocks, font=font)

    return _put_text(options, edit, options.mask, options.texts)


def write(options: Namespace) -> int:
    def edit(photo: Photo, font: Font | None) -> Document:
        placement = placement_for(photo, options.box, core.open_mask(options.along) if options.along else None)
        return Document(photo).written(
            options.text, placement, font=font, color=options.color, vertical=options.vertical
        )

    return _put_text(options, edit, options.along)


def render(options: Namespace) -> int:
    Results(options, Destinations([options.project])).save(core.open_project(options.project), options.project.stem)
    return 0


def title(options: Namespace) -> int:
    if (options.prompt, options.style, options.texture) == (None, None, None):
        raise UserError('Say what the letters should be: --prompt "molten gold", --style or --texture.')
    _refuse_unused_look(options)
    destinations = Destinations([options.font, options.style, options.texture])
    picture = destinations.add(options.output).check(check_transparent_name)
    project = destinations.add(options.save_project) if options.save_project else None
    font = core.open_font(options.font) if options.font is not None else None
    document = title_document(options.text, font=font, width=options.width)
    style = ready_style(options) or prompted_style(options)
    document, stem = document.styled(style, name=look_name(options, options.prompt)), slug(options.text) or "title"
    say(picture.save(partial(save_title, document), stem, ".png"))
    if project:
        project.save(partial(core.save_project, document), stem, PROJECT_SUFFIX)
    return 0


def _refuse_unused_look(options: Namespace) -> None:
    if options.prompt is None:
        refuse_unused(options, ["quality", "seed"], "without --prompt")
    if (options.prompt, options.style, options.texture) == (None, None, None):
        refuse_unused(options, DIALS, "without --prompt, --style or --texture")


def _put_text(options: Namespace, edit: Callable[[Photo, Font | None], Document], *inputs: Path | None) -> int:
    _refuse_unused_look(options)
    results = Results(options, Destinations([options.photo, *inputs, options.font, options.style, options.texture]))
    font = core.open_font(options.font) if options.font is not None else None
    if options.text is not None:
        require_text(options.text, font)  # before the seconds that finding the old text takes
    style = ready_style(options)
    results.check_for(photo := core.open_photo(options.photo))
    document = edit(photo, font)
    if options.prompt is not None:
        style = prompted_style(options)
    if style:
        new_text = [block.number for block in document.blocks if isinstance(block.fate, Reword | Write)]
        document = document.styled(style, new_text, name=look_name(options, options.prompt))
    results.save(document, options.photo.stem)
    return 0
