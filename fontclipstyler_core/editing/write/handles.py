"""The handles by which added text is moved, sized, turned and bent."""

from dataclasses import replace

import numpy as np

from fontclipstyler_core.editing.write.placement import RING, Placement
from fontclipstyler_core.lettering.box import Box

SMALLEST = 16  # pixels on a side
SNAP = np.radians(3)  # a turn this near to level or upright, or a bend twice this slight, was meant to be exact


def handles(placement: Placement) -> dict[str, tuple[float, float]]:
    """Where each lies in the photo. The text is moved by its whole outline."""
    half_length, half_height = placement.box.length / 2, placement.box.height / 2
    places = {"size": (half_length, half_height), "turn": (0, -half_height), "bend": (-half_length, 0)}
    points = {name: placement.points_at(np.array([along]), across)[0] for name, (along, across) in places.items()}
    return {name: (float(x), float(y)) for name, (x, y) in points.items()}


def dragged(placement: Placement, handle: str, start: np.ndarray, end: np.ndarray, size: tuple[int, int]) -> Placement:
    """After a handle has been dragged between two points of a photo of this size."""
    box = placement.box
    before, after = box.local(start), box.local(end)
    if handle == "move":
        x, y = np.clip((box.x, box.y) + end - start, 0, size).tolist()
        return replace(placement, box=replace(box, x=x, y=y))
    if handle == "turn":
        return turned(placement, box.angle + float(np.arctan2(*after[::-1]) - np.arctan2(*before[::-1])))
    if handle == "bend":  # the chord from an arc's middle to its end turns by a quarter of the bend
        return bent(placement, 4 * float(np.arctan2(after[1], -after[0])))
    if placement.is_straight:
        length, height = np.clip((box.length, box.height) + 2 * (after - before), SMALLEST, 2 * max(size)).tolist()
        return replace(placement, box=replace(box, length=length, height=height))
    return resized(placement, box.height * float(np.hypot(*after) / max(np.hypot(*before), 1)), size)


def turned(placement: Placement, angle: float) -> Placement:
    angle = (angle + np.pi) % RING - np.pi
    square = round(angle / (np.pi / 2)) * np.pi / 2
    return replace(placement, box=replace(placement.box, angle=square if abs(angle - square) < SNAP else angle))


def bent(placement: Placement, bend: float) -> Placement:
    """An arc takes the place of any drawn curve."""
    return Placement(placement.box, 0 if abs(bend) < 2 * SNAP else float(np.clip(bend, -RING, RING)))


def resized(placement: Placement, height: float, size: tuple[int, int]) -> Placement:
    """With its proportions kept."""
    box = placement.box
    sides = box.length, box.height
    factor = float(np.clip(height / box.height, SMALLEST / min(sides), 4 * max(size) / max(sides)))
    return replace(placement, box=Box(box.x, box.y, box.length * factor, box.height * factor, box.angle))
