"""Find the lettering in a photo: weigh the detector's boxes against what MaskNet sees in them."""

import numpy as np

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.detection import detect
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.lettering.strokes import Strip
from fontclipstyler_core.photo import Photo

SMALLEST_BOX = 9  # pixels; no strokes can be told apart in less
MIN_EVIDENCE = 0.2  # the detector's score times MaskNet's certainty
MIN_INK = 0.03  # of the box's area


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
    for look in looks:
        finer = list(chosen)
        for box, score in look:
            shared = {strip: box.overlap(strip.box) for strip in finer}
            if box.height < SMALLEST_BOX or _already_found(box, shared):
                continue
            strip = Strip.read(pixels, box).own_strokes()
            if score * strip.certainty < MIN_EVIDENCE or strip.ink < MIN_INK * box.area:
                continue
            parts = [other for other, area in shared.items() if area > 0.7 * other.box.area]
            if strip.ink < 1.25 * sum(part.ink for part in parts):
                continue
            # A close look sees a large letter as fragments, or a long line as some of its words.
            chosen = [other for other in chosen if other not in parts or other.certainty > strip.certainty + 0.1]
            chosen.append(strip)
    return chosen


def _already_found(box: Box, shared: dict[Strip, float]) -> bool:
    """Whether finer boxes cover most of this one, or run nearly its whole length."""
    if sum(shared.values()) > 0.7 * box.area:
        return True
    return any(
        area > 0.7 * strip.box.area and strip.box.length > box.length - box.height and strip.box.height > box.height / 2
        for strip, area in shared.items()
    )
