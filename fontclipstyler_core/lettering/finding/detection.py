"""Find the lines of text, in any script and at any size, with rapidocr's detector."""

from collections.abc import Iterator
from itertools import pairwise, product

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import resize, scaled
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.grouping import check_line_count
from fontclipstyler_core.models import ocr

GRID = 32  # the detector's input is a multiple of this
FINE_PIXELS = (0.7e6, 3.0e6)  # the closest look: small photos are enlarged, and 12 megapixels are halved
MAX_ENLARGEMENT = 2.0
COARSER = 3.0  # each further look is this many times smaller on a side
SMALLEST_SIDE = 64
MAX_SIDE = 8192
TILE, UNTILED = 24, 36  # cells of the grid: in a tile, and the most that are not tiled
TALLEST = 140  # pixels of a look: taller lines come out in pieces, cut at the tiles' seams or between letters
FAINTEST, LOWEST_SCORE = 0.2, 0.3  # below the detector's usual thresholds, since MaskNet gives a second opinion
GROWTH = 1.6
BLANK = 12  # a cell with no edge stronger than this, of 255, holds no text

Detections = list[tuple[Box, float]]  # boxes, with the detector's scores


def detect_in(small: np.ndarray, scale: float) -> Detections:
    """From (h, w, 3) uint8 pixels that are `scale` times the photo's size. The boxes are in the photo's pixels."""
    size = small.shape[1::-1]
    # A margin of the border's own colour lets the detector see letters that fill the frame.
    margin = GRID // 2 if max(size) > 8 * GRID else GRID
    ground = np.median(np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]]), 0).tolist()
    right, bottom = (margin + -side % GRID for side in size)
    padded = cv2.copyMakeBorder(small, margin, bottom, margin, right, cv2.BORDER_CONSTANT, value=ground)
    return [(box.moved(-margin, -margin).scaled(1 / scale), score) for box, score in _outlined(_chance_of_text(padded))]


def _outlined(chances: np.ndarray) -> Iterator[tuple[Box, float]]:
    """The detector marks a shrunken core of each line, which is grown back by its area over its outline."""
    cores = cv2.dilate((chances > FAINTEST).view(np.uint8), np.ones((2, 2), np.uint8))
    for contour in cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, sides, degrees = cv2.minAreaRect(contour)
        if min(sides) < 3:
            continue
        core = Box.around(contour[:, 0]).grown(-0.5, -0.5)
        rows, columns = window = core.window(chances.shape)
        core.moved(-columns.start, -rows.start).fill(inside := np.zeros(chances[window].shape, np.uint8), 1)
        if (score := cv2.mean(chances[window], inside)[0]) >= LOWEST_SCORE:
            growth = GROWTH * core.area / (core.length + core.height)
            corners = cv2.boxPoints((centre, (sides[0] + growth, sides[1] + growth), degrees))
            yield Box.around(corners.round().clip(0, np.subtract(chances.shape[::-1], 1))), score


def _chance_of_text(pixels: np.ndarray) -> np.ndarray:
    """(H, W), from the busy part of each tile. The detector pools all that it sees: a blank wall drowns small text."""

    def spans(cells: int) -> list[tuple[int, int]]:
        count = 1 if cells <= UNTILED else -(-cells // TILE)
        return list(pairwise(np.linspace(0, cells, count + 1).astype(int).tolist()))

    chance = np.zeros(pixels.shape[:2], np.float32)
    edges = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    rows_of_cells = edges.reshape(len(edges) // GRID, GRID, -1).max(1)
    edged = rows_of_cells.reshape(len(rows_of_cells), -1, GRID * 3).max(2) > BLANK
    busy = cv2.dilate(edged.view(np.uint8), np.ones((3, 3), np.uint8))
    for (first_row, last_row), (first_column, last_column) in product(*map(spans, busy.shape)):
        column, row, columns, rows = cv2.boundingRect(busy[first_row:last_row, first_column:last_column])
        if not rows:
            continue
        top, left = (first_row + row) * GRID, (first_column + column) * GRID
        bottom, right = top + rows * GRID, left + columns * GRID
        y, x = max(top - GRID, 0), max(left - GRID, 0)
        tile = pixels[y : bottom + GRID, x : right + GRID]
        found = ocr.chance_of_text(tile)
        chance[top:bottom, left:right] = found[top - y : bottom - y, left - x : right - x]
    return chance


def detect(pixels: np.ndarray) -> list[Detections]:
    """What is found at each scale, in the order to read it: finest first, but a large line before its pieces."""
    height, width = pixels.shape[:2]
    scale = _finest_scale(height, width)
    looks: list[Detections] = []
    while not looks or scale * np.sqrt(height * width) >= SMALLEST_SIDE:
        pixels = resize(pixels, scaled((width, height), scale))
        looks.append(detect_in(pixels, scale))
        check_line_count(len(looks[-1]))  # now, before MaskNet has spent a minute on them
        if len(looks) == 2:
            pieces = [pair for pair in looks[0] if _is_piece(pair[0], looks[1], scale * COARSER)]
            looks = [[pair for pair in looks[0] if pair not in pieces], looks[1], pieces]
        scale /= COARSER
    return looks


def unsliced_boxes(looks: list[Detections], height: int, width: int) -> list[Box]:
    """The boxes from `detect` for a photo of this size, without the finest if a seam may have sliced their letters."""
    tiled = _finest_scale(height, width) * max(height, width) > (UNTILED - 1) * GRID
    return [box for look in (looks[1:2] + looks[3:] if tiled else looks) for box, _ in look]


def _finest_scale(height: int, width: int) -> float:
    scale = float(np.clip(height * width / 1.5, *FINE_PIXELS) / (height * width)) ** 0.5
    return min(scale, MAX_ENLARGEMENT, MAX_SIDE / max(height, width))


def _is_piece(box: Box, coarser: Detections, scale: float) -> bool:
    """Whether this is too tall for the look of this scale, and lies in a line of about its height in the next."""
    return box.height * scale > TALLEST and any(
        line.overlap(box) > 0.6 * box.area and line.height < 1.75 * box.height for line, _ in coarser
    )
