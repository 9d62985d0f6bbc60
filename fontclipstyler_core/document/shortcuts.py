"""The short way to do one thing to a photo. Each function makes a document and renders it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.rendering import Renderer, Rendering, render
from fontclipstyler_core.document.replacing import replacing
from fontclipstyler_core.editing.reword.cutting import sure_text
from fontclipstyler_core.editing.write.placement import Placement
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.imaging.compositing import compose
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Bounds, window_of
from fontclipstyler_core.lettering.lines import Lettering, require_size, require_strokes
from fontclipstyler_core.lettering.recognition import read_line
from fontclipstyler_core.styling.style import Style

if TYPE_CHECKING:
    from fontclipstyler_core.styling.frames import Frame


@dataclass(frozen=True, eq=False)
class Edit:
    """A finished picture. To give the new text a style, paint or stylize the picture with the lettering."""

    picture: Photo
    lettering: Lettering  # of the new text alone


def paint(photo: Photo, lettering: Lettering, style: Style, onto: Photo | None = None) -> Photo:
    """The photo with its letters in this style. Every pixel beyond the style's reach is left as it was.

    `onto` is an earlier result for the same photo, to add these lines to.
    """
    rendering = _styled(photo, lettering, style)
    return compose(onto or photo, [*rendering.repairs, *rendering.all_layers])


def paint_layer(photo: Photo, lettering: Lettering, style: Style, onto: Photo | None = None) -> Photo:
    """The styled letters alone, with their halo and shadow, on a transparent ground of the photo's size."""
    return compose(onto or photo.cleared(), _styled(photo, lettering, style).all_layers)


def stylize(
    photo: Photo,
    lettering: Lettering,
    prompt: str | None = None,
    *,
    reference: Photo | None = None,
    method: str = "fast",
    quality: str = "standard",
    seed: int = 0,
    **changes: Any,
) -> Iterator["Frame"]:
    """Restyle the lettering after a prompt, a reference picture or both. Yields a frame after each step.

    `changes` are dials, such as `spread`, or fields of the method's settings, such as `steps`.
    Bad input raises UserError here, before any frame is asked for.
    """
    from fontclipstyler_core.styling import frames, run  # which import torch

    if method != "fast":
        return run.repaint(photo, lettering, prompt, reference, method, quality, seed, **changes)
    require_strokes(photo, lettering)
    document, renderer = Document.of_lines(photo, lettering), Renderer(photo)

    def picture(frame: "Frame", size: tuple[int, int]) -> Photo:
        return renderer.render(document.styled(frame.style, _chosen(lettering)), size).picture

    steps = run.optimise_style(prompt, reference=reference, quality=quality, seed=seed, **changes)
    return (frames.Frame(**vars(progress), size=photo.size, _paint=picture) for progress in steps)


def read_lines(photo: Photo, lettering: Lettering) -> list[str]:
    """What each line says, or "" where it cannot be read. The recogniser knows Latin, Japanese and Chinese."""
    return [sure_text(photo, line, read_line(photo, line)) for line in lettering.lines]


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
    """Give lines new texts, by their numbers. Letters that are the same as before keep their own pixels."""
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


def _styled(photo: Photo, lettering: Lettering, style: Style) -> Rendering:
    require_strokes(photo, lettering)
    return render(Document.of_lines(photo, lettering).styled(style, _chosen(lettering)))


def _edit(document: Document) -> Edit:
    rendering = render(document)
    old = [line for lines in rendering.lines.values() for line in lines if line not in rendering.new_lines]
    return Edit(rendering.picture, Lettering(document.photo.size, rendering.new_lines, tuple(old)))
