"""Specimen letters for CLIP to look at. No photo is needed, so a style holds nothing of one.

Every pixel that the renderer draws is some texel's colour times a gain, plus a glint. Drawing the letters once in
black, and once in a texture that holds its own coordinates, tells all three. So a run sees the very shape and light
that will be painted, and the renderer needs no gradients.
"""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fontclipstyler_core.imaging.filters import resize
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.styling.material import GAMMA, STOPS, Finish, Material, logit
from fontclipstyler_core.styling.render import backdrop
from fontclipstyler_core.styling.render.patch import Form, Patch
from fontclipstyler_core.styling.render.site import Site
from fontclipstyler_core.styling.render.texture import Texture, bake
from fontclipstyler_core.styling.shape import Shape


@dataclass(frozen=True, eq=False)
class Specimen:
    planes: np.ndarray  # (6, h, w): u and v in tiles, gain and glint in linear light, the letters' alpha, the shadow
    height: float  # of the letters, in its pixels


@cache
def _letters() -> Site:
    sheet = Image.new("L", (760, 220))
    ImageDraw.Draw(sheet).text((380, 110), "RSKOEA", 255, ImageFont.load_default(150), "mm", stroke_width=4)
    mask = np.asarray(sheet)
    photo, line = Photo(np.zeros((*mask.shape, 3), np.uint8)), Line.measure(mask, 0, 0, 0.0)
    return Site.measure(photo, (), (), [line], line, photo.size, None)


@lru_cache(maxsize=16)
def specimen(shape: Shape, pattern: str, finish: Finish) -> Specimen:
    patch = Patch.prepare(_letters(), Form(shape, 0.7, 1, 1, 0))
    material = Material(np.zeros((STOPS + 1, 3), np.float32), pattern, replace(finish, emission=0))

    def drawn(brightness: float) -> np.ndarray:
        def probe(coat: Material, piece: str | None, size: int) -> Texture:
            v, u = (np.indices((size, size)) + 0.5) / size
            albedo = np.dstack([u, v, np.ones_like(u)]) * brightness * (coat is material)
            return Texture(logit(albedo ** (1 / GAMMA)), bake(coat, piece, None, size).relief, (1, 1, 1))

        return patch.draw(material, probe, 1, probing=True)

    dark, lit = drawn(0), drawn(0.9)
    alpha = dark[..., 3].clip(0, 1)
    glint, both = ((sheet[..., :3].clip(0) / alpha.clip(0.01)[..., None]) ** GAMMA for sheet in (dark, lit))
    u, v, gain = np.moveaxis(both - glint, 2, 0)
    small = resize(alpha, patch.outline.shape[::-1])
    shadow = resize(backdrop.shadows(patch.outline, small, patch.build.lift, 1), alpha.shape[::-1]).clip(0, 1)
    planes = [
        *((axis / gain.clip(1e-4)).clip(0, 1) for axis in (u, v)),
        gain.clip(0) / 0.9,
        glint[..., 1],
        alpha,
        shadow,
    ]
    return Specimen(np.stack(planes, dtype=np.float32), patch.outline.line.height)
