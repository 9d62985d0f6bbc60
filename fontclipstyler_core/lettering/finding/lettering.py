"""Find the lettering in a photo: weigh the detector's boxes against what MaskNet sees in them."""

from dataclasses import dataclass, field

import numpy as np

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging.filters import resize, scaled
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.finding.detection import Detections, detect, detect_in, unsliced_boxes
from fontclipstyler_core.lettering.finding.refitting import DOUBTFUL, MIN_INK, SURE, refit_large_lines, segment_strokes
from fontclipstyler_core.lettering.finding.rows import split_into_rows
from fontclipstyler_core.lettering.finding.strips import Strip, large_strokes
from fontclipstyler_core.lettering.lines import Lettering, require_size

SMALLEST_BOX = 9  # pixels; no strokes can be told apart in less
# Evidence is the detector's score times MaskNet's certainty. False alarms are mostly short or small, so a long, large
# line needs less of it; and they matter most in a photo with no text, so the first line needs more than the others.
EVIDENCE_IF_PROMINENT, EVIDENCE_FOR_FIRST, EVIDENCE_FOR_OTHERS = 0.2, 0.45, 0.26
EVIDENCE_FOR_ONE = 0.5  # a single letter
EVIDENCE_IN_CLUTTER = 0.3
SMUDGE, BLOB = 0.4, 0.7  # MaskNet's certainty; the second is asked of a squat shape that fills the photo
SPECK = 0.2  # of a box's height
WORD = 2.2  # the length, in heights, from which a box holds several letters
SECOND_LOOK_PIXELS = (90_000, 140_000)  # pixels in a second look; what is lost at one size often shows at another
DOUBT = 0.05  # taken from the evidence of a box that MaskNet itself led the detector to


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
        strip.with_borderline_strokes().with_ink_coloured_marks().draw(mask, photo.seen)
    return Lettering.of(photo.size, [line for line in in_lines(mask).lines if not _is_speck(line.box, boxes)])


def _is_speck(mark: Box, boxes: list[Box]) -> bool:
    """Whether this is a small mark in a strip's margin, such as a bolt or the tail of an arrow."""
    heights = [box.height for box in boxes if mark.overlap(box.grown(box.height, box.height))]
    small = max(mark.length, mark.height) < SPECK * min(heights, default=0)
    return small and not any(mark.overlap(box) > mark.area / 2 for box in boxes)


def choose_strips(pixels: np.ndarray, looks: list[Detections]) -> list[Strip]:
    """One strip for each line, from boxes found at several scales, finest first."""
    choice = _Choice(pixels)
    for look in looks:
        choice.consider(look)
    # Among real text, a second look would add mostly windows and railings, so there it may only mend unsure lines.
    unsure = [strip.box for strip in choice.evidence if strip.certainty < SURE]
    if choice.convincing and unsure:
        found = _second_look(pixels, SECOND_LOOK_PIXELS[0])
        choice.consider([pair for pair in found if any(map(pair[0].overlap, unsure))], DOUBT)
    for area in SECOND_LOOK_PIXELS:
        if not choice.convincing:
            choice.consider(_second_look(pixels, area), DOUBT)
    strips = refit_large_lines(pixels, choice.without_clutter()) if choice.convincing else []
    # What stays a short smudge however it is read is no text.
    return strips if any(s.certainty >= SMUDGE or s.box.length > 4 * s.box.height for s in strips) else []


def _second_look(pixels: np.ndarray, area: int) -> Detections:
    """Lines that a busy ground hides from the detector. It sees them once MaskNet has taken the ground away."""
    cleaned = large_strokes(pixels, area)
    cleaned = resize(cleaned, scaled(cleaned.shape[::-1], 0.8))
    return detect_in(np.dstack([cleaned] * 3), len(cleaned) / len(pixels)) if cleaned.min() < 64 else []


@dataclass
class _Choice:
    pixels: np.ndarray
    evidence: dict[Strip, float] = field(default_factory=dict)  # for each strip chosen so far
    convincing: bool = False  # whether the photo has text at all

    def consider(self, look: Detections, doubt: float = 0) -> None:
        finer = list(self.evidence)
        for box, score in look:
            shared = {strip: area for strip in finer if (area := box.overlap(strip.box))}
            small = [
                strip for strip, area in shared.items() if area > 0.8 * strip.box.area and self._is_line(strip, box)
            ]
            # Clear lines of small text say that this is a sign or a paragraph, not a large letter.
            is_sign = small and (box.length < 2 * box.height or sum(s.box.area for s in small) > 0.35 * box.area)
            if box.height < SMALLEST_BOX or is_sign or _already_found(box, shared):
                continue
            strip = segment_strokes(self.pixels, box, score)
            if self._weigh(strip, evidence := score * strip.certainty - doubt):
                self._add(strip, evidence, {s: area for s, area in shared.items() if not self._is_line(s, box)})

    def without_clutter(self) -> list[Strip]:
        """Beside a sure line, what both models doubt on a busy ground is a part of that ground."""
        least = EVIDENCE_IN_CLUTTER if any(strip.certainty >= SURE for strip in self.evidence) else 0
        return [s for s, evidence in self.evidence.items() if evidence >= least or s.certainty > DOUBTFUL or not s.busy]

    def _is_line(self, strip: Strip, within: Box) -> bool:
        box = strip.box
        return self.evidence.get(strip, 0) > 0.55 and box.length > 1.8 * box.height and box.height < 0.5 * within.height

    def _weigh(self, strip: Strip, evidence: float) -> bool:
        box = strip.box
        share, letters = box.height / min(self.pixels.shape[:2]), box.length / box.height
        prominent = share > 0.1 and letters > WORD or share > 0.25 and letters > 1.6 and evidence > EVIDENCE_FOR_OTHERS
        needed = EVIDENCE_IF_PROMINENT if prominent else EVIDENCE_FOR_OTHERS
        if share > 0.8 and strip.certainty < (BLOB if letters < WORD else SMUDGE):  # a plate or a wheel, from afar
            return False
        if letters < 1.6:  # one letter, or an arrow, or a window
            needed = EVIDENCE_FOR_ONE
        if evidence < needed or strip.ink < MIN_INK * box.area:
            return False
        self.convincing |= prominent or evidence >= max(needed, EVIDENCE_FOR_FIRST)
        return True

    def _add(self, strip: Strip, evidence: float, shared: dict[Strip, float]) -> None:
        """A close look sees a large letter as fragments, or a long line as some of its words: the fuller one stays."""
        rivals = [other for other, area in shared.items() if area > 0.6 * min(other.box.area, strip.box.area)]
        if strip.sure_ink > 1.1 * sum(rival.sure_ink for rival in rivals):
            for rival in rivals:
                if not (rival.whole and rival.certainty > strip.certainty + 0.1):
                    self.evidence.pop(rival, None)
            self.evidence[strip] = evidence


def _already_found(box: Box, shared: dict[Strip, float]) -> bool:
    """Whether sure finer boxes cover most of this one, or run nearly its whole length."""
    sure = {strip.box: area for strip, area in shared.items() if strip.certainty >= SURE and strip.whole}
    return sum(sure.values()) > 0.7 * box.area or any(
        area > 0.7 * other.area and box.length - other.length < box.height / 2 and other.height > 0.68 * box.height
        for other, area in sure.items()
    )
