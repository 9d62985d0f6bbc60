"""The Latin letters whose design is to be carried over, from a font or from a photo."""

import os
import string
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import AnyPath
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.library import SUFFIXES, default_font, open_font
from fontclipstyler_core.fonts.matching.search import match_line
from fontclipstyler_core.fonts.shaping import Spacing, shape
from fontclipstyler_core.fonts.transfer.tiles import SIZE
from fontclipstyler_core.fonts.typesetting import typeset
from fontclipstyler_core.imaging.opening import PHOTO_SUFFIXES, open_photo
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Lettering, require_strokes
from fontclipstyler_core.lettering.recognition import read_line
from fontclipstyler_core.lettering.strokes import slant_of

TELLING = "HnEoagRsTe"  # the letters that show most of a design, which are used first
LETTERS = TELLING + "".join(letter for letter in string.ascii_letters if letter not in TELLING)
APART = Spacing(tracking=0.14)
UPRIGHT = 0.06  # a smaller slant is the camera's, or the hand's


@dataclass(frozen=True, eq=False)
class Design:
    ink: np.ndarray  # (h, w) uint8: a row of letters, made upright, as tall as a plain font's at SIZE
    text: str  # what they say; empty if that cannot be read
    slant: float
    font: Font | None = None  # that they come from, with the factor that sizes it to the plain font
    zoom: float = 1

    @classmethod
    def of_font(cls, font: Font) -> "Design":
        text = "".join(filter(font.has, LETTERS))
        if not text:
            raise UserError(f"{font.name} has no Latin letters to take a design from. Use a font that has A to Z.")
        zoom = np.median([_height(letter, default_font()) / _height(letter, font) for letter in text[:10]])
        slant = _notable(slant_of(typeset(text[:20], font, APART).draw(48 * zoom).pixels))
        return cls(np.pad(typeset(text, font, APART, -slant).draw(SIZE * zoom).pixels, 48), text, slant, font, zoom)

    @classmethod
    def of_photo(cls, photo: Photo, lettering: Lettering) -> "Design":
        """From its largest line."""
        require_strokes(photo, lettering)
        line = lettering.largest
        reading = read_line(photo, line)
        match = match_line(replace(line, box=reading.box), reading.text, reading.text)
        scale = SIZE * (_height(match.text, default_font()) if match.text else 0.8) / match.warp.extent[1]
        box = reading.box.moved(2 - line.left, 2 - line.top)
        shape = round(box.height * scale) + 96, round(min(box.length * scale, 60 * SIZE)) + 96
        ink = cv2.GaussianBlur(box.straightened(np.pad(line.strokes, 2), scale, shape), (0, 0), max(0.6 * scale, 1))
        if match.spacing.stacked:
            return cls(_crisp(ink), "", 0)
        slant = slant_of(ink[::4, ::4])
        upright = cv2.warpAffine(ink, np.array([[1, slant, -slant * shape[0] / 2], [0, 1, 0]]), shape[::-1])
        return cls(_crisp(upright), match.text, _notable(slant))

    @property
    def half_width(self) -> bool:
        """Whether its letters each take half an em, to go with Japanese ones that take a whole."""
        font = self.font
        return font is not None and all(abs(shape(letter, font, Spacing())[1] - 0.5) < 0.02 for letter in self.text)


def open_design(source: AnyPath) -> Font | Photo:
    """A font's file or name, or a photo."""
    path = Path(source)
    is_photo = path.suffix.lower() in PHOTO_SUFFIXES or os.path.isfile(path) and path.suffix.lower() not in SUFFIXES  # noqa: PTH113
    return open_photo(path) if is_photo else open_font(source)


def _height(text: str, font: Font) -> float:
    return float(typeset(text, font).extent[1])


def _notable(slant: float) -> float:
    return slant if abs(slant) > UPRIGHT else 0.0


def _crisp(ink: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs((ink.astype(np.float32) - 127.5).clip(-20, 20) + 20, alpha=255 / 40)
