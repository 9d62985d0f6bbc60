"""Scenes with a known word and its true mask."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from skimage import data

from fontclipstyler_core.fonts.library import open_font
from fontclipstyler_core.fonts.typesetting import typeset
from fontclipstyler_core.imaging.filters import distance_from, resize, scaled
from fontclipstyler_core.imaging.photo import Photo
from training.scenes import Finish, letter, photograph, shade
from training.surfaces import Surfaces
from training.typefaces import choose_typeface, installed, set_line
from training.wording import SCRIPTS, make_up_text

WORDS = ("SALE", "OPEN", "HOTEL", "TAXI", "CAFE")
FONTS = ("Roboto:style=Black", "Roboto Slab:style=Bold", "Lato:style=Black", "DejaVu Sans:style=Bold")
ORDINARY_WORDS = ("Maple", "HOTEL", "Market", "SALE", "Bakery", "OPEN", "Garden", "FRESH", "Studio", "Cafe", "NORTH")
ORDINARY_FONTS = ("Noto Sans:style=Bold", "Noto Serif:style=Bold")
PROSE = "the of and river market would people before under morning station letter house green walked between a to in"
KANJI = ("醤油拉麺", "喫茶機関", "警察署", "議事堂", "横濱驛", "遊園地", "漢方薬", "骨董市")


@dataclass(frozen=True, eq=False)
class Scene:
    photo: Photo
    mask: np.ndarray  # (H, W) uint8
    text: str
    bounds: tuple[int, int, int, int]


@cache
def packaged_photos() -> list[np.ndarray]:
    """Public-domain photos that scikit-image ships, as (H, W, 3) uint8."""
    photos = (data.brick(), data.gravel(), data.grass(), data.coffee(), data.rocket(), data.chelsea())
    return [np.dstack([photo] * 3) if photo.ndim == 2 else photo for photo in photos]


def centred(ink: np.ndarray, height: float, shape: tuple[int, int]) -> tuple[np.ndarray, tuple[int, int, int, int]]:
    """Tight uint8 ink, scaled to `height` in the middle of a float32 canvas, and its bounds there."""
    ink = resize(ink, scaled(ink.shape[::-1], min(height / len(ink), 0.9 * shape[1] / ink.shape[1])))
    top, left = (np.subtract(shape, ink.shape) // 2).tolist()
    canvas = np.zeros(shape, np.float32)
    canvas[top : top + len(ink), left : left + ink.shape[1]] = ink / 255
    return canvas, (left, top, left + ink.shape[1], top + len(ink))


def word_scene(number: int, *, height: int = 100, shape: tuple[int, int] = (256, 512), kanji: bool = False) -> Scene:
    """A bold word in one colour, on a tinted photo. The same number gives the same scene."""
    text = KANJI[number % len(KANJI)] if kanji else WORDS[number % len(WORDS)]
    return _on_tinted_photo(
        text, "Noto Sans CJK JP:style=Bold" if kanji else FONTS[number % len(FONTS)], number, height, shape
    )


def drawn_word(number: int, *, height: int = 80, shape: tuple[int, int] = (256, 512)) -> Scene:
    """The same in an ordinary bold, whose thinner strokes leave a material less room."""
    return _on_tinted_photo(
        ORDINARY_WORDS[number % len(ORDINARY_WORDS)], ORDINARY_FONTS[number % 2], number, height, shape
    )


def _on_tinted_photo(text: str, font: str, number: int, height: int, shape: tuple[int, int]) -> Scene:
    rng = np.random.default_rng(number)
    ink, bounds = centred(set_line(text, installed(font)[0].at(300), tracking=0.04), height, shape)
    surfaces = Surfaces(shape, height, packaged_photos(), rng)
    ground = 0.3 * surfaces.photo() + 0.7 * (0.5 * surfaces.colour() + 0.5 * rng.random())
    picture, strokes = letter(ground, ink, Finish(surfaces.colour(ground, contrast=0.4)))
    return Scene(Photo((picture * 255).astype(np.uint8)), (strokes * 255).astype(np.uint8), text, bounds)


def hard_scene(script: str, number: int, backgrounds: list[np.ndarray]) -> Scene:
    """A busy ground, letters whose colour changes along the word, a drop shadow and shade, in a font not trained on."""
    rng, shape = np.random.default_rng([number, *script.encode()]), (256, 512)
    text = make_up_text(SCRIPTS[script], int(rng.integers(4, 8)), rng)
    font = choose_typeface(SCRIPTS[script], rng, held_out=True).at(200)
    ink, bounds = centred(set_line(text, font), rng.uniform(50, 110), shape)
    surfaces = Surfaces(shape, bounds[3] - bounds[1], backgrounds, rng)
    ground = surfaces.photo(zoom=1)
    behind = ground[bounds[1] : bounds[3], bounds[0] : bounds[2]]
    fill = surfaces.changing(surfaces.colour(behind), behind, ink)
    picture, strokes = letter(ground, ink, Finish(fill, shadow=surfaces.drop_shadow()))
    pixels = photograph(
        shade(picture, rng, surfaces.size), rng, zoom=1, softness=0.6, sharpen=0, grain=0.01, quality=85
    )
    return Scene(Photo(pixels), (strokes * 255).astype(np.uint8), text, bounds)


def textured_pair(number: int, backgrounds: list[np.ndarray]) -> tuple[Scene, np.ndarray]:
    """A word on a photo, plain, outlined or shadowed in turn, and the same photo without it."""
    rng, shape = np.random.default_rng(number), (256, 512)
    text, font = WORDS[number % len(WORDS)], installed(FONTS[number % len(FONTS)])[0].at(200)
    ink, bounds = centred(set_line(text, font, tracking=0.06), rng.uniform(40, 90), shape)
    surfaces = Surfaces(shape, bounds[3] - bounds[1], backgrounds, rng)
    ground = surfaces.photo(zoom=1)
    fill = surfaces.colour(ground, contrast=0.4)
    trims: tuple[dict, ...]
    trims = {}, {"outline": (0.03 * surfaces.size, surfaces.colour(fill))}, {"shadow": surfaces.drop_shadow()}
    picture, strokes = letter(ground, ink, Finish(fill, **trims[number % 3]))
    pixels, mask, bare = ((plane * 255).round().astype(np.uint8) for plane in (picture, strokes, ground))
    return Scene(Photo(pixels), mask, text, bounds), bare


def page_of_prose(size: tuple[int, int], em: int) -> np.ndarray:
    """(H, W) uint8 ink: 60 lines of common words, with one "Tuesday"."""
    words, mask = np.random.default_rng(0), np.zeros(size[::-1], np.uint8)
    for row in range(60):
        text = " ".join("Tuesday" if (row, k) == (41, 5) else words.choice(PROSE.split()) for k in range(13))
        ink = typeset(text, open_font("PT Serif")).draw(em)
        mask[60 + round(1.46 * em) * row + ink.top :, 80:][: len(ink.pixels), : ink.pixels.shape[1]] |= ink.pixels
    return mask


def street(shape: tuple[int, int] = (864, 1152)) -> Photo:
    """20 signs of several sizes and finishes, over a photo."""
    rng, picture = np.random.default_rng(0), resize(data.coffee(), shape[::-1]) / np.float32(255)
    rows, columns = shape[0] // 5, shape[1] // 4
    for number in range(20):
        cell = picture[number // 4 * rows :, number % 4 * columns :][: rows - 50, : columns - 30]
        font, height = installed(FONTS[number % len(FONTS)])[0].at(100), rng.uniform(16, 56)
        ink, _ = centred(set_line(ORDINARY_WORDS[number % len(ORDINARY_WORDS)], font), height, cell.shape[:2])
        surfaces = Surfaces(cell.shape[:2], height, packaged_photos(), rng)
        cell[:] = letter(ground := 0.3 * cell + 0.7 * surfaces.colour(), ink, surfaces.finish(ground, ink))[0]
    return Photo(photograph(picture, rng, zoom=1, softness=0.7, sharpen=0.3, grain=0.01, quality=85))


def changed_background(scene: Scene, picture: Photo) -> np.ndarray:
    """(N,): how much each pixel farther from the strokes than half the letters' height has changed, of 255."""
    beyond = distance_from(scene.mask > 127) > (scene.bounds[3] - scene.bounds[1]) / 2
    return cv2.absdiff(picture.pixels, scene.photo.pixels).max(2)[beyond]
