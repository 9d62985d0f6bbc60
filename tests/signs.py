"""Signs with known strokes, drawn in Pillow's own font so that no system font is needed."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fontclipstyler_core import Photo

TWO_LINES = (("OPEN", 320, 130, 130), ("SALE", 320, 290, 70))
ON_OPEN, ON_SALE = (320, 130), (320, 290)


@dataclass(frozen=True)
class Sign:
    photo: Photo
    masks: list[np.ndarray]  # one for each line

    @property
    def mask(self):
        return np.max(self.masks, 0)


def make_sign(lines=TWO_LINES, size=(640, 400), ink=(240, 235, 220), ground=(30, 60, 110), turn=0):
    """Each line is its text, the x and y of its middle, and its type size."""
    masks = []
    for text, x, y, type_size in lines:
        mask = Image.new("L", size)
        font = ImageFont.load_default(type_size)
        ImageDraw.Draw(mask).text((x, y), text, 255, font, "mm", stroke_width=type_size / 45)
        masks.append(np.asarray(mask.rotate(turn, Image.Resampling.BICUBIC)))
    picture = Image.new("RGB", size, ground)
    for mask in masks:
        picture.paste(ink, None, Image.fromarray(mask))
    grain = np.random.default_rng(0).integers(0, 5, (size[1], size[0], 3), np.uint8)
    return Sign(Photo(cv2.add(np.asarray(picture), grain)), masks)


def overlap(found, true):
    return np.sum((found > 127) & (true > 127)) / np.sum((found > 127) | (true > 127))


def distance_from(mask):
    return cv2.distanceTransform((mask <= 127).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def changed(before, after):
    return (before.pixels != after.pixels).any(2)


def letter_height(mask):
    return np.ptp(np.nonzero(mask > 127)[0]) + 1


def mean_colour(picture, mask):
    return picture.seen[mask > 200].mean(0)
