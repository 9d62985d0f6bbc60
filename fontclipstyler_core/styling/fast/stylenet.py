"""StyleNet: the parameters that CLIP moves, and the style that they make."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fontclipstyler_core.styling.fast.forms import Form
from fontclipstyler_core.styling.render.shader import luma
from fontclipstyler_core.styling.style import MATCAP_SIZE, PROFILE_STOPS, SHAPE, Style

TILE = 128  # texels: about one view's worth, so that every step reaches all of them
LEVELS = 5  # each twice the size of the last, up to TILE
WIDTH, NOISE = 24, 8  # the generator's channels, and those of its fixed input at each level
GENERATOR_GAIN, PYRAMID_GAIN = 0.3, 0.5
DECAY = 0.8  # each finer level of the pyramid counts for this much less, as in natural pictures
FLAME_BRIGHTNESS = 0.4
FLAME_SATURATION = 3.8  # in logits: orange at this strength runs from deep red to yellow as it brightens
# Roughly a square root of natural images' colour covariance: a step changes brightness most, and hue least.
COLOUR_BASIS = ((0.9, 0.32, 0.08), (0.93, 0.0, -0.18), (0.93, -0.32, 0.11))


def wrapped(planes: Tensor) -> Tensor:
    return F.pad(planes, (1, 1, 1, 1), "circular")


def doubled(planes: Tensor) -> Tensor:
    """(1, C, H, W) at twice the size, with edges that still meet."""
    return F.interpolate(wrapped(planes), scale_factor=2, mode="bilinear")[..., 2:-2, 2:-2]


def studio(form: Form) -> Tensor:
    """(MATCAP_SIZE, MATCAP_SIZE) logits: a ball of this form, lit from the upper left."""
    y, x = torch.meshgrid(*[torch.linspace(-1, 1, MATCAP_SIZE)] * 2, indexing="ij")
    diffuse = -0.6 * x - 1.0 * y - 0.9 * (x * x + y * y)
    # A stroke curves only one way, so a highlight that is to run along it must be an arc on the ball.
    radius, facing = x.hypot(y), -(0.6 * x + 0.8 * y) / x.hypot(y)
    highlight = torch.exp(-((radius - 0.5) ** 2) / 0.008) * (4.5 * facing.clamp(min=0) + 0.9 * (-facing).clamp(min=0))
    horizon = y + 0.45 * x
    sky = 1.5 * torch.exp(-((horizon + 0.15) ** 2) / 0.06) + 1.4 * torch.exp(-((horizon - 0.8) ** 2) / 0.03)
    street = 2.2 * torch.exp(-((horizon - 0.3) ** 2) / 0.03) + 1.0 * torch.exp(-((horizon + 0.75) ** 2) / 0.02)
    return form.diffuse * diffuse + form.gloss * highlight + form.mirror * (sky - street)


class StyleNet(nn.Module):
    """A small convolutional generator, whose shared weights learn from every view, plus a pyramid of free pixels."""

    def __init__(self, form: Form, colour: Tensor, generator: torch.Generator) -> None:
        super().__init__()

        def random(*shape: int) -> Tensor:
            return torch.randn(shape, generator=generator)

        sizes = [TILE >> k for k in range(LEVELS - 1, -1, -1)]
        inputs = [NOISE] + [NOISE + WIDTH] * (LEVELS - 2)
        self.form = form
        self.noise = nn.ParameterList(nn.Parameter(random(1, NOISE, s, s), requires_grad=False) for s in sizes[:-1])
        self.kernels = nn.ParameterList(random(WIDTH, count, 3, 3) / (27 * count) ** 0.5 for count in inputs)
        self.head = nn.Parameter(random(3, WIDTH, 3, 3) * 0.02)
        self.pyramid = nn.ParameterList(torch.zeros(1, 3, s, s) for s in sizes)
        self.colour = nn.Parameter(colour.clone())
        self.profile = nn.Parameter(torch.zeros(3, 3))
        self.reflections = nn.Parameter(torch.zeros(1, 3, 5, 5))
        self.shape = nn.Parameter(torch.zeros(len(SHAPE)))
        self.basis = nn.Buffer(torch.tensor(COLOUR_BASIS))
        self.studio = nn.Buffer(studio(form))
        self.core = nn.Buffer(form.core * (torch.linspace(0, 1, PROFILE_STOPS) ** 2 - 0.15))
        self.start = nn.Buffer(torch.tensor([float(getattr(form, name)) for name in SHAPE]))

    def texture(self) -> Tensor:
        """(3, TILE, TILE), in the colour basis."""
        features = self.noise[0]
        for level, (noise, kernel) in enumerate(zip(self.noise, self.kernels, strict=True)):
            stacked = torch.cat([noise, doubled(features)], 1) if level else noise
            features = F.leaky_relu(F.instance_norm(F.conv2d(wrapped(stacked), kernel)), 0.2)
        woven = doubled(F.conv2d(wrapped(features), self.head)) * GENERATOR_GAIN
        free = self.pyramid[0]
        for k in range(1, LEVELS):
            free = doubled(free) + self.pyramid[k] * DECAY**k
        planes = woven + PYRAMID_GAIN * free
        if self.form.grain < 1:
            planes = torch.lerp(doubled(doubled(doubled(F.avg_pool2d(planes, 8)))), planes, self.form.grain)
        return planes[0]

    def forward(self) -> Style:
        def rgb(planes: Tensor) -> Tensor:
            return torch.einsum("ij,j...->i...", self.basis, planes)

        tile = rgb(self.texture()) * self.form.texture + self.colour.view(3, 1, 1)
        if self.form.flames:  # CLIP knows fire against the night, and would paint the night too: it picks only the hue
            mean = tile.mean((1, 2), keepdim=True)
            hue = FLAME_SATURATION * F.normalize(mean - mean.mean(), dim=0, eps=0.05)
            tile = tile - mean + hue - luma(hue) + FLAME_BRIGHTNESS
        profile = F.interpolate(self.profile[None], PROFILE_STOPS, mode="linear", align_corners=True)[0]
        reflections = F.interpolate(self.reflections, MATCAP_SIZE, mode="bicubic", align_corners=True)[0]
        mean = tile.mean((1, 2))
        return Style(
            tile=tile,
            profile=0.3 * rgb(profile) + self.core,
            matcap=0.3 * self.form.diffuse * rgb(reflections) + self.studio,
            halo=2 * (mean - mean.mean()) + 0.3 - 1.6 * self.form.flames,
            shape=self.start * (0.4 * self.shape.tanh()).exp(),
        )
