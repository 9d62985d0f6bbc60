"""Make the README's pictures from the examples.

python -m training.make_pictures
"""

from pathlib import Path

from benchmarks.sheets import save_sheet
from fontclipstyler_core import Animation, find_lettering, open_photo, open_style, paint, preset_names, stylize
from fontclipstyler_core.files import EXAMPLES

PICTURES = Path(__file__).parents[1] / "docs/pictures"
SHOWN = {"1-bakery": "molten gold", "2-ramen": "green moss", "3-open-late": "pink neon light", "6-lift-off": "fire"}


def main() -> None:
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
    cells = [(paint(photo, lettering, open_style(name)).seen[235:585, 180:1000], name) for name in preset_names()]
    save_sheet(cells, PICTURES / "presets.jpg", 4, (410, 175))


if __name__ == "__main__":
    main()
