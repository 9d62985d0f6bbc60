"""The encoder-decoder StyleNet that both published methods optimise."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fontclipstyler_core.models.seeding import seeded

WIDTHS = (16, 32, 64, 128)


class ResidualBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.shortcut = nn.Conv2d(inputs, outputs, 1)
        self.layers = nn.Sequential(
            *(nn.Conv2d(inputs, outputs, 3, padding=1), nn.InstanceNorm2d(outputs), nn.ReLU(inplace=True)),
            *(nn.Conv2d(outputs, outputs, 3, padding=1), nn.InstanceNorm2d(outputs), nn.ReLU(inplace=True)),
        )

    def forward(self, features: Tensor) -> Tensor:
        return self.shortcut(features) + self.layers(features)


class EncoderDecoder(nn.Module):
    """A residual U-Net with three downsamplings, from (1, 3, S, S) in [0, 1] to the same."""

    def __init__(self, generator: torch.Generator) -> None:
        super().__init__()
        pairs = list(zip(WIDTHS, WIDTHS[1:], strict=False))
        with torch.device("meta"):  # torch's own starting weights would come from the global seed
            self.stem = nn.Sequential(nn.Conv2d(3, WIDTHS[0], 1), ResidualBlock(WIDTHS[0], WIDTHS[0]))
            self.down = nn.ModuleList(nn.Sequential(nn.Conv2d(a, b, 4, 2, 1), ResidualBlock(b, b)) for a, b in pairs)
            self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in pairs[::-1])
            self.up = nn.ModuleList(ResidualBlock(2 * a, a) for a, _ in pairs[::-1])
            self.head = nn.Conv2d(WIDTHS[0], 3, 1)
        seeded(self, generator)

    def forward(self, picture: Tensor) -> Tensor:
        skips = [self.stem(picture)]
        for stage in self.down:
            skips.append(stage(skips[-1]))
        features = skips.pop()
        for narrow, stage in zip(self.narrow, self.up, strict=True):
            enlarged = F.interpolate(narrow(features), scale_factor=2, mode="bilinear")
            features = stage(torch.cat([enlarged, skips.pop()], 1))
        return self.head(features).sigmoid()
