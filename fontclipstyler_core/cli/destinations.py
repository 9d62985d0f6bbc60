"""Where results go. A file is replaced only if the user typed its name, and an input never is."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import shortened


@dataclass(frozen=True)
class Destination:
    """A file that the user named, or a folder in which results get names of their own."""

    path: Path
    is_folder: bool
    taken: set[str]  # the inputs and the named files, which need not exist yet

    def check(self, check_name: Callable[[Path], object]) -> "Destination":
        """Refuse a named file before any work is done."""
        if not self.is_folder:
            check_name(self.path)
        return self

    def save(self, write: Callable[[Path], object], stem: str, suffix: str) -> Path:
        """Call `write` with the file's path. The stem and the suffix name it in a folder."""
        if not self.is_folder:
            write(self.path)
            return self.path
        path = self._reserve(shortened(stem), suffix)
        try:
            write(path)
        except BaseException:
            path.unlink()
            raise
        return path

    def _reserve(self, stem: str, suffix: str) -> Path:
        """An empty file under the first free name. Making it is the test, so two commands cannot choose the same."""
        names = (self.path / (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix) for number in count(1))
        while True:
            if _identity(path := next(names)) in self.taken:
                continue
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                path.touch(exist_ok=False)
            except OSError as error:
                if not os.path.lexists(path):
                    raise UserError(f"Cannot write {path}: {error.strerror}.") from error
            else:
                return path


class Destinations:
    """Those of one command."""

    def __init__(self, inputs: Iterable[Path | str | None]) -> None:
        self.taken = {_identity(Path(path)) for path in inputs if path}

    def add(self, typed: str, *, several: bool = False) -> Destination:
        target = Path(typed)
        home = next(path for path in (target.absolute(), *target.absolute().parents) if os.path.lexists(path))
        if not os.access(home, os.W_OK) or (not home.is_dir() and home != target.absolute()):
            raise UserError(f"Cannot write {target}: {home} is not a place that you can write to.")
        if several or target.is_dir() or typed.endswith(("/", os.sep)):
            if os.path.lexists(target) and not target.is_dir():
                raise UserError(f"{target} is a file, but several results need a folder.")
            return Destination(target, True, self.taken)
        if _identity(target) in self.taken:
            raise UserError(f"{target} is an input or another result, and would be overwritten. Choose another name.")
        self.taken.add(_identity(target))
        return Destination(target, False, self.taken)


def _identity(path: Path) -> str:
    return os.path.realpath(path).casefold()  # many disks do not tell upper case from lower
