"""A finished result, which can be shown again, adjusted and exported."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from PIL import Image

import fontclipstyler_core as core
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import slug
from fontclipstyler_core.photo import Photo, fitted
from fontclipstyler_core.settings import Dials
from fontclipstyler_core.styling.animation import save_animation
from fontclipstyler_core.styling.painting import Canvas
from fontclipstyler_core.styling.style import Style
from fontclipstyler_core.web.desk import Desk, recall

PREVIEW = 1000  # pixels on the longer side


@lru_cache(maxsize=3)
def _canvas(photo_path: Path, lettering_path: Path) -> Canvas:
    photo = recall(photo_path)
    return Canvas(photo, recall(lettering_path), fitted(photo.size, PREVIEW))


def for_screen(photo: Photo, desk: Desk) -> str:
    """A small JPEG in sRGB."""
    path = desk.place("picture.jpg")
    Image.fromarray(photo.resized(fitted(photo.size, PREVIEW)).seen).save(path, quality=92, subsampling=0)
    return str(path)


@dataclass(frozen=True)
class Result:
    name: str  # the photo's
    caption: str
    photo_path: Path
    lettering_path: Path
    made_path: Path  # a Style, or from a published method the finished Photo
    before: str  # a picture for the screen
    dials: Dials | None  # as last set; none for a finished Photo
    moments_path: Path | None = None  # the previews of its run
    after: str = ""

    @property
    def style(self) -> Style:
        if self.dials is None:
            raise UserError(
                "The published methods repaint the whole photo, and make no style or layer. Use the fast one."
            )
        return recall(self.made_path).adjusted(**vars(self.dials))

    def preview(self) -> Photo:
        return _canvas(self.photo_path, self.lettering_path).paint(self.style) if self.dials else recall(self.made_path)

    def picture(self) -> Photo:
        if self.dials is None:
            return recall(self.made_path)
        return core.paint(recall(self.photo_path), recall(self.lettering_path), self.style)

    def export(self, kind: str, desk: Desk) -> Path:
        """Write the picture, the layer, the style or the animation."""
        ending = {"picture": ".png", "layer": "-letters.png", "style": ".style", "animation": ".gif"}[kind]
        path = desk.place(f"{self.name[:20]}-{slug(self.caption)}{ending}")
        if kind == "picture":
            self.picture().save(path)
        elif kind == "layer":
            core.paint_layer(recall(self.photo_path), recall(self.lettering_path), self.style).save(path)
        elif kind == "style":
            self.style.save(path)
        elif self.moments_path is None:
            raise UserError("A saved style is applied at once, so there is no run to animate. Start from a prompt.")
        else:
            moments = [core.open_photo(moment) for moment in (self.before, *recall(self.moments_path), self.after)]
            save_animation(moments, path)
        return path
