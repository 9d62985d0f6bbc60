"""Synthetic strips: one line of text as the detector would cut it out, with all that lies around it."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from fontclipstyler_core.imaging.filters import blur
from training.clutter import emblem, facade, heap
from training.layout import SUPERSAMPLING, Layout
from training.lookalikes import LOOKALIKES
from training.ornaments import bulbs, frame, logo, logos, rails, rules, specks
from training.scenes import Finish, cover, flash, glare, grow, letter, noise, photograph, ramp, shade
from training.wording import SCRIPTS

# "overlaid" is the hardest: letters of changing colours straight on a busy picture, with shadow and shade.
# "branded" is a made sign with a logo.
KINDS = {
    "made": 0.11,
    "branded": 0.05,
    "gilded": 0.04,
    "overlaid": 0.23,
    "captioned": 0.09,
    "stamped": 0.04,
    "faded": 0.03,
    "raised": 0.05,
    "standing": 0.11,
    "plain": 0.07,
    "neon": 0.05,
    "backlit": 0.03,
    "painted": 0.05,
    "embossed": 0.025,
    "engraved": 0.025,
}
VISIBLE = (0.012, 0.04)  # a change to the ground, of 1, that begins to count as a trace, and one that counts in full
FAINTEST = 0.35  # the coverage from which a hairline or a slit counts in full
CROWDED = 0.015  # an outline that closes gaps of this share of the ink is left out of the mask altogether


def closed_gaps(ink: np.ndarray, outline: float) -> np.ndarray:
    """The middles of the gaps that an outline fills. A mask must leave them open, or its letters become blots."""
    distance = cv2.distanceTransform((ink < 0.5).view(np.uint8), cv2.DIST_L2, 5)
    widest = cv2.dilate(distance, np.ones((2 * round(outline) + 3,) * 2, np.uint8))
    return (distance - 0.4 * widest).clip(0, 1) * (outline + 2 - widest).clip(0, 1)


def crisp(strokes: np.ndarray) -> np.ndarray:
    """Thinner than a pixel, a stroke is still a stroke, and a gap a gap: a large, light letter is all hairlines."""
    around = np.ones((3, 3), np.uint8)
    least, most = cv2.erode(strokes, around).clip(0, 1 - FAINTEST), cv2.dilate(strokes, around).clip(FAINTEST, 1)
    return np.clip(0.5 + (strokes - (least + most) / 2) / np.maximum(most - least, FAINTEST), 0, 1)


class Strip(Layout):
    """One strip in the making."""

    def __init__(self, shape: tuple[int, int], backgrounds: list[np.ndarray], rng: Generator) -> None:
        super().__init__(shape, backgrounds, rng)
        self.kind = rng.choice(list(KINDS), p=list(KINDS.values()))
        self.change = np.zeros(shape, np.float32)  # how much the letters have changed each pixel
        if self.kind == "painted":
            self.weight = "swollen" if rng.random() < 0.45 else "heavy"
        elif self.kind in ("raised", "faded") and rng.random() < 0.6:
            self.weight = "serif"
        elif self.kind == "gilded":
            self.weight = "carved"
        elif rng.random() < {"plain": 0.65, "made": 0.08}.get(self.kind, 0) and not self.loose:
            self.weight = "light"
        if self.kind in ("painted", "raised", "gilded") and rng.random() < 0.5:  # hardest in a dense script
            self.script = SCRIPTS[rng.choice(["Chinese", "Chinese", "Japanese"])]

    def write(self, ground: np.ndarray, ink: np.ndarray, finish: Finish) -> tuple[np.ndarray, np.ndarray]:
        """As `letter`, with a note of all that the letters change."""
        picture, strokes = letter(ground, ink, finish)
        change = np.maximum.reduce([*cv2.split(np.abs(picture - ground.clip(0, 1))), 0.1 * strokes])
        self.change = np.maximum(self.change, change, dtype=np.float32)
        return picture, strokes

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
        if self.kind in ("faded", "raised", "branded", "gilded"):
            ground = self.sign = 0.2 * ground + 0.8 * self.surfaces.colour()
        if self.rng.random() < (0.7 if self.loose else 0.4):
            plate = self.blank()
            self.box(plate, right, self.rng.uniform(0.05, 0.35), cv2.FILLED)
            beyond = self.scenery() if self.loose else self.surfaces.ground()
            ground = cover(beyond, self.bent(plate), ground)
        if self.rng.random() < 0.14:  # free-standing letters, with a roof's edge or a beam behind them
            middle, slope = self.rng.uniform(0.2, 0.8), ramp(ground.shape, np.pi / 2 + self.rng.normal(0, 0.15))
            beam = np.clip((self.rng.uniform(0.03, 0.4) - abs(slope - middle)) * 50, 0, 1)
            ground = cover(ground, beam, self.surfaces.ground())
        if self.rng.random() < 0.07:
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

    def false_alarm(self) -> np.ndarray:
        """A busy part of a picture, a logo alone, or things in a row like letters."""
        rng, kind = self.rng, self.rng.random()
        if kind < 0.5:
            return max((self.scenery(9) for _ in range(3)), key=self._standing_out)
        if kind < 0.68:
            self.left, width = (self.width - self.size) * rng.uniform(0.1, 0.5), self.size * rng.uniform(0.9, 1.5)
            picture = self.ground(self.left + width)
            return logo(self, picture, self.surfaces.finish(self.sign, self.bent(self.blank())), self.left, width)
        ground, ink = self.ground(self.width), LOOKALIKES[rng.integers(len(LOOKALIKES))](self)
        ground = self.scenery() if rng.random() < 0.25 else ground
        return letter(ground, ink, self.surfaces.finish(self.sign, ink))[0]

    def _standing_out(self, picture: np.ndarray) -> float:
        """How much more detail, of about a stroke's size, there is where the line would be."""
        detail = np.abs(blur(picture[..., 1], 1) - blur(picture[..., 1], self.size / 6)).mean(1)
        return float(detail[max(0, int(self.top)) : int(self.top + self.size)].mean() / (detail.mean() + 0.02))

    def lettered(self) -> tuple[np.ndarray, np.ndarray]:
        rng, surfaces = self.rng, self.surfaces
        branded = self.kind == "branded"
        ink, right = self.text(indented=branded) if rng.random() > 0.02 else (self.bent(self.blank()), self.left)
        if self.script.square and rng.random() < 0.2:
            ink = np.maximum(ink, self.furigana(right))
        if self.kind == "plain":
            ground = np.broadcast_to(surfaces.colour(), (*ink.shape, 3))
            finish = Finish(surfaces.colour(ground, contrast=0.3))
            ground = rules(self, ground, right, finish) if rng.random() < 0.45 else ground
            return self.write(ground, np.maximum(ink, self.neighbours()) if rng.random() < 0.5 else ink, finish)
        if self.kind in ("captioned", "stamped"):
            printed = self.kind == "captioned" and rng.random() < 0.35
            ground = surfaces.screentone() if printed else self.scenery()
            finish = surfaces.captioned(ground) if self.kind == "captioned" else surfaces.stamped(ground)
            if finish.backing and rng.random() < 0.3:  # a box in the outline's place, which erasing must leave
                self.box(plate := self.blank(), right, rng.uniform(0.07, 0.2), cv2.FILLED, closed=True)
                ground, finish = cover(ground, self.bent(plate), finish.backing[1]), Finish(finish.fill)
                return self.write(ground, ink, finish)
            finish = Finish(ground.min((0, 1))) if printed and rng.random() < 0.45 else finish
            return self.write(ground, np.maximum(ink, self.neighbours()) if rng.random() < 0.35 else ink, finish)
        if self.kind == "overlaid":
            ground = self.scenery()
            colour = surfaces.colour(ground)
            fill = surfaces.changing(colour, ground, ink) if rng.random() < 0.7 else colour
            finish = Finish(fill, shadow=surfaces.drop_shadow() if rng.random() < 0.8 else None)
            if rng.random() < 0.15:  # solid letters that stand free
                finish = replace(finish, extrusion=surfaces.extrusion(colour, ground))
            return self.write(ground, ink, finish)
        ground = self.ground(right)
        if self.kind == "neon":
            ground, finish = ground * rng.uniform(0.05, 0.7), surfaces.neon()
            if rng.random() < 0.45:  # a tube bent round each letter's contour
                ink = grow(ink, self.size * rng.uniform(0.03, 0.06)) - ink
        elif self.kind == "backlit":
            ground, finish = ground * rng.uniform(0.2, 0.8), surfaces.backlit()
        elif self.kind == "painted":
            finish = surfaces.painted(self.sign)
        elif self.kind == "gilded":
            finish = surfaces.gilded(self.sign, ink)
        elif self.kind == "faded":
            finish = surfaces.faded(self.sign)
        elif self.kind == "raised":
            finish = surfaces.raised(self.sign)
        elif self.kind == "embossed":
            finish = surfaces.embossed(ground)
        elif self.kind == "engraved":
            finish = surfaces.engraved(ground, ink)
        elif self.kind == "standing":
            finish = surfaces.standing(self.sign, ink)
        else:
            finish = surfaces.finish(self.sign, ink)

        lamps = 0.5 if self.kind == "neon" else 0.05
        for add, chance in ((frame, 0.25), (rules, 0.12), (specks, 0.15), (bulbs, lamps), (rails, 0.07), (logos, 0.45)):
            if rng.random() < chance or (add is logos and branded):
                ground = add(self, ground, right, finish)
        others = self.neighbours() if rng.random() < 0.45 else np.zeros_like(ink)
        if others.any() and rng.random() < 0.5:
            ground, others = self.write(ground, others, surfaces.finish(ground, others))
        else:
            ink = np.maximum(ink, others)
        picture, strokes = self.write(ground, ink, finish)
        if finish.outline:
            gaps = closed_gaps(ink, finish.outline[0])
            strokes = ink if gaps.sum() > CROWDED * ink.sum() else np.minimum(strokes, 1 - gaps)
        if rng.random() < (0.5 if self.kind in ("faded", "raised") else 0.05):
            return self.behind_things(picture, np.maximum(strokes, others))
        return picture, np.maximum(strokes, others)

    def behind_things(self, picture: np.ndarray, strokes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With a tree or a building in front of one end of the sign, whose contrast dwarfs that of the letters."""
        rng = self.rng
        side = ramp(strokes.shape, rng.choice([0, np.pi]) + rng.normal(0, 0.35)) - rng.uniform(0.6, 0.9)
        things = np.clip(side * 60, 0, 1) if rng.random() < 0.6 else np.zeros_like(strokes)
        things = np.maximum(things, self.wires(round(self.size / 2)) * np.clip(side * 60 + 9, 0, 1))
        twigs = self.wires(round(self.size / 7)) * (rng.random() < 0.5)  # too thin to break a stroke
        self.change *= 1 - things
        return cover(picture, np.maximum(things, twigs), self.scenery() ** 2), strokes * (1 - things)

    def weathered(self, picture: np.ndarray) -> np.ndarray:
        rng = self.rng
        if self.kind in ("plain", "captioned") and rng.random() < 0.3:  # a poster's own file
            self.change = blur(self.change, 0.55)
            return (picture * 255).astype(np.uint8)
        if rng.random() < 0.12:  # dirt and flaking paint
            stains = noise(picture.shape, rng, rng.uniform(1.5, 5)) + noise(picture.shape, rng, self.size / 2) * 0.7
            picture = cover(picture, np.clip(stains - rng.uniform(1, 2), 0, 0.8), self.surfaces.colour())
        if rng.random() < (0.4 if self.kind == "painted" else 0.12):  # ribs and weave, through the letters too
            picture = picture * (1 + self.surfaces.pattern() * rng.uniform(0.05, 0.3))[..., None]
        if rng.random() < 0.06:
            picture = cover(picture, self.wires(), self.surfaces.colour())
        if rng.random() < 0.08:  # a light box, overexposed, whose bright parts bleed into the dark
            picture = np.clip(picture + blur(picture**2, self.size * 0.04) * rng.uniform(0.2, 0.9), 0, 1)
        if rng.random() < (0.8 if self.kind == "overlaid" else 0.3):
            picture = shade(picture, rng, self.size)
        if rng.random() < 0.15:
            picture = glare(picture, rng, self.size)
        if rng.random() < (0.03 if self.kind in ("overlaid", "faded", "raised") else 0.16):
            picture = flash(picture, rng, self.size)
        if rng.random() < 0.2:  # dusk and haze
            contrast = rng.uniform(0.3, 1)
            picture = picture * contrast + (1 - contrast) * rng.random()
        small = rng.random() < (0.15 if self.kind == "overlaid" else 0.45) and self.size > 16
        zoom = self.size / rng.uniform(max(11, self.size / 4), self.size) if small else 1
        softness = rng.uniform(0, 0.8) if rng.random() < 0.77 else self.size * rng.uniform(0.02, 0.05)
        sharpen = rng.uniform(0, 1.6) * (rng.random() < 0.4)
        self.change = blur(self.change, float(np.hypot(softness, zoom * (0.55 + 0.3 * sharpen))))
        grain, quality = rng.uniform(0, 0.2) ** 2, int(rng.integers(35, 98))
        return photograph(
            picture.astype(np.float32), rng, zoom=zoom, softness=softness, sharpen=sharpen, grain=grain, quality=quality
        )


def make_strip(shape: tuple[int, int], backgrounds: list[np.ndarray], rng: Generator) -> np.ndarray:
    """(H, W, 5) uint8: the picture, the true strokes, and their trace, which is all that erasing them must replace."""
    strip = Strip(shape, backgrounds, rng)
    picture, strokes = (strip.false_alarm(), np.zeros(shape)) if rng.random() < 0.14 else strip.lettered()
    pixels, trace = strip.weathered(picture), np.interp(strip.change, VISIBLE, (0, 1))
    planes = np.dstack([pixels, *((label * 255).astype(np.uint8) for label in (crisp(strokes), trace))])
    return np.rot90(planes, -1) if strip.loose and shape[0] == shape[1] and rng.random() < 0.25 else planes
