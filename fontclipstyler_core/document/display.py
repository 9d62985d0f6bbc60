"""Pictures for a screen: of a document, its mask, a style and a font. All are in sRGB."""

import io
from functools import cache

import numpy as np
from PIL import Image

from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.rendering import Renderer
from fontclipstyler_core.editing.write.placement import Placement
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.typesetting import typeset
from fontclipstyler_core.imaging.colour import to_srgb
from fontclipstyler_core.imaging.compositing import compose
from fontclipstyler_core.imaging.filters import fitted, resize
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, size_of, whole_window
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.lines import draw_lines, lines_in
from fontclipstyler_core.lettering.overlay import MASK_COLOUR
from fontclipstyler_core.styling.style import Style

OVERVIEW, STREAMED, DETAIL = 1400, 760, 2600  # pixels on the longer side: at rest, during a run, and of a zoomed part
SWATCH, FORESEEN, SWATCH_GROUND = (168, 112), (420, 200), (44, 44, 50)
SPECIMEN_BYTES = 30_000_000
SAMPLE_SIZE, SAMPLE_LENGTH = 44, 14  # a font's pixels to the em, and its characters


def encoded(photo: Photo, longest: int = OVERVIEW) -> bytes:
    """A JPEG, or a PNG if it has transparency."""
    if max(photo.size) > longest:
        photo = photo.resized(fitted(photo.size, longest))
    file, image = io.BytesIO(), Photo(to_srgb(photo.pixels, photo.profile), photo.alpha).to_image()
    if photo.alpha is None:
        image.save(file, "JPEG", quality=93, subsampling=0)
    else:
        image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def overview(renderer: Renderer, document: Document, longest: int = OVERVIEW) -> Photo:
    return renderer.render(document, fitted(document.photo.size, longest)).picture


def detail(renderer: Renderer, document: Document, window: Window) -> Photo:
    """A window of the full-size picture."""
    if document.repainted:
        return renderer.render(document).picture.cropped(window)
    rendering = renderer.render(document)
    return compose(document.photo, [*rendering.repairs, *rendering.all_layers], window)


def colour_at(renderer: Renderer, document: Document, x: float, y: float) -> str:
    """The picture's colour at a point, as #rrggbb."""
    column, row = np.clip(np.round((x, y)), 0, np.subtract(document.photo.size, 1)).astype(int).tolist()
    pixel = detail(renderer, document, (slice(row, row + 1), slice(column, column + 1)))
    return "#" + to_srgb(pixel.pixels, pixel.profile).tobytes().hex()


def mask_overlay(renderer: Renderer, document: Document, window: Window | None) -> Photo:
    """The mask, or a window of it, as colour on a transparent ground."""
    longest, window = DETAIL if window else OVERVIEW, window or whole_window(document.photo.size)
    opacity = resize(
        draw_lines(lines_in(renderer.mask(document).lines, window), window), fitted(size_of(window), longest)
    )
    return Photo(np.full((*opacity.shape, 3), MASK_COLOUR, np.uint8), opacity)


def swatch(style: Style, text: str = "Aa", size: tuple[int, int] = SWATCH) -> Photo:
    """A few letters in the style."""
    document, renderer = _specimen(text, size)
    return renderer.render(document.styled(style)).picture


@cache
def _specimen(text: str, size: tuple[int, int]) -> tuple[Document, Renderer]:
    ground = Photo(np.full((*size[::-1], 3), SWATCH_GROUND, np.uint8))
    place = Placement(Box(size[0] / 2, size[1] / 2, *np.multiply(size, (0.86, 0.86 if size == SWATCH else 0.62))))
    return Document(ground).written(text, place), Renderer(ground, SPECIMEN_BYTES)


def font_sample(font: Font) -> Photo:
    """White letters on a transparent ground: the font's name, or else some of what it can draw."""
    text = font.family[: 2 * SAMPLE_LENGTH]
    if not font.has(text):
        text = "".join(filter(font.has, map(chr, sorted(font.face.unicodes)[:200])))[-SAMPLE_LENGTH:]
    ink = typeset(text, font).draw(SAMPLE_SIZE)
    sheet = Image.new("L", (ink.pixels.shape[1], round(1.35 * SAMPLE_SIZE)))
    sheet.paste(Image.fromarray(ink.pixels), (0, SAMPLE_SIZE + ink.top))
    return Photo(np.full((sheet.height, sheet.width, 3), 255, np.uint8), np.asarray(sheet))
