"""Restyle, reword, erase or add the lettering in a photo."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fontclipstyler_core.document.document import Document
    from fontclipstyler_core.document.export import save_rendering
    from fontclipstyler_core.document.project import open_project, save_project
    from fontclipstyler_core.document.rendering import render
    from fontclipstyler_core.document.shortcuts import (
        Edit,
        erase,
        paint,
        paint_layer,
        read_lines,
        replace,
        retype,
        stylize,
        write,
    )
    from fontclipstyler_core.document.texts import open_texts, read_blocks, save_texts, with_texts
    from fontclipstyler_core.document.titles import title
    from fontclipstyler_core.editing.write.placement import Placement
    from fontclipstyler_core.errors import UserError
    from fontclipstyler_core.files import preset_names
    from fontclipstyler_core.fonts.font import Font
    from fontclipstyler_core.fonts.library import font_names, open_font
    from fontclipstyler_core.fonts.transfer.run import transfer_font
    from fontclipstyler_core.fonts.transfer.typeface import FontFrame
    from fontclipstyler_core.imaging.opening import open_mask, open_photo
    from fontclipstyler_core.imaging.photo import Photo
    from fontclipstyler_core.imaging.saving import save_mask
    from fontclipstyler_core.lettering.finding.lettering import find_lettering
    from fontclipstyler_core.lettering.finding.scribble import find_near
    from fontclipstyler_core.lettering.lines import Lettering
    from fontclipstyler_core.styling.animation import Animation
    from fontclipstyler_core.styling.frames import Frame
    from fontclipstyler_core.styling.own_texture import style_from_texture
    from fontclipstyler_core.styling.run import optimise_style
    from fontclipstyler_core.styling.style import Style
    from fontclipstyler_core.styling.style_file import open_style

# Imported on first use, so that the command's help does not wait for torch.
_MODULES = {
    "errors": ("UserError",),
    "files": ("preset_names",),
    "imaging.photo": ("Photo",),
    "imaging.opening": ("open_photo", "open_mask"),
    "imaging.saving": ("save_mask",),
    "lettering.finding.lettering": ("find_lettering",),
    "lettering.finding.scribble": ("find_near",),
    "lettering.lines": ("Lettering",),
    "fonts.font": ("Font",),
    "fonts.library": ("open_font", "font_names"),
    "fonts.transfer.run": ("transfer_font",),
    "fonts.transfer.typeface": ("FontFrame",),
    "editing.write.placement": ("Placement",),
    "styling.run": ("optimise_style",),
    "styling.frames": ("Frame",),
    "styling.style": ("Style",),
    "styling.style_file": ("open_style",),
    "styling.own_texture": ("style_from_texture",),
    "styling.animation": ("Animation",),
    "document.document": ("Document",),
    "document.rendering": ("render",),
    "document.project": ("open_project", "save_project"),
    "document.texts": ("read_blocks", "save_texts", "open_texts", "with_texts"),
    "document.titles": ("title",),
    "document.export": ("save_rendering",),
    "document.shortcuts": (
        "Edit",
        "erase",
        "paint",
        "paint_layer",
        "read_lines",
        "replace",
        "retype",
        "stylize",
        "write",
    ),
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
