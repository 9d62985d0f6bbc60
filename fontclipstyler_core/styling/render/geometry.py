"""What the shader needs to know about a line's strokes: depth, slope, direction, and the room around them."""

from typing import NamedTuple

import cv2
import numpy as np
from torch import Tensor

from fontclipstyler_core.imaging.filters import blur, shifted, signed_distance
from fontclipstyler_core.lettering.lines import Line

MAX_REACH = 0.42  # of the letters' height, at full spread; the background promise allows a half
MIN_REACH = 2.0  # pixels, at no spread: enough to cover the old letters' soft edge
MAX_SWELL = 0.11  # of the letters' height, at full spread
GAP_SHARE = 0.55  # each side may grow up to this far towards the middle of a gap, so that counters stay open
OPEN, CROWDED = 4.5, 7.0  # the length of a line's outlines, for each unit of its own length
BOLD = 0.24  # stroke width to letter height, at which the tile is TILE_SPAN letters tall
TILE_SPAN = 0.85
MIN_TILE = 30  # pixels
MAX_TAPER = 0.5


class Maps(NamedTuple):
    """Planes of one shape. Lengths are in half stroke widths."""

    u: Tensor  # along the line, in tiles
    v: Tensor  # down the letters, in tiles
    level: Tensor  # -1 at the letters' top to 1 at their foot
    depth: Tensor  # inside the outline; negative outside
    spine: Tensor  # the depth of the middle of this stroke
    room: Tensor  # how far the outline may grow here
    dome_x: Tensor  # the normal of the stroke as a round tube
    dome_y: Tensor
    edge_x: Tensor  # the outward direction at the nearest edge
    edge_y: Tensor
    run_x: Tensor  # the stroke's direction, as a vector at twice its angle
    run_y: Tensor
    tongues: Tensor  # 0 to 1: the heat of flames, if the letters burn
    halo: Tensor  # 0 to 1: their light on the sign, if they glow
    shadow: Tensor  # 0 to 1: their shadow
    contour: Tensor  # 0 to 1: a close edge all round


def reach(height: float, spread: float) -> float:
    """How many pixels from the strokes a style may change the photo."""
    return MIN_REACH + max(0, MAX_REACH * height - MIN_REACH) * spread**0.5


def openness(line: Line) -> float:
    """1 for open letters, falling towards 0 for dense kanji and condensed type, whose gaps a style must not close."""
    outline = 2 * cv2.countNonZero((line.strokes > 127).view(np.uint8)) / line.stroke_width
    return float(np.clip((CROWDED - outline / line.box.length) / (CROWDED - OPEN), 0.1, 1))


def tile_size(line: Line) -> float:
    """In pixels. Finer strokes get a finer material, down to where its features would be lost."""
    return max(
        TILE_SPAN * line.height * float(np.clip(line.stroke_width / line.height / BOLD, 0.3, 1.5)) ** 0.5, MIN_TILE
    )


def smoothstep(plane: np.ndarray) -> np.ndarray:
    plane = plane.clip(0, 1)
    return plane * plane * (3 - 2 * plane)


def survey(
    line: Line, own: np.ndarray, everything: np.ndarray, x: np.ndarray, y: np.ndarray, spread: float, airy: float = 1
) -> np.ndarray:
    """(len(Maps._fields), h, w) float32, for a window around the line, at any scale.

    own, everything: (h, w) uint8 strokes of this line and of all lines. x (w,), y (h,): the photo's coordinates.
    airy: the share of its usual growth that the outline may have.
    """
    scale = float((len(x) - 1) / (x[-1] - x[0])) if len(x) > 1 else 1.0
    unit, height = max(line.stroke_width * scale / 2, 0.5), line.height * scale
    limit = reach(line.height, spread) * scale
    depth = signed_distance(own)
    ink = own * np.float32(1 / 255)

    def widest(plane: np.ndarray, radius: float) -> np.ndarray:
        side = 2 * round(radius) + 1
        return blur(cv2.dilate(plane, np.ones((side, side), np.uint8)), radius / 2)

    def outward(sigma: float) -> tuple[np.ndarray, np.ndarray]:
        smooth = blur(depth, sigma)
        return cv2.Scharr(smooth, -1, 1, 0, scale=-1 / 32), cv2.Scharr(smooth, -1, 0, 1, scale=-1 / 32)

    swell = min(spread * airy * min(MAX_SWELL * height, 1.1 * unit), limit / 2)
    gaps = -(depth if everything is own else signed_distance(everything))
    room = np.minimum(widest(gaps.clip(0), swell + 1) * (GAP_SHARE * (0.5 + 0.5 * airy**2)), swell)
    edge_x, edge_y = outward(0.2 * unit + 0.4)
    fade = smoothstep(1 + depth / limit) * min(1, 4 * spread)
    near = blur(ink, min(0.035 * height, limit / 3))
    planes = (
        *_coordinates(line, x, y),
        depth / unit,
        widest(depth, 1.2 * unit).clip(0.4 * unit) / unit,
        room / unit,
        *outward(0.6 * unit + 0.3),
        edge_x,
        edge_y,
        blur(edge_y**2 - edge_x**2, 0.9 * unit),
        blur(-2 * edge_x * edge_y, 0.9 * unit),
        _tongues(depth, height, min(limit, 5 * unit) * (0.4 + 0.6 * airy)) * min(1, 4 * spread),
        smoothstep(1.3 + 1.3 * depth / limit)
        * fade**0.5
        * (0.9 * blur(ink, limit / 2) + 0.7 * blur(ink, limit / 6)).clip(0, 1),
        fade * shifted(near, 0.07 * limit, 0.12 * limit),
        fade * smoothstep(near * 3),
    )
    return np.stack(planes, dtype=np.float32)


def _coordinates(line: Line, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """u, v and level: the sign's own plane, so that the material leans and recedes with the line."""
    box = line.box
    x, y = (x[None] - box.x).astype(np.float32), (y[:, None] - box.y).astype(np.float32)
    along, across = (x * a + y * b for a, b in box.axes.tolist())
    nearness = (1 + taper(line) * along / (box.length / 2)).clip(0.3)
    along, across = along / nearness, across / nearness
    u, v = (-across, along) if box.vertical else (along, across)
    level = np.sin(v * (np.pi / line.height)) if box.vertical else (v * (2 / box.height)).clip(-1, 1)
    return u / tile_size(line), v / tile_size(line), level


def taper(line: Line) -> float:
    """How much larger the letters are at the line's end than in its middle, from the width of their strokes."""
    if line.box.length < 2.5 * line.box.height:
        return 0.0
    step = max(1, int(line.stroke_width / 8))
    depth = signed_distance(np.pad(line.strokes[::step, ::step], 1))
    rows, columns = np.nonzero((depth > 0) & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8))))
    along = line.box.local(np.column_stack([columns, rows]) * step + (line.left, line.top))[:, 0] / (
        line.box.length / 2
    )
    ends = [depth[rows, columns][side] for side in (along < -0.2, along > 0.2)]
    if min(map(len, ends)) < 10:
        return 0.0
    start, end = (float(np.percentile(widths, 65)) for widths in ends)
    return float(np.clip((end - start) / (end + start) / 0.6, -MAX_TAPER, MAX_TAPER))


def _tongues(depth: np.ndarray, height: float, limit: float) -> np.ndarray:
    """The strokes' heat, carried upwards in wavering tongues of uneven length."""
    rng = np.random.default_rng(0)

    def noise(across: float, down: float) -> np.ndarray:
        cells = rng.standard_normal((int(depth.shape[0] / down) + 2, int(depth.shape[1] / across) + 2), np.float32)
        return cv2.resize(cells, depth.shape[::-1], interpolation=cv2.INTER_CUBIC)

    cold = -2.5 * depth  # the distance to a stroke, counted dear sideways and cheap upwards
    step = 1
    while step < min(limit, len(cold)):
        cold[:-step] = np.minimum(cold[:-step], cold[step:].clip(0) + step)
        step *= 2
    length = limit * (0.6 + 0.3 * noise(max(0.055 * height, 1), max(0.5 * height, 1))).clip(0.15, 1)
    rows, columns = np.indices(depth.shape, np.float32)
    sway = noise(max(0.2 * height, 1), max(0.14 * height, 1)) * 0.16 * cold.clip(0, limit)
    heat = cv2.remap((1 - cold / length).clip(0, 1), columns + sway, np.asarray(rows), cv2.INTER_LINEAR)
    return heat * smoothstep(6 + 6 * depth / limit)
