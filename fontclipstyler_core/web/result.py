"""A finished result, which can be shown again, adjusted and exported."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from PIL import Image

import fontclipstyler_core as core
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import slug
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.raster import fitted
from fontclipstyler_core.settings import Dials
from fontclipstyler_core.styling.animation import save_animation
from fontclipstyler_core.web.desk import Desk, recall
from fontclipstyler_core.web.draft import Draft

PREVIEW = 1000  # pixels on the longer side


@lru_cache(maxsize=3)
def _canvas(photo_path: Path, lettering_path: Path) -> Any:
    from fontclipstyler_core.styling.painting import Canvas

    photo = recall(photo_path)
    return Canvas(photo, recall(lettering_path), fitted(photo.size, PREVIEW))


def for_screen(photo: Photo, desk: Desk) -> str:
    """A small JPEG in sRGB."""
    path = desk.place("picture.jpg")
    Image.fromarray(photo.resized(fitted(photo.size, PREVIEW)).seen).save(path, quality=92, subsampling=0)
    return str(path)


@dataclass(frozen=True, eq=False)
class Result:
    draft: Draft
    caption: str
    lettering_path: Path  # the draft's, as corrected
    made_path: Path  # a Style, or from an edit or a published method the finished Photo
    dials: Dials | None  # as last set; none for a finished Photo
    moments_path: Path | None  # the pictures that its run showed; none for a saved style
    before: str  # pictures for the screen
    after: str = ""

    @classmethod
    def make(
        cls,
        draft: Draft,
        lettering: Lettering,
        made: "core.Style | Photo",
        caption: str,
        desk: Desk,
        moments: list | None = None,
    ) -> "Result":
        dials, run = None if isinstance(made, Photo) else made.dials, None if moments is None else desk.keep(moments)
        before = for_screen(draft.photo, desk)
        return cls(draft, caption, desk.keep(lettering), desk.keep(made), dials, run, before).previewed(desk)

    @classmethod
    def of_edit(cls, before: Draft, after: Draft, caption: str, desk: Desk) -> "Result":
        shown = for_screen(before.photo, desk)
        return cls(after, caption, after.lettering_path, after.photo_path, None, None, shown).previewed(desk)

    @property
    def style(self) -> "core.Style":
        if self.dials is None:
            raise UserError(
                "This result has no style or layer. Those come from a ready-made style, or the fast method."
            )
        return recall(self.made_path).adjusted(**vars(self.dials))

    def previewed(self, desk: Desk) -> "Result":
        """With `after` painted anew."""
        picture = (
            _canvas(self.draft.photo_path, self.lettering_path).paint(self.style) if self.dials else self.picture()
        )
        return replace(self, after=for_screen(picture, desk))

    def picture(self) -> Photo:
        if self.dials is None:
            return recall(self.made_path)
        return core.paint(self.draft.photo, recall(self.lettering_path), self.style)

    def export(self, kind: str, desk: Desk) -> Path:
        """Write the picture, the layer, the style or the animation."""
        ending = {"picture": ".png", "layer": "-letters.png", "style": ".style", "animation": ".gif"}[kind]
        path = desk.place(f"{self.draft.name[:20]}-{slug(self.caption)}{ending}")
        if kind == "picture":
            self.picture().save(path)
        elif kind == "layer":
            core.paint_layer(self.draft.photo, recall(self.lettering_path), self.style).save(path)
        elif kind == "style":
            self.style.save(path)
        elif self.moments_path is None:
            raise UserError("This result was made at once, so there is no run to animate. Start from a prompt.")
        else:
            moments = [core.open_photo(moment) for moment in (self.before, *recall(self.moments_path), self.after)]
            save_animation(moments, path)
        return path
