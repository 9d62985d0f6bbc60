"""The kinds of letter that StyleNet can start from. A short run cannot get from one to another by gradients."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import torch
from torch import Tensor

from fontclipstyler_core.models.clip import embed_sentences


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
        "lichen, raspberries, gravel, confetti, a heap of tiny sweets, fog, steam, fallen petals, a shaggy carpet, "
        "beads, grapes",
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
# From grey, CLIP can settle on the opposite of the colour that was asked for, so a run starts from a guess.
COLOURS = {
    "red": ((0.8, 0.12, 0.12), "blood, tomatoes, a ruby, cherries"),
    "orange": ((0.95, 0.5, 0.1), "a blaze, a flame, carrots, a pumpkin"),
    "yellow": ((0.95, 0.82, 0.15), "lemons, bananas, sulphur, butter"),
    "green": ((0.2, 0.6, 0.15), "a lawn, ferns, a hedge, cucumbers"),
    "blue": ((0.12, 0.3, 0.8), "a sapphire, the deep sea, electricity, cobalt"),
    "pale blue": ((0.6, 0.8, 0.93), "a glacier, clear water, frost, the sky"),
    "turquoise": ((0.15, 0.7, 0.68), "verdigris, a lagoon"),
    "purple": ((0.5, 0.2, 0.7), "violets, plums, an aubergine"),
    "pink": ((0.95, 0.5, 0.68), "flamingos, bubble gum, ham"),
    "brown": ((0.42, 0.26, 0.13), "mud, walnuts, timber, cocoa"),
    "beige": ((0.82, 0.7, 0.52), "twine, cardboard, bread, straw"),
    "white": ((0.92, 0.92, 0.92), "milk, salt, a sheet of paper, a snowman"),
    "gray": ((0.5, 0.5, 0.5), "steel, cement, graphite, ash, silver"),
    "black": ((0.1, 0.1, 0.1), "coal, tar, ink, midnight"),
}
COLOURED = ("{}", "{} stone", "{} liquid", "{} fabric", "{} light")
RIDGE = 0.15
# A smooth form that leads the next by less than the first gets up to the second share of the material's pattern back.
CLEAR_LEAD, MAX_DOUBT = 0.25, 0.7


def _regression(groups: list[list[str]], answers: Tensor) -> Callable[[Tensor], Tensor]:
    """From an embedding to a mix of the groups' answers. Nearest neighbours do badly: "fire" is near everything."""
    embedded = embed_sentences([example for group in groups for example in group]).cpu()
    labels = answers.repeat_interleave(torch.tensor([len(group) for group in groups]), 0)
    centred = embedded - embedded.mean(0)
    weights = centred.T @ torch.linalg.solve(
        centred @ centred.T + RIDGE * torch.eye(len(labels)), labels - labels.mean(0)
    )
    return lambda subject: (subject.cpu() - embedded.mean(0)) @ weights + labels.mean(0)


@cache
def _form_scores() -> Callable[[Tensor], Tensor]:
    return _regression([form.examples.split(", ") for form in FORMS.values()], torch.eye(len(FORMS)))


@cache
def _colour_logits() -> Callable[[Tensor], Tensor]:
    groups = [[*(t.format(name) for t in COLOURED), *things.split(", ")] for name, (_, things) in COLOURS.items()]
    return _regression(groups, torch.tensor([rgb for rgb, _ in COLOURS.values()]).logit())


def choose_form(subject: Tensor) -> Form:
    """The form that suits a (512,) CLIP embedding."""
    (best, second), (index, _) = _form_scores()(subject).topk(2)
    form, doubt = list(FORMS.values())[index], MAX_DOUBT * max(0.0, 1 - float(best - second) / CLEAR_LEAD)
    if form.halo:  # a pattern would put out its light
        return form
    return replace(form, texture=form.texture + doubt * (1 - form.texture), grain=form.grain + doubt * (1 - form.grain))


def guess_colour(subject: Tensor) -> Tensor:
    """(3,) sRGB logits for a (512,) CLIP embedding."""
    return _colour_logits()(subject)
