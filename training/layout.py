"""Where things lie in a synthetic strip, and the ink of its lines of text."""

from dataclasses import replace
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator

from fontclipstyler_core.imaging.filters import blur, distance_from
from training.scenes import noise
from training.surfaces import Surfaces
from training.typefaces import choose_typeface, set_line
from training.wording import HIRAGANA, SCRIPTS, Script, make_up_text

TYPE_SIZE = 80  # pixels to the em; lines are set once at this size and scaled
SUPERSAMPLING = 2
SCENE_HEIGHT = 128  # strips this tall also stand for parts of a whole photo
SHARES = np.array([script.share for script in SCRIPTS.values()])

Weight = Literal["any", "light", "serif", "carved", "heavy", "swollen"]
# Pixels added round the strokes, of which one is drawn.
EMBOLDENING = {"any": (0, 0, 0, 0, 0, 0, 1, 2, 3), "heavy": (1, 2, 3, 3), "swollen": (0, 1), "carved": (0, 1, 2)}
CANDIDATES = {"light": 30, "serif": 5}  # typefaces drawn, of which the most suitable is used


def swollen(ink: np.ndarray, by: int, slit: int) -> np.ndarray:
    """Strokes widened until only slits are left between them, as on lanterns and sumo banners."""
    distance = distance_from(cv2.resize(np.pad(ink, by + 1), None, fx=2, fy=2) > 127) / 2
    between = (np.hypot(*np.gradient(blur(distance, 1.5))) < 0.22) & (distance > 0.7)  # the ridge of each gap
    slits = cv2.dilate(between.view(np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (slit, slit)))
    return (blur(((distance < by) & (slits == 0)).astype(np.float32), 1.5) > 0.5) * np.uint8(255)


def by_hand(ink: np.ndarray, rng: Generator) -> np.ndarray:
    """Pulled out of shape, or all that is in no font would be taken for a drawing."""
    ink, reach = np.pad(ink, 4), rng.uniform(18, 45)
    places = np.indices(ink.shape, np.float32)
    y, x = (plane + noise(ink.shape, rng, reach) * np.float32(reach * rng.uniform(0.04, 0.11)) for plane in places)
    return cv2.remap(ink, x, y, cv2.INTER_LINEAR)


def random_line(script: Script, length: int, rng: Generator, weight: Weight) -> np.ndarray:
    """Ink of a made-up line. A vertical one is laid on its side, as it is when cut from a photo."""
    vertical = not script.joined and rng.random() < ((0.6 if weight == "swollen" else 0.3) if script.square else 0.03)
    tracking = 0 if script.joined or rng.random() < 0.65 else rng.uniform(-0.08, 0.8) ** 3 + rng.uniform(-0.06, 0.2)
    if weight == "carved" and not script.joined:
        tracking = rng.uniform(0, 0.5)
    faces = [choose_typeface(script, rng) for _ in range(CANDIDATES.get(weight, 1))]
    font = max(faces, key=lambda face: face.serif if weight == "serif" else -face.weight).at(TYPE_SIZE)
    embolden = int(rng.choice(EMBOLDENING.get(weight, (0,))))
    ink = set_line(make_up_text(script, length, rng), font, tracking=tracking, vertical=vertical, embolden=embolden)
    if rng.random() < (0.6 if weight == "carved" else 0.12):
        ink = by_hand(ink, rng)
    if weight == "swollen" and ink.shape[0] > TYPE_SIZE / 4:
        ink = swollen(ink, int(rng.integers(3, 9)), int(rng.integers(2, 5)))
    return np.ascontiguousarray(np.rot90(ink)) if vertical else ink


def stamp(canvas: np.ndarray, ink: np.ndarray, left: float, top: float, height: float, stretch: float = 1) -> float:
    """Draw ink on a supersampled canvas, at a place given in final pixels. Returns the width it took."""
    scale = height * SUPERSAMPLING / ink.shape[0]
    size = (min(max(1, round(ink.shape[1] * scale * stretch)), 4000), max(1, round(ink.shape[0] * scale)))
    scaled = cv2.resize(ink, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    place = np.array([[1, 0, left * SUPERSAMPLING], [0, 1, top * SUPERSAMPLING]], np.float32)
    np.maximum(canvas, cv2.warpAffine(scaled, place, canvas.shape[::-1]), out=canvas)
    return size[0] / SUPERSAMPLING


class Layout:
    """Layers of ink are drawn flat, then all bent by the same slant and curve."""

    def __init__(self, shape: tuple[int, int], backgrounds: list[np.ndarray], rng: Generator) -> None:
        self.rng, (self.height, self.width) = rng, shape
        # In a loose box, or in a look over a whole photo, the line is small and may lie anywhere.
        self.loose = rng.random() < (0.17 if self.height < SCENE_HEIGHT else 0.8 if self.height == self.width else 0.3)
        self.size = rng.uniform(15, 0.42 * self.height) if self.loose else self.height * rng.uniform(0.42, 0.82)
        self.top = (self.height - self.size) * (rng.uniform(0.05, 0.95) if self.loose else rng.uniform(0.3, 0.7))
        self.left = self.size * rng.uniform(-1, 2 if self.loose else 0.9)
        self.surfaces = Surfaces(shape, self.size, backgrounds, rng)
        self.script = list(SCRIPTS.values())[rng.choice(len(SHARES), p=SHARES / SHARES.sum())]
        self.stretch = rng.uniform(0.4, 0.7) if rng.random() < 0.16 else 1  # or condensed type is taken for a fence
        self.weight: Weight = "heavy" if self.stretch < 1 and rng.random() < 0.6 else "any"

        y, x = np.indices((self.height * SUPERSAMPLING, self.width * SUPERSAMPLING), np.float32)
        middle_y, middle_x = y.shape[0] / 2, y.shape[1] / 2
        along, across = x / middle_x - 1, y - middle_y
        present = rng.random(4) < (0.4, 0.3, 0.3, 0.3)
        slant, tilt, taper, curve = (rng.normal(0, [0.3, 0.18, 0.16, 0.25]) * present).tolist()
        if rng.random() < 0.08:  # a band round an arch, a jar or a badge
            curve = float(rng.choice([-1, 1]) * rng.uniform(0.4, 0.9))
            squeeze = rng.uniform(0.55, 0.8)
            self.top, self.size = self.top + self.size * (1 - squeeze) / 2, max(13, self.size * squeeze)
            self.surfaces = Surfaces(shape, self.size, backgrounds, rng)
        self.bend = (
            x + across * (slant + curve * along * middle_y / middle_x * 2),
            middle_y + across * (1 + taper * along) + middle_y * (tilt * along - curve * (along**2 - 0.4)),
        )

    def blank(self) -> np.ndarray:
        return np.zeros(self.bend[0].shape, np.uint8)

    def bent(self, canvas: np.ndarray) -> np.ndarray:
        warped = cv2.remap(canvas, *self.bend, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(warped, (self.width, self.height), interpolation=cv2.INTER_AREA).astype(np.float32) / 255

    def line(self, canvas: np.ndarray, left: float, top: float, size: float, *, short: bool = False) -> float:
        enough = int(self.width / size / self.stretch * (1 if self.script.square else 1.6)) + 1
        length = int(self.rng.choice([1, 1, 2, 2, 3, 4])) if short else min(enough, 14)
        ink = random_line(self.script, length, self.rng, self.weight)
        if ink.shape[0] < TYPE_SIZE / 4:  # a lone dash would be scaled into a slab
            return 0
        return stamp(canvas, ink, left, top, size, self.stretch * float(np.exp(self.rng.normal(0, 0.15))))

    def box(self, canvas: np.ndarray, right: float, margin: float, thickness: int, *, closed: bool = False) -> None:
        """A frame or plate around the line; its sides often lie outside the strip."""
        reach = (
            self.size * margin * self.rng.choice([1, 1, 1.5, 0.7 if closed else 10], 4) * np.array([-1.5, -1, 1.5, 1])
        )
        corners = ((self.left, self.top, right, self.top + self.size) + reach) * SUPERSAMPLING
        x0, y0, x1, y1 = corners.astype(int).tolist()
        if self.rng.random() < 0.15:
            cv2.ellipse(
                canvas, (((x0 + x1) / 2, (y0 + y1) / 2), ((x1 - x0) * 1.3, (y1 - y0) * 1.25), 0), 255, thickness
            )
        else:
            cv2.rectangle(canvas, (x0, y0), (x1, y1), 255, thickness)

    def text(self, *, indented: bool) -> tuple[np.ndarray, float]:
        """The line's ink, and where it ends."""
        rng, canvas, short = self.rng, self.blank(), self.rng.random() < 0.4
        if indented:  # which leaves room for a logo
            self.left = min(self.size * rng.uniform(1.3, 2.4), 0.55 * self.width)
        elif short or rng.random() < 0.2:
            self.left = rng.uniform(0.2 * self.size, 0.35 * self.width)
        right = self.left + self.line(canvas, self.left, self.top, self.size, short=short)
        if short and rng.random() < 0.4:  # a word in another font: or all that follows a gap is taken for a logo
            self.script = SCRIPTS["Latin"] if rng.random() < 0.7 else self.script
            size, right = self.size * rng.uniform(0.6, 1), right + self.size * rng.uniform(0.2, 1.1)
            right += self.line(canvas, right, self.top + (self.size - size) * rng.uniform(0.5, 1), size, short=True)
        return self.bent(canvas), right

    def neighbours(self) -> np.ndarray:
        """The lines above and below, which the strip's margin cuts through."""
        canvas, gap = self.blank(), self.size * self.rng.uniform(0.08, 0.5)
        size = self.size * self.rng.choice([1, self.rng.uniform(0.35, 1.4)])
        for top in (self.top - gap - size, self.top + self.size + gap):
            if self.rng.random() < 0.65 and -size < top < self.height:
                self.line(canvas, self.size * self.rng.uniform(-1, 1), top, size)
        return self.bent(canvas)

    def furigana(self, right: float) -> np.ndarray:
        """Runs of small kana, close above the line."""
        rng, canvas = self.rng, self.blank()
        size, left = self.size * rng.uniform(0.32, 0.5), self.left + self.size * rng.uniform(0, 1.5)
        top = self.top - size - self.size * rng.uniform(0.03, 0.2)
        kana, vertical = replace(SCRIPTS["Japanese"], letters=HIRAGANA), rng.random() < 0.6
        font = choose_typeface(kana, rng).at(TYPE_SIZE)
        while left < min(right, self.width):
            ink = set_line(make_up_text(kana, int(rng.integers(1, 5)), rng), font, vertical=vertical)
            ink = np.ascontiguousarray(np.rot90(ink)) if vertical else ink
            left += stamp(canvas, ink, left, top, size * len(ink) / TYPE_SIZE) + self.size * rng.uniform(0.5, 2.5)
        return self.bent(canvas)

    def wires(self, thickest: int = 6) -> np.ndarray:
        """Ink of cables, twigs and struts, at any angle."""
        canvas = self.blank()
        for _ in range(self.rng.integers(1, 5)):
            ends = self.rng.uniform(-0.3, 1.3, (self.rng.integers(2, 4), 2)) * canvas.shape[::-1]
            cv2.polylines(canvas, [ends.astype(np.int32)], False, 255, int(self.rng.integers(thickest)) + 1)
        return self.bent(canvas)
