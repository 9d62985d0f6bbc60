"""One line, built in a shape and ready to be drawn in any material, at its own scale and in its own light."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np

from fontclipstyler_core.imaging.compositing import Change, compose, within_reach
from fontclipstyler_core.imaging.filters import resize, scaled
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, bounds_of, grown, rescaled_window, size_of
from fontclipstyler_core.lettering.lines import Line, draw_lines
from fontclipstyler_core.lettering.scene_light import SceneLight, measure_light
from fontclipstyler_core.styling.material import Material
from fontclipstyler_core.styling.render.fields import times
from fontclipstyler_core.styling.render.outline import Outline, clean_depth, reach
from fontclipstyler_core.styling.render.parts import Build
from fontclipstyler_core.styling.render.pieces import SPAN, VARIANTS
from fontclipstyler_core.styling.render.shader import Shader
from fontclipstyler_core.styling.render.shapes import BUILDERS, SWELL
from fontclipstyler_core.styling.render.stamping import draw_heap, draw_sparkles
from fontclipstyler_core.styling.render.texture import Texture, size_for
from fontclipstyler_core.styling.shape import Shape

FINE_HEIGHT = 112  # smaller letters are drawn larger and then shrunk, and larger ones are built smaller than drawn
MAX_ENLARGEMENT = 3
ENLARGED_PIXELS = 0.25e6  # a line is not enlarged past this, so that a page of text costs no more than its pixels
BUILT_PIXELS, DRAWN_PIXELS = 2e6, 24e6  # at most, for one line
MAX_SIDE = 30_000  # OpenCV's warps take no more
GOLDEN = 0.618034  # its multiples are spread evenly
FINEST_STROKE = 3.5  # pixels. In a thinner stroke, pieces, hairs and strands would be only noise.


@dataclass(frozen=True)
class Form:
    """All of a style that decides where its letters are."""

    shape: Shape
    spread: float
    weight: float
    relief: float
    light: float  # degrees by which the light is turned


@dataclass(frozen=True, eq=False)
class Patch:
    """A line, and the part of the canvas that it can reach."""

    window: Window
    allowed: np.ndarray  # uint8 at the window's size: 0 beyond the reach, and on other lines' strokes
    strokes: np.ndarray  # uint8 at the window's size
    wall: np.ndarray | None  # (H, W, 3) uint8 sRGB at the window's size; none where the picture is transparent
    outline: Outline
    build: Build
    light: SceneLight

    @classmethod
    def prepare(
        cls,
        photo: Photo,
        beneath: Sequence[Change],
        lettered: Sequence[Change],
        nearby: Sequence[Line],
        line: Line,
        canvas: tuple[int, int],
        form: Form,
        old_shadow: tuple[float, float] | None,
    ) -> "Patch":
        """On a canvas of this width and height: the photo's own, or smaller.

        The changes `beneath` make the wall, and those in `lettered` show the line's plain letters on it. `nearby` holds
        the line, and the others that its style must keep off.
        """
        zoom, limit = canvas[0] / photo.size[0], reach(line.height, form.spread)
        window, source = rescaled_window(grown(line.window, np.ceil(limit + 2)), photo.size, canvas)
        own = draw_lines([line], source)
        others = cv2.subtract(draw_lines(nearby, source), own)
        size, shown = size_of(source), size_of(window)

        def scale_for(height: float, native: float, pixels: float) -> float:
            enlarged = min(FINE_HEIGHT / line.height, MAX_ENLARGEMENT * native, (ENLARGED_PIXELS / own.size) ** 0.5)
            return min(max(height / line.height, enlarged), (pixels / own.size) ** 0.5, MAX_SIDE / max(size))

        built = scaled(size, scale_for(min(line.height, (FINE_HEIGHT * line.height) ** 0.5), 1, BUILT_PIXELS))
        scale = built[0] / size[0]
        plate = compose(photo, beneath, source)
        light = measure_light(compose(photo, lettered, source), plate, own, line, old_shadow)
        angle = light.shadow + np.radians(form.light)
        shape = form.shape
        if line.stroke_width < FINEST_STROKE and shape.name in ("heaped", "furry", "strands", "threaded"):
            shape = replace(shape, name="rounded")
        outline = Outline(
            line=line,
            origin=bounds_of(source)[:2],
            scale=scale,
            zoom=scale_for(line.height * zoom, zoom, DRAWN_PIXELS) / scale,
            found=clean_depth(resize(own, built), scale, line.stroke_width),
            others=resize(others, built) > 127,
            reach=(limit - 0.5) * scale,
            weight=form.weight * shape.swell * SWELL.get(shape.name, 1),
            relief=form.relief,
            shadow=(round(float(np.cos(angle)), 2), round(float(np.sin(angle)), 2)),
        )
        strokes = resize(own, shown)
        allowed = within_reach(strokes, limit * zoom) * np.uint8(255) & (255 - resize(others, shown))
        wall = None if light.wall is None else resize(plate.seen, shown)
        return cls(window, allowed, strokes, wall, outline, BUILDERS[shape.name](outline, shape), light)

    @property
    def nbytes(self) -> int:
        parts = (getattr(part, field.name) for part in self.build.parts for field in fields(part))
        planes = {id(plane): getattr(plane, "nbytes", 0) for plane in (*parts, *vars(self.outline).values())}
        return sum(planes.values()) + 8 * self.allowed.nbytes

    def draw(
        self,
        material: Material,
        baked: Callable[[Material, str | None, int], Texture],
        texture_size: float,
        *,
        keep_light: bool = False,
    ) -> np.ndarray:
        """The letters alone, as a Shader's sheet. `baked` gives a material's texture, for a piece, at a size."""
        outline, heap = self.outline, self.build.heap
        pixels = outline.tile * texture_size
        if heap:
            pixels = 2 * SPAN * VARIANTS * float(heap.radii.max())
        size = size_for(pixels * outline.zoom)
        shader = Shader(
            material,
            lambda material: baked(material, heap.piece if heap else None, size),
            outline.place,
            outline.sweep,
            outline.turn,
            outline.shadow,
            texture_size,
            material.seed * GOLDEN % 1,
            outline.relief,
            keep_light,
        )
        sheet = np.zeros((*scaled(outline.shape, outline.zoom), 4), np.float32)
        if heap:
            draw_heap(sheet, heap, shader, outline.zoom)
        for part in self.build.parts:
            shader.draw_behind(sheet, part)
        if self.build.within is not None:
            sheet = times(sheet, cv2.resize(self.build.within, sheet.shape[1::-1]))
        if material.finish.sparkle and not keep_light:
            draw_sparkles(sheet, outline.height * outline.zoom, material.finish.sparkle)
        return sheet
