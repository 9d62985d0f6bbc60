"""CycleGAN with WGAN-GP between plain glyphs and a design's, one glyph to a picture.

A picture is a glyph's depth, scaled and cut off at -1 and 1. The paper gives no architecture.
"""

import copy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import writing
from fontclipstyler_core.models import hardware
from fontclipstyler_core.models.seeding import seeded
from fontclipstyler_core.settings import CycleSettings

RANGE = 8  # the depth, in a full tile's pixels, at which a picture is 1


class Translator(nn.Module):
    """It adds to its input, and starts by adding nothing, so a run that is stopped early is the matched font."""

    def __init__(self) -> None:
        super().__init__()

        def layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
            return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, 1), nn.GroupNorm(4, outputs), nn.ReLU())

        self.near, self.far = layer(1, 24, 4, 2), layer(24, 48, 4, 2)
        self.blocks = nn.ModuleList(layer(48, 48) for _ in range(3))
        self.back, self.merge = nn.Conv2d(48, 24, 1), layer(24, 24)
        self.head = nn.Conv2d(24, 4, 3, padding=1)

    def forward(self, pictures: Tensor) -> Tensor:
        near = self.near(pictures)
        far = self.far(near)
        for block in self.blocks:
            far = far + block(far)
        merged = self.merge(near + F.interpolate(self.back(far), scale_factor=2))
        change = F.pixel_shuffle(self.head(merged), 2)
        change = F.avg_pool2d(F.avg_pool2d(change, 2, 1, 1), 2, 1)  # or the shuffle's checkerboard would fray the edges
        return pictures + change


def _critic() -> nn.Module:
    """Of patches, and without the batch statistics that a gradient penalty forbids."""
    layers = [(nn.Conv2d(a, b, 4, 2, 1), nn.LeakyReLU(0.2)) for a, b in ((1, 16), (16, 32), (32, 64))]
    return nn.Sequential(*(part for layer in layers for part in layer), nn.Conv2d(64, 1, 3, padding=1))


def pictures_of(depths: np.ndarray) -> Tensor:
    return (torch.from_numpy(depths).to(hardware.device())[:, None] / RANGE).clamp(-1, 1)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The output of a step: the translator towards the design."""

    translator: Translator

    def detach(self) -> "Snapshot":
        return Snapshot(copy.deepcopy(self.translator).requires_grad_(False))

    def offsets(self, depths: np.ndarray) -> Tensor:
        """(N, 1, S, S): how far the outlines move outwards, in a full tile's pixels."""
        pictures = pictures_of(depths)
        return (self.translator(pictures) - pictures) * RANGE


class CycleGan:
    """An Optimisable. plain, designed: (N, S, S) depths of the two domains."""

    def __init__(self, plain: np.ndarray, designed: np.ndarray, settings: CycleSettings, seed: int) -> None:
        self.settings, self.domains, self.done = settings, (pictures_of(plain), pictures_of(designed)), 0
        self.generator = torch.Generator().manual_seed(seed)
        with torch.device("meta"):
            self.translators, self.critics = (
                nn.ModuleList([Translator(), Translator()]),
                nn.ModuleList([_critic(), _critic()]),
            )
        for networks in (self.translators, self.critics):
            seeded(networks, self.generator).to(hardware.device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
        for name, parameter in self.translators.named_parameters():
            if ".head." in name:
                nn.init.zeros_(parameter)
        # The glyphs come from a running mean of the weights, since a GAN's own swing from step to step.
        self.mean = AveragedModel(self.translators[0], multi_avg_fn=get_ema_multi_avg_fn(0.99))
        self.optimiser, self.critics_optimiser = (
            torch.optim.Adam(networks.parameters(), settings.rate, settings.betas, fused=True)
            for networks in (self.translators, self.critics)
        )

    @property
    def steps(self) -> int:
        return max(self.settings.steps - self.done, 0)

    def output(self) -> Snapshot:
        return Snapshot(self.mean.module)  # type: ignore[arg-type]

    def rate(self, step: int) -> float:
        return 1

    def _draw(self, domain: Tensor) -> Tensor:
        chosen = torch.randint(len(domain), (self.settings.batch,), generator=self.generator)
        return domain[chosen].roll(torch.randint(-2, 3, (2,), generator=self.generator).tolist(), (2, 3))

    def loss(self, output: Snapshot, step: int) -> Tensor:
        """Update the critics (eq. 9), and return the translators' loss (eq. 8)."""
        self.mean.update_parameters(self.translators[0])
        reals = [self._draw(domain) for domain in self.domains]
        fakes = [translate(real).clamp(-1.05, 1.05) for translate, real in zip(self.translators, reals, strict=True)]
        self.critics_optimiser.zero_grad()
        for critic, real, fake in zip(self.critics.requires_grad_(True), reals[::-1], fakes, strict=True):
            share = torch.rand(len(real), 1, 1, 1, generator=self.generator).to(real.device)
            between = torch.lerp(real, fake.detach(), share).requires_grad_()
            (slope,) = torch.autograd.grad(critic(between).mean((1, 2, 3)).sum(), between, create_graph=True)
            penalty = (slope.flatten(1).norm(dim=1) - 1).square().mean()
            (critic(fake.detach()).mean() - critic(real).mean() + self.settings.penalty_weight * penalty).backward()
        self.critics_optimiser.step()
        self.critics.requires_grad_(False)
        return sum(  # type: ignore[return-value]
            self.settings.cycle_weight * F.l1_loss(back(fake), real) - critic(fake).mean()
            for back, critic, real, fake in zip(self.translators[::-1], self.critics, reals, fakes, strict=True)
        )

    def _parts(self) -> list:
        return [self.translators, self.mean, self.critics, self.optimiser, self.critics_optimiser]

    def save(self, path: Path, done: int, job: str) -> None:
        with writing(path) as unfinished, unfinished.open("wb") as file:
            torch.save([job, done, self.generator.get_state(), *(p.state_dict() for p in self._parts())], file)

    def resume(self, path: Path, job: str) -> None:
        try:
            saved_job, done, randomness, *states = torch.load(path, map_location="cpu", weights_only=True)
            if saved_job == job:
                for part, state in zip(self._parts(), states, strict=True):
                    part.load_state_dict(state)
                self.generator.set_state(randomness)
        except Exception as error:  # whatever the unpickler makes of another kind of file
            raise UserError(f"{path.name} is not a checkpoint, or it is damaged. Delete it to start again.") from error
        if saved_job != job:
            raise UserError(f"{path.name} is the checkpoint of another design. Delete it to start again.")
        self.done = done
