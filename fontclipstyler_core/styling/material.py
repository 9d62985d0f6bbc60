"""What letters are made of: colours, a pattern, a tile of detail, and a finish."""

from dataclasses import dataclass, field

import numpy as np

from fontclipstyler_core.imaging.colour import parse_colour

STOPS = 7  # colours in a palette, besides its mark
GAMMA = 2.2  # from sRGB to linear light
LUMA = np.array([0.3, 0.55, 0.15], np.float32)


@dataclass(frozen=True, kw_only=True)
class Finish:
    """How a surface answers light. Each is from 0 to about 1."""

    metal: float = 0
    gloss: float = 0.1  # the strength of a clear coat's reflections
    roughness: float = 0.6  # which blurs reflections
    translucency: float = 0  # light passes through the body
    clarity: float = 0  # the wall shows through it
    emission: float = 0
    bump: float = 1  # how high the pattern and the tile stand
    shading: float = 1  # at 0 the scene's light does nothing
    sparkle: float = 0  # how many points of it flash like stars
    wear: float = 0  # the wall shows in the pattern's hollows, as it does through chalk


FINISHES = {
    "matte": Finish(gloss=0.12, roughness=0.8),
    "cloth": Finish(gloss=0, roughness=1),
    "satin": Finish(gloss=0.5, roughness=0.35, bump=0.8),
    "glossy": Finish(gloss=1, roughness=0.06, bump=0.5, translucency=0.2),
    "jelly": Finish(gloss=1, roughness=0.04, bump=0.5, translucency=1, clarity=0.12),
    "glass": Finish(metal=0.7, gloss=1, roughness=0.02, translucency=0.5, clarity=0.5, bump=0.7),
    "crystal": Finish(metal=0.45, gloss=1, roughness=0.05, translucency=0.7, sparkle=0.6),
    "mirror": Finish(metal=1, gloss=0.6, roughness=0.04, bump=0.5),
    "metal": Finish(metal=0.9, gloss=0.4, roughness=0.3, bump=0.7),
    "dull-metal": Finish(metal=0.45, gloss=0.25, roughness=0.55),
    "pearl": Finish(metal=0.35, gloss=0.7, roughness=0.2, bump=0.7),
    "glowing": Finish(gloss=0.3, roughness=0.3, emission=0.75),
    "backlit": Finish(gloss=0.6, roughness=0.1, emission=0.3, bump=0.7),
    "powder": Finish(gloss=0, roughness=1, bump=0.3, wear=0.6),
    "vapour": Finish(gloss=0, roughness=1, bump=0.5, translucency=0.25),
}


@dataclass(frozen=True, eq=False)
class Material:
    """Arrays are float32 sRGB logits, which are added: the palette's at the pattern's tone, and then the others."""

    palette: np.ndarray  # (STOPS + 1, 3): from the pattern's lowest tone to its highest, and last its marks' colour
    pattern: str = "plain"
    finish: Finish = field(default_factory=Finish)
    tile: np.ndarray | None = None  # (T, T, 3), which repeats without a seam
    tint: str | None = None  # a colour that the letters must have exactly
    seed: int = 0  # which part of the pattern the letters are cut from
    profile: np.ndarray | None = None  # (N, 3): from a stroke's edge to its spine
    sheen: np.ndarray | None = None  # (N, N, 3): by the way that the surface faces
    lamp: np.ndarray | None = None  # (4,): the sRGB colour and the strength of its light, if they are not its own

    @classmethod
    def plain(cls, colour: str, finish: str, pattern: str = "plain") -> "Material":
        return cls(np.tile(colour_logits(colour), (STOPS + 1, 1)), pattern, FINISHES[finish])


def logit(levels: np.ndarray) -> np.ndarray:
    """From 0 to 1. Black and white themselves would be infinite."""
    levels = np.asarray(levels, np.float32).clip(0.004, 0.996)
    return np.log(levels / (1 - levels))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def colour_logits(colour: str) -> np.ndarray:
    return logit(np.divide(parse_colour(colour), 255))


def as_saved(values: np.ndarray) -> np.ndarray:
    """Rounded as in a file, so that a saved style repaints the same picture."""
    return np.ascontiguousarray(values, np.float16).astype(np.float32)
