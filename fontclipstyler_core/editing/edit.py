"""New letters laid on a photo."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fontclipstyler_core.editing.finish import Finish
from fontclipstyler_core.editing.planes import cut, paste
from fontclipstyler_core.editing.trim import REACH
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.lettering.lines import Lettering, Line
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.raster import Window, distance_from

SMALLEST = 5  # pixels
Bounds = Sequence[float]  # x0, y0, x1, y1, in the upright photo's pixels


@dataclass(frozen=True, eq=False)
class Edit:
    """A finished picture. To give the new text a style, paint or stylize the picture with the lettering."""

    picture: Photo
    lettering: Lettering  # of the new text alone


def window_of(box: Bounds, photo: Photo) -> Window:
    """The part of a box that lies in the photo."""
    x0, x1, y0, y1 = np.clip([sorted(box[::2]), sorted(box[1::2])], 0, np.array(photo.size)[:, None]).ravel()
    if not min(x1 - x0, y1 - y0) >= 4:
        width, height = photo.size
        raise UserError(f"The box must cover part of the photo, which is {width}×{height}. Give it as X0,Y0,X1,Y1.")
    return slice(int(np.ceil(y0)), int(y1)), slice(int(np.ceil(x0)), int(x1))


def lay_letters(
    picture: Photo,
    window: Window,
    strokes: np.ndarray,
    finish: Finish,
    flat: np.ndarray,
    *,
    angle: float | None,
    zoom: float = 1,
    allowed: np.ndarray | bool = True,
) -> Line:
    """Paint (h, w) uint8 strokes into a window of the picture, in place."""
    line = Line.measure(strokes, window[1].start, window[0].start, angle).cropped() if strokes.max() > 127 else None
    if line is None or line.box.height < SMALLEST:
        raise UserError("The text would be too small to read there. Shorten it, or give it more room.")
    reach, trim = max(2, REACH * line.height), finish.trim
    margin = min(reach, trim.width + 2 * np.hypot(*trim.offset or (0, 0))) + 12  # a large window is mostly bare
    near = line.box.moved(-window[1].start, -window[0].start).grown(margin, margin).window(strokes.shape)
    rows, columns = (slice(a.start + b.start, a.start + b.stop) for a, b in zip(window, near, strict=True))
    where = (distance_from(strokes[near] > 127) <= reach) & np.broadcast_to(allowed, strokes.shape)[near]
    planes = finish.apply(cut(picture, (rows, columns)), strokes[near], flat[near], zoom)
    paste(picture, (rows, columns), planes, where)
    return line
