"""The kinds of letter that StyleNet can start from. A short run cannot get from one to another by gradients."""

from dataclasses import dataclass, replace
from functools import cache

import torch
from torch import Tensor

from fontclipstyler_core.styling.clip import embed_sentences


@dataclass(frozen=True, kw_only=True)
class Form:
    """Starting amounts, named as in style.SHAPE. An amount of 0 stays 0; the others are then learned."""

    examples: str  # never matched as words: CLIP places a prompt, or a picture, among their embeddings
    texture: float = 1  # the contrast of the material
    grain: float = 1  # the share of it that is fine detail
    diffuse: float = 0.8
    gloss: float = 0.06  # a highlight
    mirror: float = 0  # reflected surroundings
    core: float = 0  # how much brighter the spine is than the edge
    dome: float = 0.3
    bevel: float = 0.4
    bump: float = 0.08
    swell: float = 0.3
    ragged: float = 0.15
    flames: float = 0
    halo: float = 0
    shadow: float = 0.6
    follow: float = 0
    hue: tuple[float, float, float] = (0.7, 0.0, -0.7)  # of any flames, in logits


# fmt: off
FORMS = {
    "solid": Form(
        examples="granite, plywood, corroded iron, tarmac, tweed cloth, alligator hide, toast, a lemon, sandstone, "
        "cardboard, quartz, a motherboard, paving stones, sausage, a church window, sea water, frost, cork, "
        "a gemstone, salmon, an old wall, a melon, butter, grey steel plate",
    ),
    "flat": Form(
        examples="a comic book drawing, an ink illustration, a vector graphic, an oil painting, polka dots, crayon, "
        "a checkerboard, retro 8-bit game, street art, a galaxy, a sunset, pop art, paisley print, plain red",
        diffuse=0, gloss=0, dome=0, bevel=0, bump=0, ragged=0, shadow=0.25,
    ),
    "heaped": Form(
        examples="fluffy fur, grass, daisies, a hedge, shaving foam, a pile of nuts, cotton wool, down feathers, "
        "lichen, raspberries, gravel, confetti, a heap of tiny sweets, fog, steam, fallen petals, a shaggy carpet",
        gloss=0, dome=0.55, bevel=0, swell=0.1, ragged=0.9, shadow=0.7,
    ),
    "strand": Form(
        examples="twisted cord, yarn, noodles, twigs, electric cables, plaited hair, reeds, a chain, vines, twine",
        dome=0.8, bevel=0, diffuse=1.1, ragged=0.35, swell=0.2, follow=1,
    ),
    "metal": Form(
        examples="shiny silver, gleaming brass, a mirror, stainless steel, mercury, golden, melted bronze, "
        "platinum, a foil balloon, gold bullion, melting silver",
        texture=0.25, grain=0.3, gloss=0.35, mirror=1, dome=0.75, bevel=0.25, bump=0.1, ragged=0,
    ),
    "glossy": Form(
        examples="maple syrup, caramel, jelly, shiny plastic, ketchup, gummy sweets, blown glass, wet nail polish, "
        "fudge sauce, bubble gum, amber, toothpaste",
        texture=0.3, grain=0.5, gloss=0.8, diffuse=1.1, mirror=0.15, dome=0.9, bevel=0, bump=0.1, swell=0.4,
    ),
    "tube": Form(
        examples="a neon sign, glowing green tubes, a blue laser, fluorescent lamps, a lightsaber, red LED glow",
        texture=0.1, grain=0.2, diffuse=0, gloss=0, core=4, dome=0, bevel=0, bump=0,
        swell=0.1, ragged=0, halo=1, shadow=0,
    ),
    "glowing": Form(
        examples="magma, hot embers, electric sparks, a thunderbolt, plasma, fireworks, bioluminescence",
        diffuse=0.3, gloss=0, core=0.4, bevel=0, bump=0.05, ragged=0.3, halo=0.6, shadow=0,
    ),
    "burning": Form(
        examples="flames, a blaze, burning, a bonfire, an inferno, a green ghostly flame, on fire",
        texture=0.9, grain=0.65, diffuse=0, gloss=0, core=2.4, dome=0, bevel=0, bump=0, swell=0.05, ragged=0.15,
        flames=1, halo=0.55, shadow=0,
    ),
}
# fmt: on
RIDGE = 0.15
# A flame's hue hardly moves once a run has begun, and from grey CLIP is as pleased with violet as with orange.
HUES = {"": Form.hue, "blue ": (-0.7, 0.0, 0.7), "green ": (-0.4, 0.7, -0.4), "purple ": (0.3, -0.7, 0.5)}


@cache
def _classifier() -> tuple[Tensor, Tensor]:
    """Ridge regression from an embedding to the forms. Nearest neighbours do badly: "fire" is near everything."""
    groups = [form.examples.split(", ") for form in FORMS.values()]
    embedded = embed_sentences([example for group in groups for example in group]).cpu()
    labels = torch.eye(len(groups)).repeat_interleave(torch.tensor([len(group) for group in groups]), 0)
    centred = embedded - embedded.mean(0)
    weights = centred.T @ torch.linalg.solve(
        centred @ centred.T + RIDGE * torch.eye(len(labels)), labels - labels.mean(0)
    )
    return weights, labels.mean(0) - embedded.mean(0) @ weights


def choose_form(subject: Tensor) -> Form:
    """The form that suits a (512,) CLIP embedding."""
    weights, bias = _classifier()
    form = list(FORMS.values())[int((subject.cpu() @ weights + bias).argmax())]
    return replace(form, hue=list(HUES.values())[int((_flames() @ subject.cpu()).argmax())]) if form.flames else form


@cache
def _flames() -> Tensor:
    sentences = [f"{colour}{fire}" for colour in HUES for fire in ("fire", "flames")]
    return embed_sentences(sentences).cpu().unflatten(0, (len(HUES), 2)).mean(1)
