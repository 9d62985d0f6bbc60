"""Take a line of text out of a photo."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fontclipstyler_core.editing.erase.effects import Effects, leftover_marks
from fontclipstyler_core.editing.erase.inpainting import inpaint
from fontclipstyler_core.imaging.compositing import Repair, to_planes
from fontclipstyler_core.imaging.filters import distance_from
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window
from fontclipstyler_core.lettering.lines import Line, draw_lines

SURROUNDINGS = 0.7  # letter heights of ground to rebuild from


@dataclass(frozen=True, eq=False)
class Erasure:
    """The ground behind a line, and what was found around its strokes."""

    repair: Repair
    strokes: np.ndarray  # (h, w) uint8, in the repair's window
    effects: Effects

    @cached_property
    def extent(self) -> float:
        """How far from the strokes the repair goes."""
        return float(distance_from(self.strokes > 127)[self.repair.where].max(initial=0))


def erasing_window(line: Line, size: tuple[int, int]) -> Window:
    """All that erasing the line looks at, in a photo of this size."""
    margin = SURROUNDINGS * line.height + 8
    return line.box.grown(margin, margin).window(size[::-1])


def erase_line(
    photo: Photo, line: Line, staying: Sequence[Line], going: Sequence[Line], hidden: bool = False
) -> Erasure:
    """Nothing is copied from the other lines, and those that are staying are not touched.

    A line that will be `hidden` under new letters is erased sooner, and with less care for what lay behind its strokes.
    """
    window = erasing_window(line, photo.size)
    before, strokes = to_planes(photo.cropped(window)), draw_lines([line], window)
    kept_strokes = draw_lines(staying, window)
    other_strokes = np.maximum(kept_strokes, draw_lines(going, window))
    effects = Effects.measure(before, strokes, other_strokes, line, window)
    hole, lettered = effects.covering(strokes), distance_from(other_strokes > 127) <= effects.width
    hole |= leftover_marks(before, hole, hole | lettered, line.height)
    after = inpaint(before, ~(hole | lettered), line.height, line.box.angle, hidden=hidden)
    if staying:
        hole &= distance_from(strokes > 127) < distance_from(kept_strokes > 127)
    return Erasure(Repair.of(window, after, hole, strokes, effects.reach), strokes, effects)
