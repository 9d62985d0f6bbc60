"""Titles: words on a transparent ground, with no photo. They are saved trimmed, at the width that was asked for."""

from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from fontclipstyler_core.document.blocks import Block, Write
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.rendering import Renderer, render
from fontclipstyler_core.editing.write.placement import Placement
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.library import default_font
from fontclipstyler_core.fonts.typesetting import require_text, typeset
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import bounds_of, union
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.settings import TITLE_WIDTH, check_title_width
from fontclipstyler_core.styling.style import Style

BOARD = 1400  # pixels across the board that a title is arranged on, if its letters are large enough there
SMALLEST_EM = 40
MARGIN = 0.5  # ems around the text on that board, and letter heights around it when it is saved: room for any style
BENDING_ROOM = 0.5  # the board's height, as a share of the text's length
TRACKING = 0.05  # ems between letters, for them to grow into
MAX_MEGAPIXELS = 40


def title_document(text: str, *, font: Font | None = None, width: int = TITLE_WIDTH) -> Document:
    """The words, still plain, on a transparent board."""
    check_title_width(width)
    text = require_text(text, font)
    across, down = typeset(text, font or default_font()).extent + 0.2
    across += TRACKING * max(map(len, text.split("\n")))
    across = max(across, 2 * down)
    em = max(BOARD / (across + 2 * MARGIN), SMALLEST_EM)
    size = np.ceil(em * (np.array([across, max(down, BENDING_ROOM * min(across, 12))]) + 2 * MARGIN))
    x, y = ((size - 1) / 2).tolist()
    place = Placement(Box(x, y, float(size[0] - 2 * MARGIN * em), float(em * down)))
    return Document(_clear(size), (Block(1, (), Write(text, place, font, None, False, TRACKING)),), title_width=width)


def title(text: str, style: Style, *, font: Font | None = None, width: int = TITLE_WIDTH) -> Photo:
    """The words in a style, on a transparent ground, trimmed, and exactly `width` pixels wide."""
    return title_picture(title_document(text, font=font, width=width).styled(style))


def title_picture(document: Document) -> Photo:
    """The document's words are set again, at least as large as they will be saved, so that nothing is enlarged."""
    assert document.title_width
    lines = Renderer(document.photo).render(document, painted=False).new_lines
    if not lines:
        raise UserError("The title has no text. Add some first.")
    corner, far = np.reshape(bounds_of(union(line.window for line in lines)), (2, 2))
    tallest = max(line.height for line in lines)
    scale = max(document.title_width / (far - corner)[0], SMALLEST_EM / tallest)
    corner, size = corner - MARGIN * tallest, np.ceil((far - corner + 2 * MARGIN * tallest) * scale)
    if size.prod() > MAX_MEGAPIXELS * 1e6:
        raise UserError(f"At that width the title would be over {MAX_MEGAPIXELS} megapixels. Ask for a smaller one.")
    blocks = [
        replace(block, fate=replace(fate, placement=replace(place, box=place.box.moved(*-corner).scaled(scale))))
        for block in document.blocks
        if isinstance(fate := block.fate, Write) and (place := fate.placement)
    ]
    picture = render(Document(_clear(size), tuple(blocks))).picture
    assert picture.alpha is not None
    left, top, width, height = cv2.boundingRect((picture.alpha > 2).view(np.uint8))
    trimmed = picture.cropped(np.s_[top : top + height, left : left + width]).to_image()
    final = (document.title_width, max(round(height * document.title_width / width), 1))
    rgba = np.asarray(trimmed.resize(final, Image.Resampling.LANCZOS))
    return Photo(rgba[..., :3].copy(), rgba[..., 3].copy())


def _clear(size: np.ndarray) -> Photo:
    width, height = size.astype(int).tolist()
    return Photo(np.zeros((height, width, 3), np.uint8), np.zeros((height, width), np.uint8))
