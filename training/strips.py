"""Synthetic strips: one line of text as the detector would cut it out, with all that lies around it."""

from dataclasses import replace
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from fontclipstyler_core.raster import blur
from training.clutter import emblem, facade, heap
from training.scenes import Finish, cover, glare, grow, letter, noise, photograph, ramp, shade
from training.surfaces import Surfaces
from training.typefaces import choose_typeface, pictogram, set_line
from training.wording import SCRIPTS, Script, make_up_text

TYPE_SIZE = 80  # pixels to the em; lines are set once at this size and scaled
SUPERSAMPLING = 2
SCENE_HEIGHT = 128  # strips this tall also stand for parts of a whole photo
# "overlaid" is the hardest: letters of changing colours straight on a busy picture, with shadow and shade.
KINDS = {
    "made": 0.39,
    "overlaid": 0.34,
    "faded": 0.05,
    "plain": 0.03,
    "neon": 0.07,
    "backlit": 0.03,
    "painted": 0.07,
    "embossed": 0.02,
}
CROWDED = 0.015  # an outline that closes gaps of this share of the ink is left out of the mask altogether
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


def closed_gaps(ink: np.ndarray, outline: float) -> np.ndarray:
    """The middles of the gaps that an outline fills. A mask must leave them open, or its letters become blots."""
    distance = cv2.distanceTransform((ink < 0.5).view(np.uint8), cv2.DIST_L2, 5)
    widest = cv2.dilate(distance, np.ones((2 * round(outline) + 3,) * 2, np.uint8))
    return (distance - 0.4 * widest).clip(0, 1) * (outline + 2 - widest).clip(0, 1)


class Strip:
    """One strip in the making: layers are drawn flat, then all bent by the same slant and curve."""

    def __init__(self, shape: tuple[int, int], backgrounds: list[np.ndarray], rng: Generator) -> None:
        self.rng, (self.height, self.width) = rng, shape
        self.kind = rng.choice(list(KINDS), p=list(KINDS.values()))
        # In a loose box, or in a look over a whole photo, the line is small and may lie anywhere.
        self.loose = rng.random() < (0.55 if self.height >= SCENE_HEIGHT else 0.17)
        self.size = rng.uniform(15, 0.42 * self.height) if self.loose else self.height * rng.uniform(0.42, 0.82)
        self.top = (self.height - self.size) * (rng.uniform(0.05, 0.95) if self.loose else rng.uniform(0.3, 0.7))
        self.left = self.size * rng.uniform(-1, 2 if self.loose else 0.9)
        self.surfaces = Surfaces(shape, self.size, backgrounds, rng)
        self.script = list(SCRIPTS.values())[rng.choice(len(SHARES), p=SHARES / SHARES.sum())]
        if self.kind == "painted" and rng.random() < 0.4:  # the denser the script, the harder these are
            self.script = SCRIPTS["Chinese"]

        y, x = np.indices((self.height * SUPERSAMPLING, self.width * SUPERSAMPLING), np.float32)
        middle_y, middle_x = y.shape[0] / 2, y.shape[1] / 2
        along, across = x / middle_x - 1, y - middle_y
        slant, tilt, taper, curve = (rng.normal(0, [0.27, 0.18, 0.16, 0.25]) * (rng.random(4) < 0.3)).tolist()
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
        ink = random_line(self.script, length, self.rng, heavy=self.kind == "painted")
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

    def scenery(self, farthest: float = 4) -> np.ndarray:
        """A busy picture. There are few photos to cut from, so they are recoloured and joined."""
        rng = self.rng
        picture = self.surfaces.photo(zoom=np.exp(rng.uniform(-0.3, np.log(farthest))))
        if rng.random() < 0.3:
            seam = np.clip(noise(picture.shape, rng, self.size * 1.5) * 20, 0, 1)
            picture = cover(picture, seam, self.surfaces.photo())
        for add, chance in ((facade, 0.3), (heap, 0.2), (emblem, 0.06)):
            if rng.random() < chance:
                picture = add(self.surfaces, picture)
        mixing = np.eye(3)[rng.permutation(3)] + rng.normal(0, 0.15, (3, 3)) if rng.random() < 0.5 else np.eye(3)
        return np.clip(cv2.transform(picture, mixing), 0, 1) ** np.float32(np.exp(rng.normal(0.1, 0.25)))

    def ground(self, right: float) -> np.ndarray:
        """The sign, and whatever is seen beyond its edge."""
        ground = self.sign = self.surfaces.ground()
        if self.kind == "faded":
            ground = self.sign = 0.2 * ground + 0.8 * self.surfaces.colour()
        if self.rng.random() < (0.7 if self.loose else 0.4):
            plate = self.blank()
            self.box(plate, right, self.rng.uniform(0.05, 0.35), cv2.FILLED)
            beyond = self.scenery() if self.loose else self.surfaces.ground()
            ground = cover(beyond, self.bent(plate), ground)
        if self.rng.random() < 0.1:  # free-standing letters, with a roof's edge or a beam behind them
            middle, slope = self.rng.uniform(0.2, 0.8), ramp(ground.shape, np.pi / 2 + self.rng.normal(0, 0.15))
            beam = np.clip((self.rng.uniform(0.03, 0.4) - abs(slope - middle)) * 50, 0, 1)
            ground = cover(ground, beam, self.surfaces.ground())
        if self.rng.random() < 0.04:
            ground = emblem(self.surfaces, ground)
        if self.rng.random() < 0.1:
            ground = cover(ground, self.wires(), self.surfaces.colour())
        if self.rng.random() < 0.1:  # a disc or band of another colour behind some of the letters
            patch, radius = self.blank(), self.size * SUPERSAMPLING * self.rng.uniform(0.55, 1.1)
            for k in range(self.rng.integers(1, 5)):
                centre = (self.left + self.size / 2) * SUPERSAMPLING + k * radius * 2.1, patch.shape[0] / 2
                cv2.circle(patch, (int(centre[0]), int(centre[1])), int(radius), 255, cv2.FILLED)
            ground = cover(ground, self.bent(patch) * self.rng.uniform(0.3, 0.7), self.surfaces.colour())
        return ground

    def wires(self, thickest: int = 6) -> np.ndarray:
        """Ink of cables, twigs and struts, at any angle."""
        canvas = self.blank()
        for _ in range(self.rng.integers(1, 5)):
            ends = self.rng.uniform(-0.3, 1.3, (self.rng.integers(2, 4), 2)) * canvas.shape[::-1]
            cv2.polylines(canvas, [ends.astype(np.int32)], False, 255, int(self.rng.integers(thickest)) + 1)
        return self.bent(canvas)

    def ornaments(self, right: float) -> np.ndarray:
        """Ink that is not text: borders, rules, bolts, arrows and pictograms."""
        rng, canvas = self.rng, self.blank()
        thickness = max(1, int(self.size * SUPERSAMPLING * rng.uniform(0.02, 0.16)))
        if rng.random() < 0.3:
            self.box(canvas, right, rng.uniform(0.14, 0.4), thickness)
        if rng.random() < (0.3 if self.kind == "neon" else 0.06):  # rows of bulbs or rivets
            gap, step = rng.uniform(0.2, 0.6), int(self.size * rng.uniform(0.5, 1.5))
            for row, column in product((-gap, 1 + gap)[rng.integers(2) :], range(0, canvas.shape[1], step)):
                centre = column, int((self.top + self.size * row) * SUPERSAMPLING)
                cv2.circle(canvas, centre, thickness // 2 + 2, 255, cv2.FILLED)
        if self.left + self.size * 1.2 < right < self.width - self.size / 3 and rng.random() < 0.7:
            size = self.size * rng.uniform(0.8, 1.4)
            gap = self.size * rng.uniform(0.15, 0.5)
            stamp(canvas, pictogram(rng, TYPE_SIZE), right + gap, self.top + (self.size - size) / 2, size)
        if self.left > self.size / 2 and right > self.left + self.size * 1.2 and rng.random() < 0.6:
            icon = pictogram(rng, TYPE_SIZE)
            stamp(canvas, icon, self.left - self.size * (icon.shape[1] / icon.shape[0] + 0.2), self.top, self.size)
        return self.bent(canvas)

    def row_of_things(self) -> np.ndarray:
        """Windows, lamps or icons, in a row like letters, or one alone."""
        rng, canvas, left, kind = self.rng, self.blank(), self.left, int(self.rng.integers(3))
        shape = np.full((40, rng.integers(22, 50)), 255, np.uint8)  # a narrower one is the letter I
        if kind == 1:
            shape[:: rng.integers(9, 30)] = shape[:, :: rng.integers(9, 30)] = 0
        gap = self.size * rng.uniform(0.1, 0.7)
        if rng.random() < 0.45:  # one icon alone
            left, kind, gap = (self.width - self.size) * rng.uniform(0.2, 0.6), 2, self.width
        while left < self.width:
            left += gap + stamp(canvas, pictogram(rng, TYPE_SIZE) if kind == 2 else shape, left, self.top, self.size)
        ground, ink = self.ground(left), self.bent(canvas)
        return letter(ground, ink, self.surfaces.finish(self.sign, ink))[0]

    def neighbours(self) -> np.ndarray:
        """The lines above and below, which the strip's margin cuts through."""
        canvas, gap = self.blank(), self.size * self.rng.uniform(0.08, 0.5)
        size = self.size * self.rng.choice([1, self.rng.uniform(0.35, 1.4)])
        for top in (self.top - gap - size, self.top + self.size + gap):
            if self.rng.random() < 0.65 and -size < top < self.height:
                self.line(canvas, self.size * self.rng.uniform(-1, 1), top, size)
        return self.bent(canvas)

    def lettered(self) -> tuple[np.ndarray, np.ndarray]:
        rng, surfaces, canvas = self.rng, self.surfaces, self.blank()
        right = self.left
        if rng.random() > 0.02:  # the rest are signs without text
            short = rng.random() < 0.3
            if short or rng.random() < 0.15:  # which leaves room for a logo
                self.left = rng.uniform(0.2 * self.size, 0.4 * self.width)
            right = self.left + self.line(canvas, self.left, self.top, self.size, short=short)
        ink = self.bent(canvas)
        if self.kind == "plain":
            ground = np.broadcast_to(surfaces.colour(), (*ink.shape, 3))
            return letter(ground, ink, Finish(surfaces.colour(ground, contrast=0.3)))
        if self.kind == "overlaid":
            ground = self.scenery()
            colour = surfaces.colour(ground)
            fill = surfaces.changing(colour, ground, ink) if rng.random() < 0.8 else colour
            finish = Finish(fill, shadow=surfaces.drop_shadow() if rng.random() < 0.8 else None)
            if rng.random() < 0.15:  # solid letters that stand free
                finish = replace(finish, extrusion=surfaces.extrusion(colour, ground))
            return letter(ground, ink, finish)
        ground = self.ground(right)
        if self.kind == "neon":
            ground, finish = ground * rng.uniform(0.05, 0.7), surfaces.neon()
            if rng.random() < 0.35:  # a tube bent round each letter's contour
                ink = grow(ink, self.size * rng.uniform(0.03, 0.06)) - ink
        elif self.kind == "backlit":
            ground, finish = ground * rng.uniform(0.2, 0.8), surfaces.backlit()
        elif self.kind == "painted":
            finish = surfaces.painted(self.sign)
            if rng.random() < 0.5:  # swollen until only slits are left between the strokes
                swell = self.size * rng.uniform(0.01, 0.04)
                ink = np.maximum(ink, np.minimum(grow(ink, swell), 1 - closed_gaps(ink, swell)))
        elif self.kind == "faded":
            finish = surfaces.faded(self.sign)
        elif self.kind == "embossed":
            finish = surfaces.embossed(ground)
        else:
            finish = surfaces.finish(self.sign, ink)

        ornaments = self.ornaments(right)
        if ornaments.any():
            ground, _ = letter(ground, ornaments, finish if rng.random() < 0.5 else surfaces.finish(ground, ornaments))
        others = self.neighbours() if rng.random() < 0.45 else np.zeros_like(ink)
        if others.any() and rng.random() < 0.5:
            ground, others = letter(ground, others, surfaces.finish(ground, others))
        else:
            ink = np.maximum(ink, others)
        picture, strokes = letter(ground, ink, finish)
        if finish.outline:
            gaps = closed_gaps(ink, finish.outline[0])
            strokes = ink if gaps.sum() > CROWDED * ink.sum() else np.minimum(strokes, 1 - gaps)
        if rng.random() < (0.8 if self.kind == "faded" else 0.05):
            return self.behind_things(picture, np.maximum(strokes, others))
        return picture, np.maximum(strokes, others)

    def behind_things(self, picture: np.ndarray, strokes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With a tree or a building in front of one end of the sign, whose contrast dwarfs that of the letters."""
        rng = self.rng
        side = ramp(strokes.shape, rng.choice([0, np.pi]) + rng.normal(0, 0.35)) - rng.uniform(0.6, 0.9)
        things = np.clip(side * 60, 0, 1) if rng.random() < 0.6 else np.zeros_like(strokes)
        things = np.maximum(things, self.wires(round(self.size / 2)) * np.clip(side * 60 + 9, 0, 1))
        return cover(picture, things, self.scenery() ** 2), strokes * (1 - things)

    def weathered(self, picture: np.ndarray) -> np.ndarray:
        rng = self.rng
        if rng.random() < 0.12:  # dirt and flaking paint
            stains = noise(picture.shape, rng, rng.uniform(1.5, 5)) + noise(picture.shape, rng, self.size / 2) * 0.7
            picture = cover(picture, np.clip(stains - rng.uniform(1, 2), 0, 0.8), self.surfaces.colour())
        if rng.random() < 0.12:  # ribs, joints and weave that run through the letters too
            picture = picture * (1 + self.surfaces.pattern() * rng.uniform(0.05, 0.3))[..., None]
        if rng.random() < 0.06:
            picture = cover(picture, self.wires(), self.surfaces.colour())
        if rng.random() < 0.08:  # a light box, overexposed, whose bright parts bleed into the dark
            picture = np.clip(picture + blur(picture**2, self.size * 0.04) * rng.uniform(0.2, 0.9), 0, 1)
        if rng.random() < (0.8 if self.kind == "overlaid" else 0.3):
            picture = shade(picture, rng, self.size)
        if rng.random() < 0.15:
            picture = glare(picture, rng, self.size)
        if rng.random() < 0.2:  # dusk and haze
            contrast = rng.uniform(0.3, 1)
            picture = picture * contrast + (1 - contrast) * rng.random()
        small = rng.random() < (0.15 if self.kind == "overlaid" else 0.45) and self.size > 16
        return photograph(
            picture.astype(np.float32),
            rng,
            zoom=self.size / rng.uniform(max(13, self.size / 4), self.size) if small else 1,
            softness=rng.uniform(0, 0.8) if rng.random() < 0.8 else self.size * rng.uniform(0.02, 0.05),
            sharpen=rng.uniform(0, 1.2) * (rng.random() < 0.35),
            grain=rng.uniform(0, 0.2) ** 2,
            quality=int(rng.integers(35, 98)),
        )


def make_strip(shape: tuple[int, int], backgrounds: list[np.ndarray], rng: Generator) -> np.ndarray:
    """(H, W, 4) uint8: the picture, and the true mask as its fourth channel."""
    strip = Strip(shape, backgrounds, rng)
    if rng.random() < 0.11:  # one of the detector's false alarms
        picture, strokes = strip.scenery(9) if rng.random() < 0.65 else strip.row_of_things(), np.zeros(shape)
    else:
        picture, strokes = strip.lettered()
    planes = np.dstack([strip.weathered(picture), (strokes * 255).astype(np.uint8)])
    return np.rot90(planes, -1) if strip.loose and shape[0] == shape[1] and rng.random() < 0.25 else planes
