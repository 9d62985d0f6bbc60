"""A run as a short animation."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import AnyPath, writing
from fontclipstyler_core.imaging.filters import fitted
from fontclipstyler_core.imaging.photo import Photo

if TYPE_CHECKING:
    from fontclipstyler_core.styling.frames import Frame

LONGEST = 640
MOMENTS = 20
FIRST_MS, STEP_MS, LAST_MS = 700, 110, 2000


class Animation:
    """Give it each frame of a run with `add`. It keeps a few, and starts with the photo as it was."""

    def __init__(self, photo: Photo) -> None:
        self.pictures = [photo.resized(fitted(photo.size, LONGEST))]

    def add(self, frame: "Frame") -> None:
        if frame.step * MOMENTS // frame.steps > (frame.step - 1) * MOMENTS // frame.steps:
            self.pictures.append(frame.preview(LONGEST))

    def save(self, path: AnyPath) -> None:
        """Write a GIF or a WebP, by the name's ending."""
        save_animation(self.pictures, path)


def check_animation_name(path: AnyPath) -> None:
    if Path(path).suffix.lower() not in (".gif", ".webp"):
        raise UserError(f"Cannot save an animation as {Path(path).name}. End the name in .gif or .webp.")


def save_animation(pictures: Sequence[Photo], path: AnyPath) -> None:
    check_animation_name(path)
    first, *rest = (Image.fromarray(picture.resized(fitted(picture.size, LONGEST)).seen) for picture in pictures)
    durations = [FIRST_MS, *[STEP_MS] * (len(rest) - 1), LAST_MS]
    with writing(path) as unfinished:
        first.save(unfinished, save_all=True, append_images=rest, duration=durations, loop=0, quality=85)
