"""How a finish looks from every direction, in a room with a key light, a sky and a floor. All of it is linear RGB."""

from functools import lru_cache

import numpy as np

from fontclipstyler_core.imaging.filters import blur
from fontclipstyler_core.styling.material import Finish
from fontclipstyler_core.styling.render.fields import smoothstep

SIDE = 256
KEY_HEIGHT = 0.72  # the cosine between the key light and the line of sight


@lru_cache(maxsize=32)
def light_table(finish: Finish, hue: tuple[float, ...], shadow: tuple[float, float]) -> np.ndarray:
    """(SIDE, SIDE, 4), by the normal's y and x: what multiplies the surface's red, green and blue, and the white added.

    `hue` is the material's usual colour at full brightness. Light that has bounced in it, or passed through, has more.
    """
    y, x = np.meshgrid(*[np.linspace(-1, 1, SIDE, dtype=np.float32)] * 2, indexing="ij")
    radius = np.minimum(np.hypot(x, y), 1)
    z = np.sqrt(1 - radius**2)
    facing = -(shadow[0] * x + shadow[1] * y)  # towards the key light
    side = facing / np.maximum(np.hypot(x, y), 1e-3)

    key = (facing * (1 - KEY_HEIGHT**2) ** 0.5 + z * KEY_HEIGHT + 0.1).clip(0) / (KEY_HEIGHT + 0.1)
    ambient = 0.2 - 0.06 * y + 0.1 * smoothstep((radius - 0.7) * 4) * (-side).clip(0)
    through = finish.translucency * smoothstep((radius - 0.15) * 2) * smoothstep(0.3 - 0.9 * side) * (1.1 - radius**6)
    direct = 0.8 * key**1.3 * (1 - 0.3 * finish.translucency * smoothstep(side * radius * 2))

    # A stroke curves only one way, so a highlight that is to run along it must be an arc.
    softbox = smoothstep((0.085 - np.abs(radius - 0.53)) * 40) * smoothstep((side - 0.45) * 3.5)
    strip = smoothstep((0.04 - np.abs(radius - 0.8)) * 40) * smoothstep((-side - 0.35) * 3)
    lamps = softbox + 0.16 * strip
    level = y + 0.3 * x
    stops = [-1, -0.8, -0.66, -0.42, -0.18, 0.04, 0.085, 0.2, 0.42, 0.62, 0.78, 1]
    room = np.interp(level, stops, [0.6, 0.04, 0.25, 0.75, 1.6, 0.8, 0.16, 0.62, 0.03, 0.1, 1.0, 0.25]).astype(
        np.float32
    )
    room *= 1 - 0.75 * np.exp(-(((np.abs(x) - 0.62) / 0.12) ** 2)) * (1 - side.clip(0))
    sigma = 0.6 + 26 * finish.roughness**1.2
    lamps, room = blur(lamps, sigma), blur(room, sigma)

    colour = np.array(hue, np.float32)
    diffuse = (
        direct[..., None]
        + ambient[..., None] * (0.6 + 0.4 * colour ** (1 + 2 * finish.translucency))
        + 0.85 * through[..., None] * colour**0.15
    )
    mirrored = (room + 2.2 * lamps)[..., None]
    mirrored = mirrored * colour ** ((0.45 + 2 * finish.translucency) * (1 - mirrored).clip(0))
    gain = diffuse + finish.metal * (mirrored - diffuse)
    gain += 0.5 * finish.emission * (1 - gain)
    fresnel = 0.02 + 0.5 * (1 - z) ** 3
    white = finish.gloss * ((0.7 + 0.9 * finish.gloss) * lamps + fresnel * room * (1 - finish.metal))
    white += 0.3 * finish.metal * (room - 1).clip(0)
    return np.dstack([1 + finish.shading * (gain - 1), finish.shading * white]).astype(np.float32)
