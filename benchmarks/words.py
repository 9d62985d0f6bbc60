"""Real photos with word boxes: a folder of NAME.jpg, each with a NAME.json of {"words": [{"text", "box"}]}."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.judges import Bounds, reads
from fontclipstyler_core.imaging.opening import open_photo
from fontclipstyler_core.imaging.photo import Photo

PARTS = ("tune", "report")


@dataclass(frozen=True)
class Labelled:
    name: str
    photo: Photo
    boxes: list[Bounds]  # of every word
    counted: list[tuple[Bounds, str]]  # of three characters or more, 20 px or taller, and read in the photo


def labelled_photos(folder: Path, part: str | None = None) -> Iterator[Labelled]:
    """All of them, or one of the two parts, to which photos go in turn."""
    paths = sorted(folder.glob("*.json"))
    for path in paths[PARTS.index(part) :: len(PARTS)] if part else paths:
        photo = open_photo(path.with_suffix(".jpg"))
        words = [(word["box"], word["text"]) for word in json.loads(path.read_text())["words"]]
        counted = [
            (b, text) for b, text in words if len(text) >= 3 and b[3] - b[1] >= 20 and reads(photo.seen, b, text)
        ]
        yield Labelled(path.stem, photo, [box for box, _ in words], counted)
