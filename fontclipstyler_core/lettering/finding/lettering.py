"""Find the lettering in a photo: weigh the detector's boxes against what MaskNet sees in them."""

from functools import cache, partial

import numpy as np

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging.filters import resize, scaled
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.finding.detection import Detections, detect, detect_in, unsliced_boxes
from fontclipstyler_core.lettering.finding.rows import split_into_rows
from fontclipstyler_core.lettering.finding.strips import Strip, large_strokes
from fontclipstyler_core.lettering.lines import Lettering, require_size
from fontclipstyler_core.lettering.recognition import spells_a_word
from fontclipstyler_core.threads import side_by_side

SMALLEST_BOX = 9  # pixels; no strokes can be told apart in less
MIN_INK = 0.02  # of the box's area
# Evidence is a logit: MaskNet's, with a little of the detector's. A false alarm matters most in a photo with no text.
EVIDENCE, EVIDENCE_FOR_FIRST, HOPELESS = 0.55, 1.3, -1.0
DETECTOR, RECOGNISER = 0.2, 3.0  # the weight of the one's logit, and what it adds if the other reads a word
FAIR, SURE, PLAIN = 0.7, 0.8, 0.93  # certainties: the first spares a small line a new reading, the last a large one
LARGE = 0.12  # of the photo's shorter side; a street has too many smaller lines to follow each
PROMINENT, WORD = 1.2, 1.8  # added for a large box of this length in heights, which is seldom a false alarm
ROUNDS = 3
SECOND_LOOK_PIXELS = (90_000, 140_000)  # what is lost at one size often shows at another


def find_lettering(photo: Photo, mask: np.ndarray | None = None) -> Lettering:
    """The text in a photo. Given a (H, W) uint8 mask, its strokes are used, and only the lines are looked for."""
    if mask is not None:
        require_size(photo, mask)
        if mask.max() <= 127:
            raise UserError("The mask is empty. Paint the letters white on black.")
        if mask.mean() > 150 and mask.min() < 128 and min(mask[[0, -1]].mean(), mask[:, [0, -1]].mean()) > 240:
            raise UserError("The mask looks black on white. Invert it, so that the letters are white.")
    looks = detect(photo.seen)
    strips = choose_strips(photo.seen, looks)
    boxes = [strip.box for strip in strips]

    def in_lines(mask: np.ndarray) -> Lettering:
        return split_into_rows(Lettering.from_mask(mask, boxes), unsliced_boxes(looks, *mask.shape)).rejoined()

    if mask is not None:
        return in_lines(mask)
    mask = np.zeros(photo.size[::-1], np.uint8)
    for strip in strips:
        strip.draw(mask, photo.seen)
    return in_lines(mask)


def choose_strips(pixels: np.ndarray, looks: list[Detections]) -> list[Strip]:
    """One strip for each line, from boxes found at several scales, finest first."""
    chosen: dict[Strip, float] = {}  # with the evidence for each
    second_look = cache(partial(_second_look, pixels))

    def consider(look: Detections) -> None:
        new = [(box, score) for box, score in look if box.height >= SMALLEST_BOX and not _already_found(box, chosen)]
        for strip, evidence in side_by_side(partial(_read, pixels), new):
            if evidence > EVIDENCE and strip.ink > MIN_INK * strip.box.area:
                _add(chosen, strip, evidence)

    for look in looks:
        consider(look)
    if unsure := [strip.box for strip in chosen if strip.certainty < SURE]:
        consider([pair for pair in second_look(SECOND_LOOK_PIXELS[0]) if any(map(pair[0].overlap, unsure))])
    for area in SECOND_LOOK_PIXELS:
        if max(chosen.values(), default=0) < EVIDENCE_FOR_FIRST:
            consider(second_look(area))
    return list(chosen) if max(chosen.values(), default=0) >= EVIDENCE_FOR_FIRST else []


def _read(pixels: np.ndarray, detection: tuple[Box, float]) -> tuple[Strip, float]:
    """The strokes in a box, and the evidence that they are text. The detector's boxes are often too short or tall."""
    box, score = detection
    strip, prior = Strip.read(pixels, box), DETECTOR * float(np.log(score / (1.02 - score)))
    if (
        prior + strip.is_text < EVIDENCE_FOR_FIRST + 0.5
        and box.length > 1.5 * box.height
        and spells_a_word(pixels, box)
    ):
        prior += RECOGNISER
    is_large = box.height > LARGE * min(pixels.shape[:2])
    prior += PROMINENT * (is_large and box.length > WORD * box.height)
    runs_on, strip = strip.runs_on, strip.own_strokes()
    settled = strip.certainty >= (PLAIN if is_large else FAIR) and not runs_on and (strip.whole or not is_large)
    for _ in range(ROUNDS):
        if settled or not strip.ink or prior + strip.is_text < HOPELESS - is_large:
            break
        again = Strip.read(pixels, strip.refitted(), closely=True)
        runs_on, again = again.runs_on, again.own_strokes()
        settled = not (runs_on and is_large and again.sure_ink > strip.sure_ink)
        strip = again if again.sure_ink > (0.7 if is_large else 1) * strip.sure_ink else strip
    return strip, prior + strip.is_text


def _second_look(pixels: np.ndarray, area: int) -> Detections:
    """Lines that a busy ground hides from the detector. It sees them once MaskNet has taken the ground away."""
    cleaned = large_strokes(pixels, area)
    cleaned = resize(cleaned, scaled(cleaned.shape[::-1], 0.8))
    return detect_in(np.dstack([cleaned] * 3), len(cleaned) / len(pixels)) if cleaned.min() < 64 else []


def _add(chosen: dict[Strip, float], strip: Strip, evidence: float) -> None:
    """A close look sees a large letter as fragments, or a long line as some of its words: the fuller one stays."""
    rivals = [other for other in chosen if strip.box.overlap(other.box) > 0.6 * min(other.box.area, strip.box.area)]
    if strip.sure_ink > 1.1 * sum(rival.sure_ink for rival in rivals):
        for rival in rivals:
            is_small_print = rival.certainty >= SURE and 2 * rival.box.height < min(strip.box.height, rival.box.length)
            if not (is_small_print or rival.whole and rival.certainty > strip.certainty + 0.1):
                del chosen[rival]
        chosen[strip] = evidence


def _already_found(box: Box, chosen: dict[Strip, float]) -> bool:
    """Whether sure finer boxes cover most of this one, or run nearly its whole length."""
    sure = {s.box: area for s in chosen if (area := box.overlap(s.box)) and s.certainty >= SURE and s.whole}
    return sum(sure.values()) > 0.7 * box.area or any(
        area > 0.7 * other.area and box.length - other.length < box.height / 2 and other.height > 0.68 * box.height
        for other, area in sure.items()
    )
