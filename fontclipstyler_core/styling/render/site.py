"""A line in its photo, measured once for any style: its strokes, its wall and its light."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.imaging.compositing import Change, compose
from fontclipstyler_core.imaging.filters import resize, scaled
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import (
    Window,
    bounds_of,
    grown,
    intersection,
    rescaled_window,
    size_of,
    whole_window,
)
from fontclipstyler_core.lettering.lines import Line, draw_lines
from fontclipstyler_core.lettering.scene_light import SceneLight, measure_light
from fontclipstyler_core.styling.render.outline import reach
from fontclipstyler_core.styling.render.survey import Survey, clean_depth

FINE_HEIGHT = 112  # smaller letters are drawn larger and then shrunk, and larger ones are built smaller than drawn
MAX_ENLARGEMENT = 3
ENLARGED_PIXELS = 0.25e6  # a line is not enlarged past this, so that a page of text costs no more than its pixels
BUILT_PIXELS, DRAWN_PIXELS = 2e6, 24e6  # at most, for one line
MAX_SIDE = 30_000  # OpenCV's warps take no more


@dataclass(frozen=True, eq=False)
class Site:
    """The part of a canvas that a style on the line could reach. Its arrays have the window's size."""

    window: Window
    zoom: float  # the canvas's pixels to one of the photo's
    strokes: np.ndarray  # uint8
    others: np.ndarray  # uint8: the strokes of other lines
    wall: np.ndarray | None  # (H, W, 3) uint8 sRGB; none where the picture is transparent
    light: SceneLight
    survey: Survey

    @classmethod
    def measure(
        cls,
        photo: Photo,
        beneath: Sequence[Change],
        lettered: Sequence[Change],
        nearby: Sequence[Line],
        line: Line,
        canvas: tuple[int, int],
        old_shadow: tuple[float, float] | None,
    ) -> "Site":
        """On a canvas of this width and height: the photo's own, or smaller.

        The changes `beneath` make the wall, and those in `lettered` show the line's plain letters on it. `nearby` holds
        the line, and the others that its style must keep off.
        """
        zoom = canvas[0] / photo.size[0]
        # The survey is the same on every canvas, or a preview would have other drips and pieces than the download.
        source = intersection(grown(line.window, np.ceil(reach(line.height, 1) + 2)), whole_window(photo.size))
        assert source
        window, _ = rescaled_window(source, photo.size, canvas)
        own = draw_lines([line], source)
        others = cv2.subtract(draw_lines(nearby, source), own)
        size, shown = size_of(source), size_of(window)

        def scale_for(height: float, native: float, pixels: float) -> float:
            enlarged = min(FINE_HEIGHT / line.height, MAX_ENLARGEMENT * native, (ENLARGED_PIXELS / own.size) ** 0.5)
            return min(max(height / line.height, enlarged), (pixels / own.size) ** 0.5, MAX_SIDE / max(size))

        built = scaled(size, scale_for(min(line.height, (FINE_HEIGHT * line.height) ** 0.5), 1, BUILT_PIXELS))
        scale = built[0] / size[0]
        survey = Survey(
            line=line,
            origin=bounds_of(source)[:2],
            scale=scale,
            zoom=scale_for(line.height * zoom, zoom, DRAWN_PIXELS) / scale,
            found=clean_depth(resize(own, built), scale, line.stroke_width),
            others=resize(others, built) > 127,
        )
        plate = compose(photo, beneath, source)
        light = measure_light(compose(photo, lettered, source), plate, own, line, old_shadow)
        wall = None if light.wall is None else resize(plate.seen, shown)
        return cls(window, zoom, resize(own, shown), resize(others, shown), wall, light, survey)

    @property
    def nbytes(self) -> int:
        """With the planes that its survey will hold."""
        return 5 * self.strokes.nbytes + 12 * self.survey.found.nbytes
