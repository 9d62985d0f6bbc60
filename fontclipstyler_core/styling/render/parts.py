"""What a shape makes of the letters. It says where things are and which way they face, and nothing of their colour."""

from dataclasses import dataclass

import numpy as np

from fontclipstyler_core.styling.material import Material

type Plane = np.ndarray | float  # of any size: each covers the same window


@dataclass(frozen=True, eq=False)
class Part:
    """One surface."""

    depth: np.ndarray  # its silhouette, in the outline's pixels
    normal: np.ndarray | None = None  # (h, w, 2); by default it faces the viewer
    shade: Plane = 1.0  # the share of the light that reaches it
    opacity: Plane = 1.0
    across: Plane = 1.0  # 0 at its edge to 1 where it is thickest
    heat: Plane | None = None  # if it shines: 0 in its deepest colour to 1 white-hot
    saturation: float = 1  # the power of that colour
    place: np.ndarray | None = None  # (h, w, 2) in the material's tiles; by default the sign's plane
    ragged: float = 0  # pixels by which the material's own bumps move the edge
    coat: Material | None = None  # such as snow, in place of the style's material


@dataclass(frozen=True, eq=False)
class Heap:
    """Whole pieces, from the lowest to the highest. Each array has a row for each."""

    piece: str
    centres: np.ndarray  # x and y, in the outline's pixels
    radii: np.ndarray
    angles: np.ndarray
    shades: np.ndarray


@dataclass(frozen=True, eq=False)
class Build:
    parts: tuple[Part, ...]  # from the front to the back
    lift: float  # pixels from the wall, for the shadow; 0 casts none
    heap: Heap | None = None  # in front of the parts
    within: np.ndarray | None = None  # 0 to 1: all of it is cut to this
    bordered: bool = False  # whether it has a border of its own, and so stands out from any wall
    lamp: float = 0  # how strongly it lights the wall
