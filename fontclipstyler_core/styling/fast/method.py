"""The fast method: the chooser picks a recipe, and CLIP refines its colours and detail on specimen letters."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from fontclipstyler_core.models import hardware
from fontclipstyler_core.models.adam import Adam
from fontclipstyler_core.models.clip import image_encoder
from fontclipstyler_core.settings import Dials, FastSettings
from fontclipstyler_core.styling.fast.specimen import specimen
from fontclipstyler_core.styling.fast.stylenet import PLAIN_BELOW, TILE, Draft, StyleNet
from fontclipstyler_core.styling.material import GAMMA
from fontclipstyler_core.styling.prompts.chooser import choose_recipe
from fontclipstyler_core.styling.prompts.targets import Targets, colourfulness
from fontclipstyler_core.styling.render.texture import palette_shares, pattern_planes

# A longer prompt is a brief, and CLIP would paint its client and its mood too, as stains and scraps of writing.
SHORT_PROMPT, BRIEF_DETAIL = 4, 0.6
BLOTCH = 16  # texels: about half a bold stroke's width


class Fast:
    """An Optimisable whose output is a Draft."""

    def __init__(self, targets: Targets, settings: FastSettings, dials: Dials, seed: int) -> None:
        self.settings, device = settings, hardware.drawing_device()
        self.generator = torch.Generator(device).manual_seed(seed)
        recipe = choose_recipe(targets.subject, targets.words, dials.shape)
        if targets.pictured:  # a picture says more than any recipe
            recipe = replace(recipe, detail=1)
        start = recipe.style()
        start = replace(start, material=replace(start.material, tint=targets.tint, seed=seed), dials=dials)
        shining = start.shape.shines
        detail = 0 if shining else recipe.detail ** (settings.detail_curve + 0.25 * recipe.of_pieces)
        if len(targets.words) > SHORT_PROMPT:
            detail *= BRIEF_DETAIL
        self.steps = math.ceil(settings.steps * min(1, settings.plain_share + detail * (detail >= PLAIN_BELOW)))

        piece = recipe.pattern if recipe.of_pieces else None
        shape = replace(start.shape, name="flat") if shining else start.shape
        with ThreadPoolExecutor(1) as thread:  # NumPy draws these on one core, which leaves another to load CLIP
            drawing = thread.submit(specimen, shape, start.material.pattern, start.material.finish)
            planes = pattern_planes(start.material.pattern, piece, TILE)
            self.clip, letters = image_encoder(hardware.fastest_format()), drawing.result()
        self.shares = torch.from_numpy(palette_shares(planes)).to(device)
        self.shade = torch.from_numpy(planes[..., 3]).to(device)
        self.specimen, self.height = torch.from_numpy(letters.planes).to(device), letters.height

        # Pieces lie apart on their sheet, so they are seen only in their heap.
        self.bare = 0 if piece or shining else settings.bare
        aims = [targets.material] * self.bare + [targets.letters] * (settings.views - self.bare)
        self.targets = torch.stack(aims).to(hardware.device())
        several_hues = float(np.clip(colourfulness(targets.subject), 0, 1.35))
        self.stain_weight = settings.stain_weight * min(1 - several_hues, 0.8)
        # A grey thing must stay grey, so it may change in hue only as far as the recipe is unsure.
        chroma = float(np.ptp(start.material.palette, axis=1).max())
        colourful = min(1.0, 0.2 * chroma + several_hues * detail + detail**3)
        self.network = net = StyleNet(start, detail, colourful, torch.Generator().manual_seed(seed)).to(device)
        groups = [
            {"params": [*net.pyramid], "lr": settings.pixel_rate},
            {"params": [net.colours], "lr": settings.colour_rate},
            {"params": [*net.kernels], "lr": settings.kernel_rate},
            {"params": [net.head], "lr": settings.head_rate},
        ]
        self.optimiser = Adam(groups, settings.betas)

    def output(self) -> Draft:
        return self.network()

    def rate(self, step: int) -> float:
        return min(1, 2.1 - 2 * step / self.steps)

    def loss(self, output: Draft, step: int) -> Tensor:
        settings = self.settings
        logits = (self.shares @ output.palette).permute(2, 0, 1) + self.shade
        colours = (logits if output.tile is None else logits + output.tile).sigmoid()
        views = self._lettered_views(colours, len(self.targets) - self.bare)
        if self.bare:
            views = torch.cat([self._bare_views(colours, self.bare), views])
        views = views + settings.noise * torch.randn(views.shape, generator=self.generator, device=views.device)
        mismatch = 1 - (self.clip(views.to(self.targets.device)) * self.targets).sum(1).mean().to(views.device)
        if output.tile is None:
            return mismatch
        blotches = F.avg_pool2d(output.tile, BLOTCH).mean(0).var()
        stains = (output.tile - output.tile.mean(0)).var((1, 2)).mean().tanh()
        return mismatch + settings.blotch_weight * blotches + self.stain_weight * stains

    def _uniform(self, count: int, low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(count, 1, 1, generator=self.generator, device=hardware.drawing_device())

    def _grid(self, span: Tensor) -> tuple[Tensor, Tensor]:
        """x and y (N, S, S) of squares around 0, `span` (N, 1, 1) wide, each turned a little."""
        side = torch.linspace(-0.5, 0.5, self.settings.view, device=span.device)
        turn = self._uniform(len(span), -0.2, 0.2)
        cos, sin = span * turn.cos(), span * turn.sin()
        return side * cos - side[:, None] * sin, side * sin + side[:, None] * cos

    def _bare_views(self, colours: Tensor, count: int) -> Tensor:
        u, v = self._grid(self._uniform(count, *map(math.log, self.settings.bare_span)).exp())
        return _repeated(colours, u + self._uniform(count, 0, 1), v + self._uniform(count, 0, 1))

    def _lettered_views(self, colours: Tensor, count: int) -> Tensor:
        _, rows, columns = self.specimen.shape
        x, y = self._grid(self._uniform(count, *map(math.log, self.settings.letter_span)).exp() * self.height)
        x, y = x * (2 / columns) + self._uniform(count, -0.68, 0.68), (y + self._uniform(count, -15, 15)) * (2 / rows)
        u, v = _look_up(self.specimen[:2], x, y, "nearest").unbind(1)  # a mean of two places is neither
        gain, glint, alpha, shadow = _look_up(self.specimen[2:], x, y).split(1, 1)
        albedo = _repeated(colours, u, v).clamp(min=1e-3) ** GAMMA
        letters = (albedo * gain + glint).clamp(1e-4, 1) ** (1 / GAMMA)
        ground = self._uniform(count, 0.05, 0.8)[:, None] + self._uniform(3 * count, -0.05, 0.05).view(count, 3, 1, 1)
        return torch.lerp(ground * (1 - shadow), letters, alpha)


def _look_up(table: Tensor, x: Tensor, y: Tensor, mode: str = "bilinear") -> Tensor:
    """A (C, H, W) table at x and y in [-1, 1], each (N, h, w). Returns (N, C, h, w)."""
    grid = torch.stack([x, y], -1).clamp(-1, 1).flatten(0, 1)
    return (
        F.grid_sample(table[None], grid[None], mode, align_corners=True)[0].unflatten(1, (len(x), -1)).transpose(0, 1)
    )


def _repeated(tile: Tensor, u: Tensor, v: Tensor) -> Tensor:
    """A (C, T, T) tile, repeated over the plane, at u and v in tiles."""
    closed, half = F.pad(tile[None], (0, 1, 0, 1), "circular")[0], 0.5 / tile.shape[-1]
    return _look_up(closed, (u - half) % 1 * 2 - 1, (v - half) % 1 * 2 - 1)
