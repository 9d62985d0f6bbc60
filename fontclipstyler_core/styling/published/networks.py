"""The encoder-decoder StyleNet that both published methods optimise, and the VGG that they compare pictures with."""

from functools import cache
from itertools import pairwise

import torch
import torch.nn.functional as F
from safetensors import safe_open
from torch import Tensor, nn

from fontclipstyler_core import hardware, hub
from fontclipstyler_core.errors import UserError

WIDTHS = (16, 32, 64, 128)
LAYERS = {"vgg16": (20, 27), "vgg19": (22, 31)}  # the ReLUs after conv4_2 and conv5_2, in torchvision's numbering
IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def seeded(network: nn.Module, generator: torch.Generator) -> nn.Module:
    """A network made on the meta device, given torch's usual starting weights from a generator of our own."""
    for layer in network.to_empty(device="cpu").modules():
        if isinstance(layer, nn.GroupNorm):
            layer.reset_parameters()
        if isinstance(layer, nn.Conv2d):
            bound = layer.weight[0].numel() ** -0.5
            for parameter in layer.parameters():
                nn.init.uniform_(parameter, -bound, bound, generator)
    return network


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


class VggFeatures:
    """Pictures (N, 3, H, W) in [0, 1] to their features at some layers: by default conv4_2 and conv5_2."""

    def __init__(self, name: str, taps: tuple[int, ...] = ()) -> None:
        from torchvision.models import get_model  # slow to import

        if name not in LAYERS:
            raise UserError(f"There is no network named {name}. Choose from {', '.join(LAYERS)}.")
        ends = [tap + 1 for tap in taps or LAYERS[name]]
        with torch.device("meta"):
            layers = get_model(name).features[: ends[-1]]
        with safe_open(hub.VGG[name].fetch(), "pt") as file:
            layers.load_state_dict(
                {key: file.get_tensor(f"features.{key}") for key in layers.state_dict()}, assign=True
            )
        layers.requires_grad_(False).to(hardware.device(), memory_format=torch.channels_last)
        self.stages = [layers[start:end] for start, end in pairwise([0, *ends])]
        self.mean, self.deviation = torch.tensor([IMAGENET_MEAN, IMAGENET_DEVIATION], device=hardware.device()).view(
            2, 3, 1, 1
        )

    def __call__(self, pictures: Tensor) -> list[Tensor]:
        features = [(pictures - self.mean) / self.deviation]
        for stage in self.stages:
            features.append(stage(features[-1]))
        return features[1:]


vgg_features = cache(VggFeatures)
