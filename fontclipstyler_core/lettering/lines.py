"""A lettering: the strokes of a photo's text, sorted into lines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.imaging.filters import signed_distance
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, intersection, union, whole_window
from fontclipstyler_core.lettering import grouping
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.strokes import stroke_width

SLENDEREST = 30  # letter heights to a stroke's width, in a hairline font


@dataclass(frozen=True, eq=False)
class Line:
    box: Box  # tight around the strokes
    left: int
    top: int
    strokes: np.ndarray  # (h, w) uint8: this line's part of the mask, from (left, top)
    height: float  # of its letters, in pixels; their width in a vertical line
    stroke_width: float

    @classmethod
    def measure(cls, strokes: np.ndarray, left: int, top: int, angle: float | None) -> "Line":
        """From strokes with a pixel over 127. `angle` is the reading direction, where it is known."""
        solid = (strokes > 127).view(np.uint8)
        contours, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        points = np.concatenate(contours)[:, 0]
        box = Box(0, 0, 0, 0, Box.around(points).angle if angle is None else angle).holding(points)
        local = box.local(points)
        width = stroke_width(strokes)
        # The box of a curved line, or of several lines in one, is taller than their letters.
        stretch = (local[:, 0] - local[:, 0].min()) // box.height
        extents = [np.ptp(local[stretch == k, 1]) + 1 for k in np.unique(stretch)]
        largest_stroke = max(max(cv2.minAreaRect(contour)[1]) + 1 for contour in contours)
        height = min(max(extents), 1.5 * largest_stroke, SLENDEREST * width)
        return cls(box.moved(left, top), left, top, strokes, float(height), width)

    @classmethod
    def joined(cls, lines: Sequence["Line"]) -> "Line":
        """One line of these, which reads as the first does."""
        rows, columns = union(line.window for line in lines)
        return cls.measure(draw_lines(lines, (rows, columns)), columns.start, rows.start, lines[0].box.angle)

    def cropped(self) -> "Line":
        left, top, width, height = cv2.boundingRect(self.strokes)
        strokes = self.strokes[top : top + height, left : left + width].copy()
        return replace(self, left=self.left + left, top=self.top + top, strokes=strokes)

    def without(self, other: "Line") -> "Line | None":
        """What is left once the other's strokes are taken away, if anything is."""
        if not intersection(self.window, other.window):
            return self
        gone = draw_lines([other], self.window)
        if not (gone > 127).any():
            return self
        strokes = self.strokes * (gone == 0)
        return Line.measure(strokes, self.left, self.top, self.box.angle).cropped() if strokes.max() > 127 else None

    def thickened(self, amount: float, size: tuple[int, int]) -> "Line | None":
        """With each stroke wider by `amount` times its width, in a photo of this size. Thinning may leave nothing."""
        if amount == 0:
            return self
        growth = amount * self.stroke_width / 2
        rows, columns = self.box.grown(max(growth, 0) + 3, max(growth, 0) + 3).window(size[::-1])
        depth = signed_distance(draw_lines([self], (rows, columns)))
        strokes = (np.clip(depth + growth + 0.5, 0, 1) * 255).astype(np.uint8)
        return Line.measure(strokes, columns.start, rows.start, self.box.angle) if strokes.max() > 127 else None

    @property
    def prominence(self) -> float:
        return self.height**2 * self.box.length

    @property
    def window(self) -> Window:
        rows, columns = self.strokes.shape
        return slice(self.top, self.top + rows), slice(self.left, self.left + columns)


@dataclass(frozen=True, eq=False)
class Lettering:
    size: tuple[int, int]  # the photo's width and height
    lines: tuple[Line, ...]  # from the top down; users count them from 1
    left_out: tuple[Line, ...] = ()  # which a style on the others must not paint over

    @classmethod
    def from_mask(cls, mask: np.ndarray, boxes: Sequence[Box] = ()) -> "Lettering":
        """Sort a (H, W) uint8 mask into the lines that `boxes` mark. Other strokes are grouped by nearness."""
        owners = grouping.assign_owners((mask > 127).view(np.uint8), boxes)
        lines = []
        for owner, (left, top, right, bottom) in grouping.extents(owners).items():
            left, top = max(left - 1, 0), max(top - 1, 0)
            window = slice(top, bottom + 2), slice(left, right + 2)
            own = (owners[window] == owner).view(np.uint8)
            fringe = cv2.dilate(own, np.ones((3, 3), np.uint8)) & (owners[window] == 0)
            angle = boxes[owner - 1].angle if owner <= len(boxes) else None
            lines.append(Line.measure(mask[window] * (own | fringe), left, top, angle))
        return cls.of((mask.shape[1], mask.shape[0]), lines)

    @classmethod
    def of(cls, size: tuple[int, int], lines: Iterable[Line]) -> "Lettering":
        return cls(size, _reading_order(lines))

    @cached_property
    def mask(self) -> np.ndarray:
        """(H, W) uint8, 255 on the strokes, with soft edges."""
        return draw_lines(self.lines, whole_window(self.size))

    @property
    def boxes(self) -> list[Box]:
        return [line.box for line in self.lines]

    @property
    def largest(self) -> Line:
        return max(self.lines, key=lambda line: line.prominence)

    def select(self, numbers: Iterable[int]) -> "Lettering":
        """Only the lines with these numbers, counted from 1."""
        wanted = sorted(set(numbers))
        for number in wanted:
            if not 1 <= number <= len(self.lines):
                raise UserError(f"There is no line {number}: this photo has {len(self.lines)}, numbered from 1.")
        chosen = tuple(self.lines[number - 1] for number in wanted)
        return Lettering(self.size, chosen, (*self.left_out, *(line for line in self.lines if line not in chosen)))

    def everything(self) -> "Lettering":
        """With the lines that were left out."""
        return Lettering.of(self.size, (*self.lines, *self.left_out))

    def rejoined(self) -> "Lettering":
        """With the pieces of each line made one. The detector cuts large text at the seams of its tiles."""
        lines: list[Line] = []
        for line in sorted(self.lines, key=lambda line: -line.box.length):
            while earlier := next((other for other in lines if other.box.runs_into(line.box)), None):
                lines.remove(earlier)
                line = Line.joined([earlier, line])
            lines.append(line)
        return Lettering.of(self.size, lines)

    def redrawn(self, mask: np.ndarray) -> "Lettering":
        """With other strokes, sorted into the same lines where they lie on them."""
        return replace(Lettering.from_mask(mask, self.boxes), left_out=self.left_out)

    def number_at(self, x: float, y: float) -> int | None:
        """The number of the line at or beside this point."""

        def distance(line: Line) -> float:  # in line heights, and negative inside
            offsets = np.abs(line.box.local(np.array([x, y]))) - (line.box.length / 2, line.box.height / 2)
            return float(offsets.max() / max(line.box.height, max(self.size) / 50))

        distances = [distance(line) for line in self.lines]
        return int(np.argmin(distances)) + 1 if distances and min(distances) < 0.5 else None

    def thickened(self, amount: float) -> "Lettering":
        """With each stroke wider by `amount` times its width; negative thins it."""
        check_thickening(amount)
        return replace(self, lines=tuple(filter(None, (line.thickened(amount, self.size) for line in self.lines))))


def check_thickening(amount: float) -> None:
    if not -1 <= amount <= 1:
        raise UserError("The thickening must be from -1 to 1.")


def require_size(photo: Photo, mask: np.ndarray) -> None:
    if mask.shape != photo.size[::-1]:
        sizes = ["×".join(map(str, size)) for size in (mask.shape[::-1], photo.size)]
        raise UserError(f"The mask is {sizes[0]} but the upright photo is {sizes[1]}. Use a mask of the photo's size.")


def require_same_size(photo: Photo, lettering: Lettering) -> None:
    if lettering.size != photo.size:
        raise UserError("The lettering was found in a photo of another size. Find it again in this one.")


def require_strokes(photo: Photo, lettering: Lettering) -> None:
    require_same_size(photo, lettering)
    if not lettering.lines:
        raise UserError("No text was found in the photo. Brush over the letters in the app, or give a mask.")


def lines_in(lines: Iterable[Line], window: Window) -> tuple[Line, ...]:
    """Those that may have strokes in the window."""
    return tuple(line for line in lines if intersection(line.window, window))


def draw_lines(lines: Iterable[Line], window: Window) -> np.ndarray:
    """These lines' mask in some rows and columns of the photo."""
    rows, columns = window
    part = np.zeros((rows.stop - rows.start, columns.stop - columns.start), np.uint8)
    for line in lines:
        y, x = line.top - rows.start, line.left - columns.start
        target = part[max(y, 0) : max(y + line.strokes.shape[0], 0), max(x, 0) : max(x + line.strokes.shape[1], 0)]
        source = line.strokes[max(-y, 0) :, max(-x, 0) :][: target.shape[0], : target.shape[1]]
        np.maximum(target, source, out=target)
    return part


def _reading_order(lines: Iterable[Line]) -> tuple[Line, ...]:
    """From the top down, and from the left among lines that are level."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.y):
        if rows and line.box.y - rows[-1][0].box.y < min(line.height, rows[-1][0].height) / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return tuple(line for row in rows for line in sorted(row, key=lambda line: line.box.x))
