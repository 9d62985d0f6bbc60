"""What a line of text says, and where each of its characters lies."""

from dataclasses import dataclass, replace
from functools import cache
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.arc import Arc
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.models import ocr

HEIGHT = 48  # the recogniser's own
MARGIN = 0.15
MAX_WIDTH = 4800
# The recogniser is as confident of a few letters that it sees in a foreign script as of a whole line of its own. So a
# reading's confidence is lowered by the share of the ink that it passes over.
LEGIBLE = 0.6  # below this there is no text, or none in a script that the recogniser has
CLEAR = 0.93  # above this no second opinion is asked for
TURNING_COST = 0.08  # most lines are the right way up, and most words on their side read downwards
LETTER_REACH = 0.75  # line heights from a character's middle, within which ink counts as read
SURE_OF = 0.85
SKIM = 0.5  # the share of its width at which a line is skimmed

_hiragana = WeakKeyDictionary[Line, bool]()


@dataclass(frozen=True, eq=False)
class Reading:
    text: str  # empty for a line that cannot be read
    box: Arc  # the line's course, turned the way it reads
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


def read_line(photo: Photo, line: Line) -> Reading:
    course = Arc.of(line)
    ink = course.local(np.argwhere(line.strokes > 127)[::7, ::-1] + (line.left, line.top))[:, 0]

    def read(pixels: np.ndarray, box: Arc, direction: int = 1) -> Reading:
        reading = _read(pixels, box)
        nearest = np.abs(direction * ink[:, None] - reading.places).min(1, initial=np.inf)
        return replace(reading, confidence=reading.confidence * float(np.mean(nearest < LETTER_REACH * box.height)))

    best = read(photo.seen, course)
    if best.confidence < CLEAR:  # the strokes alone are easier on a busy ground
        second = replace(read(*_bare(line, course)), box=course)
        best = second if second.confidence > best.confidence + TURNING_COST else best
    if best.confidence < 1 - TURNING_COST:
        turned = read(photo.seen, course.turned_over(), -1)
        best = turned if turned.confidence > max(best.confidence + TURNING_COST, CLEAR) else best
    return best if best.confidence >= LEGIBLE else Reading("", course, np.zeros(0), best.confidence)


def spells_a_word(pixels: np.ndarray, box: Box) -> bool:
    """Whether the recogniser is sure of several different characters in the box. A fence reads as one, repeated."""
    reading = _read(pixels, Arc(**vars(box)))
    return reading.confidence > SURE_OF and len(set(filter(str.isalnum, reading.text))) >= 3


def is_hiragana(line: Line) -> bool:
    """By its strokes alone."""
    if (known := _hiragana.get(line)) is None:
        text = _read(*_bare(line, Arc.of(line))).text
        known = _hiragana[line] = 2 * sum("ぁ" <= character <= "ゖ" for character in text) > len(text)
    return known


def _bare(line: Line, course: Arc) -> tuple[np.ndarray, Arc]:
    """The line's strokes, black on white, and its course in that picture."""
    pixels = cv2.cvtColor(255 - np.pad(line.strokes, 2), cv2.COLOR_GRAY2RGB)
    return pixels, replace(course, x=course.x + 2 - line.left, y=course.y + 2 - line.top)


def skim_line(photo: Photo, line: Line) -> str:
    """Roughly what a line says, in a third of the time."""
    return _read(photo.seen, Arc.of(line), SKIM).text


def _read(pixels: np.ndarray, box: Arc, squeeze: float = 1) -> Reading:
    outer = box.grown(2 * MARGIN * box.height, MARGIN * box.height)
    scale = min(HEIGHT / outer.height, MAX_WIDTH / outer.length)
    width = max(HEIGHT, round(outer.length * scale / 8) * 8)
    strip = box.straightened(pixels, scale, (HEIGHT, width))
    if squeeze < 1:
        strip = cv2.resize(strip, (max(HEIGHT, round(width * squeeze / 8) * 8), HEIGHT), interpolation=cv2.INTER_AREA)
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
    places = ((columns + 0.5) / len(labels) - 0.5) * width / scale
    # The margins show a little of any neighbours, which are no part of this line.
    inked = [
        k for k, each in enumerate(characters) if each.strip() and abs(places[k]) < box.length / 2 + 0.05 * box.height
    ]
    if not inked:
        return Reading("", box, np.zeros(0), 0)
    kept = slice(inked[0], inked[-1] + 1)
    text = "".join(character[0] for character in characters[kept])
    return Reading(text, box, places[kept], float(chances.max(1)[columns[kept]].mean()))
