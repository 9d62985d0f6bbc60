"""Paint a style on a lettering, line by line, and lay it over the photo."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.lettering.lines import Lettering, Line, signed_distance
from fontclipstyler_core.photo import Photo, resize, scaled
from fontclipstyler_core.styling import shader
from fontclipstyler_core.styling.conditions import Conditions, observe
from fontclipstyler_core.styling.geometry import Maps, blur, reach, survey, tile_size
from fontclipstyler_core.styling.style import Style

SURVEY_HEIGHT = (48, 112)  # letters are surveyed between these heights: the maps are smooth
DRAWN_HEIGHT = (48, 640)  # and drawn between these: small ones supersampled, and huge ones enlarged
MAX_ENLARGEMENT = 3
SURVEY_PIXELS, DRAWN_PIXELS = 0.5e6, 4e6  # at most, for one line
CHUNK = 1 << 16  # pixels shaded at once, so that the work stays in the cache
CLOSE_TONES = 0.2  # letters nearer than this to their ground's brightness begin to vanish


def require_strokes(photo: Photo, lettering: Lettering) -> None:
    if lettering.size != photo.size:
        raise UserError("The lettering was found in a photo of another size. Find it again in this one.")
    if not lettering.lines:
        raise UserError("No text was found in the photo. Brush over the letters in the app, or give a mask.")


def paint(photo: Photo, lettering: Lettering, style: Style, onto: Photo | None = None) -> Photo:
    """The photo with its letters in this style. Every pixel beyond the style's reach is left as it was.

    `onto` is an earlier result for the same photo, to add these lines to.
    """
    return Canvas(photo, lettering).paint(style, onto)


def paint_layer(photo: Photo, lettering: Lettering, style: Style, onto: Photo | None = None) -> Photo:
    """The styled letters alone, with their halo and shadow, on a transparent ground of the photo's size."""
    clear = replace(photo, pixels=np.zeros_like(photo.pixels), alpha=np.zeros(photo.size[::-1], np.uint8))
    return paint(photo, lettering, style, onto or clear)


class Canvas:
    """A photo and its lettering, ready to be painted many times at one size."""

    def __init__(self, photo: Photo, lettering: Lettering, size: tuple[int, int] | None = None) -> None:
        require_strokes(photo, lettering)
        self.photo, self.lettering = photo, lettering
        self.ground = photo if size in (None, photo.size) else photo.resized(size)
        self._patches: dict[float, list[_Patch]] = {}  # for the latest spread

    @torch.no_grad()
    def paint(self, style: Style, onto: Photo | None = None) -> Photo:
        style, spread, ground = style.to("cpu"), style.dials.spread, onto or self.ground
        patches = self._patches.get(spread)
        if patches is None:
            patches = [_Patch.prepare(self, line, spread) for line in self.lettering.lines]
            self._patches = {spread: patches}
        pixels, alpha = ground.pixels.copy(), None if ground.alpha is None else ground.alpha.copy()
        surfaces: dict[int, Tensor] = {}
        for patch in patches:
            size = _texels(patch.tile_size * style.dials.texture_size, style.tile.shape[-1])
            if size not in surfaces:
                surfaces[size] = _surface(style.tile, size)
            layer = patch.draw(style, surfaces[size])
            layer[..., :3] = ground.from_srgb(layer[..., :3])
            below = cv2.cvtColor(pixels[patch.window], cv2.COLOR_RGB2RGBA)
            if alpha is not None:
                below[..., 3] = alpha[patch.window]
            merged = np.asarray(Image.alpha_composite(Image.fromarray(below), Image.fromarray(layer)))
            pixels[patch.window] = cv2.cvtColor(merged, cv2.COLOR_RGBA2RGB)
            if alpha is not None:
                alpha[patch.window] = merged[..., 3]
        return replace(ground, pixels=pixels, alpha=alpha)


@dataclass(frozen=True, eq=False)
class _Patch:
    """One line and the part of the canvas that it can reach."""

    window: tuple[slice, slice]
    allowed: np.ndarray  # uint8 at the window's size: 0 beyond the reach, and on other lines' strokes
    maps: Tensor  # (len(Maps._fields), h, w), as surveyed
    depth: np.ndarray  # at the size drawn, in half stroke widths
    unit: float  # pixels drawn to half a stroke's width
    tile_size: float  # in pixels drawn
    conditions: Conditions

    @classmethod
    def prepare(cls, canvas: Canvas, line: Line, spread: float) -> "_Patch":
        zoom = np.divide(canvas.ground.size, canvas.photo.size)
        limit = reach(line.height, spread)
        corner, extent = np.array([line.left, line.top]), np.array(line.strokes.shape[::-1])
        first = np.floor((corner - limit - 2) * zoom).clip(0).astype(int)
        last = np.minimum(np.ceil((corner + extent + limit + 2) * zoom), canvas.ground.size).astype(int)
        (left, top), (right, bottom) = np.round([first / zoom, last / zoom]).astype(int).tolist()
        source = slice(top, bottom), slice(left, right)
        own, everything = replace(canvas.lettering, lines=(line,)).crop(source), canvas.lettering.crop(source)
        size, shown = own.shape[::-1], tuple((last - first).tolist())

        def scale_for(heights: tuple[int, int], pixels: float) -> float:
            wanted = np.clip(line.height * zoom[0], *heights) / line.height
            return float(min(wanted, MAX_ENLARGEMENT * zoom[0], (pixels / own.size) ** 0.5))

        small = scaled(size, scale_for(SURVEY_HEIGHT, SURVEY_PIXELS))
        x = left + (np.arange(small[0]) + 0.5) * size[0] / small[0] - 0.5
        y = top + (np.arange(small[1]) + 0.5) * size[1] / small[1] - 0.5
        own_small = resize(own, small)
        alone = np.array_equal(own, everything)
        maps = survey(line, own_small, own_small if alone else resize(everything, small), x, y, spread)
        scale = scale_for(DRAWN_HEIGHT, DRAWN_PIXELS)
        drawn = scaled(size, scale)
        unit = line.stroke_width * scale / 2
        conditions = observe(canvas.photo.seen[source], own, line, small, scale)

        distance = signed_distance(resize(own, drawn))
        outside = -distance - 0.5 if drawn == shown == size else (-signed_distance(resize(own, shown)) - 0.5)
        # A soft mask's distance is up to a pixel short of that to its nearest solid pixel.
        allowed = (resize(own, shown) > 127) | (
            outside + 0.5 + resize(own, shown) / np.float32(255) <= limit * zoom[0] + 1e-3
        )
        allowed = allowed.view(np.uint8) * (255 if alone else 255 - resize(cv2.subtract(everything, own), shown))
        # Growing by the photo's own blur hides the old letters' fringe.
        fringe = min(0.45 * scale + 1.7 * conditions.blur, 0.1 * line.height * scale, (limit - 0.5) * scale)
        depth = (blur(distance, max(0.6 * scale, 0.08 * unit)) + fringe) / unit
        window = slice(first[1], last[1]), slice(first[0], last[0])
        return cls(
            window, allowed.astype(np.uint8), torch.from_numpy(maps), depth, unit, tile_size(line) * scale, conditions
        )

    def draw(self, style: Style, surface: Tensor) -> np.ndarray:
        """(h, w, 4) uint8 sRGB with straight alpha, at the window's size."""
        maps, drawn = Maps(*self.maps[:, None]), self.depth.shape[::-1]
        tone, edge, closeness = self._contrast(style, surface)
        colour, opacity = shader.backdrop(style, maps)
        contour = 0.75 * closeness * maps.contour
        behind = torch.cat([colour + (1 - opacity) * contour * edge, opacity + (1 - opacity) * contour], 1)
        layer = cv2.resize(behind[0].permute(1, 2, 0).contiguous().numpy(), drawn)

        covered = cv2.resize(maps.room[0].numpy(), drawn) + self.depth > -1 / self.unit
        if style.amounts["flames"] > 0:
            covered |= cv2.resize(maps.tongues[0].numpy(), drawn) > 0
        planes = torch.cat([self.maps, torch.from_numpy(self.conditions.shade)[None]])[None]
        flat, depth = torch.from_numpy(layer).view(-1, 4), torch.from_numpy(self.depth).view(-1)
        generator = torch.Generator().manual_seed(0)
        for index in torch.from_numpy(np.flatnonzero(covered)).split(CHUNK):
            grid = torch.stack([(index % drawn[0] + 0.5) / drawn[0], (index // drawn[0] + 0.5) / drawn[1]], -1) * 2 - 1
            *sampled, shade = F.grid_sample(
                planes, grid[None, None], padding_mode="border", align_corners=False
            ).unbind(1)
            here = Maps(*sampled)._replace(depth=depth[index][None, None])
            logits, coverage = shader.body(style, surface, here, self.unit, follow=bool(style.amounts["follow"] > 0))
            lit = torch.lerp(shade, torch.ones(()), style.amounts["halo"].clamp(0, 1))  # a light is never in shade
            grain = self.conditions.grain * torch.randn(len(index), generator=generator)
            paint = torch.cat([((logits + tone).sigmoid() * lit + grain).clamp(0, 1), torch.ones_like(coverage)], 1)
            flat[index] = torch.lerp(flat[index], paint[0, :, 0].T, coverage[0, :, 0].T)

        if self.conditions.blur > 0.4:
            layer = blur(layer, self.conditions.blur)
        if drawn != self.allowed.shape[::-1]:
            layer = resize(layer, self.allowed.shape[::-1]).clip(0, 1)
        straight = cv2.cvtColor(cv2.convertScaleAbs(layer, alpha=255), cv2.COLOR_mRGBA2RGBA)
        straight[..., 3] = cv2.multiply(straight[..., 3], self.allowed, scale=style.dials.strength / 255)
        return straight

    def _contrast(self, style: Style, surface: Tensor) -> tuple[float, float, float]:
        """What keeps the letters distinct: a shift in their logits, an edge's brightness, and its strength."""
        offset = style.profile.mean(1) + style.matcap[:, 8:-8, 8:-8].mean((1, 2))
        logits, ground = surface[:3, ::2, ::2] + offset.view(3, 1, 1), self.conditions.ground

        def closeness(tone: float) -> float:
            brightness = shader.luma((logits + tone).sigmoid())
            return float(torch.exp(-(((brightness - ground) / CLOSE_TONES) ** 2)).mean())

        # An edge keeps large letters distinct. Thin ones, and those with no spread, have only their tone.
        thin = float(np.clip(1.5 - self.conditions.stroke_width / 8, 0, 1))
        freedom = 0.2 + 3 * max(thin, 1 - 4 * style.dials.spread) ** 2
        tone = min(np.linspace(-2, 2, 17).tolist(), key=lambda t: closeness(t) + 0.3 * t * t / freedom)
        brightness = float(shader.luma((logits + tone).sigmoid()).mean())
        dark_edge = brightness > min(ground, 0.45) and ground > 0.12 or ground > 0.6
        return tone, 0.0 if dark_edge else 0.85, min(1, 1.6 * closeness(tone)) * (1 if dark_edge else 0.5)


def _texels(pixels: float, native: int) -> int:
    """The tile's size for covering this many pixels: a power of two times its own."""
    return int(native * 2.0 ** np.clip(np.round(np.log2(pixels / native) + 0.1), -3, 2))


def _surface(tile: Tensor, size: int) -> Tensor:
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
