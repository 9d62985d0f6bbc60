"""A recipe names the parts of a look, as a sign maker would. It gives the style that a run starts from."""

from dataclasses import dataclass, replace

import numpy as np

from fontclipstyler_core.styling.material import FINISHES, STOPS, Material, as_saved, colour_logits, logit, sigmoid
from fontclipstyler_core.styling.render.pieces import PIECES
from fontclipstyler_core.styling.shape import Shape
from fontclipstyler_core.styling.style import Style

# fmt: off
SWATCHES = {
    "white": "#f1f1ef", "ivory": "#f0e6cf", "cream": "#f3dfae", "silver": "#c9ccd1", "grey": "#939496",
    "steel": "#7d8791", "slate": "#4f5760", "charcoal": "#35363a", "black": "#1b1b1e",
    "red": "#dc1f26", "crimson": "#a8101f", "burgundy": "#6b1626", "brick": "#a9472f", "coral": "#f4705c",
    "salmon": "#f58a62", "pink": "#f55fa0", "blush": "#f8bccd", "magenta": "#e61f93", "rose-gold": "#e9a893",
    "orange": "#f97d14", "flame": "#ff5a0f", "peach": "#fbb98a", "amber": "#eb9d12", "rust": "#9c4a1e",
    "copper": "#d47e4e", "terracotta": "#c4663c", "caramel": "#c07a2c", "tan": "#c59a63", "sand": "#dcc08c",
    "oak": "#b9854c", "brown": "#7a4a26", "chocolate": "#552e1b", "taupe": "#8d7f6e", "bronze": "#ad7d42",
    "gold": "#f0c252", "brass": "#d9b25c", "yellow": "#fbd21f", "butter": "#f8e27c", "mustard": "#cfa227",
    "lime": "#8fd81c", "green": "#35a238", "grass": "#62992a", "olive": "#6f7532", "forest": "#1e5a2c",
    "emerald": "#0f9760", "mint": "#a4e3c4", "sage": "#94a988", "verdigris": "#58a894", "teal": "#117f86",
    "turquoise": "#25c2c4", "cyan": "#1fc8f5", "ice": "#9fd2f0", "sky": "#6cb5ee", "blue": "#1c62dc",
    "denim": "#38598a", "navy": "#17265f", "indigo": "#3b2f8f", "purple": "#7d34bd", "plum": "#57204f",
    "lilac": "#b79be2",
}
SPECTRA = {
    "rainbow": ("#e8232e", "#f98212", "#fbd81f", "#37b34a", "#19a6e8", "#5a45cf", "#e0309c"),
    "pastels": ("#f9a8c4", "#fcc9a0", "#faeda0", "#aeeac2", "#a2d8f7", "#bdb0f3", "#f3b2e6"),
    "oil-slick": ("#2a2a8f", "#9a35c9", "#f058ad", "#f7c65a", "#4be0b0", "#22a5e8", "#3a45c4"),
}
# fmt: on
COLOURS = (*SWATCHES, *SPECTRA)
SHADES = 0.55  # logits from a material's usual colour to its lightest, and to its darkest
ROOM = 1.3  # how much more a material with something to show makes the letters grow
ROUGH = {"rock": 1.0, "bark": 0.8, "grit": 0.12, "cracked": 0.5, "crumb": 0.5, "cobbles": 0.7, "bricks": 0.3}
ROUGH |= {"knit": 0.3, "scales": 0.25, "patina": 0.05, "frost": 0.3, "crumpled": 0.4, "hatching": 0.5, "daubs": 0.6}
GRAINED = ("bark", "ribs", "knit")  # patterns that run along each stroke
SHORT_PILE = ("grit", "crumb", "rosettes", "streaks", "blotches", "dots")  # long hair would hide these


@dataclass(frozen=True)
class Recipe:
    shape: str = "bevelled"
    pattern: str = "plain"  # or the piece, if the shape is made of pieces
    finish: str = "matte"
    colour: str = "grey"
    second: str | None = None  # the colour that it varies towards
    mark: str | None = None  # of veins, mortar or spots; by default a darker shade
    detail: float = 0  # 0 to 1: how much of the look CLIP must add, because the pattern cannot show it

    @property
    def of_pieces(self) -> bool:
        return self.pattern in PIECES

    def style(self) -> Style:
        shape = Shape(self.shape, follow=self.pattern in GRAINED, ragged=ROUGH.get(self.pattern, 0))
        if self.pattern != "plain" or self.detail > 0.3:
            shape = replace(shape, swell=ROOM)
        if self.of_pieces:
            shape = replace(shape, piece=self.pattern, backed=self.finish == "glowing")
        if self.shape == "inflated":  # only foil has a seam
            shape = replace(shape, ragged=FINISHES[self.finish].metal)
        if self.shape == "furry" and self.pattern in SHORT_PILE:
            shape = replace(shape, side=0.08)
        pattern = "plain" if self.of_pieces else self.pattern
        finish = FINISHES[self.finish]
        if self.pattern in ("gem", "glitter") and finish.metal:
            finish = replace(finish, sparkle=1)
        if self.shape == "carved":  # a chisel leaves smooth walls
            finish = replace(finish, bump=0.35 * finish.bump)
        return Style(shape, Material(as_saved(self._palette()), pattern, finish))

    def _palette(self) -> np.ndarray:
        if self.colour in SPECTRA:
            body = np.array([colour_logits(colour) for colour in SPECTRA[self.colour]])
        else:
            first, last = (sigmoid(colour_logits(SWATCHES[name])) for name in (self.colour, self.second or self.colour))
            shades = 0.25 if self.second else 0.03 if self.pattern == "plain" else SHADES
            lighter = 1 if last.sum() >= first.sum() else -1
            mixed = first + (last - first) * np.linspace(-0.25, 1, STOPS).clip(0)[:, None]
            body = logit(mixed) + lighter * shades * np.linspace(-1, 1, STOPS)[:, None]
        mark = colour_logits(SWATCHES[self.mark]) if self.mark else body.mean(0) - 1.3
        return np.vstack([body, mark])
