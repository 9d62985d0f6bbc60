"""torch's Adam without its class, which takes a second to import a compiler that a run never uses."""

from typing import Any

import torch
from torch.optim.adam import adam


class Adam:
    """Takes groups of "params" with their "lr", as torch.optim.Adam does."""

    def __init__(self, groups: list[dict[str, Any]], betas: tuple[float, float]) -> None:
        self.param_groups, self.betas = groups, betas
        self._state = {
            parameter: (torch.zeros_like(parameter), torch.zeros_like(parameter), parameter.new_zeros(()))
            for group in groups
            for parameter in group["params"]
        }

    def zero_grad(self) -> None:
        for parameter in self._state:
            parameter.grad = None

    @torch.no_grad()
    def step(self) -> None:
        options: dict[str, Any] = {"fused": True, "amsgrad": False, "weight_decay": 0, "eps": 1e-8, "maximize": False}
        for group in self.param_groups:
            if parameters := [parameter for parameter in group["params"] if parameter.grad is not None]:
                gradients = [parameter.grad for parameter in parameters]
                means, squares, steps = map(list, zip(*map(self._state.get, parameters), strict=True))
                rates = {"lr": group["lr"], "beta1": self.betas[0], "beta2": self.betas[1]}
                adam(parameters, gradients, means, squares, [], steps, **options, **rates)
