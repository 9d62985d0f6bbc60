"""Neural style transfer for glyphs: move their outlines until their VGG Gram matrices are the design's."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from fontclipstyler_core.fonts.transfer.tiles import TILE
from fontclipstyler_core.models import hardware
from fontclipstyler_core.models.vgg import vgg_features
from fontclipstyler_core.settings import GramSettings

TAPS = (3, 8, 11)  # VGG-16's ReLUs after conv1_2, conv2_2 and conv3_1; deeper ones know letters, not strokes
BATCH = 10


class Gram:
    """Its output is (N, 1, S, S): how far each glyph's outline moves outwards, in a full tile's pixels.

    glyphs: (N, S, S) depths. design, matched: (h, w) depths of the same Latin letters in the design, and in the font
    matched to it. The paper aims at the design's Gram matrices. We add only their difference from the matched
    font's, since the rest says that the sheet is Latin, and turns kanji into alphabet soup.
    """

    def __init__(self, glyphs: np.ndarray, design: np.ndarray, matched: np.ndarray, settings: GramSettings) -> None:
        self.settings, device = settings, hardware.device()
        self.glyphs = torch.from_numpy(glyphs).to(device)[:, None]
        self.batches = [slice(start, start + BATCH) for start in range(0, len(glyphs), BATCH)]
        self.steps = settings.steps * len(self.batches)
        self.vgg = vgg_features("vgg16", TAPS)
        self.offsets = [torch.zeros_like(self.glyphs[batch], requires_grad=True) for batch in self.batches]
        self.optimiser = torch.optim.Adam(self.offsets, settings.rate, betas=(0.8, 0.95), eps=1e-10)
        with torch.no_grad():
            ours, theirs = (self._grams(torch.from_numpy(row).to(device)[None, None])[0] for row in (matched, design))
            self.shifts = [wanted - have for wanted, have in zip(theirs, ours, strict=True)]
            self.starts = [self._grams(self.glyphs[batch]) for batch in self.batches]

    def _grams(self, depths: Tensor) -> tuple[list[Tensor], Tensor]:
        """Gram matrices (N, C, C) for each unit of outline, and the deepest features."""
        ink = (depths * (2.5 * self.settings.side / TILE)).sigmoid()
        outline = (ink * (1 - ink)).sum((1, 2, 3)).view(-1, 1, 1).detach() + 1
        pictures = (1 - ink).expand(-1, 3, -1, -1)
        layers = self.vgg(pictures.contiguous(memory_format=torch.channels_last))
        with torch.no_grad():
            blanks = self.vgg(torch.ones_like(pictures[:1]))
        marks = [(layer - blank).flatten(2) for layer, blank in zip(layers, blanks, strict=True)]
        return [mark @ mark.transpose(1, 2) / outline for mark in marks], layers[-1]

    def _smoothed(self, offsets: Tensor) -> Tensor:
        once = F.avg_pool2d(offsets, 3, 1, 1)
        return (once + 5 * F.avg_pool2d(once, 5, 1, 2)) / 6

    def output(self) -> Tensor:
        return self._smoothed(torch.cat(self.offsets))

    def rate(self, step: int) -> float:
        return min(1, 1.6 - 1.5 * step / self.steps)

    def loss(self, output: Tensor, step: int) -> Tensor:
        turn = step % len(self.batches)
        grams, content = self._grams(self.glyphs[self.batches[turn]] + self._smoothed(self.offsets[turn]))
        first_grams, first_content = self.starts[turn]
        style = sum(
            (gram - first - self.settings.share * shift).square().sum((1, 2)) / first.square().sum((1, 2)).clamp(1e-6)
            for gram, first, shift in zip(grams, first_grams, self.shifts, strict=True)
        )
        drift = (content - first_content).square().mean((1, 2, 3)) / first_content.square().mean()
        return (style + self.settings.content_weight * drift).mean()
