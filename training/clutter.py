"""Made-up busy grounds. The few background photos lack what is most often taken for text: things that people built."""

import cv2
import numpy as np

from training.scenes import cover
from training.surfaces import Surfaces


def _drawn_over(surfaces: Surfaces, picture: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """The picture with a (2H, 2W) uint8 drawing on it, in one colour or cut from a photo."""
    rng, (height, width) = surfaces.rng, surfaces.shape
    ink = cv2.resize(shapes, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    paint = surfaces.colour()
    return cover(picture, ink, paint if rng.random() < 0.4 else 0.6 * paint + 0.4 * surfaces.photo())


def facade(surfaces: Surfaces, picture: np.ndarray) -> np.ndarray:
    """Rows of windows, shutters and railings, in perspective."""
    rng, size = surfaces.rng, 2 * np.array(surfaces.shape[::-1])
    bay = (surfaces.size * np.exp(rng.uniform(-0.6, 1.1) + rng.normal(0, 0.25, 2))).astype(int) + 6
    corners = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size).astype(np.float32)
    askew = corners + rng.normal(0, rng.choice([0.02, 0.2]), (4, 2)).astype(np.float32) * size.min()
    view = cv2.getPerspectiveTransform(corners, askew.astype(np.float32))
    left, right, top, bottom = np.sort(rng.uniform(-0.4, 1.4, (2, 2))).ravel() * size.repeat(2)
    for thickness in (cv2.FILLED, *rng.integers(1, 3 + bay.min() // 8, rng.integers(1, 3)).tolist()):
        tile = np.zeros(bay[::-1], np.uint8)
        for _ in range(rng.integers(1, 4)):
            x0, x1, y0, y1 = (np.sort(rng.uniform(-0.1, 1.1, (2, 2))).ravel() * bay.repeat(2)).astype(int).tolist()
            cv2.rectangle(tile, (x0, y0), (x1, y1), 255, thickness)
        present = (rng.random(size[::-1] // bay[::-1] + 1) < rng.choice([0.6, 0.9, 1, 1])).astype(np.uint8)
        wall = np.kron(present, tile)
        if right - left > bay[0] and bottom - top > bay[1]:  # a building with edges
            wall &= cv2.rectangle(np.zeros_like(wall), (int(left), int(top)), (int(right), int(bottom)), 255, -1)
        picture = _drawn_over(surfaces, picture, cv2.warpPerspective(wall, view, size.tolist()))
    return picture


def heap(surfaces: Surfaces, picture: np.ndarray) -> np.ndarray:
    """Leaves, pebbles, planks and sticks, lying on one another."""
    rng, size = surfaces.rng, 2 * np.array(surfaces.shape[::-1])
    length, thinness, angle = surfaces.size * np.exp(rng.uniform(-1, 1.3)), np.exp(rng.uniform(-2.8, 0)), rng.random()
    for _ in range(rng.integers(2, 5)):
        shapes = np.zeros(size[::-1], np.uint8)
        for _ in range(rng.integers(2, 16)):
            sides = length * np.exp(rng.normal(0, 0.4, 2)) * (1, thinness)
            box = (rng.random(2) * size).tolist(), sides.tolist(), 180 * (angle + rng.normal(0, 0.2))
            if thinness > 0.15 and rng.random() < 0.7:
                cv2.ellipse(shapes, box, 255, cv2.FILLED)
            else:
                cv2.fillConvexPoly(shapes, cv2.boxPoints(box).astype(np.int32), 255)
        picture = _drawn_over(surfaces, picture, shapes)
    return picture


def emblem(surfaces: Surfaces, picture: np.ndarray) -> np.ndarray:
    """Rings and rays about one centre, as behind a brand's name."""
    rng, size = surfaces.rng, 2 * np.array(surfaces.shape[::-1])
    centre = (rng.uniform(0.2, 0.8, 2) * size).astype(int)
    for _ in range(rng.integers(1, 4)):
        shapes, radius = np.zeros(size[::-1], np.uint8), surfaces.size * rng.uniform(1.3, 4)
        if rng.random() < 0.65:
            cv2.circle(shapes, centre.tolist(), int(radius), 255, int(rng.choice([-1, 2, 4, 8, 14])))
        else:
            turns = np.linspace(0, 2 * np.pi, 2 * rng.integers(4, 12), endpoint=False) + rng.random()
            reach = radius * np.where(np.arange(len(turns)) % 2, 1.5, rng.uniform(0.2, 1))
            star = centre + np.stack([np.cos(turns), np.sin(turns)], 1) * reach[:, None]
            cv2.fillPoly(shapes, [star.astype(np.int32)], 255)
        picture = _drawn_over(surfaces, picture, shapes)
    return picture
