"""Make the preset styles and their thumbnails. It takes about three minutes on two cores.

python -m training.make_presets [NAME...]
"""

import argparse

import numpy as np
from more_itertools import last

from fontclipstyler_core import Lettering, Photo, open_style, paint, stylize
from fontclipstyler_core.files import PRESETS
from training.typefaces import installed, set_line

PROMPTS = {
    **{"gold": "polished gold", "chrome": "liquid chrome", "neon": "pink neon light", "fire": "fire"},
    **{"lava": "molten lava", "ice": "ice crystals", "moss": "green moss", "roses": "red roses"},
    **{
        "blossom": "cherry blossoms",
        "autumn": "autumn leaves",
        "clouds": "white clouds",
        "night": "a starry night sky",
    },
    **{"marble": "white marble", "rust": "rusty metal", "brick": "red brick", "wood": "brown wood grain"},
    **{"rope": "brown hemp rope", "denim": "blue denim", "leopard": "leopard fur", "chocolate": "chocolate"},
    **{
        "diamonds": "diamonds",
        "stained-glass": "stained glass",
        "rainbow": "rainbow paint",
        "circuit": "circuit board",
    },
}
THUMBNAIL = (240, 160)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--thumbnails", action="store_true", help="only repaint the thumbnails")
    options = parser.parse_args()
    ink, mask = set_line("Aa", installed("Roboto:style=Black")[0].at(140)), np.zeros(THUMBNAIL[::-1], np.uint8)
    top, left = 24, (THUMBNAIL[0] - ink.shape[1]) // 2
    mask[top : top + len(ink), left : left + ink.shape[1]] = ink
    photo, lettering = Photo(np.dstack([np.maximum(mask, 38)] * 3)), Lettering.from_mask(mask)
    for name in options.names or PROMPTS:
        if not options.thumbnails:
            frame = last(stylize(photo, lettering, PROMPTS[name]))
            assert frame.style
            frame.style.save(PRESETS / f"{name}.style")
        picture = paint(photo, lettering, open_style(PRESETS / f"{name}.style"))
        picture.to_image().save(PRESETS / f"{name}.webp", quality=85)
        print(name)


if __name__ == "__main__":
    main()
