"""Where things lie in a synthetic strip, and the ink of its lines of text."""

import cv2
import numpy as np
from numpy.random import Generator

from training.surfaces import Surfaces
from training.typefaces import choose_typeface, set_line
from training.wording import SCRIPTS, Script, make_up_text

TYPE_SIZE = 80  # pixels to the em; lines are set once at this size and scaled
SUPERSAMPLING = 2
SCENE_HEIGHT = 128  # strips this tall also stand for parts of a whole photo
SHARES = np.array([script.share for script in SCRIPTS.values()])


def random_line(script: Script, length: int, rng: Generator, *, heavy: bool) -> np.ndarray:
    """Ink of a made-up line. A vertical one is laid on its side, as it is when cut from a photo."""
    vertical = not script.joined and rng.random() < (0.3 if script.square else 0.03)
    tracking = 0 if script.joined or rng.random() < 0.65 else rng.uniform(-0.08, 0.8) ** 3 + rng.uniform(-0.06, 0.2)
    font = choose_typeface(script, rng).at(TYPE_SIZE)
    embolden = int(rng.choice([1, 2, 3, 3] if heavy else [0, 0, 0, 0, 0, 0, 1, 2, 3 if script.square else 4]))
    ink = set_line(make_up_text(script, length, rng), font, tracking=tracking, vertical=vertical, embolden=embolden)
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
        self.heavy = False  # whether the strokes are swollen, as a brush makes them

        y, x = np.indices((self.height * SUPERSAMPLING, self.width * SUPERSAMPLING), np.float32)
        middle_y, middle_x = y.shape[0] / 2, y.shape[1] / 2
        along, across = x / middle_x - 1, y - middle_y
        present = rng.random(4) < (0.4, 0.3, 0.3, 0.3)
        slant, tilt, taper, curve = (rng.normal(0, [0.3, 0.18, 0.16, 0.25]) * present).tolist()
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
        enough = int(self.width / size * (1 if self.script.square else 1.6)) + 1
        length = int(self.rng.choice([1, 1, 2, 2, 3, 4])) if short else min(enough, 14)
        ink = random_line(self.script, length, self.rng, heavy=self.heavy)
        if ink.shape[0] < TYPE_SIZE / 4:  # a lone dash would be scaled into a slab
            return 0
        return stamp(canvas, ink, left, top, size, float(np.exp(self.rng.normal(0, 0.2))))

    def box(self, canvas: np.ndarray, right: float, margin: float, thickness: int) -> None:
        """A frame or plate around the line; its sides often lie outside the strip."""
        reach = self.size * margin * self.rng.choice([1, 1, 1.5, 10], 4) * np.array([-1.5, -1, 1.5, 1])
        corners = ((self.left, self.top, right, self.top + self.size) + reach) * SUPERSAMPLING
        x0, y0, x1, y1 = corners.astype(int).tolist()
        if self.rng.random() < 0.15:
            cv2.ellipse(
                canvas, (((x0 + x1) / 2, (y0 + y1) / 2), ((x1 - x0) * 1.3, (y1 - y0) * 1.25), 0), 255, thickness
            )
        else:
            cv2.rectangle(canvas, (x0, y0), (x1, y1), 255, thickness)

    def text(self) -> tuple[np.ndarray, float]:
        """The line's ink, and where it ends."""
        rng, canvas, short = self.rng, self.blank(), self.rng.random() < 0.4
        if short or rng.random() < 0.2:  # which leaves room for a logo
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

    def wires(self, thickest: int = 6) -> np.ndarray:
        """Ink of cables, twigs and struts, at any angle."""
        canvas = self.blank()
        for _ in range(self.rng.integers(1, 5)):
            ends = self.rng.uniform(-0.3, 1.3, (self.rng.integers(2, 4), 2)) * canvas.shape[::-1]
            cv2.polylines(canvas, [ends.astype(np.int32)], False, 255, int(self.rng.integers(thickest)) + 1)
        return self.bent(canvas)
