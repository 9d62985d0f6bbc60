"""Find the strokes under a rough scribble, where the detector saw no text."""

from dataclasses import replace

import cv2
import numpy as np

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.finding.strips import Strip
from fontclipstyler_core.lettering.lines import Lettering, require_size

# A scribble may cover the letters or only run through them, so several heights of line are tried.
HEIGHTS = (1.15, 1.6, 2.3, 3.3, 4.7, 6.5)
MAX_SCRIBBLES = 40


def find_near(photo: Photo, lettering: Lettering, scribble: np.ndarray) -> Lettering:
    """The lettering, with the strokes that MaskNet finds under a (H, W) scribble, nonzero where it was drawn."""
    require_size(photo, scribble)
    outlines, _ = cv2.findContours((scribble > 0).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if len(outlines) > MAX_SCRIBBLES:
        raise UserError(f"There are over {MAX_SCRIBBLES} scribbles. Draw one over each missed line.")
    mask, boxes = lettering.mask.copy(), lettering.boxes
    for outline in outlines:
        drawn = Box.around(outline[:, 0])
        heights = [height for ratio in HEIGHTS if (height := max(drawn.height * ratio, 12)) < 2 * max(photo.size)]
        tries = [replace(drawn, height=height, length=drawn.length + height / 4) for height in heights]
        strips = [_under(Strip.read(photo.seen, box).own_strokes(), drawn) for box in tries]
        # Of the readings that find most of what there is to find, the clearest.
        best = max(strips, key=lambda strip: strip.certainty**0.5 * strip.sure_ink)
        if best.ink:
            best.draw(mask, photo.seen)
            boxes.append(best.box)
    return Lettering.from_mask(mask, boxes)


def _under(strip: Strip, drawn: Box) -> Strip:
    """Only the strokes that the scribble touches, and the dots and parts that lie level with them."""
    height, width = strip.logits.shape
    band = np.zeros((height, width), np.uint8)
    Box((width - 1) / 2, (height - 1) / 2, drawn.length * strip.scale, drawn.height * strip.scale).fill(band, 1)
    touched = (strip.keeping(band, share=0.02).logits > 0).view(np.uint8)
    left, top, across, down = cv2.boundingRect(touched)
    band[max(0, top - down // 5) : top + down + down // 10, left : left + across] = 1
    return strip.keeping(band, share=0.7)
