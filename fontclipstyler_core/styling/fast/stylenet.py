"""StyleNet: the parameters that CLIP moves, and the style that they make."""

from dataclasses import dataclass, replace

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fontclipstyler_core.styling.material import as_saved
from fontclipstyler_core.styling.style import Style

TILE = 128  # texels: about one view's worth, so that every step reaches all of them
LEVELS = 5  # each twice the size of the last, up to TILE
WIDTH, NOISE = 24, 8  # the generator's channels, and those of its fixed input at each level
GENERATOR_GAIN, PYRAMID_GAIN = 0.3, 0.5
DECAY = 0.8  # each finer level of the pyramid counts for this much less, as in natural pictures
PLAIN_BELOW = 0.2  # a recipe with less detail than this gets no tile at all
LEEWAY = 0.25  # logits by which CLIP may move a colour of a recipe that has no detail
# Roughly a square root of natural images' colour covariance: a step changes brightness most, and hue least.
COLOUR_BASIS = ((0.9, 0.32, 0.08), (0.93, 0.0, -0.18), (0.93, -0.32, 0.11))


@dataclass(frozen=True, eq=False)
class Draft:
    """A style whose colours are still on the device."""

    start: Style
    palette: Tensor  # as in Material
    tile: Tensor | None  # (3, TILE, TILE)

    def detach(self) -> "Draft":
        return Draft(self.start, self.palette.detach(), None if self.tile is None else self.tile.detach())

    def style(self) -> Style:
        tile = None if self.tile is None else as_saved(self.tile.permute(1, 2, 0).cpu().numpy())
        material = replace(self.start.material, palette=as_saved(self.palette.cpu().numpy()), tile=tile)
        return replace(self.start, material=material)


def wrapped(planes: Tensor) -> Tensor:
    return F.pad(planes, (1, 1, 1, 1), "circular")


def doubled(planes: Tensor) -> Tensor:
    """(1, C, H, W) at twice the size, with edges that still meet."""
    return F.interpolate(wrapped(planes), scale_factor=2, mode="bilinear")[..., 2:-2, 2:-2]


class StyleNet(nn.Module):
    """A small convolutional generator, whose shared weights learn from every view, plus a pyramid of free pixels.

    They add detail to a recipe's style. `detail` and `colourful` are from 0 to 1: how much, and how much in hue.
    """

    def __init__(self, start: Style, detail: float, colourful: float, generator: torch.Generator) -> None:
        super().__init__()

        def random(*shape: int) -> Tensor:
            return torch.randn(shape, generator=generator)

        sizes = [TILE >> k for k in range(LEVELS - 1, -1, -1)]
        inputs = [NOISE] + [NOISE + WIDTH] * (LEVELS - 2)
        self.start, self.detail = start, detail
        self.noise = nn.ParameterList(nn.Parameter(random(1, NOISE, s, s), requires_grad=False) for s in sizes[:-1])
        self.kernels = nn.ParameterList(random(WIDTH, count, 3, 3) / (27 * count) ** 0.5 for count in inputs)
        self.head = nn.Parameter(random(3, WIDTH, 3, 3) * 0.02)
        self.pyramid = nn.ParameterList(torch.zeros(1, 3, s, s) for s in sizes)
        self.colours = nn.Parameter(torch.zeros(3, 3))  # changes to the palette's low end, its high end and its mark
        self.palette = nn.Buffer(torch.from_numpy(start.material.palette))
        share = torch.linspace(0, 1, len(self.palette) - 1)
        body = torch.stack([1 - share, share], 1) if detail >= PLAIN_BELOW else torch.full((len(share), 2), 0.5)
        self.stops = nn.Buffer(torch.block_diag(body, torch.ones(1, 1)))
        self.basis = nn.Buffer(torch.tensor(COLOUR_BASIS) * torch.tensor([1, colourful, colourful]))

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
        planes = (woven + PYRAMID_GAIN * free)[0]
        return planes - planes.mean((1, 2), keepdim=True)

    def forward(self) -> Draft:
        leeway = LEEWAY + 1.2 * self.detail
        palette = self.palette + leeway * self.stops @ (self.colours.tanh() @ self.basis.T)
        if self.detail < PLAIN_BELOW:
            return Draft(self.start, palette, None)
        return Draft(self.start, palette, self.detail * torch.einsum("ij,j...->i...", self.basis, self.texture()))
