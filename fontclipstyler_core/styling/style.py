"""A style: a look that knows nothing of the letters."""

from dataclasses import dataclass, field, replace
from typing import Any

from fontclipstyler_core.files import AnyPath
from fontclipstyler_core.imaging.colour import parse_colour
from fontclipstyler_core.settings import Dials
from fontclipstyler_core.styling.material import Material
from fontclipstyler_core.styling.shape import Shape


@dataclass(frozen=True, eq=False)
class Style:
    """A shape and a material, which combine freely. The light comes from the photo."""

    shape: Shape
    material: Material
    dials: Dials = field(default_factory=Dials)

    def __post_init__(self) -> None:
        for tint in (self.dials.tint, self.material.tint):
            if tint is not None:
                parse_colour(tint)

    @property
    def chosen_shape(self) -> Shape:
        """The style's own, unless a dial names another."""
        if self.dials.shape in (None, self.shape.name):
            return self.shape
        return Shape(self.dials.shape, "twist" if self.dials.shape == "threaded" else self.shape.piece)

    @property
    def tint(self) -> str | None:
        return self.dials.tint or self.material.tint

    def adjusted(self, **dials: Any) -> "Style":
        """With some of its dials turned, such as `shape`, `tint`, `weight` or `spread`."""
        return replace(self, dials=replace(self.dials, **dials))

    def save(self, path: AnyPath) -> None:
        from fontclipstyler_core.styling.style_file import save_style  # which imports this module

        save_style(self, path)
