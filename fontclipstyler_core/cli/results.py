"""What every command that makes a picture saves: the picture, and if asked its letters alone and its project."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from fontclipstyler_core.cli.console import say
from fontclipstyler_core.cli.destinations import Destinations
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.export import check_picture_name, save_rendering
from fontclipstyler_core.document.rendering import render
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import PROJECT_SUFFIX
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.saving import FORMATS, lossless_suffix


class Results:
    def __init__(self, options: Namespace, destinations: Destinations, *, several: bool = False) -> None:
        add = partial(destinations.add, several=several)
        self.picture = add(options.output).check(check_picture_name)
        self.layer = add(options.layer).check(_check_layer_name) if options.layer else None
        self.project = add(options.save_project) if options.save_project else None

    def check_for(self, photo: Photo) -> None:
        """Refuse a format that cannot hold this photo, before any work is done."""
        self.picture.check(lambda path: check_picture_name(path, photo))

    def save(self, document: Document, stem: str) -> None:
        rendering = render(document)
        say(self.picture.save(partial(save_rendering, rendering), stem, lossless_suffix(document.photo)))
        if self.layer:
            self.layer.save(rendering.letters.save, stem, ".png")
        if self.project:
            from fontclipstyler_core.document.project import save_project  # slow to import

            self.project.save(partial(save_project, document), stem, PROJECT_SUFFIX)


def _check_layer_name(path: Path) -> None:
    if FORMATS.get(path.suffix.lower(), "JPEG") == "JPEG":
        raise UserError("The letters' ground is transparent: end the name in .png, .webp or .tif.")


def check_transparent_name(path: Path) -> None:
    if path.suffix.lower() != ".psd":
        _check_layer_name(path)
