"""The pictures that a page asks for, each by a token that stands for what it shows."""

from functools import lru_cache

from fontclipstyler_core.document import display
from fontclipstyler_core.document.blocks import Look
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.library import font_named
from fontclipstyler_core.imaging.windows import Bounds, window_of
from fontclipstyler_core.web.studio import Studio


def picture(studio: Studio, kind: str, token: str, box: Bounds | None) -> bytes:
    """The whole of it at the screen's size, or the part in a box at full size."""
    if kind == "font":
        return display.encoded(display.font_sample(studio.fonts[token])) if token in studio.fonts else _sample(token)
    if kind == "sheet" and studio.sheet:
        return display.encoded(studio.sheet[1])
    for take in studio.takes:
        if kind == "take" and take.token == token:
            return display.encoded(
                display.swatch(take.made.style) if isinstance(take.made, Look) else take.made, display.SWATCH[0]
            )

    document = studio.shown_as(token)
    renderer, window = studio.renderer_for(document), window_of(box, document.photo.size) if box else None
    if kind == "mask":
        return display.encoded(display.mask_overlay(renderer, document, window), display.DETAIL)
    if kind not in ("picture", "frame", "original"):
        raise UserError("This picture is out of date. Try again.")
    if kind == "original":
        document = Document(document.photo)
    if window:
        return display.encoded(display.detail(renderer, document, window), display.DETAIL)
    return display.encoded(
        display.overview(renderer, document, display.STREAMED if kind == "frame" else display.OVERVIEW)
    )


@lru_cache(maxsize=1000)
def _sample(name: str) -> bytes:
    return display.encoded(display.font_sample(font_named(name)))
