"""Make the preset styles and their thumbnails. It takes about three minutes on two cores.

python -m training.make_presets [NAME...]
"""

import argparse

import numpy as np
from more_itertools import last

from fontclipstyler_core import Lettering, Photo, open_style, optimise_style, paint
from fontclipstyler_core.files import PRESETS
from training.typefaces import installed, set_line

# fmt: off
PROMPTS = {
    "gold": "polished gold", "chrome": "liquid chrome", "brass": "brushed brass", "copper": "hammered copper",
    "molten-gold": "molten gold", "rust": "rusty metal", "enamel": "red enamel", "glitter": "gold glitter",
    "balloon": "pink balloon", "foil-balloon": "gold foil balloons", "block": "3d block letters", "sticker": "sticker",
    "neon": "pink neon light", "neon-outline": "neon outline", "fire": "fire", "lava": "molten lava",
    "ice": "ice with icicles", "snow": "snow-capped", "slime": "green slime", "honey": "honey",
    "chocolate": "melted chocolate", "donut": "doughnut with sprinkles", "candy-cane": "candy cane",
    "coffee": "coffee beans", "noodles": "spaghetti", "moss": "green moss", "leaves": "green leaves",
    "roses": "red roses", "blossom": "cherry blossoms", "daisies": "daisies", "autumn": "autumn leaves",
    "clouds": "white clouds", "night": "a starry night sky", "fur": "fluffy pink fur", "leopard": "leopard fur",
    "knit": "knitted wool", "denim": "blue denim", "rope": "hemp rope", "wood": "oak wood", "marble": "white marble",
    "carved": "carved stone", "brick": "red brick", "diamonds": "diamonds", "stained-glass": "stained glass",
    "rainbow": "rainbow paint", "circuit": "circuit board", "chalk": "chalk", "watercolour": "watercolour",
}
# fmt: on
THUMBNAIL = (240, 160)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--thumbnails", action="store_true", help="only repaint the thumbnails")
    options = parser.parse_args()
    ink, mask = (
        set_line("Aa", installed("Roboto:style=Bold")[0].at(132), tracking=0.04),
        np.zeros(THUMBNAIL[::-1], np.uint8),
    )
    top, left = 30, (THUMBNAIL[0] - ink.shape[1]) // 2
    mask[top : top + len(ink), left : left + ink.shape[1]] = ink
    photo, lettering = Photo(np.dstack([np.maximum(mask, 38)] * 3)), Lettering.from_mask(mask)
    for name in options.names or PROMPTS:
        if not options.thumbnails:
            frame = last(optimise_style(PROMPTS[name]))
            assert frame.style
            frame.style.save(PRESETS / f"{name}.style")
        picture = paint(photo, lettering, open_style(PRESETS / f"{name}.style"))
        picture.to_image().save(PRESETS / f"{name}.webp", quality=85)
        print(name)


if __name__ == "__main__":
    main()
