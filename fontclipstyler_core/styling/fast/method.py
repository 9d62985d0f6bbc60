"""The fast method: CLIP shapes a style on a few specimen letters, and the style is painted on the photo's."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.models import hardware
from fontclipstyler_core.models.clip import image_encoder
from fontclipstyler_core.settings import Dials, FastSettings
from fontclipstyler_core.styling.fast.forms import choose_form, guess_colour
from fontclipstyler_core.styling.fast.stylenet import StyleNet
from fontclipstyler_core.styling.prompts.targets import Targets, colourfulness
from fontclipstyler_core.styling.render import shader
from fontclipstyler_core.styling.render.geometry import Maps, survey
from fontclipstyler_core.styling.style import Style

BLOTCH = 16  # texels: about half a bold stroke's width
SPECIMEN_DIALS = Dials(texture_size=1)


@cache
def _specimen() -> tuple[Line, Tensor]:
    """Bold letters and their maps (1, C, h, w). No photo is needed, so a style holds nothing of one."""
    sheet = Image.new("L", (1120, 340))
    ImageDraw.Draw(sheet).text((560, 170), "RSKOEAGB", 255, ImageFont.load_default(150), "mm", stroke_width=5)
    mask = np.asarray(sheet)
    line = Line.measure(mask, 0, 0, 0.0)
    maps = survey(line, mask, mask, np.arange(mask.shape[1]), np.arange(mask.shape[0]), SPECIMEN_DIALS.spread)
    return line, torch.from_numpy(maps)[None].to(hardware.drawing_device())


class Fast:
    """An Optimisable whose output is a Style."""

    def __init__(self, targets: Targets, settings: FastSettings, dials: Dials, seed: int) -> None:
        self.settings, self.dials = settings, dials
        self.steps, device = settings.steps, hardware.drawing_device()
        self.generator = torch.Generator(device).manual_seed(seed)
        self.form = choose_form(targets.subject)
        # A smooth material has little to show without its letters.
        self.bare = settings.bare if self.form.grain == 1 else settings.bare // 2
        self.targets = torch.stack([targets.material] * self.bare + [targets.letters] * (settings.views - self.bare))
        self.stain_weight = settings.stain_weight * float(np.clip(1 - colourfulness(targets.subject), -0.35, 0.8))
        colour = settings.guess * guess_colour(targets.subject)
        self.network = net = StyleNet(self.form, colour, torch.Generator().manual_seed(seed)).to(device)
        groups = [
            {"params": [*net.pyramid], "lr": settings.pixel_rate},
            {"params": [net.colour, net.profile, net.reflections, net.shape], "lr": settings.colour_rate},
            {"params": [*net.kernels], "lr": settings.kernel_rate},
            {"params": [net.head], "lr": settings.head_rate},
        ]
        self.optimiser = torch.optim.Adam(groups, betas=settings.betas, fused=True)
        self.clip = image_encoder(hardware.fastest_format())

    def output(self) -> Style:
        return replace(self.network(), dials=self.dials)

    def rate(self, step: int) -> float:
        return min(1, 2.1 - 2 * step / self.steps)

    def loss(self, output: Style, step: int) -> Tensor:
        settings, style = self.settings, replace(output, dials=SPECIMEN_DIALS)  # a user's act on the painting alone
        views = torch.cat(
            [self._bare_views(style, self.bare), self._lettered_views(style, len(self.targets) - self.bare)]
        )
        views = views + settings.noise * torch.randn(views.shape, generator=self.generator, device=views.device)
        mismatch = 1 - (self.clip(views.to(self.targets.device)) * self.targets).sum(1).mean().to(views.device)
        blotches = shader.luma(F.avg_pool2d(style.tile, BLOTCH)).var()
        stains = (style.tile - style.tile.mean(0)).var((1, 2)).mean().tanh()
        return mismatch + settings.blotch_weight * blotches + self.stain_weight * stains

    def _uniform(self, count: int, low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(count, 1, 1, generator=self.generator, device=hardware.drawing_device())

    def _grid(self, span: Tensor) -> tuple[Tensor, Tensor]:
        """x and y (N, S, S) of squares around 0, `span` (N, 1, 1) wide, each turned a little."""
        side = torch.linspace(-0.5, 0.5, self.settings.view, device=span.device)
        turn = self._uniform(len(span), -0.2, 0.2)
        cos, sin = span * turn.cos(), span * turn.sin()
        return side * cos - side[:, None] * sin, side * sin + side[:, None] * cos

    def _bare_views(self, style: Style, count: int) -> Tensor:
        u, v = self._grid(self._uniform(count, *map(math.log, self.settings.bare_span)).exp())
        return shader.repeat(style.tile, u + self._uniform(count, 0, 1), v + self._uniform(count, 0, 1)).sigmoid()

    def _lettered_views(self, style: Style, count: int) -> Tensor:
        line, planes = _specimen()
        span = self._uniform(count, *map(math.log, self.settings.letter_span)).exp() * line.height
        x, y = self._grid(span)
        x = x + line.box.x + self._uniform(count, -0.45, 0.45) * line.box.length
        y = y + line.box.y + self._uniform(count, -0.15, 0.15) * line.height
        maps = Maps(*shader.look_up(planes[0], x * 2 / planes.shape[3] - 1, y * 2 / planes.shape[2] - 1).unbind(1))
        maps = maps._replace(u=maps.u + self._uniform(count, 0, 1), v=maps.v + self._uniform(count, 0, 1))
        sharpness = line.stroke_width / 2 * self.settings.view / span
        logits, coverage = shader.body(style, shader.material(style.tile), maps, sharpness, follow=self.form.follow > 0)
        light, opacity = shader.backdrop(style, maps)
        ground = self._uniform(count, 0.05, 0.8)[:, None] + self._uniform(3 * count, -0.05, 0.05).view(count, 3, 1, 1)
        return torch.lerp(ground * (1 - opacity) + light, logits.sigmoid(), coverage)
