"""Rectangles of pixels, as the rows and columns that index an array."""

from collections.abc import Iterable, Sequence

import numpy as np

from fontclipstyler_core.errors import UserError

Window = tuple[slice, slice]  # rows and columns
Bounds = Sequence[float]  # x0, y0, x1, y1, in the upright photo's pixels


def whole_window(size: tuple[int, int]) -> Window:
    return slice(0, size[1]), slice(0, size[0])


def size_of(window: Window) -> tuple[int, int]:
    """Width and height."""
    rows, columns = window
    return columns.stop - columns.start, rows.stop - rows.start


def bounds_of(window: Window) -> tuple[int, int, int, int]:
    rows, columns = window
    return columns.start, rows.start, columns.stop, rows.stop


def window_of(box: Bounds, size: tuple[int, int]) -> Window:
    """The part of a user's box that lies in a photo of this size."""
    x0, x1, y0, y1 = np.clip([sorted(box[::2]), sorted(box[1::2])], 0, np.array(size)[:, None]).ravel()
    if not min(x1 - x0, y1 - y0) >= 4:
        raise UserError(f"The box must cover part of the photo, which is {size[0]}×{size[1]}. Give it as X0,Y0,X1,Y1.")
    return slice(int(np.ceil(y0)), int(y1)), slice(int(np.ceil(x0)), int(x1))


def intersection(first: Window, second: Window) -> Window | None:
    rows, columns = (slice(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(first, second, strict=True))
    return (rows, columns) if rows.start < rows.stop and columns.start < columns.stop else None


def union(windows: Iterable[Window]) -> Window:
    """The smallest window that holds them all."""
    left, top, right, bottom = zip(*map(bounds_of, windows), strict=True)
    return slice(min(top), max(bottom)), slice(min(left), max(right))


def grown(window: Window, margin: float) -> Window:
    """With a margin on each side. It may then run off the photo."""
    rows, columns = (slice(side.start - round(margin), side.stop + round(margin)) for side in window)
    return rows, columns


def relative_to(window: Window, outer: Window) -> Window:
    """The same pixels, counted from the corner of another window."""
    rows, columns = (slice(a.start - b.start, a.stop - b.start) for a, b in zip(window, outer, strict=True))
    return rows, columns


def placed_in(window: Window, outer: Window) -> Window:
    """The reverse of `relative_to`."""
    rows, columns = (slice(a.start + b.start, a.stop + b.start) for a, b in zip(window, outer, strict=True))
    return rows, columns


def rescaled_window(window: Window, old: tuple[int, int], new: tuple[int, int]) -> tuple[Window, Window]:
    """When a photo is resized: the whole pixels that cover a window of it, and the old pixels that they stand for."""
    zoom, bounds = np.divide(new, old), np.reshape(bounds_of(window), (2, 2))
    covering = np.array([np.floor(bounds[0] * zoom), np.ceil(bounds[1] * zoom)]).clip(0, new)
    (left, top), (right, bottom) = covering.astype(int).tolist()
    (x0, y0), (x1, y1) = np.round(covering / zoom).astype(int).tolist()
    return (slice(top, bottom), slice(left, right)), (slice(y0, y1), slice(x0, x1))
