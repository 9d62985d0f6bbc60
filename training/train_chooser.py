"""Train the chooser on materials.txt. It takes about ten minutes on two cores.

python -m training.train_chooser [--hold-out]
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import dropwhile
from pathlib import Path

import torch
import torch.nn.functional as F
from more_itertools import chunked
from safetensors.torch import save_file
from spellchecker import SpellChecker
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fontclipstyler_core.models.clip import embed_sentences
from fontclipstyler_core.styling.prompts.chooser import ANSWERS, FILE, OF_PIECES, Chooser
from fontclipstyler_core.styling.prompts.wording import words_of
from fontclipstyler_core.styling.recipe import Recipe

Example = tuple[str, Recipe]
TABLE = Path(__file__).with_name("materials.txt")
FIRST_THEME = "luxury"  # the table's things from this one on are moods and trades
PHRASINGS, BURIALS = 20, 6  # of each thing
STEPS, BATCH = 3500, 256
LONGEST, WORDLESS = 12, 40  # words of a prompt that are kept, and examples in a batch that get none


def _table(text: str) -> dict[str, list[str]]:
    return {key: words.split(", ") for key, words in (row.split(": ") for row in " ".join(text.split()).split("; "))}


COLOUR_WORDS = _table("""
    white: white, snow white; ivory: ivory, off-white; cream: cream; silver: silver, light grey; grey: grey, gray;
    slate: dark grey; charcoal: anthracite; black: black, jet black; red: red, bright red, scarlet, cherry red;
    crimson: crimson, dark red, deep red; burgundy: burgundy, maroon, wine red; coral: coral; pink: pink;
    blush: pale pink, pastel pink, baby pink; magenta: magenta, hot pink, fuchsia; rose-gold: rose gold;
    orange: orange, bright orange; peach: peach; amber: amber; copper: copper; tan: tan; sand: beige; brown: brown;
    chocolate: dark brown; bronze: bronze; gold: gold, golden; yellow: yellow, bright yellow;
    butter: pale yellow, warm white; mustard: mustard yellow, ochre; lime: lime green, acid green; green: green;
    olive: olive green; forest: dark green, forest green; emerald: emerald green; mint: mint green, pastel green;
    sage: sage green; teal: teal; turquoise: turquoise, aqua; cyan: cyan, electric blue; ice: pale blue, baby blue;
    sky: light blue, sky blue; blue: blue, cobalt blue, royal blue; navy: navy, dark blue, midnight blue;
    indigo: indigo; purple: purple, violet; plum: dark purple; lilac: lilac, lavender, pastel purple;
    rainbow: rainbow, colourful, colorful, multicolored; pastels: pastel; oil-slick: iridescent""")
COMMON = ("white", "black", "red", "pink", "orange", "gold", "yellow", "green", "blue", "purple")
SHAPE_PHRASES = _table("""
    flat: flat {}, flat 2d {} print, {} with no depth;
    bevelled: bevelled {}, beveled {}, embossed {}, raised {} with chamfered edges;
    inflated: inflated {}, {} balloon, puffy {}, blown up {}, {} pumped full of air, inflatable {};
    extruded: extruded {}, 3d {} block letters, thick {} with deep sides,
        chunky three-dimensional {}, solid blocks of {};
    carved: carved into {}, engraved in {}, chiselled into {}, etched deep in {}, engraved {}, cut into {};
    sticker: {} sticker, {} decal with a white border, die-cut {} sticker;
    dripping: dripping {}, melting {}, {} running down, oozing {}, {} with drips, melted {}, drizzled {};
    snow-capped: snow-covered {}, {} with snow on top, {} with icicles, frozen {}, snowy {}, {} in a winter storm;
    burning: burning {}, {} on fire, flaming {}, {} in flames;
    furry: furry {}, fluffy {} fur, hairy {}, fuzzy {};
    strands: tangled strands of {}, {} wires, {} threads""")
FINISH_WORDS = _table("""
    matte: matte, matt, dull; glossy: glossy, shiny, wet, high-gloss, polished, lacquered; metal: metallic;
    jelly: translucent; glowing: glowing, luminous; pearl: pearlescent""")
PATTERN_WORDS = _table("""
    cracked: cracked; patina: rusty, weathered, peeling; glitter: glittery, sparkling; stripes: striped;
    dots: polka dot; hammered: hammered; marble: marbled; facets: faceted""")
TWO_COLOURED = ("stripes", "dots", "checks", "marble", "streaks", "plaid", "veins", "circuit", "cracked", "blotches")
# fmt: off
FRAMES = (
    "{} letters", "letters made of {}", "made of {}", "{} texture", "{} text effect", "{} lettering", "a {} sign",
    "realistic {}", "beautiful {}, high quality", "{} typography", "elegant {}", "fresh {}", "a photo of {}",
    "{} for a shop front", "{} title for a poster", "{} logo", "{} style", "classic {}", "rich {}, studio lighting",
    "a word written in {}", "lots of {}", "bold {} headline", "{} with soft shadows", "handmade {}", "thick {}",
)
CLIENTS = (
    "bakery", "cafe", "hotel", "bar", "salon", "festival", "museum", "bookshop", "florist", "gym", "restaurant", "bank",
    "boutique", "concert", "children's party", "brewery", "studio", "clinic", "market", "film", "sale", "law firm",
    "surf shop", "tea house", "record shop", "day spa", "barbershop", "wedding", "school", "zoo", "tech startup", "pub",
    "pizzeria", "butcher", "winery", "theatre", "ski lodge", "garden centre", "pet shop", "tattoo parlour", "nightclub",
    "jeweller", "toy store", "food truck", "gallery", "podcast", "video game", "marathon", "charity", "yoga retreat",
    "ice cream parlour", "sushi bar", "steakhouse", "car dealer", "library", "summer camp", "fashion label", "casino",
)
USES = ("sign", "poster", "title", "logo", "banner", "flyer", "shop front", "window", "menu", "cover", "launch", "")
MOODS = (
    "elegant", "cosy", "playful", "vintage", "modern", "premium", "rustic", "dramatic", "soft", "clean", "festive",
    "moody", "retro", "subtle", "warm", "minimal", "cinematic", "friendly", "calm", "cheerful", "understated", "lush",
    "romantic", "heavy", "bright", "smooth", "delicate", "bold", "luxurious", "fresh", "natural", "energetic", "classy",
)
BRIEFS = (
    "{thing} for a {client}", "{mood} {thing} for a {client} {use}", "{client} {use}, {thing}", "{thing}, {mood}",
    "{client} {use}, {mood} {thing}", "{thing}, {mood} {client} {use}", "{mood} {client}, {thing}", "{mood} {thing}",
    "{client} {use} in {thing}, {mood}", "{mood} {thing} {client} {use}", "{thing} with {other}, {client}",
    "{thing} and {other} for a {client}", "{thing} with a hint of {other}",
)
# fmt: on


def labelled() -> list[Example]:
    examples = []
    for row in TABLE.read_text().splitlines():
        if row and not row.startswith("#"):
            head, things = row.split(": ")
            shape, pattern, finish, detail = head.split()
            for thing in things.split(", "):
                name, _, colours = thing.partition("=")
                if colours:
                    match = re.fullmatch(r"([\w-]+)(?:~([\w-]+))?(?:/([\w-]+))?", colours)
                    assert match, thing
                    recipe = Recipe(
                        shape, pattern, finish, match[1], match[2], match[3], ANSWERS["detail"][int(detail)]
                    )
                examples.append((name, recipe))
    return examples


def varied(name: str, recipe: Recipe, names: list[str], rng: random.Random) -> Example:
    """The thing in another colour, shape or finish, and in other words."""

    def pick(table: dict[str, list[str]], keys: tuple[str, ...] = ()) -> tuple[str, str]:
        key = rng.choice(keys or list(table))
        return key, rng.choice(table[key])

    solid = recipe.shape in ("bevelled", "rounded", "extruded") and recipe.finish != "glowing"
    coloured = any(word in name.split() for words in COLOUR_WORDS.values() for word in words)
    if solid and rng.random() < 0.12 and recipe.finish not in ("mirror", "metal"):
        finish, word = pick(FINISH_WORDS)
        name, recipe = f"{word} {name}", replace(recipe, finish=finish)
    elif solid and recipe.pattern == "plain" and rng.random() < 0.15:
        pattern, word = pick(PATTERN_WORDS)
        name, recipe = f"{word} {name}", replace(recipe, pattern=pattern, mark="rust" if word == "rusty" else None)
    if not coloured and rng.random() < 0.42:
        colour, word = pick(COLOUR_WORDS, COMMON if rng.random() < 0.4 else ())
        recipe = replace(recipe, colour=colour, second=None)
        if recipe.pattern == "sprinkles" and colour in ANSWERS["mark"]:
            recipe = replace(recipe, colour="rainbow", mark=colour)
        elif rng.random() < 0.2 and colour in ANSWERS["mark"]:
            other, other_word = pick(COLOUR_WORDS, COMMON)
            word = f"{word} and {other_word}"
            recipe = replace(recipe, mark=other) if recipe.pattern in TWO_COLOURED else replace(recipe, second=other)
        name = f"{word} {name}" if rng.random() < 0.85 else f"{name} in {word}"
    if solid and rng.random() < 0.3:
        shape, phrase = pick(SHAPE_PHRASES)
        name, recipe = phrase.format(name), replace(recipe, shape=shape)
        if shape == "burning":
            recipe = Recipe("burning", "plain", "glowing", "flame")
    if rng.random() < 0.4:  # a brief names the client, the mood or a second thing too, and the first still decides
        others = {"client": CLIENTS, "use": USES, "mood": MOODS, "other": names}
        name = rng.choice(BRIEFS).format(thing=name, **{part: rng.choice(words) for part, words in others.items()})
    elif rng.random() < 0.5:
        name = rng.choice(FRAMES).format(name)
    return name, recipe


def buried(name: str, recipe: Recipe, themes: list[str], rng: random.Random) -> Example:
    """The thing among a theme and ordinary words. A theme suggests a material only when none is named."""

    def ordinary(most: int) -> list[str]:
        return rng.choices(_ordinary_words(), k=rng.randint(0, most))

    about = [*ordinary(2), rng.choice([*themes, *CLIENTS]), *ordinary(1), rng.choice(USES)]
    clauses = [" ".join([*ordinary(1), name]), " ".join(about).strip()]
    return rng.choice(
        ["{0}, {1}", "{1}, {0}", "{0} for a {1}", "{1} with {0}", f"{{1}}, {{0}}, {rng.choice(MOODS)}"]
    ).format(*clauses), recipe


@cache
def _ordinary_words() -> list[str]:
    """Common English words that the table does not have."""
    known = set(words_of(TABLE.read_text() + str(COLOUR_WORDS) + str(SHAPE_PHRASES)))
    frequent = Counter(SpellChecker().word_frequency.dictionary).most_common(9000)[400:]
    return sorted(word for word, _ in frequent if word.isalpha() and not {word, word + "s"} & known)


def colours_alone(rng: random.Random) -> list[Example]:
    """A colour with a shape or a finish, and no material."""
    examples = []
    for colour, words in COLOUR_WORDS.items():
        plain = Recipe("bevelled", "plain", "mirror" if colour in ("gold", "silver", "rose-gold") else "satin", colour)
        for word in words:
            examples += [(word, plain), (f"{word} paint", replace(plain, finish="satin"))]
            examples += [(f"{word} neon", Recipe("neon-tube", "plain", "glowing", colour))]
            examples += [(f"{word} neon outline", Recipe("neon-outline", "plain", "glowing", colour))]
            examples += [(f"{rng.choice(w)} {word}", replace(plain, finish=f)) for f, w in FINISH_WORDS.items()]
            for shape, phrases in SHAPE_PHRASES.items():
                finish = {"burning": "glowing", "furry": "cloth", "flat": "matte"}.get(shape, plain.finish)
                finish = "glossy" if finish == "satin" and shape in ("inflated", "dripping", "sticker") else finish
                examples.append((rng.choice(phrases).format(word), replace(plain, shape=shape, finish=finish)))
    return examples


@dataclass(frozen=True)
class Encoded:
    prompts: Tensor  # (N, 512)
    words: Tensor  # (N, L): rows of the vocabulary, whose first is zeros
    vocabulary: Tensor
    answers: Tensor  # (N, questions)


def encoded(examples: list[Example]) -> Encoded:
    examples = sorted(dict(examples).items(), key=lambda example: len(example[0]))
    assert all(recipe.pattern in OF_PIECES.get(recipe.shape, [recipe.pattern]) for _, recipe in examples)
    answers = [[known.index(getattr(recipe, name)) for name, known in ANSWERS.items()] for _, recipe in examples]
    split = [words_of(prompt) for prompt, _ in examples]
    numbers = {word: number for number, word in enumerate(sorted(set().union(*split)), 1)}
    words = pad_sequence([torch.tensor([numbers[word] for word in each]) for each in split], batch_first=True)

    def embedded(sentences: Iterable[str]) -> Tensor:
        return torch.cat([embed_sentences(batch) for batch in chunked(sentences, 128)])

    vocabulary = F.pad(embedded(numbers), (0, 0, 1, 0))
    return Encoded(embedded(prompt for prompt, _ in examples), words[:, :LONGEST], vocabulary, torch.tensor(answers))


def scores(chooser: Chooser, prompts: Tensor, words: Tensor, answers: Tensor) -> list[Tensor]:
    """For each question, given the right answers to those before it."""
    state, each = chooser.start(prompts, words), []
    for question, right in zip(ANSWERS, answers.T, strict=True):
        each.append(chooser.heads[question](state))
        state = chooser.told(state, question, right)
    return each


def train(data: Encoded) -> Chooser:
    torch.manual_seed(0)
    chooser = Chooser()
    chooser.mean.copy_(data.prompts.mean(0))
    chooser.deviation.copy_(data.prompts.std(0))
    optimiser = torch.optim.AdamW(chooser.parameters(), weight_decay=0.15, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=STEPS)
    for _ in range(STEPS):
        batch = torch.randint(len(data.answers), (BATCH,))
        prompts = data.prompts[batch] + 0.35 * chooser.deviation * torch.randn(BATCH, 512)
        words = data.vocabulary[data.words[batch]]
        words += 0.3 * chooser.deviation * torch.randn(BATCH, 1, 512) * (data.words[batch] > 0)[..., None]
        words[:WORDLESS] = 0  # as for a picture, or a prompt in another language
        words[:WORDLESS, 0] = prompts[:WORDLESS]
        pairs = zip(scores(chooser, prompts, words, data.answers[batch]), data.answers[batch].T, strict=True)
        optimiser.zero_grad()
        torch.stack([F.cross_entropy(*pair, label_smoothing=0.02) for pair in pairs]).sum().backward()
        optimiser.step()
        schedule.step()
    return chooser.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hold-out", action="store_true", help="score on a tenth of the things, and save nothing")
    parser.add_argument("--out", type=Path, default=FILE)
    options, rng, things = parser.parse_args(), random.Random(0), labelled()
    themes = [name for name, _ in dropwhile(lambda thing: thing[0] != FIRST_THEME, things)]
    rng.shuffle(things)
    unseen, things = (things[: len(things) // 10], things[len(things) // 10 :]) if options.hold_out else ([], things)
    names = [name for name, _ in things]
    examples = [varied(*thing, names, random.Random(f"{thing[0]} {k}")) for thing in things for k in range(PHRASINGS)]
    materials = [thing for thing in things if thing[0] not in themes]
    examples += [
        buried(*thing, themes, random.Random(f"{k} {thing[0]}")) for thing in materials for k in range(BURIALS)
    ]
    chooser = train(encoded([*examples, *colours_alone(rng), *things]))
    if unseen:
        data = encoded(unseen)
        guessed = scores(chooser, data.prompts, data.vocabulary[data.words], data.answers)
        for question, guesses, right in zip(ANSWERS, guessed, data.answers.T, strict=True):
            print(f"{question}: {(guesses.argmax(1) == right).float().mean():.0%} of {len(right)}")
    else:
        save_file({name: tensor.half() for name, tensor in chooser.state_dict().items()}, options.out)


if __name__ == "__main__":
    main()
