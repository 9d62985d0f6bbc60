"""A line's letters as the shapes need them: made bolder, as a type designer would."""

from dataclasses import dataclass
from dataclasses import fields as dataclass_fields
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur
from fontclipstyler_core.styling.render import fields
from fontclipstyler_core.styling.render.survey import Survey

MAX_REACH = 0.46  # of the letters' height, at full spread; the background promise allows a half
MIN_REACH = 2.0  # pixels, at no spread: enough to cover the old letters' soft edge
GROWTH = 0.038  # of the letters' height, on each side of a stem, at weight 1
BLACK = 0.29  # stroke width to letter height, at which letters have room enough already
LEVEL_GROWTH = 0.6  # the share of that which level strokes get: they are the hairlines and serifs of most scripts
USUAL_GAP_SHARE, MAX_GAP_SHARE = 0.45, 0.7  # how much of the line's usual gap closes at weight 1, and at most
SHARED = ("usual_gap", "room", "taper", "near", "place", "sweep")


def reach(height: float, spread: float) -> float:
    """How many pixels from the strokes a style may change the photo."""
    return MIN_REACH + max(0, MAX_REACH * height - MIN_REACH) * spread**0.5


@dataclass(frozen=True, eq=False)
class Outline(Survey):
    """A survey, with what a style asks of it."""

    reach: float  # from the found strokes
    weight: float
    relief: float
    shadow: tuple[float, float]  # the way that shadows fall, as a unit vector

    @classmethod
    def of(cls, survey: Survey, **asked: Any) -> "Outline":
        """It shares the planes that the survey has worked out, so that turning a dial does not repeat them."""
        outline = cls(**{field.name: getattr(survey, field.name) for field in dataclass_fields(Survey)}, **asked)
        vars(outline).update({name: getattr(survey, name) for name in SHARED})
        return outline

    @cached_property
    def growth(self) -> float:
        """How far a stem's edge moves out. Close-set and dense letters grow less, and all of them alike."""
        stroke = self.line.stroke_width * self.scale
        lean = float(np.clip((BLACK - stroke / self.height) / 0.1, 0.3, 1))
        wanted = min(lean * GROWTH * self.height, 0.55 * stroke, USUAL_GAP_SHARE * self.usual_gap)
        wanted *= 1 - self.crowding
        return min(self.weight * wanted, 0.55 * self.reach, MAX_GAP_SHARE * self.usual_gap)

    @cached_property
    def depth(self) -> np.ndarray:
        """The letters made bolder with a broad pen, which keeps their corners and their contrast."""
        across, down = int(self.growth), int(LEVEL_GROWTH * self.growth)
        pen = np.ones((2 * down + 1, 2 * across + 1), np.uint8)
        grown = cv2.dilate(self.found, pen) + (self.growth - across) * LEVEL_GROWTH
        grown += (self.near - 1) * self.growth
        return fields.depth_of(np.minimum(grown, self.room))

    @cached_property
    def soft(self) -> np.ndarray:
        """The depth with its corners rounded, for things that have none."""
        return fields.rounded(self.depth, 0.5 * self.unit * (1 - 0.5 * self.crowding))

    @property
    def unit(self) -> float:
        """Half the width of a usual stroke, made bolder."""
        return max(0.55 * self.line.stroke_width * self.scale + 0.8 * self.growth, 1.0)

    @property
    def margin(self) -> float:
        """How far a shape may go beyond the bolder outline."""
        return self.reach - self.growth

    @cached_property
    def fade(self) -> np.ndarray:
        """1 on the strokes, falling smoothly to 0 at the reach."""
        return fields.smoothstep(1 + blur(self.found, 0.1 * self.reach) / (0.92 * self.reach))

    def stroke_direction(self, sigma: float) -> tuple[np.ndarray, np.ndarray]:
        """The cosine and the sine of twice the angle across each stroke, smoothed by this many pixels."""
        x, y = cv2.split(fields.outward(self.depth, 0.2 * self.unit))
        return blur(x * x - y * y, sigma), blur(2 * x * y, sigma)

    @cached_property
    def spine(self) -> np.ndarray:
        """The depth of the middle of the nearest stroke."""
        return fields.widest(self.depth, 1.1 * self.unit).clip(0.4 * self.unit)

    @cached_property
    def across(self) -> np.ndarray:
        """0 at a stroke's edge to 1 on its spine."""
        return (self.depth / self.spine).clip(0, 1)
