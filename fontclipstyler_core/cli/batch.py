"""What the commands share: going through photos, choosing their lines, and showing a run's progress."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol, TypeVar

from tqdm import tqdm

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.photo import Photo, open_photo


class _Counted(Protocol):
    @property
    def step(self) -> int: ...

    @property
    def steps(self) -> int: ...


Counted = TypeVar("Counted", bound=_Counted)


def chosen(lettering: Lettering, lines: list[int] | None, thicken: float) -> Lettering:
    return (lettering.select(lines) if lines else lettering).thickened(thicken)


def for_each(photos: list[Path], work: Callable[[int, Photo], None]) -> int:
    """Report each photo that fails, finish the others, and return the exit status."""
    status = 0
    for index, path in enumerate(photos):
        try:
            work(index, open_photo(path))
        except UserError as error:
            print(error if path.name in str(error) else f"{path.name}: {error}", file=sys.stderr)
            status = 1
    return status


def with_progress(frames: Iterator[Counted], title: str) -> Iterator[Counted]:
    with tqdm(desc=title[:30], unit="step", leave=False) as bar:
        for frame in frames:
            bar.total = frame.steps
            bar.update(frame.step - bar.n)
            yield frame
