"""The example photos."""

from functools import cache

import fontclipstyler_core as core
from fontclipstyler_core.document import display
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.files import EXAMPLES, OPENING_MASK

PATHS = sorted(EXAMPLES.glob("*.jpg"))
THUMBNAIL = 240


def name(index: int) -> str:
    return PATHS[index].stem.partition("-")[2]


@cache
def document(index: int) -> Document:
    """The first one's mask is on file, so that the page need not wait for torch."""
    photo = core.open_photo(PATHS[index])
    return Document.of(
        photo, core.find_lettering(photo) if index else core.Lettering.from_mask(core.open_mask(OPENING_MASK))
    )


@cache
def thumbnail(index: int) -> bytes:
    return display.encoded(core.open_photo(PATHS[index]), THUMBNAIL)
