"""A picture of a lettering's lines with their numbers, for choosing among them."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fontclipstyler_core.imaging.filters import fitted, resize
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Lettering

MASK_COLOUR = (255, 45, 149)
FEW = 8  # lines; more get smaller numbers, which would otherwise cover one another


def number_lines(photo: Photo, lettering: Lettering, longest: int = 1200) -> Photo:
    """The dimmed photo, with each line outlined and numbered."""
    size = fitted(photo.size, longest)
    picture = Image.fromarray(cv2.convertScaleAbs(resize(photo.seen, size), alpha=0.6))
    picture.paste(MASK_COLOUR, None, Image.fromarray(resize(lettering.mask, size)))
    radius = max(8, max(size) // (40 if len(lettering.lines) <= FEW else 64))
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(1.4 * radius)
    for number, line in enumerate(lettering.lines, 1):
        corners = line.box.scaled(size[0] / photo.size[0]).grown(5, 5).corners
        draw.polygon(corners.ravel().tolist(), outline=MASK_COLOUR, width=2)
        x, y = np.maximum(corners[corners.sum(1).argmin()] - (0.7 * radius, 0), radius).tolist()
        draw.circle((x, y), radius, "white", MASK_COLOUR, 2)
        draw.text((x, y), str(number), "black", font, "mm")
    return Photo(np.asarray(picture))
