"""Find the lettering in a photo: weigh the detector's boxes against what MaskNet sees in them."""

import numpy as np

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.detection import detect
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.lettering.strokes import Strip
from fontclipstyler_core.photo import Photo

SMALLEST_BOX = 9  # pixels; no strokes can be told apart in less
MIN_INK = 0.025  # of the box's area
SURE = 0.8  # MaskNet's certainty at which a line needs no second look
# Evidence is the detector's score times that certainty. False alarms are mostly short or small, so a long, large line
# needs less of it; and they matter most in a photo with no text, so the first line needs more than the others.
EVIDENCE_IF_PROMINENT, EVIDENCE_FOR_FIRST, EVIDENCE_FOR_OTHERS = 0.18, 0.48, 0.28


def find_lettering(photo: Photo, mask: np.ndarray | None = None) -> Lettering:
    """The text in a photo. Given a (H, W) uint8 mask, its strokes are used, and only the lines are looked for."""
    if mask is not None:
        require_size(photo, mask)
        if mask.max() <= 127:
            raise UserError("The mask is empty. Paint the letters white on black.")
        if mask.mean() > 150 and mask.min() < 128 and min(mask[[0, -1]].mean(), mask[:, [0, -1]].mean()) > 240:
            raise UserError("The mask looks black on white. Invert it, so that the letters are white.")
    strips = choose_strips(photo.seen, detect(photo.seen))
    if mask is None:
        mask = np.zeros(photo.size[::-1], np.uint8)
        for strip in strips:
            strip.draw(mask, photo.seen)
    return Lettering.from_mask(mask, [strip.box for strip in strips])


def require_size(photo: Photo, mask: np.ndarray) -> None:
    if mask.shape != photo.size[::-1]:
        sizes = ["×".join(map(str, size)) for size in (mask.shape[::-1], photo.size)]
        raise UserError(f"The mask is {sizes[0]} but the upright photo is {sizes[1]}. Use a mask of the photo's size.")


def choose_strips(pixels: np.ndarray, looks: list[list[tuple[Box, float]]]) -> list[Strip]:
    """One strip for each line, from boxes found at several scales, finest first."""
    chosen: list[Strip] = []
    convincing = False
    for look in looks:
        finer = list(chosen)
        for box, score in look:
            shared = {strip: area for strip in finer if (area := box.overlap(strip.box))}
            if box.height < SMALLEST_BOX or _already_found(box, shared):
                continue
            strip = _read_closely(pixels, box)
            evidence = score * strip.certainty
            prominent = strip.box.height > 0.1 * min(pixels.shape[:2]) and strip.box.length > 2.5 * strip.box.height
            needed = EVIDENCE_IF_PROMINENT if prominent else EVIDENCE_FOR_OTHERS
            if strip.box.length < 1.6 * strip.box.height:  # one letter, or an arrow, or a window
                needed = EVIDENCE_FOR_FIRST
            if evidence < needed or strip.ink < MIN_INK * strip.box.area:
                continue
            convincing |= prominent or evidence >= EVIDENCE_FOR_FIRST
            # A close look sees a large letter as fragments, or a long line as some of its words.
            rivals = [other for other, area in shared.items() if area > 0.6 * min(other.box.area, box.area)]
            if strip.sure_ink > 1.15 * sum(rival.sure_ink for rival in rivals):
                clearer = [rival for rival in rivals if rival.whole and rival.certainty > strip.certainty + 0.1]
                chosen = [other for other in chosen if other not in rivals or other in clearer] + [strip]
    return chosen if convincing else []


def _read_closely(pixels: np.ndarray, box: Box) -> Strip:
    first = Strip.read(pixels, box).own_strokes()
    if (first.certainty >= SURE and first.whole) or first.ink < MIN_INK / 2 * box.area:
        return first
    second = Strip.read(pixels, first.refitted()).own_strokes()
    return max(first, second, key=lambda strip: strip.sure_ink)


def _already_found(box: Box, shared: dict[Strip, float]) -> bool:
    """Whether sure finer boxes cover most of this one, or run nearly its whole length."""
    sure = {strip.box: area for strip, area in shared.items() if strip.certainty >= SURE and strip.whole}
    return sum(sure.values()) > 0.7 * box.area or any(
        area > 0.7 * other.area and box.length - other.length < box.height / 2 and other.height > 0.68 * box.height
        for other, area in sure.items()
    )
