"""The frames that a styling run streams."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from torch import Tensor

from fontclipstyler_core.imaging.filters import fitted
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.models import hardware
from fontclipstyler_core.styling.fast.stylenet import Draft
from fontclipstyler_core.styling.style import Style


@dataclass(frozen=True, eq=False)
class Progress:
    """The state of a run after one step. No GPU is waited for until something is asked of it."""

    step: int  # from 1
    steps: int
    output: Draft | Tensor  # as the method has it, on its device
    _loss: Tensor

    @property
    def loss(self) -> float:
        with hardware.exclusive():
            return float(self._loss)

    @cached_property
    def style(self) -> Style | None:
        """The look so far. The published methods change the whole picture, and have none."""
        with hardware.exclusive():
            return self.output.style() if isinstance(self.output, Draft) else None


@dataclass(frozen=True, eq=False)
class Frame(Progress):
    """The same, for a run on a photo. Nothing is painted until it is asked for."""

    size: tuple[int, int]
    _paint: Callable[["Frame", tuple[int, int]], Photo]  # at a width and height

    @cached_property
    def picture(self) -> Photo:
        """The result so far, at the photo's full size."""
        return self.preview(max(self.size))

    def preview(self, longest: int) -> Photo:
        """The same, sooner, with no side over `longest` pixels."""
        return self._paint(self, fitted(self.size, longest))
