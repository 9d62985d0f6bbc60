"""The chooser: a small network from a prompt's CLIP embedding to a recipe. It knows no words, only their meanings."""

from functools import cache
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from fontclipstyler_core.files import WEIGHTS
from fontclipstyler_core.settings import SHAPES
from fontclipstyler_core.styling.material import FINISHES
from fontclipstyler_core.styling.recipe import COLOURS, SWATCHES, Recipe
from fontclipstyler_core.styling.render.patterns import PATTERNS
from fontclipstyler_core.styling.render.pieces import PIECES

FILE = WEIGHTS / "chooser.safetensors"
WIDTH = 768
# The questions, in the order in which they are answered. Each answer is known to those after it.
ANSWERS: dict[str, tuple] = {
    "shape": SHAPES,
    "pattern": (*PATTERNS, *PIECES),
    "finish": tuple(FINISHES),
    "colour": COLOURS,
    "second": (None, *SWATCHES),
    "mark": (None, *SWATCHES),
    "detail": tuple((np.arange(10) / 9).tolist()),
}
OF_PIECES = {"heaped": tuple(PIECES), "threaded": ("twist", "link", "ball")}


class Chooser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mean, self.deviation = nn.Buffer(torch.zeros(512)), nn.Buffer(torch.ones(512))
        self.trunk = nn.Sequential(nn.Dropout(0.25), nn.Linear(512, WIDTH))
        self.known = nn.ModuleDict({name: nn.Embedding(len(answers), WIDTH) for name, answers in ANSWERS.items()})
        self.heads = nn.ModuleDict(
            {
                name: nn.Sequential(nn.GELU(), nn.Dropout(0.3), nn.Linear(WIDTH, len(answers)))
                for name, answers in ANSWERS.items()
            }
        )

    def start(self, embeddings: Tensor) -> Tensor:
        """(N, WIDTH) from (N, 512), before any question has been answered."""
        return self.trunk((embeddings - self.mean) / self.deviation)

    def told(self, state: Tensor, question: str, answers: Tensor) -> Tensor:
        return state + 0.1 * self.known[question](answers)


@cache
def _chooser() -> Chooser:
    chooser = Chooser()
    chooser.load_state_dict(load_file(FILE))
    return chooser.eval()


@torch.no_grad()
def choose_recipe(subject: Tensor, shape: str | None = None) -> Recipe:
    """For a (512,) CLIP embedding, and the shape if the user has chosen one."""
    chooser, chosen, doubt = _chooser(), dict[str, Any](), 0.0
    state = chooser.start(subject.cpu()[None])
    for question, answers in ANSWERS.items():
        allowed = answers
        if question == "shape" and shape:
            allowed = (shape,)
        if question == "pattern":
            allowed = OF_PIECES.get(chosen["shape"], tuple(PATTERNS))
        scores = chooser.heads[question](state)[0]
        shares = scores.masked_fill(torch.tensor([answer not in allowed for answer in answers]), -torch.inf).softmax(0)
        chosen[question] = answers[int(shares.argmax())]
        state = chooser.told(state, question, shares.argmax()[None])
        if question == "pattern":
            doubt = 1 - float(shares.max())
        if question == "detail":  # the less sure the pattern, the more is left to CLIP
            chosen[question] = max(float(shares @ torch.tensor(answers)), min(1.0, 1.6 * doubt - 0.25))
    return Recipe(**chosen)
