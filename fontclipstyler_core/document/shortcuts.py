"""The short way to do one thing to a photo. Each function makes a document and renders it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.rendering import render
from fontclipstyler_core.document.replacing import replacing
from fontclipstyler_core.editing.write.placement import Placement
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.imaging.compositing import Layer, compose
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Bounds, window_of
from fontclipstyler_core.lettering.lines import Lettering, require_size, require_strokes

if TYPE_CHECKING:
    from fontclipstyler_core.styling.style import Style


@dataclass(frozen=True, eq=False)
class Edit:
    """A finished picture. To give the new text a style, paint or stylize the picture with the lettering."""

    picture: Photo
    lettering: Lettering  # of the new text alone


def paint(photo: Photo, lettering: Lettering, style: "Style", onto: Photo | None = None) -> Photo:
    """The photo with its letters in this style. Every pixel beyond the style's reach is left as it was.

    `onto` is an earlier result for the same photo, to add these lines to.
    """
    return compose(onto or photo, _style_layers(photo, lettering, style))


def paint_layer(photo: Photo, lettering: Lettering, style: "Style", onto: Photo | None = None) -> Photo:
    """The styled letters alone, with their halo and shadow, on a transparent ground of the photo's size."""
    return paint(photo, lettering, style, onto or photo.cleared())


def erase(photo: Photo, lettering: Lettering) -> Photo:
    """The photo without these lines, their outlines or their shadows."""
    require_strokes(photo, lettering)
    return render(Document.of_lines(photo, lettering).erased(_chosen(lettering))).picture


def replace(
    photo: Photo,
    lettering: Lettering,
    text: str,
    *,
    find: str | None = None,
    box: Bounds | None = None,
    reads: str | None = None,
    font: Font | None = None,
) -> Edit:
    """Put `text` in the place of the words `find`, of what is in `box`, or else of the largest line.

    `reads` is what the box or the line really says, where the recogniser cannot tell. It helps to find the font.
    """
    return _edit(replacing(photo, lettering, text, find=find, box=box, reads=reads, font=font))


def retype(
    photo: Photo,
    lettering: Lettering,
    texts: Mapping[int, str],
    *,
    reads: Mapping[int, str] | None = None,
    font: Font | None = None,
) -> Edit:
    """Give lines new texts, by their numbers. Words that are the same as before keep their own pixels."""
    require_strokes(photo, lettering)
    lettering.select(texts)
    document = Document.of_lines(photo, lettering)
    for number, text in texts.items():
        document = document.changed([number], reads=(reads or {}).get(number)).reworded(number, text, font=font)
    return _edit(document)


def write(
    photo: Photo,
    text: str,
    box: Bounds | None = None,
    *,
    along: np.ndarray | None = None,
    font: Font | None = None,
    color: str | None = None,
    vertical: bool | None = None,
) -> Edit:
    """Fill a box with text, or lay it along the stroke in a (H, W) uint8 mask.

    The colour is a name or a CSS value; by default black or white, whichever shows. Japanese, Chinese and Korean run
    downwards in a tall box or along an upright stroke, unless `vertical` says otherwise.
    """
    return _edit(
        Document(photo).written(text, placement_for(photo, box, along), font=font, color=color, vertical=vertical)
    )


def placement_for(photo: Photo, box: Bounds | None, along: np.ndarray | None) -> Placement:
    if box is not None and along is None:
        return Placement.in_window(window_of(box, photo.size))
    if along is None or box is not None:
        raise UserError("Say where the text goes: in a box, or along a stroke.")
    require_size(photo, along)
    return Placement.along(along)


def _chosen(lettering: Lettering) -> range:
    return range(1, len(lettering.lines) + 1)


def _style_layers(photo: Photo, lettering: Lettering, style: "Style") -> list[Layer]:
    require_strokes(photo, lettering)
    return render(Document.of_lines(photo, lettering).styled(style, _chosen(lettering))).all_layers


def _edit(document: Document) -> Edit:
    rendering = render(document)
    old = [line for lines in rendering.lines.values() for line in lines if line not in rendering.new_lines]
    return Edit(rendering.picture, Lettering(document.photo.size, rendering.new_lines, tuple(old)))
