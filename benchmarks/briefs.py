"""Pictures for a reviewer: each prompt as a title, and on the main text of a real sign, both at 100%.

python -m benchmarks.briefs PROMPTS.txt SIGNS
"""

import argparse
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.look import add_style_options, style_for
from benchmarks.sheets import save_sheet
from fontclipstyler_core import Document, Style, find_lettering, open_font, open_photo, render, title
from fontclipstyler_core.styling.material import LUMA

TITLES = ("Harvest", "OPEN", "Studio", "Market", "GALA", "Corner", "夏祭り")
FONTS = ("Montserrat Bold", "Roboto Slab Bold", "Nunito Bold", "Playfair Display Bold", "Archivo Bold")
SIZE = (760, 380)


def as_title(style: Style, text: str, font: str) -> np.ndarray:
    """On a pale board, or on a dark one if it is pale itself or shines."""
    picture = title(text, style, font=open_font(font), width=SIZE[0] - 60)
    assert picture.alpha is not None
    pale = style.shape.shines or picture.pixels[picture.alpha > 200].mean(0) @ LUMA > 150
    board = Image.new("RGBA", SIZE, "#22252c" if pale else "#ece8e1")
    board.alpha_composite(picture.to_image(), (30, (SIZE[1] - picture.size[1]) // 2))
    return np.asarray(board.convert("RGB"))


@cache
def _document(path: Path) -> Document:
    photo = open_photo(path)
    return Document.of(photo, find_lettering(photo))


def on_sign(style: Style, path: Path) -> np.ndarray:
    """With the mask that is found, uncorrected."""
    document = _document(path)
    largest = document.lettering.largest
    numbers = [block.number for block in document.blocks if largest in block.lines]
    corner = np.array([largest.box.x, largest.box.y]) - np.divide(SIZE, 2)
    left, top = corner.clip(0, np.subtract(document.photo.size, SIZE).clip(0)).astype(int)
    part = render(document.styled(style, numbers)).picture.seen[top : top + SIZE[1], left : left + SIZE[0]]
    return np.pad(part, ((0, SIZE[1] - len(part)), (0, SIZE[0] - part.shape[1]), (0, 0)), constant_values=255)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("prompts", type=Path, help="one on each line")
    parser.add_argument("signs", type=Path, help="a folder of JPEG photos")
    add_style_options(parser)
    options = parser.parse_args()
    cells, signs = [], sorted(options.signs.glob("*.jpg"))
    cases = zip(options.prompts.read_text().splitlines(), cycle(TITLES), cycle(FONTS), cycle(signs), strict=False)
    for number, (prompt, text, font, sign) in enumerate(cases, 1):
        style = style_for(prompt, options)
        cells += [
            (as_title(style, text, font), f"{number}. {prompt}"),
            (on_sign(style, sign), f"{number}. {sign.stem}"),
        ]
    for start in range(0, len(cells), 4):
        save_sheet(cells[start : start + 4], options.out / f"briefs-{start // 4 + 1:02}.png", 2, SIZE)


if __name__ == "__main__":
    main()
