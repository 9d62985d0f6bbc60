"""How letters are made and photographed: their finish, the light on the sign, and the camera's faults.

Pictures are (H, W, 3) float32 in [0, 1], and ink is (H, W) float32 coverage. Lengths are in pixels.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from fontclipstyler_core.imaging.filters import blur, shifted, swept

type Paint = np.ndarray  # one colour, (3,), or a picture


@dataclass(frozen=True)
class Finish:
    """What a sign-maker did to the letters. Only the fill and the outline count as strokes."""

    fill: Paint
    outline: tuple[float, Paint] | None = None  # width, paint
    backing: tuple[float, Paint] | None = None  # a plate cut to the word's contour
    extrusion: tuple[float, float, Paint] | None = None  # x, y, the paint of the sides
    shadow: tuple[float, float, float, float] | None = None  # x, y, blur, darkness
    glow: tuple[float, Paint] | None = None  # radius, light
    bevel: tuple[float, float, float] | None = None  # width, and the light's x and y (negative engraves)
    opacity: float = 1  # of the fill


def grow(ink: np.ndarray, width: float) -> np.ndarray:
    """Ink widened all round, with a smooth edge."""
    outside = cv2.resize(ink, None, fx=2, fy=2) < 0.4
    distance = cv2.distanceTransform(outside.astype(np.uint8), cv2.DIST_L2, 5) / 2
    grown = cv2.resize(np.clip(2 * (width - distance) + 1, 0, 1), ink.shape[::-1], interpolation=cv2.INTER_AREA)
    return np.maximum(ink, grown)


def cover(picture: np.ndarray, ink: np.ndarray, paint: Paint) -> np.ndarray:
    return picture + ink[..., None] * (paint - picture)


def noise(shape: tuple[int, ...], rng: Generator, across: float, down: float | None = None) -> np.ndarray:
    """Smooth (H, W) noise of about unit deviation, with features of the given size."""
    cells = rng.standard_normal((int(shape[0] / (down or across)) + 2, int(shape[1] / across) + 2), np.float32)
    return cv2.resize(cells, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def ramp(shape: tuple[int, ...], angle: float) -> np.ndarray:
    """(H, W), rising from 0 to 1 across the picture in the given direction."""
    rows, columns = np.arange(shape[0], dtype=np.float32), np.arange(shape[1], dtype=np.float32)
    slope = rows[:, None] * float(np.sin(angle)) + columns * float(np.cos(angle))
    return (slope - slope.min()) / np.ptp(slope)


def letter(ground: np.ndarray, ink: np.ndarray, finish: Finish) -> tuple[np.ndarray, np.ndarray]:
    """The ground with the letters on it, and the true mask of their strokes."""
    picture, fill = ground, finish.fill
    strokes = grow(ink, finish.outline[0]) if finish.outline else ink
    body = grow(strokes, finish.backing[0]) if finish.backing else strokes
    if finish.glow:
        radius, light = finish.glow
        halo = np.clip(blur(body, radius) + blur(body, radius / 3), 0, 1)
        picture = picture + halo[..., None] * light * (1 - picture)
    if finish.shadow:
        x, y, softness, darkness = finish.shadow
        picture = picture * (1 - darkness * blur(shifted(body, x, y), softness)).clip(0)[..., None]
    if finish.extrusion:
        x, y, paint = finish.extrusion
        sides = swept(body, x, y)
        facets = np.clip(1 + cv2.Sobel(blur(sides, 1.5), cv2.CV_32F, 0, 1) * 0.15, 0.5, 1.5)
        picture = cover(picture, sides, paint * facets[..., None])
    if finish.backing:
        picture = cover(picture, body, finish.backing[1])
    if finish.outline:
        picture = cover(picture, strokes, finish.outline[1])
    if finish.bevel:
        width, x, y = finish.bevel
        down, across = np.gradient(blur(ink, width))
        fill = fill + ((across * x + down * y) * width * 2)[..., None]
    return np.clip(cover(picture, ink * finish.opacity, fill), 0, 1).astype(np.float32), strokes


def shade(picture: np.ndarray, rng: Generator, size: float) -> np.ndarray:
    """Let the shadow of a roof or of leaves fall across the picture. `size` is the letters' height."""
    if rng.random() < 0.6:
        edge = (ramp(picture.shape, rng.uniform(0, 6.3)) - rng.uniform(0.3, 0.7)) * rng.choice([3, 10, 60])
    else:
        edge = noise(picture.shape, rng, size * rng.uniform(0.5, 2)) * rng.uniform(0.5, 4)
    depth = rng.uniform(0.25, 0.65) * rng.uniform(0.9, 1.1, 3)
    return (picture * (1 - np.clip(edge + 0.5, 0, 1)[..., None] * depth)).astype(np.float32)


def glare(picture: np.ndarray, rng: Generator, size: float) -> np.ndarray:
    """Veil parts of the picture with a reflection or a flash."""
    veil = noise(picture.shape, rng, size * rng.uniform(0.6, 3), size * rng.uniform(0.6, 3))
    return cover(picture, np.clip(veil * rng.uniform(0.2, 0.6), 0, rng.uniform(0.3, 0.75)), np.ones(3, np.float32))


def flash(picture: np.ndarray, rng: Generator, size: float) -> np.ndarray:
    """A lamp or the sky, mirrored in a glossy sign: one patch, which sparkles with the surface's grain."""
    y, x = ((np.arange(side) - rng.random() * side) / (size * rng.uniform(0.6, 2.5)) for side in picture.shape[:2])
    patch = np.exp(-(y[:, None] ** 2) - x**2)
    grain = 1 + noise(picture.shape, rng, *rng.uniform(1, 3.5, 2)) * rng.uniform(0, 0.3)
    veil = np.clip(patch * grain * rng.uniform(0.5, 0.95), 0, 0.92).astype(np.float32)
    return cover(picture, veil, rng.uniform(0.75, 1, 3).astype(np.float32))


def photograph(
    picture: np.ndarray, rng: Generator, *, zoom: float, softness: float, sharpen: float, grain: float, quality: int
) -> np.ndarray:
    """Take the picture with a camera, and enlarge it again by `zoom`. Returns uint8."""
    size = picture.shape[1::-1]
    taken = cv2.resize(blur(picture, softness), None, fx=1 / zoom, fy=1 / zoom, interpolation=cv2.INTER_AREA)
    taken = taken + grain * rng.standard_normal(taken.shape, np.float32)
    taken = taken + sharpen * (taken - blur(taken, 1.2))
    _, jpeg = cv2.imencode(".jpg", np.clip(taken * 255, 0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return cv2.resize(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), size, interpolation=cv2.INTER_CUBIC)
