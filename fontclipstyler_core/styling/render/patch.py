"""One line, built in a shape and ready to be drawn in any material, at its own scale and in its own light."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np

from fontclipstyler_core.imaging.compositing import within_reach
from fontclipstyler_core.imaging.filters import scaled
from fontclipstyler_core.styling.material import Material
from fontclipstyler_core.styling.render.fields import times
from fontclipstyler_core.styling.render.outline import Outline, reach
from fontclipstyler_core.styling.render.parts import Build
from fontclipstyler_core.styling.render.pieces import SPAN, VARIANTS
from fontclipstyler_core.styling.render.shader import Shader
from fontclipstyler_core.styling.render.shapes import BUILDERS, SWELL
from fontclipstyler_core.styling.render.site import Site
from fontclipstyler_core.styling.render.stamping import draw_heap, draw_sparkles
from fontclipstyler_core.styling.render.texture import Texture, size_for
from fontclipstyler_core.styling.shape import Shape

GOLDEN = 0.618034  # its multiples are spread evenly
CALMING = 0.6  # the share of its contrast that a material gives up on the finest letters
FINEST_STROKE = 5  # pixels. In a thinner stroke, pieces, hairs and strands would be only noise.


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
    site: Site
    allowed: np.ndarray  # uint8 at the site's size: 0 beyond the reach, and on other lines' strokes
    outline: Outline
    build: Build

    @classmethod
    def prepare(cls, site: Site, form: Form) -> "Patch":
        line, shape, angle = site.survey.line, form.shape, site.light.shadow + np.radians(form.light)
        if line.stroke_width < FINEST_STROKE and shape.name in ("heaped", "furry", "strands", "threaded"):
            shape = replace(shape, name="rounded")
        limit = reach(line.height, form.spread)
        outline = Outline.of(
            site.survey,
            reach=(limit - 0.5) * site.survey.scale,
            weight=form.weight * shape.swell * SWELL.get(shape.name, 1),
            relief=form.relief,
            shadow=(round(float(np.cos(angle)), 2), round(float(np.sin(angle)), 2)),
        )
        allowed = within_reach(site.strokes, limit * site.zoom) * np.uint8(255) & (255 - site.others)
        return cls(site, allowed, outline, BUILDERS[shape.name](outline, shape))

    @property
    def nbytes(self) -> int:
        parts = (getattr(part, field.name) for part in self.build.parts for field in fields(part))
        planes = {id(plane): getattr(plane, "nbytes", 0) for plane in (*parts, *vars(self.outline).values())}
        return sum(planes.values()) + self.allowed.nbytes

    def draw(
        self,
        material: Material,
        baked: Callable[[Material, str | None, int], Texture],
        texture_size: float,
        *,
        probing: bool = False,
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
            0 if probing else CALMING * outline.fineness,
            probing,
        )
        sheet = np.zeros((*scaled(outline.shape, outline.zoom), 4), np.float32)
        if heap:
            draw_heap(sheet, heap, shader, outline.zoom)
        for part in self.build.parts:
            shader.draw_behind(sheet, part)
        if self.build.within is not None:
            sheet = times(sheet, cv2.resize(self.build.within, sheet.shape[1::-1]))
        if material.finish.sparkle and not probing:
            draw_sparkles(sheet, outline.height * outline.zoom, material.finish.sparkle)
        return sheet
