"""What the commands share: going through photos, and showing a run's progress."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Protocol

from tqdm import tqdm

from fontclipstyler_core.cli.console import complain
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging.opening import PHOTO_SUFFIXES, open_photo
from fontclipstyler_core.imaging.photo import Photo

SYSTEM_FILES = (".ds_store", "._", "thumbs.db", "desktop.ini")  # how their names start


class Counted(Protocol):
    @property
    def step(self) -> int: ...

    @property
    def steps(self) -> int: ...


def list_photos(arguments: Iterable[Path]) -> list[Path]:
    """The files named, and the photos directly inside the folders named. All else in those is reported."""
    photos = []
    for argument in arguments:
        if not argument.is_dir():
            photos.append(argument)
            continue
        try:
            entries = sorted(path for path in argument.iterdir() if not path.name.lower().startswith(SYSTEM_FILES))
        except OSError as error:
            raise UserError(f"Cannot read the folder {argument}: {error.strerror}.") from error
        reasons = {path: _reason_to_skip(path) for path in entries}
        for path in filter(reasons.get, entries):
            complain(f"Skipped {path}: {reasons[path]}.")
        if all(reasons.values()):
            raise UserError(f"The folder {argument} holds no photos.")
        photos += [path for path in entries if not reasons[path]]
    return photos


def _reason_to_skip(path: Path) -> str | None:
    if path.is_dir():
        return "it is a folder. Name it too, if you want its photos"
    if path.name.startswith("."):
        return "it is hidden"
    return None if path.suffix.lower() in PHOTO_SUFFIXES else "its name does not end as a photo's does"


def for_each(photos: list[Path], work: Callable[[Path, Photo], None]) -> int:
    """Report each photo that fails, finish the others, and return the exit status."""
    status = 0
    for path in photos:
        try:
            work(path, open_photo(path))
        except UserError as error:
            complain(error if path.name in str(error) else f"{path.name}: {error}")
            status = 1
    return status


def with_progress[Step: Counted](frames: Iterator[Step], title: str) -> Iterator[Step]:
    with tqdm(desc=title[:30], unit="step", leave=False) as bar:
        for frame in frames:
            bar.total = frame.steps
            bar.update(frame.step - bar.n)
            yield frame
