"""Draw one line in a style, at its own scale and in its own light."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from fontclipstyler_core.imaging.compositing import Change, compose, within_reach
from fontclipstyler_core.imaging.filters import blur, resize, scaled, signed_distance
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, bounds_of, grown, rescaled_window, size_of
from fontclipstyler_core.lettering.lines import Line, draw_lines
from fontclipstyler_core.lettering.scene_light import SceneLight, measure_light
from fontclipstyler_core.styling.render import shader
from fontclipstyler_core.styling.render.geometry import Maps, openness, reach, survey, tile_size
from fontclipstyler_core.styling.style import Style

SURVEY_HEIGHT = (48, 112)  # letters are surveyed between these heights: the maps are smooth
DRAWN_HEIGHT = (48, 640)  # and drawn between these: small ones supersampled, and huge ones enlarged
MAX_ENLARGEMENT = 3
SURVEY_PIXELS, DRAWN_PIXELS = 0.5e6, 4e6  # at most, for one line
CHUNK = 1 << 16  # pixels shaded at once, so that the work stays in the cache
CALMING, RESTRAINT = 0.6, 0.5  # the shares of their contrast, and of their growth, that fine letters give up
THIN, WIDE = 12, 20  # stroke widths in pixels, at which a line is half fine, and past which it is never crowded
CLOSE_TONES = 0.2  # letters nearer than this to their ground's brightness begin to vanish


@dataclass(frozen=True, eq=False)
class Patch:
    """One line and the part of the canvas that it can reach."""

    window: Window
    allowed: np.ndarray  # uint8 at the window's size: 0 beyond the reach, and on other lines' strokes
    maps: Tensor  # (len(Maps._fields), h, w), as surveyed
    depth: np.ndarray  # at the size drawn, in half stroke widths
    unit: float  # pixels drawn to half a stroke's width
    tile_size: float  # in pixels drawn
    fineness: float  # 0 for large letters, and 1 for thin ones or small, crowded ones
    light: SceneLight

    @classmethod
    def prepare(
        cls,
        photo: Photo,
        beneath: Sequence[Change],
        nearby: Sequence[Line],
        line: Line,
        canvas: tuple[int, int],
        spread: float,
    ) -> "Patch":
        """For the photo with some changes made to it, on a canvas of this width and height: its own, or smaller.

        `nearby` holds the line, and the others that its style must keep off.
        """
        zoom = np.divide(canvas, photo.size)
        limit = reach(line.height, spread)
        window, source = rescaled_window(grown(line.window, np.ceil(limit + 2)), photo.size, canvas)
        left, top, *_ = bounds_of(source)
        own, everything = draw_lines([line], source), draw_lines(nearby, source)
        size, shown = size_of(source), size_of(window)

        def scale_for(heights: tuple[int, int], pixels: float) -> float:
            wanted = np.clip(line.height * zoom[0], *heights) / line.height
            return float(min(wanted, MAX_ENLARGEMENT * zoom[0], (pixels / own.size) ** 0.5))

        small = scaled(size, scale_for(SURVEY_HEIGHT, SURVEY_PIXELS))
        x = left + (np.arange(small[0]) + 0.5) * size[0] / small[0] - 0.5
        y = top + (np.arange(small[1]) + 0.5) * size[1] / small[1] - 0.5
        own_small = resize(own, small)
        alone = np.array_equal(own, everything)
        airy = openness(line)
        crowded = (1 - airy) * min(1, 2 - 2 * line.stroke_width / WIDE)
        fineness = float(np.clip(max(1.5 - line.stroke_width / THIN, crowded), 0, 1))
        growth = airy * (1 - RESTRAINT * fineness)
        maps = survey(line, own_small, own_small if alone else resize(everything, small), x, y, spread, growth)
        scale = scale_for(DRAWN_HEIGHT, DRAWN_PIXELS)
        drawn = scaled(size, scale)
        unit = line.stroke_width * scale / 2
        seen = compose(photo, beneath, source).seen if beneath else photo.seen[source]
        light = measure_light(seen, own, line, small, scale)

        allowed = within_reach(resize(own, shown), limit * zoom[0]) * np.uint8(255)
        if not alone:
            allowed &= 255 - resize(cv2.subtract(everything, own), shown)
        # Growing by the photo's own blur hides the old letters' fringe.
        fringe = min(0.45 * scale + 1.85 * light.blur, 0.05 * line.height * scale, (limit - 0.5) * scale)
        fringe *= 0.3 + 0.7 * growth
        depth = (blur(signed_distance(resize(own, drawn)), max(0.6 * scale, 0.08 * unit)) + fringe) / unit
        return cls(window, allowed, torch.from_numpy(maps), depth, unit, tile_size(line) * scale, fineness, light)

    @property
    def nbytes(self) -> int:
        return self.maps.nbytes + self.depth.nbytes + self.allowed.nbytes + self.light.shade.nbytes

    def draw(self, style: Style, surface: Tensor) -> np.ndarray:
        """(h, w, 4) uint8 sRGB with straight alpha, at the window's size."""
        maps, drawn = Maps(*self.maps[:, None]), self.depth.shape[::-1]
        # Light and dark within a fine stroke would be taken for its shape.
        brightness = shader.luma(surface[:3])
        surface = torch.cat([surface[:3] - CALMING * self.fineness * (brightness - brightness.mean()), surface[3:]])
        tone, edge, closeness = self._contrast(style, surface)
        colour, opacity = shader.backdrop(style, maps)
        contour = 0.75 * closeness * maps.contour
        behind = torch.cat([colour + (1 - opacity) * contour * edge, opacity + (1 - opacity) * contour], 1)
        layer = cv2.resize(behind[0].permute(1, 2, 0).contiguous().numpy(), drawn)

        covered = cv2.resize(maps.room[0].numpy(), drawn) + self.depth > -1 / self.unit
        if style.amounts["flames"] > 0:
            covered |= cv2.resize(maps.tongues[0].numpy(), drawn) > 0
        planes = torch.cat([self.maps, torch.from_numpy(self.light.shade)[None]])[None]
        flat, depth = torch.from_numpy(layer).view(-1, 4), torch.from_numpy(self.depth).view(-1)
        generator = torch.Generator().manual_seed(0)
        for index in torch.from_numpy(np.flatnonzero(covered)).split(CHUNK):
            grid = torch.stack([(index % drawn[0] + 0.5) / drawn[0], (index // drawn[0] + 0.5) / drawn[1]], -1) * 2 - 1
            *sampled, shade = F.grid_sample(
                planes, grid[None, None], padding_mode="border", align_corners=False
            ).unbind(1)
            here = Maps(*sampled)._replace(depth=depth[index][None, None])
            here = here._replace(tongues=here.tongues * (1 - 0.75 * self.light.ground**1.5))  # faint by daylight
            logits, coverage = shader.body(style, surface, here, self.unit, follow=bool(style.amounts["follow"] > 0))
            lit = torch.lerp(shade, torch.ones(()), style.amounts["halo"].clamp(0, 1))  # a light is never in shade
            grain = self.light.grain * torch.randn(len(index), generator=generator)
            paint = torch.cat([((logits + tone).sigmoid() * lit + grain).clamp(0, 1), torch.ones_like(coverage)], 1)
            flat[index] = torch.lerp(flat[index], paint[0, :, 0].T, coverage[0, :, 0].T)

        if self.light.blur > 0.4:
            layer = blur(layer, self.light.blur)
        if drawn != self.allowed.shape[::-1]:
            layer = resize(layer, self.allowed.shape[::-1]).clip(0, 1)
        straight = cv2.cvtColor(cv2.convertScaleAbs(layer, alpha=255), cv2.COLOR_mRGBA2RGBA)
        straight[..., 3] = cv2.multiply(straight[..., 3], self.allowed, scale=style.dials.strength / 255)
        return straight

    def _contrast(self, style: Style, surface: Tensor) -> tuple[float, float, float]:
        """What keeps the letters distinct: a shift in their logits, an edge's brightness, and its strength."""
        offset = style.profile.mean(1) + style.matcap[:, 8:-8, 8:-8].mean((1, 2))
        logits, ground = surface[:3, ::2, ::2] + offset.view(3, 1, 1), self.light.ground

        def closeness(tone: float) -> float:
            brightness = shader.luma((logits + tone).sigmoid())
            return float(torch.exp(-(((brightness - ground) / CLOSE_TONES) ** 2)).mean())

        # An edge keeps large letters distinct. Thin ones, and those with no spread, have only their tone.
        thin = self.fineness
        freedom = 0.2 + 3 * max(thin, 1 - 4 * style.dials.spread) ** 2
        tone = min(np.linspace(-2, 2, 17).tolist(), key=lambda t: closeness(t) + 0.3 * t * t / freedom)
        brightness = float(shader.luma((logits + tone).sigmoid()).mean())
        dark_edge = brightness > min(ground, 0.45) and ground > 0.12 or ground > 0.6
        return tone, 0.0 if dark_edge else 0.85, min(1, 1.6 * closeness(tone)) * (1 if dark_edge else 0.5)


def texels(pixels: float, native: int) -> int:
    """The tile's size for covering this many pixels: a power of two times its own."""
    return int(native * 2.0 ** np.clip(np.round(np.log2(pixels / native) + 0.1), -3, 2))


def surface_at(tile: Tensor, size: int) -> Tensor:
    """The shader's material at `size` texels: averaged for small letters, and given finer detail for large ones."""
    surface, native = shader.material(tile), tile.shape[-1]
    if size <= native:
        return F.adaptive_avg_pool2d(surface, size)
    factor = size // native
    large = F.interpolate(F.pad(surface[None], (4, 4, 4, 4), "circular"), scale_factor=factor, mode="bicubic")
    # Steepen the edges that enlarging softened, and fill in with a smaller copy of the material's own detail.
    colour = large[:, :3]
    high, low = (sign * F.max_pool2d(sign * colour, factor + 1, 1, factor // 2) for sign in (1, -1))
    large[:, :3] = (colour + 0.35 * factor * (colour - (high + low) / 2)).clamp(low, high)
    large = large[0, :, 4 * factor : -4 * factor, 4 * factor : -4 * factor]
    detail = surface[:4] - F.avg_pool2d(F.pad(surface[None, :4], (2, 2, 2, 2), "circular"), 5, 1)[0]
    large[:4] += 0.13 * factor * detail.tile(factor, factor)
    return large
