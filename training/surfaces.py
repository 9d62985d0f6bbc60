"""Random colours, grounds and letter finishes, in about the proportions seen on real signs."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from fontclipstyler_core.imaging.filters import blur, shifted
from training.scenes import Finish, Paint, cover, noise, ramp

LUMA = np.array([0.3, 0.55, 0.15], np.float32)


def load_backgrounds(folder: Path) -> list[np.ndarray]:
    """The JPEG photos under a folder, as (H, W, 3) uint8. They must hold no text."""
    photos = [np.asarray(Image.open(path).convert("RGB")) for path in sorted(folder.rglob("*.jpg"))]
    if not photos:
        raise SystemExit(f"{folder} holds no .jpg photos.")
    return photos


@dataclass(frozen=True)
class Surfaces:
    """Makes paints for one picture of `shape` (H, W), whose letters are `size` pixels tall."""

    shape: tuple[int, int]
    size: float
    backgrounds: list[np.ndarray]
    rng: Generator

    def colour(self, *unlike: np.ndarray, contrast: float = 0.2) -> np.ndarray:
        """A colour that stands out from the mean of each paint in `unlike`."""
        means = [paint.reshape(-1, 3)[::7].mean(0) for paint in unlike]
        for _ in range(30):
            grey = self.rng.choice([self.rng.uniform(0, 0.2), self.rng.uniform(0.75, 1), self.rng.random()])
            vivid = self.rng.beta(0.6, 0.6, 3)
            colour = (grey + (vivid - grey) * self.rng.choice([0.05, 0.15, 0.5, 0.9, 1])).astype(np.float32)
            if all(abs((colour - mean) @ LUMA) + 0.25 * np.ptp(colour - mean) > contrast for mean in means):
                break
        return colour

    def photo(self, zoom: float | None = None) -> np.ndarray:
        """A piece of a background photo, with `zoom` of its pixels to one."""
        source = self.backgrounds[self.rng.integers(len(self.backgrounds))]
        source = np.rot90(source, int(self.rng.integers(4)))
        zoom = min(zoom or np.exp(self.rng.uniform(-1, 1.3)), *np.divide(source.shape[:2], self.shape))
        height, width = (int(side * zoom) for side in self.shape)
        top, left = self.rng.integers(source.shape[0] - height + 1), self.rng.integers(source.shape[1] - width + 1)
        crop = np.ascontiguousarray(source[top : top + height, left : left + width])
        return cv2.resize(crop, self.shape[::-1], interpolation=cv2.INTER_AREA).astype(np.float32) / 255

    def pattern(self) -> np.ndarray:
        """(H, W) in about [-1, 1]: wood grain, slats and ribs, tiles, a mesh, bricks, or speckle."""
        rng, kind = self.rng, self.rng.integers(6)
        if kind == 5:
            return self.bricks()
        if kind == 0:
            return noise(self.shape, rng, *rng.permutation([rng.uniform(1, 4), rng.uniform(15, 80)])) * 0.6
        if kind == 1:
            return (noise(self.shape, rng, rng.uniform(1, 3)) + noise(self.shape, rng, rng.uniform(4, 20))) * 0.5

        def stripes(angle: float) -> np.ndarray:
            length = abs(np.sin(angle)) * self.shape[0] + abs(np.cos(angle)) * self.shape[1]
            period = max(3, self.size * np.exp(rng.uniform(-2.5, 0.2)))
            wave = np.cos(ramp(self.shape, angle) * float(length / period * 2 * np.pi) + rng.uniform(0, 6.3))
            return np.clip((wave - rng.uniform(0, 0.95)) * 6, 0, 1)

        angle = rng.choice([0, np.pi / 2, rng.uniform(0, 3.1)]) + rng.normal(0, 0.04)
        lines = stripes(angle) if kind < 4 else np.maximum(stripes(angle), stripes(angle + np.pi / 2))
        return lines * rng.choice([-1.4, -1.4, 1]).item()

    def _turned(self, angle: float) -> tuple[np.ndarray, np.ndarray]:
        y, x = np.indices(self.shape, np.float32) + self.rng.uniform(0, 99, (2, 1, 1)).astype(np.float32)
        cos, sin = float(np.cos(angle)), float(np.sin(angle))
        return y * cos - x * sin, x * cos + y * sin

    def bricks(self) -> np.ndarray:
        rng = self.rng
        course = float(max(5, self.size * np.exp(rng.uniform(-1.6, 0.3))))
        y, x = self._turned(rng.choice([0, 0, 0, np.pi / 2]) + rng.normal(0, 0.05))
        row, length = y // course, course * rng.uniform(2, 3.4)
        x = x + row * length / 2
        tones = rng.normal(0, 0.35, (16, 16)).astype(np.float32)[row.astype(int) % 16, (x // length).astype(int) % 16]
        depth = np.minimum(abs(y % course - course / 2) - course / 2, 0), abs(x % length - length / 2) - length / 2
        joints = np.clip(np.maximum(*depth) + 0.5 + course * rng.uniform(0.03, 0.09), 0, 1)
        return tones + joints * (rng.choice([-1.3, 1.3]).item() - tones) + 0.2 * noise(self.shape, rng, 1.5)

    def screentone(self) -> np.ndarray:
        """A comic's printed grey."""
        rng = self.rng
        turns = 2 * np.pi / max(3, self.size * rng.uniform(0.06, 0.25))
        y, x = self._turned(rng.choice([np.pi / 4, np.pi / 4, 0]))
        dots = np.clip((np.cos(x * turns) + np.cos(y * turns) - rng.uniform(0, 1.4)) * rng.uniform(1, 4) + 0.5, 0, 1)
        paper = self.colour() * np.float32(rng.choice([0, 0, 0.4]))
        return cover(np.broadcast_to(1 - paper, (*self.shape, 3)), dots, np.float32(rng.uniform(0, 0.3)))

    def textured(self, paint: Paint, strength: float) -> np.ndarray:
        if self.rng.random() < 0.5:
            return np.clip(paint + strength * self.pattern()[..., None], 0, 1)
        photo = self.photo()
        return np.clip(paint + 3 * strength * (photo - photo.mean((0, 1))), 0, 1)

    def ground(self) -> np.ndarray:
        kind = self.rng.random()
        if kind < 0.25:
            return self.screentone() if kind < 0.02 else self.photo()
        ground = np.broadcast_to(self.colour(), (*self.shape, 3))
        if self.rng.random() < 0.3:
            ground = cover(ground, ramp(self.shape, self.rng.uniform(0, 6.3)) * self.rng.random(), self.colour())
        return self.textured(ground, self.rng.uniform(0.02, 0.2)) if kind < 0.65 else ground

    def changing(self, first: np.ndarray, ground: np.ndarray, ink: np.ndarray) -> np.ndarray:
        """A fill whose colour changes along the word: gradually, or from letter to letter."""
        if self.rng.random() < 0.5:
            stops = np.stack([first, *(self.colour(ground) for _ in range(self.rng.integers(1, 4)))])
            return cv2.resize(stops[None], self.shape[::-1])
        inked = ink.max(0) > 0.5
        letters = np.cumsum(np.diff(inked.astype(int), prepend=0) > 0) // self.rng.choice([1, 1, 3])
        palette = np.stack([first, *(self.colour(ground) for _ in range(4))])
        return np.broadcast_to(palette[letters % self.rng.integers(2, 6)], (*self.shape, 3))

    def drop_shadow(self) -> tuple[float, float, float, float]:
        x, y = self.rng.normal(0, 0.06, 2) * self.size
        return x, y, self.size * self.rng.uniform(0, 0.06), self.rng.uniform(0.3, 0.9)

    def cast_shadow(self) -> tuple[float, float, float, float]:
        """Of letters that stand off a wall, in the sun or under a lamp."""
        angle, length = self.rng.uniform(0, 6.3), self.size * self.rng.uniform(0.08, 0.42)
        softness = length * self.rng.choice([0.04, 0.1, 0.3])
        return length * np.cos(angle), length * np.sin(angle), softness, self.rng.uniform(0.2, 0.8)

    def extrusion(self, face: np.ndarray, ground: np.ndarray) -> tuple[float, float, Paint]:
        x, y = self.rng.normal(0, 0.06, 2) * self.size
        wall = ground.mean((0, 1)) * self.rng.uniform(0.6, 1.2)
        return x, y, (self.colour(face), face * self.rng.uniform(0.2, 0.65), wall)[self.rng.integers(3)]

    def finish(self, ground: np.ndarray, ink: np.ndarray) -> Finish:
        rng, size = self.rng, self.size
        colour = self.colour(ground, contrast=rng.choice([0.12, 0.2, 0.3, 0.4]))
        fill, kind = colour, rng.random()
        if kind < 0.14:
            fill = self.changing(colour, ground, ink)
        elif kind < 0.24:  # a gradient or metallic bands down the letters
            stops = np.stack([self.colour(ground) if k % 2 else colour for k in range(rng.integers(2, 7))])
            fill = cv2.resize(stops[:, None], self.shape[::-1])
        if rng.random() < 0.25:
            fill = self.textured(fill, rng.uniform(0.02, 0.18))
        finish = Finish(fill)

        kind = rng.random()
        if kind < 0.15:
            finish = replace(finish, outline=(size * rng.uniform(0.012, 0.045), self.colour(colour)))
        elif kind < 0.23:
            finish = replace(finish, backing=(size * rng.uniform(0.08, 0.22), self.colour(colour, contrast=0.35)))
        if rng.random() < 0.22:
            finish = replace(finish, shadow=self.drop_shadow())
        if rng.random() < 0.18:
            finish = replace(finish, extrusion=self.extrusion(colour, ground))
        if rng.random() < 0.16:
            x, y = rng.normal(0, 0.35, 2).tolist()
            finish = replace(finish, bevel=(size * rng.uniform(0.015, 0.05), x, y))
        return finish

    def embossed(self, ground: np.ndarray) -> Finish:
        """Letters raised from, or cut into, the ground's own material."""
        angle = self.rng.uniform(0, 6.3)
        x, y = float(np.cos(angle)), float(np.sin(angle))
        shadow = (x * self.size * 0.03, y * self.size * 0.03, self.size * 0.02, self.rng.uniform(0.2, 0.7))
        bevel = (self.size * self.rng.uniform(0.015, 0.04), x * 0.45, y * 0.45)
        return Finish(ground * self.rng.uniform(0.75, 1.25), bevel=bevel, shadow=shadow)

    def engraved(self, ground: np.ndarray, ink: np.ndarray) -> Finish:
        """Letters cut into stone or metal. One wall of each groove is in shadow, and dirt darkens the rest."""
        x, y = (self.rng.normal(0, 0.035, 2) * self.size).tolist()
        lit = blur(shifted(ink, x, y), self.size * self.rng.uniform(0.005, 0.02))
        light = self.rng.uniform(0.25, 0.7) + lit * self.rng.uniform(0.1, 0.6)
        return Finish(ground * light[..., None], bevel=(self.size * 0.02, -x / self.size * 4, -y / self.size * 4))

    def captioned(self, ground: np.ndarray) -> Finish:
        """Set over a picture, with a thick outline or a soft halo to part it from its ground."""
        rng = self.rng
        trim = np.full(3, rng.choice([0, 1, 1]), np.float32) if rng.random() < 0.7 else self.colour(ground)
        fill, width = self.colour(trim, contrast=0.45), self.size * rng.uniform(0.04, 0.2)
        if rng.random() < 0.15:
            return Finish(self.colour(ground * 0, contrast=0.6), shadow=(0, 0, width, rng.uniform(0.7, 1.6)))
        inner = (width * rng.uniform(0.2, 0.4), self.colour(fill, trim)) if rng.random() < 0.15 else None
        return Finish(fill, inner, (width, trim), shadow=self.drop_shadow() if rng.random() < 0.2 else None)

    def stamped(self, ground: np.ndarray) -> Finish:
        """A watermark, a date stamp or a caption that the picture shows through."""
        fill = np.ones(3, np.float32) if self.rng.random() < 0.5 else self.colour(ground, contrast=0.4)
        return Finish(fill, opacity=self.rng.uniform(0.35, 0.8))

    def standing(self, ground: np.ndarray, ink: np.ndarray) -> Finish:
        """Solid letters on pins, whose shadow lies apart from them."""
        finish = self.gilded(ground, ink) if self.rng.random() < 0.2 else Finish(self.colour(ground, contrast=0.25))
        sides = self.extrusion(finish.fill.reshape(-1, 3).mean(0), ground) if self.rng.random() < 0.5 else None
        return replace(finish, shadow=self.cast_shadow(), extrusion=sides)

    def gilded(self, ground: np.ndarray, ink: np.ndarray) -> Finish:
        """Rounded letters of gold or chrome, which mirror the light in streaks and darken at their edges."""
        rng, metal = self.rng, self.colour(ground, contrast=0.25)
        down, across = np.gradient(blur(ink, self.size * rng.uniform(0.012, 0.04)))
        angle = rng.uniform(0, 6.3)
        facing = across * float(np.cos(angle)) + down * float(np.sin(angle))
        facing = facing / (np.abs(facing).max() + 1e-6) + 0.3 * noise(
            self.shape, rng, self.size * rng.uniform(0.1, 0.4)
        )
        sheen = np.sin(facing * rng.uniform(1.5, 7) + rng.uniform(0, 6.3)) * rng.uniform(0.3, 0.8)
        fill = cover(metal * (1 + sheen.clip(None, 0))[..., None], sheen.clip(0) ** 1.5, np.ones(3, np.float32))
        x, y = rng.normal(0, 0.025, 2) * self.size
        return Finish(fill, shadow=(x, y, self.size * 0.015, rng.uniform(0.3, 0.9)))

    def light(self) -> np.ndarray:
        light = self.rng.beta(0.5, 0.5, 3).astype(np.float32) + 0.01
        return light / light.max()

    def backlit(self) -> Finish:
        """Dark letters that stand off the wall, with lamps behind them."""
        light = self.light() * 0.4 + 0.6
        face = self.colour() * self.rng.uniform(0.05, 0.6)
        return Finish(face, glow=(self.size * self.rng.uniform(0.04, 0.14), light * self.rng.uniform(1.2, 3)))

    def painted(self, ground: np.ndarray) -> Finish:
        """Black or coloured brush letters with a pale edge, as on lanterns and banners."""
        ink = self.colour(ground) * self.rng.choice([0.15, 0.15, 1])
        return Finish(ink, (self.size * self.rng.uniform(0.015, 0.045), self.colour(ink, contrast=0.55)))

    def faded(self, ground: np.ndarray, left: tuple[float, float] = (0.25, 0.6)) -> Finish:
        """Paint that the sun has bleached, or a sign in the shade. `left` bounds the share of its contrast."""
        tone = ground.mean((0, 1))
        return Finish(tone + (self.colour(ground, contrast=0.35) - tone) * np.float32(self.rng.uniform(*left)))

    def raised(self, ground: np.ndarray) -> Finish:
        """Letters on a wall, seen from below: their pale sides and their shadows show as much as their faces."""
        rng, tone = self.rng, ground.mean((0, 1))
        face = self.faded(ground, (0.35, 1)).fill
        x, y = (rng.normal(0, 0.035, 2) * self.size).tolist()
        sides = tone * rng.uniform(0.75, 1.1) + 0.1 * self.colour()
        shadow = (x * rng.uniform(0, 2), y * rng.uniform(1, 2), self.size * rng.uniform(0, 0.02), rng.uniform(0.1, 0.5))
        rim = (self.size * 0.006, face * rng.uniform(0.5, 1)) if rng.random() < 0.5 else None
        return Finish(face, rim, extrusion=(x, y, sides), shadow=shadow)

    def neon(self) -> Finish:
        light = self.light()
        tube = light + (1 - light) * self.rng.uniform(0.2, 1)
        rim = (self.size * 0.015, light) if self.rng.random() < 0.4 else None
        if self.rng.random() < 0.3:  # lit by its neighbours too
            light = cv2.resize(np.stack([light, self.light(), self.light()])[None], self.shape[::-1])
        return Finish(tube, rim, glow=(self.size * self.rng.uniform(0.06, 0.4), light * self.rng.uniform(0.4, 1.3)))
