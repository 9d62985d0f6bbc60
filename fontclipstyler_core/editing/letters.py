"""New letters, as a layer of paint."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

import numpy as np

from fontclipstyler_core.editing.erase.effects import REACH
from fontclipstyler_core.editing.finish import Finish
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging.colour import parse_colour
from fontclipstyler_core.imaging.compositing import Layer, Repair, compose, paint_between, to_planes
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, placed_in
from fontclipstyler_core.lettering.lines import Line

SMALLEST = 5  # pixels


@dataclass(frozen=True, eq=False)
class NewLetters:
    layer: Layer
    lines: tuple[Line, ...]  # their strokes, for a style to go on


def too_small(text: str) -> UserError:
    words = shorten(text, 30, placeholder="…") if " " in text[:30] else text[:30].replace("\n", "")
    return UserError(f"“{words}” would be too small to read there. Shorten it, or give it more room.")


def colour_planes(name: str, photo: Photo) -> np.ndarray:
    """(C,): a named colour as one opaque pixel of this photo's planes."""
    own = photo.from_srgb(np.array([[parse_colour(name)]], np.uint8))[0, 0]
    return np.array([*own, 255][: 3 if photo.alpha is None else 4], np.float32)


def paint_letters(
    photo: Photo,
    repairs: Sequence[Repair],
    window: Window,
    strokes: np.ndarray,
    finish: Finish,
    flat: np.ndarray,
    *,
    text: str,
    angle: float | None,
    allowed: np.ndarray | bool = True,
) -> NewLetters:
    """Give (h, w) uint8 strokes a finish, over a window of the repaired photo."""
    line = Line.measure(strokes, window[1].start, window[0].start, angle).cropped() if strokes.max() > 127 else None
    if line is None or line.box.height < SMALLEST:
        raise too_small(text)
    reach, effects = max(2, REACH * line.height), finish.effects
    margin = min(reach, effects.width + 2 * np.hypot(*effects.offset or (0, 0))) + 12  # a large window is mostly bare
    near = line.box.moved(-window[1].start, -window[0].start).grown(margin, margin).window(strokes.shape)
    ground = to_planes(compose(photo, repairs, placed_in(near, window)))
    rgba = paint_between(ground, finish.apply(ground, strokes[near], flat[near]), finish.cover(strokes[near]))
    rgba[..., 3] *= np.broadcast_to(allowed, strokes.shape)[near]
    return NewLetters(Layer.of(placed_in(near, window), rgba, strokes[near], reach), (line,))
