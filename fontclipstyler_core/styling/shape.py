"""The shape of a style's letters: their silhouette and their height."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """Amounts are from 0 to about 1, and each shape uses those that mean something to it."""

    name: str = "bevelled"
    piece: str = "pebble"  # what it is heaped or threaded from
    swell: float = 1  # how much bolder the letters are made
    dome: float = 0.14  # how much a face bulges
    bevel: float = 0.62  # the slope of its edge
    side: float = 0.35  # how much of the side walls shows
    ragged: float = 0  # how far the material's bumps break the outline
    follow: bool = False  # whether the material's grain runs along each stroke
    backed: bool = False  # whether threaded pieces stand on a solid letter, as bulbs do
    shadow: float = 1

    @property
    def is_thin(self) -> bool:
        """Whether much of the wall shows where the old strokes were."""
        return self.name in ("neon-tube", "neon-outline", "threaded")

    @property
    def shines(self) -> bool:
        """Whether it is made of light, and so takes only its hue from the material."""
        return self.name in ("neon-tube", "neon-outline", "burning")
