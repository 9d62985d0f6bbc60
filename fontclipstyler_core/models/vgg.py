"""The VGG that the published methods and font transfer compare pictures with."""

from functools import cache
from itertools import pairwise

import torch
from safetensors import safe_open
from torch import Tensor

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.models import hardware, hub

LAYERS = {"vgg16": (20, 27), "vgg19": (22, 31)}  # the ReLUs after conv4_2 and conv5_2, in torchvision's numbering
IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # mean and deviation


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
        self.mean, self.deviation = torch.tensor(IMAGENET, device=hardware.device()).view(2, 3, 1, 1)

    def __call__(self, pictures: Tensor) -> list[Tensor]:
        features = [(pictures - self.mean) / self.deviation]
        for stage in self.stages:
            features.append(stage(features[-1]))
        return features[1:]


vgg_features = cache(VggFeatures)
