"""The files that a visitor can save. Each is made from the document that their page is showing."""

from dataclasses import replace
from pathlib import Path

import fontclipstyler_core as core
from fontclipstyler_core.document import display
from fontclipstyler_core.document.blocks import Look
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import PROJECT_SUFFIX, slug
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.saving import lossless_suffix
from fontclipstyler_core.styling import animation
from fontclipstyler_core.web.actions import Tab
from fontclipstyler_core.web.studio import Take


def make(tab: Tab, kind: str, document: Document) -> Path:
    """A file in a folder of its own, which the caller deletes."""
    studio = tab.studio
    renderer, stem = studio.renderer_for(document), studio.sources[document.photo].name[:60]
    look = look_of(tab, document)
    match kind:
        case "picture":
            core.save_rendering(
                renderer.render(document), path := studio.place(f"{stem}-edited{lossless_suffix(document.photo)}")
            )
        case "jpg" | "psd":
            core.save_rendering(renderer.render(document), path := studio.place(f"{stem}-edited.{kind}"))
        case "letters" if document.title_width:
            return make(tab, "picture", document)
        case "letters":
            renderer.render(document).letters.save(path := studio.place(f"{stem}-letters.png"))
        case "mask":
            core.save_mask(renderer.mask(document).mask, path := studio.place(f"{stem}-mask.png"))
        case "texts":
            core.save_texts(core.read_blocks(document, renderer), path := studio.place(f"{stem}-texts.json"))
        case "project":
            core.save_project(document, path := studio.place(stem + PROJECT_SUFFIX))
        case "style" if look:
            look.style.save(path := studio.place(f"{slug(look.name)}.style"))
        case "animation" if take := take_of(tab, document):
            stages = [Document(document.photo), *(_at_moment(document, take, each) for each in take.moments), document]
            pictures = [display.overview(renderer, stage, animation.LONGEST) for stage in stages]
            animation.save_animation(pictures, path := studio.place(f"{stem}-{slug(take.name)}.gif"))
        case "font" if studio.made_font:
            (path := studio.place(studio.made_font.name)).write_bytes(studio.made_font.read_bytes())
        case _:
            raise UserError("There is nothing of that kind to save yet.")
    return path


def look_of(tab: Tab, document: Document) -> Look | None:
    """The look that the dials show: that of the first picked block to have one."""
    return next((block.look for block in tab.blocks(document) if block.look and block.shows_text), None)


def take_of(tab: Tab, document: Document) -> Take | None:
    """The run that made that look, or the repainted picture."""
    look = look_of(tab, document)
    for take in tab.studio.takes:
        if take.made is document.repainted or isinstance(take.made, Look) and take.made.is_like(look):
            return take
    return None


def _at_moment(document: Document, take: Take, moment: "core.Style | Photo") -> Document:
    if isinstance(moment, Photo):
        return replace(document, repainted=moment)
    numbers = [
        block.number for block in document.blocks if isinstance(take.made, Look) and take.made.is_like(block.look)
    ]
    return document.with_material(moment, numbers, name=take.name)
