"""Starting weights from a run's own generator, never from the global seed."""

import torch
from torch import nn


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
