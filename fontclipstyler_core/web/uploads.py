"""What becomes of each kind of file that a visitor uploads."""

import zipfile
from collections.abc import Callable
from pathlib import Path

import fontclipstyler_core as core
from fontclipstyler_core.document import masking
from fontclipstyler_core.document.blocks import Look
from fontclipstyler_core.files import PROJECT_SUFFIX
from fontclipstyler_core.fonts.font import Font, read_font
from fontclipstyler_core.imaging.filters import fitted
from fontclipstyler_core.web import actions, limits
from fontclipstyler_core.web.actions import Tab
from fontclipstyler_core.web.studio import Studio, new_token

REFERENCE_SIDE = 1024  # far more than CLIP is shown


def _photo_or_project(tab: Tab, path: Path) -> None:
    if path.suffix.lower() == PROJECT_SUFFIX or zipfile.is_zipfile(path) and path.suffix.lower() in ("", ".zip"):
        document = core.open_project(path)
    else:
        photo = core.open_photo(path)
        document = core.Document.of(photo, core.find_lettering(photo))
    tab.studio.open(document, path.stem)
    tab.picked = []
    for block in document.blocks:
        if font := getattr(block.fate, "font", None):
            add_font(tab.studio, font)
    if not document.blocks:
        tab.notice = "No text was found in this photo. Use Find text here, the brush or Add text."


def _mask(tab: Tab, path: Path) -> None:
    lettering = core.find_lettering(tab.studio.document.photo, core.open_mask(path))
    tab.step(lambda document: masking.with_lettering(document, lettering).thickened(0))


def _texts(tab: Tab, path: Path) -> None:
    blocks = core.open_texts(path)
    tab.step(lambda document: core.with_texts(document, blocks, tab.studio.renderer_for(document)))


def _style(tab: Tab, path: Path) -> None:
    actions.apply_look(tab, Look(core.open_style(path), path.stem))


def _texture(tab: Tab, path: Path) -> None:
    actions.apply_look(tab, Look(core.style_from_texture(core.open_photo(path)), path.stem))


def _font(tab: Tab, path: Path) -> None:
    token = add_font(tab.studio, read_font(path))
    if len(tab.picked) == 1:
        actions.font(tab, token)


def _reference(tab: Tab, path: Path) -> None:
    picture = core.open_photo(path)
    tab.studio.reference = path.name, picture.resized(fitted(picture.size, REFERENCE_SIDE))


def _design(tab: Tab, path: Path) -> None:
    from fontclipstyler_core.fonts.transfer.design import open_design

    open_design(path)  # so that a bad file is refused now
    tab.studio.design = path.name, path.replace(tab.studio.place(path.name))


def add_font(studio: Studio, font: Font) -> str:
    """Put a font on the visitor's list, where it stays, and return its token."""
    token = next((token for token, own in studio.fonts.items() if own.face is font.face), new_token())
    studio.fonts = dict(list((studio.fonts | {token: font}).items())[-limits.MAX_OWN_FONTS :])
    return token


UPLOADS: dict[str, Callable[[Tab, Path], None]] = {
    "photo": _photo_or_project,
    "mask": _mask,
    "texts": _texts,
    "style": _style,
    "texture": _texture,
    "font": _font,
    "reference": _reference,
    "design": _design,
}
