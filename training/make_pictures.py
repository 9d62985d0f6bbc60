"""Make the manual's pictures from the examples, and the mask that the page opens with.

python -m training.make_pictures
"""

import tempfile
from pathlib import Path

import numpy as np
from more_itertools import last
from PIL import Image

import fontclipstyler_core as core
from benchmarks.sheets import save_sheet
from fontclipstyler_core import Animation, find_lettering, open_photo, open_style, paint, preset_names, stylize
from fontclipstyler_core.files import EXAMPLES, OPENING_MASK

PICTURES = Path(__file__).parents[1] / "docs/pictures"
SHOWN = {"1-bakery": "molten gold", "2-ramen": "green moss", "3-open-late": "pink neon light", "6-lift-off": "fire"}
REWORDED = {"1-bakery": "PIZZERIA", "2-ramen": "うどん", "7-coffee": "Cocoa bar", "6-lift-off": ""}
# fmt: off
TITLES = {
    "foil-balloon": ("PARTY", "Nunito Bold"), "honey": ("Honey", "Roboto Slab Bold"),
    "neon": ("Open late", "Dancing Script"),
    "leaves": ("Garden", "Montserrat Bold"), "ice": ("FROST", "Archivo Bold"), "brass": ("HOTEL", "Cinzel Bold"),
    "fur": ("Cosy", "Nunito Bold"), "fire": ("夏祭り", "Noto Sans CJK JP Bold"), "donut": ("Donuts", "Nunito Bold"),
    "coffee": ("Coffee", "Roboto Bold"), "gold": ("Gala", "Playfair Display Bold"), "rope": ("Harbour", "Jost Bold"),
}
# fmt: on
DESIGNS = {"Playfair Display Bold": "match", "Nunito Bold": "match", "Oswald": "match", "Permanent Marker": "nst"}


def edits() -> None:
    photos = [open_photo(EXAMPLES / f"{name}.jpg") for name in REWORDED]
    cells = [(photo.seen, "") for photo in photos]
    for photo, text in zip(photos, REWORDED.values(), strict=True):
        lettering = find_lettering(photo)
        picture = core.replace(photo, lettering, text).picture if text else core.erase(photo, lettering)
        cells.append((picture.seen, "reworded" if text else "erased"))
    save_sheet(cells, PICTURES / "editing.jpg", len(REWORDED), (448, 315))


def fonts() -> None:
    cells, text, paper = [], "Cafe 喫茶とパン", core.Photo(np.full((130, 800, 3), 255, np.uint8))
    with tempfile.TemporaryDirectory() as folder:
        for name, method in DESIGNS.items():
            last(core.transfer_font(core.open_font(name), text, method=method)).save(path := Path(folder, "made.ttf"))
            cells.append(
                (core.write(paper, text, (0, 0, 800, 130), font=core.open_font(path)).picture.seen, f"{name}, {method}")
            )
    save_sheet(cells, PICTURES / "fonts.jpg", 2, (800, 130))


def titles() -> None:
    cells = []
    for name, (text, font) in TITLES.items():
        picture = core.title(text, open_style(name), font=core.open_font(font), width=500)
        assert picture.alpha is not None
        ground = "#1c1e26" if name in ("neon", "ice", "fire", "brass", "gold") else "#ece8e1"
        board = Image.new("RGBA", (560, 280), ground)
        board.alpha_composite(picture.to_image(), (30, (280 - picture.size[1]) // 2))
        cells.append((np.asarray(board), ""))
    save_sheet(cells, PICTURES / "titles.jpg", 3, (560, 280))


def restyling() -> None:
    photos = [open_photo(EXAMPLES / f"{name}.jpg") for name in SHOWN]
    cells = [(photo.seen, "") for photo in photos]
    for photo, prompt in zip(photos, SHOWN.values(), strict=True):
        animation = Animation(photo)
        for frame in stylize(photo, find_lettering(photo), prompt):
            animation.add(frame)
        cells.append((frame.picture.seen, f'"{prompt}"'))
    animation.save(PICTURES / "run.webp")
    save_sheet(cells, PICTURES / "before-and-after.jpg", len(SHOWN), (448, 315))

    photo = photos[0]
    lettering = find_lettering(photo)
    core.save_mask(lettering.mask, OPENING_MASK)
    cells = [(paint(photo, lettering, open_style(name)).seen[235:585, 180:1000], name) for name in preset_names()]
    save_sheet(cells, PICTURES / "presets.jpg", 4, (410, 175))


if __name__ == "__main__":
    for make in (restyling, titles, edits, fonts):
        make()
