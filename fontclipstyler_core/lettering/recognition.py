"""What a line of text says, and where each of its characters lies."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.lines import Lettering, Line
from fontclipstyler_core.models import ocr

HEIGHT = 48  # the recogniser's own
MARGIN = 0.15
MAX_WIDTH = 4800
LEGIBLE = 0.6  # below this confidence the line is in a script that the recogniser lacks, or is no text


@dataclass(frozen=True, eq=False)
class Reading:
    text: str  # empty for a line that cannot be read
    box: Box  # the line's, turned the way it reads
    places: np.ndarray  # each character's middle, in pixels along the box from its centre
    confidence: float


@cache
def _forms() -> tuple[np.ndarray, np.ndarray]:
    """For each of the recogniser's characters: whether only simplified Chinese has it, and whether that never does."""
    characters = [character[0] for character in ocr.alphabet()]
    simple, japanese, traditional = (
        np.array([c > "\u3400" and bool(c.encode(standard, "ignore")) for c in characters])
        for standard in ("gb2312", "shift_jis", "big5")
    )
    kana = np.array(["ぁ" <= character <= "ヶ" for character in characters])
    return simple & ~japanese & ~traditional, kana | (japanese | traditional) & ~simple


def read_lines(photo: Photo, lettering: Lettering) -> list[str]:
    """What each line says, or "" where it cannot be read. The recogniser knows Latin, Japanese and Chinese."""
    return [read_line(photo, line).text for line in lettering.lines]


def read_line(photo: Photo, line: Line) -> Reading:
    turns = (0, np.pi) if line.box.vertical else (0,)  # words on their side may read upwards
    readings = [_read(photo.seen, replace(line.box, angle=line.box.angle - turn)) for turn in turns]
    best = max(readings, key=lambda reading: reading.confidence + 0.05 * (reading is readings[0]))
    return best if best.confidence >= LEGIBLE else Reading("", line.box, np.zeros(0), best.confidence)


def _read(pixels: np.ndarray, box: Box) -> Reading:
    outer = box.grown(2 * MARGIN * box.height, MARGIN * box.height)
    scale = min(HEIGHT / outer.height, MAX_WIDTH / outer.length)
    width = max(HEIGHT, round(outer.length * scale / 8) * 8)
    strip = box.straightened(pixels, scale, (HEIGHT, width))
    chances = ocr.chances_of_characters(strip)
    labels = chances.argmax(1)
    simplified, unsimplified = _forms()
    if unsimplified[labels].any():  # the recogniser likes to put 园 for 園, which no sign mixes with kana or 動
        for column in np.flatnonzero(simplified[labels]):
            chances[column, labels[column]], chances[column, 0] = 0, 0
            labels[column] = (chances[column] * ~simplified).argmax()
            chances[column, labels[column]] = LEGIBLE
    columns = np.flatnonzero((labels > 0) & (np.diff(labels, prepend=0) != 0))
    characters = [ocr.alphabet()[label] for label in labels[columns]]
    inked = [k for k, character in enumerate(characters) if character.strip()]
    if not inked:
        return Reading("", box, np.zeros(0), 0)
    kept = slice(inked[0], inked[-1] + 1)
    places = ((columns[kept] + 0.5) / len(labels) - 0.5) * width / scale
    text = "".join(character[0] for character in characters[kept])
    return Reading(text, box, places, float(chances.max(1)[columns[kept]].mean()))
