"""A line's strokes, measured: their clean outline, their gaps, and the plane of the sign that they lie in."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, distance_from, signed_distance
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.styling.render import fields
from fontclipstyler_core.styling.render.gaps import gap_middles

BOLD = 0.24  # stroke width to letter height, at which the tile is TILE_SPAN letters tall
TILE_SPAN = 0.85
MIN_TILE = 30  # pixels
MAX_TAPER = 0.5
LONG = 2.5  # times its height. The angle and the taper of a shorter line cannot be told from its letters.
FINE_GAP, FINE_GAP_PIXELS = 0.019, 1.15  # half a gap that is this share of the height, or this wide, must not narrow
THIN_STROKE = 9  # pixels, at which a line is half fine
PINCH_SHARE = 0.54  # how much of a gap may close, where it is narrowest


@dataclass(frozen=True, eq=False)
class Survey:
    """Planes of a window around the line, and lengths in their pixels. None of it depends on a style."""

    line: Line
    origin: tuple[float, float]  # the window's corner, in the photo
    scale: float  # of these pixels to one of the photo's
    zoom: float  # pixels drawn to one of these
    found: np.ndarray  # the depth of the strokes as they are in the photo
    others: np.ndarray  # bool: the strokes of other lines

    @property
    def height(self) -> float:
        return self.line.height * self.scale

    @property
    def shape(self) -> tuple[int, int]:
        return self.found.shape[0], self.found.shape[1]

    @cached_property
    def _gaps(self) -> np.ndarray:
        """bool: the middles of the counters, and of the gaps between letters."""
        return gap_middles((self.found > 0) | self.others, self.height)

    @cached_property
    def usual_gap(self) -> float:
        """Half the width of the line's narrower gaps."""
        halves = 0.3 - self.found[self._gaps]
        halves = halves[halves < 0.2 * self.height]
        return float(np.percentile(halves, 30)) if len(halves) > 0.6 * self.height else self.height

    @property
    def crowding(self) -> float:
        """0 for open letters, and 1 where the gaps are so fine that any hair, shadow or side wall would fill them."""
        finest = max(FINE_GAP * self.height, FINE_GAP_PIXELS * self.scale)
        return float(np.clip(2 - self.usual_gap / finest, 0, 1))

    @property
    def fineness(self) -> float:
        """0 for wide strokes, and 1 for those in which light and dark would be taken for their shape."""
        return float(np.clip(max(1.5 - self.line.stroke_width / THIN_STROKE, 0.7 * self.crowding), 0, 1))

    @cached_property
    def room(self) -> np.ndarray:
        """Positive wherever the letters may grow, and leave every gap open."""
        to_gap = blur(np.minimum(distance_from(self._gaps), self.height), 1.2) - 0.2
        # A gap on the far side of a hairline is no obstacle.
        x, y = cv2.split(fields.downhill(to_gap) * blur(fields.downhill(self.found), 1))
        to_gap += blur(fields.smoothstep(-0.3 - 2 * (x + y)) * (self.found < 0), 1) * to_gap.clip(0) * 3
        room = np.maximum(PINCH_SHARE * to_gap + (1 - PINCH_SHARE) * self.found, self.found)
        return room - self.crowding * min(0.07 * self.line.stroke_width, 0.012 * self.line.height) * self.scale

    @cached_property
    def taper(self) -> float:
        return taper(self.line)

    @cached_property
    def _local(self) -> tuple[np.ndarray, np.ndarray]:
        """The photo's pixels from the line's middle, along it and across it."""
        box = replace(self.line.box, angle=self.turn + np.pi / 2 * self.line.box.vertical)
        x, y = (
            ((np.arange(count) + 0.5) / self.scale + corner - 0.5 - middle).astype(np.float32)
            for count, corner, middle in zip(self.shape[::-1], self.origin, (box.x, box.y), strict=True)
        )
        along, across = (x[None] * a + y[:, None] * b for a, b in box.axes.tolist())
        return along, across

    @cached_property
    def near(self) -> np.ndarray:
        """How large things are here, as a share of their size in the line's middle."""
        return (1 + self.taper * self._local[0] / float(self.line.box.length / 2)).clip(0.4, 1.6)

    @property
    def turn(self) -> float:
        """The angle of the letters' own level, clockwise."""
        box = self.line.box
        return box.angle - np.pi / 2 * box.vertical if box.length > LONG * box.height else 0.0

    @cached_property
    def _upright(self) -> tuple[np.ndarray, np.ndarray]:
        along, across = (plane / self.near for plane in self._local)
        return (-across, along) if self.line.box.vertical else (along, across)

    @property
    def tile(self) -> float:
        """The side of a material's tile."""
        return tile_size(self.line) * self.scale

    @cached_property
    def place(self) -> np.ndarray:
        """(h, w, 2): the sign's own plane, in tiles. Each letter is cut from another part of the material."""
        _, letters = cv2.distanceTransformWithLabels((self.found <= 0).view(np.uint8), cv2.DIST_L2, 3)
        offsets = np.outer(np.arange(letters.max() + 1), (0.7549, 0.5698)).astype(np.float32) % 1  # evenly scattered
        return cv2.merge(self._upright) / tile_size(self.line) + offsets.take(letters.astype(np.intp), axis=0)

    @cached_property
    def sweep(self) -> np.ndarray:
        """(h, w, 2), each -1 to 1: how the view changes over the letters. It moves reflections across flat faces."""
        (u, v), height = self._upright, self.line.height
        level = np.sin(v * (np.pi / height)) if self.line.box.vertical else (v * (2 / height)).clip(-1.2, 1.2)
        return cv2.merge([np.sin((u + 0.5 * v) * (3.1 / height)), level])


def clean_depth(strokes: np.ndarray, scale: float, stroke_width: float) -> np.ndarray:
    """The depth of (h, w) uint8 strokes, without the wobble of a found mask. `scale` is their pixels to the photo's."""
    ink, pixel = strokes * np.float32(1 / 255), max(scale, 1)
    # A gap one pixel wide is only a grey line in the mask. It is deepened, or any smoothing would close it.
    side = 2 * round(1.2 * pixel) + 1
    slits = cv2.morphologyEx(ink, cv2.MORPH_BLACKHAT, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))
    slits = blur(fields.smoothstep(2.2 * slits - 0.3), 0.4 * pixel) * min(scale, 1) ** 4
    level = min(0.5, 0.8 * float(blur(ink, 0.5 * pixel).max()))
    depth = fields.depth_of(blur(ink, 0.5 * pixel) - slits - level)
    change = blur(depth, min(1.8 * pixel, 0.16 * stroke_width * scale) + 0.3) - depth
    # Smoothing moves a wobbly edge to and fro, and a corner, a hairline or a slit a long way.
    change -= blur(change, 2.5 * pixel)
    return depth + change * np.exp(-(fields.widest(np.abs(change), pixel) ** 2) / (0.4 * pixel) ** 2)


def tile_size(line: Line) -> float:
    """In the photo's pixels. Finer strokes get a finer material, down to where its features would be lost."""
    boldness = float(np.clip(line.stroke_width / line.height / BOLD, 0.3, 1.5))
    return max(TILE_SPAN * line.height * boldness**0.5, MIN_TILE)


def taper(line: Line) -> float:
    """How much larger the letters are at the line's end than in its middle, from their strokes and their height."""
    if line.box.length < LONG * line.box.height:
        return 0.0
    step = max(1, int(line.stroke_width / 8))
    depth = signed_distance(np.pad(line.strokes[::step, ::step], 1))
    rows, columns = np.nonzero((depth > 0) & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8))))
    points = np.column_stack([columns, rows]) * step + (line.left, line.top)
    along = line.box.local(points)[:, 0] / (line.box.length / 2)
    sides = along < -0.2, along > 0.2
    ends = [depth[rows, columns][side] for side in sides]
    if min(map(len, ends)) < 10:
        return 0.0
    across = line.box.local(points)[:, 1]
    widths = [float(np.percentile(side, 65)) for side in ends]
    heights = [float(np.ptp(across[side])) + width for side, width in zip(sides, widths, strict=True)]
    # Either alone is fooled by the letters that happen to stand there, so they must agree.
    tapers = [(end - start) / (end + start) / 0.6 for start, end in (widths, heights)]
    return float(np.clip(np.median([0, *tapers]), -MAX_TAPER, MAX_TAPER))
