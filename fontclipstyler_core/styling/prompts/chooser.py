"""The chooser: a small network from a prompt's CLIP embeddings to a recipe. It knows meanings, not spellings."""

from functools import cache
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor, nn

from fontclipstyler_core.files import WEIGHTS
from fontclipstyler_core.settings import SHAPES
from fontclipstyler_core.styling.material import FINISHES
from fontclipstyler_core.styling.prompts.targets import AS_IT_IS, embed_prompt, embed_words
from fontclipstyler_core.styling.prompts.wording import without_code
from fontclipstyler_core.styling.recipe import COLOURS, SWATCHES, Recipe
from fontclipstyler_core.styling.render.patterns import PATTERNS
from fontclipstyler_core.styling.render.pieces import PIECES
from fontclipstyler_core.styling.style import Style

FILE = WEIGHTS / "chooser.safetensors"
WIDTH = 640
LOOKS = 2  # weighted means of the words: one can attend to the material, and one to its colour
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
        self.attention = nn.Sequential(nn.Linear(2 * 512 + 1, 96), nn.GELU(), nn.Linear(96, LOOKS))
        self.trunk = nn.Sequential(nn.Dropout(0.25), nn.Linear((1 + LOOKS) * 512, WIDTH))
        self.known = nn.ModuleDict({name: nn.Embedding(len(answers), WIDTH) for name, answers in ANSWERS.items()})
        self.heads = nn.ModuleDict(
            {
                name: nn.Sequential(nn.GELU(), nn.Dropout(0.3), nn.Linear(WIDTH, len(answers)))
                for name, answers in ANSWERS.items()
            }
        )

    def start(self, prompts: Tensor, words: Tensor) -> Tensor:
        """(N, WIDTH) before any question is answered, from embeddings (N, 512) and (N, L, 512), padded with zeros.

        In a long brief, the client and the mood drown the material in CLIP's one embedding. Its words keep it.
        """
        padding = (words == 0).all(2, keepdim=True)
        prompts, words = ((embeddings - self.mean) / self.deviation for embeddings in (prompts, words))
        places = (torch.arange(words.shape[1]) / 4).clamp(max=3).expand(len(words), -1)[..., None]
        scores = self.attention(torch.cat([words, prompts[:, None].expand_as(words), places], 2))
        looks = scores.masked_fill(padding, -torch.inf).softmax(1).mT @ words
        return self.trunk(torch.cat([prompts, looks.flatten(1)], 1))

    def told(self, state: Tensor, question: str, answers: Tensor) -> Tensor:
        return state + 0.1 * self.known[question](answers)


@cache
def _chooser() -> Chooser:
    chooser = Chooser()
    chooser.load_state_dict(load_file(FILE))
    return chooser.eval()


@torch.no_grad()
def choose_recipe(subject: Tensor, words: Tensor, shape: str | None = None) -> Recipe:
    """From embeddings as in Targets. `shape` is the one that the user has chosen, if any."""
    chooser, chosen, doubt = _chooser(), dict[str, Any](), 0.0
    state = chooser.start(subject[None], words[None])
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
            chosen[question] = max(float(shares @ torch.tensor(answers)), min(0.8, 1.5 * doubt - 0.3))
    return Recipe(**chosen)


def foresee_style(prompt: str) -> Style:
    """The style that a run on this checked prompt starts from."""
    words, tint = without_code(prompt)
    return (
        choose_recipe(F.normalize(embed_prompt(words, AS_IT_IS), dim=0), embed_words(words)).style().adjusted(tint=tint)
    )
