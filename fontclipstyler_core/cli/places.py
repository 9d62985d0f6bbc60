"""Which photos a command reads, and where its results go."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import shortened
from fontclipstyler_core.photo import PHOTO_SUFFIXES, save_options


def list_photos(arguments: Iterable[Path]) -> list[Path]:
    """The files named, and the photos directly inside the folders named."""
    photos = []
    for argument in arguments:
        if not argument.is_dir():
            photos.append(argument)
            continue
        inside = [p for p in sorted(argument.iterdir()) if p.suffix.lower() in PHOTO_SUFFIXES and p.name[0] != "."]
        if not inside:
            raise UserError(f"The folder {argument} holds no photos.")
        photos += inside
    return photos


class Places:
    """Hands out names so that no two results share one, and no input is overwritten."""

    def __init__(self, inputs: Iterable[Path | None]) -> None:
        self.taken = {_identity(path) for path in inputs if path}

    def assign(self, output: str, stems: Sequence[str], suffix: str, *, folder: bool = False) -> list[Path]:
        """A path for each stem: `output` itself for one, and a name inside it for several."""
        target = Path(output)
        home = next(path for path in (target.absolute(), *target.absolute().parents) if os.path.lexists(path))
        if not os.access(home, os.W_OK) or (home.is_file() and home != target.absolute()):
            raise UserError(f"Cannot write {target}: {home} is not a place that you can write to.")
        if len(stems) == 1 and not (folder or target.is_dir() or output.endswith(("/", os.sep))):
            if not self._claim(target):
                raise UserError(
                    f"{target} is an input or another result, and would be overwritten. Choose another name."
                )
            return [target]
        if target.is_file():
            raise UserError(f"{target} is a file, but several results need a folder.")
        paths = []
        for stem in map(shortened, stems):
            path, number = target / f"{stem}{suffix}", 1
            while not self._claim(path):
                path = target / f"{stem}-{(number := number + 1)}{suffix}"
            paths.append(path)
        return paths

    def for_pictures(self, output: str, stems: Sequence[str], *, folder: bool = False) -> list[Path]:
        paths = self.assign(output, stems, ".png", folder=folder)
        for path in paths:
            save_options(path)
        return paths

    def _claim(self, path: Path) -> bool:
        free = _identity(path) not in self.taken
        self.taken.add(_identity(path))
        return free


def _identity(path: Path) -> str:
    return os.path.realpath(path).casefold()  # many disks do not tell upper case from lower
