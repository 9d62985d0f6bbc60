"""Find the lettering in a photo, and restyle it from a prompt."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fontclipstyler_core.editing.edit import Edit
    from fontclipstyler_core.editing.erasing import erase
    from fontclipstyler_core.editing.reading import read_lines
    from fontclipstyler_core.editing.replacing import replace, retype
    from fontclipstyler_core.editing.writing import write
    from fontclipstyler_core.errors import UserError
    from fontclipstyler_core.files import preset_names
    from fontclipstyler_core.fonts.font import Font
    from fontclipstyler_core.fonts.library import font_names, open_font
    from fontclipstyler_core.lettering.finding import find_lettering
    from fontclipstyler_core.lettering.lines import Lettering
    from fontclipstyler_core.lettering.scribble import find_near
    from fontclipstyler_core.photo import Photo, open_mask, open_photo, save_mask
    from fontclipstyler_core.styling.animation import Animation
    from fontclipstyler_core.styling.loop import Frame
    from fontclipstyler_core.styling.painting import paint, paint_layer
    from fontclipstyler_core.styling.run import stylize
    from fontclipstyler_core.styling.style import Style, open_style
    from fontclipstyler_core.transfer.run import transfer_font
    from fontclipstyler_core.transfer.typeface import FontFrame

# Imported on first use, so that the command's help does not wait for torch.
_MODULES = {
    "errors": ("UserError",),
    "photo": ("Photo", "open_photo", "open_mask", "save_mask"),
    "lettering.finding": ("find_lettering",),
    "lettering.scribble": ("find_near",),
    "lettering.lines": ("Lettering",),
    "styling.run": ("stylize",),
    "styling.loop": ("Frame",),
    "styling.style": ("Style", "open_style"),
    "files": ("preset_names",),
    "styling.painting": ("paint", "paint_layer"),
    "styling.animation": ("Animation",),
    "editing.reading": ("read_lines",),
    "editing.erasing": ("erase",),
    "editing.replacing": ("replace", "retype"),
    "editing.writing": ("write",),
    "editing.edit": ("Edit",),
    "transfer.run": ("transfer_font",),
    "transfer.typeface": ("FontFrame",),
    "fonts.font": ("Font",),
    "fonts.library": ("open_font", "font_names"),
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
