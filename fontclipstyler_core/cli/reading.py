"""The `read` command."""

from argparse import Namespace
from functools import partial
from pathlib import Path

import fontclipstyler_core as core
from fontclipstyler_core.cli.batch import for_each, list_photos
from fontclipstyler_core.cli.console import complain, say
from fontclipstyler_core.cli.destinations import Destinations
from fontclipstyler_core.imaging.photo import Photo


def read(options: Namespace) -> int:
    photos = list_photos(options.photos)
    files = Destinations([*photos, options.mask]).add(options.output, several=photos != options.photos[:1])
    mask = core.open_mask(options.mask) if options.mask else None

    def save(path: Path, photo: Photo) -> None:
        blocks = core.read_blocks(core.Document.of(photo, core.find_lettering(photo, mask)))
        say(files.save(partial(core.save_texts, blocks), path.stem, ".json"))
        if not blocks:
            complain(f"{path.name}: no text was found.")
        if unread := ", ".join(str(block["number"]) for block in blocks if block.get("unread")):
            complain(f"{path.name}: these blocks could not be read, so type their text yourself: {unread}.")

    return for_each(photos, save)
