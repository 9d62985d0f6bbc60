"""Render the example photos. Their walls and posters are public-domain photos that scikit-image ships.

python -m training.make_examples
"""

from collections.abc import Callable

import cv2
import numpy as np
from PIL import ImageColor
from skimage import data

from fontclipstyler_core.files import EXAMPLES
from fontclipstyler_core.imaging.filters import blur, resize, scaled
from fontclipstyler_core.imaging.photo import Photo
from training.scenes import Finish, cover, letter, noise, photograph, ramp
from training.typefaces import installed, set_line

SHAPE = (900, 1280)  # drawn flat at this size, then seen at an angle
RNG = np.random.default_rng(1)


def colour(name: str) -> np.ndarray:
    return np.array(ImageColor.getrgb(name), np.float32) / 255


def text(
    words: str, font: str, x: int, y: int, size: int, *, tracking: float = 0, vertical: bool = False
) -> np.ndarray:
    """Ink centred on (x, y)."""
    line = set_line(words, installed(font)[0].at(size), tracking=tracking, vertical=vertical)
    place = np.array([[1, 0, x - line.shape[1] // 2], [0, 1, y - line.shape[0] // 2]], np.float32)
    return cv2.warpAffine(line, place, SHAPE[::-1]).astype(np.float32) / 255


def plate(left: int, top: int, right: int, bottom: int, radius: float = 6) -> np.ndarray:
    y, x = np.indices(SHAPE, np.float32)
    beyond = (
        np.maximum(left + radius - x, x - right + radius).clip(0),
        np.maximum(top + radius - y, y - bottom + radius).clip(0),
    )
    return (radius - np.hypot(*beyond) + 0.5).clip(0, 1)


def frame(left: int, top: int, right: int, bottom: int, radius: float, width: int) -> np.ndarray:
    inner = plate(left + width, top + width, right - width, bottom - width, max(radius - width, 1))
    return plate(left, top, right, bottom, radius) - inner


def grit(strength: float) -> np.ndarray:
    """(H, W, 1) around 1: the roughness of gravel, seen from afar, with broad stains."""
    stones = np.tile(resize(data.gravel(), (200, 200)), (5, 7))[: SHAPE[0], : SHAPE[1]] / np.float32(127) - 1
    stains = 0.22 * noise(SHAPE, RNG, 170) + 0.14 * noise(SHAPE, RNG, 35) + 0.12 * noise(SHAPE, RNG, 14, 260)
    return 1 + strength * (stones + stains)[..., None]


def bricks(clay: str, mortar: str) -> np.ndarray:
    y, x = np.indices(SHAPE, np.float32) + 0.8 * noise(SHAPE, RNG, 7) + 0.9 * noise(SHAPE, RNG, 40)
    row, down = np.divmod(y + 20, 58)
    column, along = np.divmod(x + 30 + 85 * (row % 2), 170)
    faces = (np.minimum(np.minimum(down, 58 - down), np.minimum(along, 170 - along)) - 3.5).clip(0, 1)
    firing = (1 + RNG.normal(0, 0.13, (20, 12, 1)) + RNG.normal(0, 0.01, (20, 12, 3)))[
        row.astype(int), column.astype(int)
    ]
    finish = Finish(colour(clay) * firing.astype(np.float32), shadow=(1, 3, 1.5, 0.65), bevel=(1.5, 0.05, 0.1))
    return letter(np.ones((*SHAPE, 3), np.float32) * colour(mortar), faces, finish)[0] * grit(0.42)


def wood(tone: str, *, upright: bool = False) -> np.ndarray:
    def streaks(length: float, width: float) -> np.ndarray:
        return noise(SHAPE, RNG, *((width, length) if upright else (length, width)))

    rings = np.sin(7 * streaks(1100, 60) + 0.6 * streaks(160, 9))
    grain = 0.045 * rings + 0.04 * streaks(70, 2) + 0.06 * streaks(600, 30)
    return colour(tone) * (1 + grain[..., None] * np.array([1, 1.2, 1.5], np.float32))


def boards(tone: str) -> np.ndarray:
    number, across = np.divmod(np.arange(SHAPE[1]), 96)
    light = RNG.normal(1, 0.1, 20)[number] * np.clip(np.minimum(across, 96 - across) / 4, 0.25, 1)
    return wood(tone, upright=True) * light[:, None].astype(np.float32) * grit(0.15)


def mount(wall: np.ndarray, shape: np.ndarray, paint: np.ndarray) -> np.ndarray:
    """Hang a board on the wall."""
    return letter(
        wall, shape, Finish(paint, shadow=(9, 17, 11, 0.7), extrusion=(4, 6, paint * 0.45), bevel=(2, 0.15, 0.2))
    )[0]


def screws(picture: np.ndarray, left: int, top: int, right: int, bottom: int) -> np.ndarray:
    heads = sum(plate(x - 9, y - 9, x + 9, y + 9, 9) for x in (left, right) for y in (top, bottom))
    return letter(picture, np.asarray(heads), Finish(colour("#8c8a84"), shadow=(2, 3, 1.5, 0.7), bevel=(4, 0.3, 0.4)))[
        0
    ]


def printed(picture: np.ndarray, ink: np.ndarray, paint: str) -> np.ndarray:
    return cover(picture, ink, colour(paint) * grit(0.07))


def raised(picture: np.ndarray, ink: np.ndarray, paint: str) -> np.ndarray:
    finish = Finish(colour(paint) * grit(0.06), shadow=(5, 8, 4, 0.55), bevel=(2, 0.1, 0.14))
    return letter(picture, ink, finish)[0]


def poster(wall: np.ndarray, photo: np.ndarray) -> np.ndarray:
    print_ = cv2.resize(photo, SHAPE[::-1], interpolation=cv2.INTER_CUBIC).astype(np.float32) / 255
    wall = mount(wall, plate(125, 105, 1155, 795), colour("#e6e2d8") * grit(0.04))
    return cover(wall, plate(145, 125, 1135, 775, 1), print_ * grit(0.04))


def bakery() -> np.ndarray:
    sign = mount(bricks("#84503f", "#948d82"), plate(150, 230, 1130, 670, 34), colour("#16302b") * grit(0.14))
    sign = screws(printed(sign, frame(172, 252, 1108, 648, 20, 6), "#d9cba4"), 205, 285, 1075, 615)
    sign = raised(sign, text("BAKERY", "Roboto Slab:style=Bold", 640, 405, 192), "#efe6cd")
    return printed(sign, text("fresh every morning", "Lato:style=Bold Italic", 640, 565, 72), "#d9cba4")


def ramen() -> np.ndarray:
    sign = mount(boards("#4a3524"), plate(130, 240, 1150, 660), wood("#d0a56c"))
    sign = printed(sign, text("らーめん", "Noto Sans CJK JP:style=Black", 640, 405, 225), "#1d1713")
    return printed(sign, text("自家製麺の店", "Noto Serif CJK JP:style=Black", 640, 585, 76, tracking=0.2), "#8f1d14")


def tea_house() -> np.ndarray:
    folds = 1 + 0.11 * noise(SHAPE, RNG, 70, 900) + 0.035 * noise(SHAPE, RNG, 1.5)
    banner = mount(boards("#8a7256"), plate(455, 20, 825, 830), colour("#1e2f55") * grit(0.1))
    lettered = printed(banner, text("喫茶店", "Noto Serif CJK JP:style=Black", 640, 445, 215, vertical=True), "#ece8dc")
    return cover(lettered, plate(455, 20, 825, 830), lettered * folds[..., None])


def open_late() -> np.ndarray:
    wall = bricks("#3a2a2a", "#2b2927")
    wall = wall * (0.55 + 1.3 * blur(plate(330, 120, 950, 520), 130))[..., None]
    wall = raised(wall, text("OPEN", "Quicksand:style=Bold", 640, 360, 330), "#e9e4da")
    return raised(wall, text("all night", "Leckerli One", 640, 630, 170), "#d9553f")


def directions() -> np.ndarray:
    wall = colour("#b4aea2") * grit(0.3)
    sign = mount(wall, plate(190, 130, 1090, 770, 40), colour("#14498f") * grit(0.08))
    arrow = text("➜", "DejaVu Sans:style=Bold", 950, 450, 190)
    sign = screws(printed(sign, frame(210, 150, 1070, 750, 26, 9) + arrow, "#f0f0ea"), 250, 190, 1030, 710)
    lines = (
        ("محطة القطار", "Noto Sans Arabic", 275),
        ("रेलवे स्टेशन", "Noto Sans Devanagari", 455),
        ("기차역", "Noto Sans CJK KR", 635),
    )
    return printed(
        sign, np.sum([text(words, f"{font}:style=Bold", 545, y, 112) for words, font, y in lines], 0), "#f0f0ea"
    )


def lift_off() -> np.ndarray:
    sheet = poster(bricks("#c9c3b8", "#aaa49a"), data.rocket())
    return printed(sheet, text("LIFT OFF", "League Spartan", 640, 270, 185), "#f4f1e8")


def coffee() -> np.ndarray:
    sheet = poster(boards("#6b4c30"), data.coffee())
    sheet = cover(sheet, plate(145, 520, 1135, 775, 1) * 0.88, colour("#21140e"))
    return printed(sheet, text("КОФЕЙНЯ", "Roboto:style=Black", 640, 635, 180), "#f1e2c4")


# Each scene, and how much nearer its right side is than its left.
SCENES: dict[Callable[[], np.ndarray], float] = {
    **{bakery: -0.1, ramen: 0.09, open_late: 0.05, tea_house: -0.05},
    **{directions: 0.12, lift_off: -0.06, coffee: 0.05},
}


def shoot(flat: np.ndarray, lean: float) -> np.ndarray:
    height, width = SHAPE
    size = scaled((width, height), 0.9)
    left, right = 20 + height * max(-lean, 0) / 2, 20 + height * max(lean, 0) / 2
    seen = np.array(
        [[22, left + 8], [width - 12, right - 8], [width - 26, height - right], [12, height - left]], np.float32
    )
    view = cv2.getPerspectiveTransform(seen, np.array([[0, 0], [size[0], 0], size, [0, size[1]]], np.float32))
    y, x = np.indices(SHAPE, np.float32)
    light = (1.12 - 0.3 * ramp(SHAPE, 0.9)) * (1 - 0.5 * ((x / width - 0.5) ** 2 + (y / height - 0.45) ** 2))
    picture = cv2.warpPerspective((flat * light[..., None]).astype(np.float32), view, size, flags=cv2.INTER_CUBIC)
    return photograph(picture * 0.96 + 0.02, RNG, zoom=1, softness=0.55, sharpen=0.2, grain=0.008, quality=95)


def main() -> None:
    for number, (scene, lean) in enumerate(SCENES.items(), 1):
        name = f"{number}-{scene.__name__.replace('_', '-')}.jpg"
        Photo(shoot(scene(), lean)).to_image().save(EXAMPLES / name, quality=88)


if __name__ == "__main__":
    main()
