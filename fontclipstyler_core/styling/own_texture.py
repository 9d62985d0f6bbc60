"""A style from the user's own picture, with no optimising."""

from typing import Any

import numpy as np
from PIL import Image, ImageOps

from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.settings import Dials
from fontclipstyler_core.styling.material import STOPS, Finish, Material, as_saved, logit
from fontclipstyler_core.styling.render.grain import SIZE
from fontclipstyler_core.styling.shape import Shape
from fontclipstyler_core.styling.style import Style

OVERLAP = 8  # one part in this many of the picture is blended with its opposite side


def style_from_texture(picture: Photo, **dials: Any) -> Style:
    """Letters cut from the middle square of the picture. `dials` are those of `Style.adjusted`."""
    side = int(np.clip(min(picture.size), 2 * OVERLAP, SIZE + SIZE // OVERLAP))
    pixels = np.asarray(ImageOps.fit(Image.fromarray(picture.seen), (side, side), Image.Resampling.LANCZOS)) / 255
    band = -(-side // (OVERLAP + 1))
    fade = np.linspace(0, 1, band)[:, None, None]
    for _ in range(2):  # so that it repeats without a seam, down and then across
        seam = pixels[-band:] + (pixels[:band] - pixels[-band:]) * fade
        pixels = np.concatenate([seam, pixels[band:-band]]).swapaxes(0, 1)
    material = Material(
        np.zeros((STOPS + 1, 3), np.float32),
        finish=Finish(gloss=0.25, roughness=0.5, bump=0.3),
        tile=as_saved(logit(pixels)),
    )
    return Style(Shape(), material, Dials(**dials))
