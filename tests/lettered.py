"""Dark lettering on white in the bundled fonts, with each word just where a test wants it."""

import cv2
import numpy as np

from fontclipstyler_core import Lettering, Photo, open_font
from fontclipstyler_core.fonts.shaping import Spacing
from fontclipstyler_core.fonts.typesetting import typeset
from fontclipstyler_core.lettering.box import Box

INK = (20, 20, 30)


def lettered(runs, size=(520, 240), font="Arimo Bold", *, stacked=False, ground=None):
    """Each run is its text, the x and y of its origin, its type size, and perhaps its colour."""
    pixels = np.full((size[1], size[0], 3), 255.0) if ground is None else ground.astype(float)
    mask, boxes = np.zeros(size[::-1], np.uint8), []
    for text, x, y, em, *colour in runs:
        ink = typeset(text, open_font(font), Spacing(0.03, stacked=stacked)).draw(em)
        strokes = np.rot90(ink.pixels, -1) if stacked else ink.pixels
        left, top = (x - ink.top - len(ink.pixels), y + ink.left) if stacked else (x + ink.left, y + ink.top)
        window = np.s_[top : top + strokes.shape[0], left : left + strokes.shape[1]]
        pixels[window] += strokes[..., None] / 255 * ((colour or [INK])[0] - pixels[window])
        mask[window] |= strokes
        middle = left + strokes.shape[1] / 2, top + strokes.shape[0] / 2
        boxes.append(Box(*middle, *ink.pixels.shape[::-1], np.pi / 2 * stacked))
    lettering = Lettering.from_mask(mask, boxes)
    return Photo(pixels.round().astype(np.uint8)), lettering if stacked else lettering.rejoined()


def arched(text):
    """Round a circle of radius 200 about (260, 290), a letter at a time."""
    font, mask = open_font("Arimo Bold"), np.zeros((240, 520), np.uint8)
    glyphs = typeset(text + " ", font, Spacing(0.04)).glyphs
    for character, glyph, following in zip(text, glyphs, glyphs[1:], strict=False):
        ink, turn = typeset(character, font).draw(40), ((glyph.x + following.x) / 2 - glyphs[-1].x / 2) * 40 / 200
        matrix = cv2.getRotationMatrix2D((260, 290), -np.degrees(turn), 1)
        matrix[:, 2] += matrix[:, :2] @ (260 - (following.x - glyph.x) * 20 + ink.left, 90 + ink.top)
        mask |= cv2.warpAffine(ink.pixels, matrix, (520, 240))
    return Photo(np.dstack([255 - mask] * 3)), Lettering.from_mask(mask, [Box(260, 130, 520, 220)])


def ink_of(photo):
    return (photo.pixels[..., 1] < 138) * np.uint8(255)


def boxes_of(mask):
    """The left, top, right and bottom of each shape, from the left."""
    stats = cv2.connectedComponentsWithStats(mask)[2][1:]
    return sorted((left, top, left + width, top + height) for left, top, width, height, _ in stats.tolist())
