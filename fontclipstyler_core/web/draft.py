"""The photo being worked on and the corrections to its mask, and how they pass through the stock editor.

The editor gets a screen-sized copy, and only what the visitor changed there is applied at full size.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import fontclipstyler_core as core
from fontclipstyler_core.editing.edit import Edit
from fontclipstyler_core.lettering.lines import Lettering, Line
from fontclipstyler_core.lettering.overlay import INCLUDED
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.raster import Window, resize, scaled
from fontclipstyler_core.web.desk import Desk, recall

CANVAS = (1024, 768)  # the same for every photo: the editor misplaces the mask when its canvas changes
MATTE = (82, 82, 91)  # around the photo; the editor's own chequers glare in the dark theme
SCRIBBLE, PLACE = (0, 200, 255), (0, 230, 60)
MASK_OPACITY, BRUSH_OPACITY = 0.6, 0.8
Brushwork = list[tuple[str, str]] | None  # the file of the editor's layer, and the edition that was brushed on
EDITIONS = 8  # earlier masks that a browser may still be showing
ERASED, ADDED, PARKED = 1, 2, 3  # the last is added to a line that is left out


@dataclass(frozen=True)
class Draft:
    name: str  # the photo's file name, without its ending
    photo_path: Path
    found_path: Path  # the lettering that MaskNet found
    lettering_path: Path  # the same, or an uploaded one, with what scribbles added
    left_out: frozenset[int] = frozenset()
    thickness: float = 0.0
    brushed_path: Path | None = None  # screen-sized: 0, ERASED, ADDED or PARKED
    shown_paths: tuple[Path, ...] = ()  # screen-sized: the opacity of each layer that the editor was given, last first
    earlier: "Draft | None" = None  # before the last edit

    @property
    def photo(self) -> Photo:
        return recall(self.photo_path)

    @property
    def lettering(self) -> Lettering:
        return recall(self.lettering_path)

    @property
    def numbers(self) -> frozenset[int]:
        return frozenset(range(1, len(self.lettering.lines) + 1))

    @property
    def screen(self) -> tuple[int, int]:
        return scaled(self.photo.size, min(np.divide(CANVAS, self.photo.size)))

    @property
    def window(self) -> Window:
        """Where the photo lies on the canvas."""
        left, top = (np.subtract(CANVAS, self.screen) // 2).tolist()
        return slice(top, top + self.screen[1]), slice(left, left + self.screen[0])

    @property
    def brushed(self) -> np.ndarray:
        return recall(self.brushed_path) if self.brushed_path else np.zeros(self.screen[::-1], np.uint8)

    def corrected(self) -> Lettering:
        """The lettering to restyle: the chosen lines, thickened, with the brush's and the eraser's work."""
        chosen = self.lettering.select(self.numbers - self.left_out)
        if not self.brushed.any():
            return chosen.thickened(self.thickness)
        erased = self._enlarged(cv2.dilate((self.brushed == ERASED).view(np.uint8), np.ones((3, 3), np.uint8)))
        if self.thickness:  # what was erased must not grow back as an outline
            chosen = chosen.redrawn(cv2.subtract(chosen.mask, erased)).thickened(self.thickness)
        return chosen.redrawn(np.maximum(cv2.subtract(chosen.mask, erased), self._enlarged(self.brushed == ADDED)))

    def after(self, edit: Edit, others: list[Line], desk: Desk) -> "Draft":
        """The draft of an edit's result, with the edit's lines chosen and the others left out."""
        lettering = Lettering.of(edit.picture.size, (*edit.lettering.lines, *others))
        left_out, path = (
            frozenset(n for n, line in enumerate(lettering.lines, 1) if line in others),
            desk.keep(lettering),
        )
        return Draft(self.name, desk.keep(edit.picture), path, path, left_out, earlier=self)

    @property
    def edition(self) -> str:
        """A name for the mask that the editor was given last."""
        return self.shown_paths[0].parent.name

    def _layers(self, brushwork: Brushwork) -> tuple[np.ndarray, np.ndarray]:
        """The editor's (h, w, 4) layer, and the opacity that it began with. A newer one may have been on its way."""
        file, edition = brushwork[0] if brushwork else ("", "")
        for path in self.shown_paths:
            if path.parent.name == edition and (layer := core.open_photo(file).to_image()).size == CANVAS:
                return np.asarray(layer.convert("RGBA"))[self.window].astype(np.int16), recall(path).astype(np.int16)
        blank = np.zeros((*self.screen[::-1], 4), np.int16)
        return blank, blank[..., 3]

    def marked(self, brushwork: Brushwork) -> np.ndarray:
        """A full-size mask of where the visitor has brushed in green."""
        layer, _ = self._layers(brushwork)
        return self._enlarged((layer[..., 3] > 60) & (layer[..., 1] > layer[..., [0, 2]].max(2)))

    def _enlarged(self, marks: np.ndarray) -> np.ndarray:
        """Screen-sized marks as a full-size mask with a smooth, crisp edge."""
        soft = resize(cv2.GaussianBlur(marks.astype(np.uint8) * 255, (0, 0), 0.7), self.photo.size)
        steepness = max(1, 1.5 * self.photo.size[0] / self.screen[0])
        return cv2.LUT(soft, np.clip((np.arange(256) - 127.5) * steepness + 127.5, 0, 255).astype(np.uint8))

    def shown(self, desk: Desk) -> tuple["Draft", dict[str, Any]]:
        """The editor's value for this draft, and the draft that remembers it."""
        background, pink = (np.full((*CANVAS[::-1], 3), colour, np.uint8) for colour in (MATTE, INCLUDED))
        background[self.window] = resize(self.photo.seen, self.screen)
        opacity = np.zeros(CANVAS[::-1], np.uint8)
        opacity[self.window] = np.ceil(resize(self.corrected().mask, self.screen) * MASK_OPACITY)
        photo_path, mask_path = desk.place("photo.jpg"), desk.place("mask.png")
        Photo(background).save(photo_path)  # several times quicker than Gradio's saving
        Photo(pink, opacity).save(mask_path)
        value = {"background": str(photo_path), "layers": [str(mask_path)], "composite": None}
        return replace(self, shown_paths=(desk.keep(opacity[self.window]), *self.shown_paths[:EDITIONS])), value

    def edited(self, brushwork: Brushwork, desk: Desk) -> "Draft":
        """With what the visitor has brushed, erased and scribbled since the editor was given its value."""
        layer, before = self._layers(brushwork)
        opacity = layer[..., 3]
        not_pink = (opacity > 60) & (layer[..., 1] > layer[..., 0])
        scribbled = not_pink & (layer[..., 2] > layer[..., 1])
        near_scribble = cv2.dilate(not_pink.view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
        brushed = self.brushed.copy()
        brushed[(before > 8) & (opacity < before // 2)] = ERASED
        brushed[(opacity > np.maximum(before + 25, 100)) & ~near_scribble] = ADDED
        brushed[scribbled & (brushed == ERASED)] = 0
        draft = self if np.array_equal(brushed, self.brushed) else replace(self, brushed_path=desk.keep(brushed))
        return draft._scribbled(scribbled, desk) if scribbled.any() else draft

    def _scribbled(self, marks: np.ndarray, desk: Desk) -> "Draft":
        scribble = self._enlarged(marks) > 127
        lettering = core.find_near(self.photo, self.lettering, scribble)
        # The lines are numbered anew. One that was left out stays so, unless it was scribbled over.
        lines = [self.lettering.lines[number - 1] for number in self.left_out]
        numbers = (lettering.number_at(line.box.x, line.box.y) for line in lines if not scribble[line.window].any())
        return replace(self, lettering_path=desk.keep(lettering), left_out=frozenset(n for n in numbers if n))

    def leaving_out(self, numbers: frozenset[int], desk: Desk) -> "Draft":
        """With these lines left out. What was brushed onto a line goes out with it, and comes back with it."""
        brushed = self.brushed.copy()
        for lines, old, new in ((numbers - self.left_out, ADDED, PARKED), (self.left_out - numbers, PARKED, ADDED)):
            area = np.zeros_like(brushed)
            for box in self.lettering.select(lines).boxes:
                box.scaled(self.screen[0] / self.photo.size[0]).grown(4, 4).fill(area, 1)
            brushed[area.view(bool) & (brushed == old)] = new
        return replace(self, left_out=numbers, brushed_path=desk.keep(brushed))

    def the_rest(self, desk: Desk) -> "Draft":
        """With only what this draft leaves out."""
        unbrushed = replace(self, brushed_path=desk.keep(self.brushed * (self.brushed != ADDED)))
        return unbrushed.leaving_out(self.numbers - self.left_out, desk)
