"""The look of the fast method: prompt match, shape match, readability, tints and the background promise.

python -m benchmarks.look PROMPTS.txt [--words DIR] [--shapes FILE.tsv] [--quality best] [--translations FILE.tsv]
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import cast

import numpy as np
from more_itertools import last
from skimage.color import deltaE_ciede2000, rgb2lab

from benchmarks.judges import Bounds, PromptJudge, crop, reads
from benchmarks.scenes import changed_background, drawn_word, word_scene
from benchmarks.sheets import save_sheet
from benchmarks.words import labelled_photos
from fontclipstyler_core import Lettering, Photo, Style, find_lettering, open_style, optimise_style, paint
from fontclipstyler_core.files import slug
from fontclipstyler_core.imaging.colour import parse_colour
from fontclipstyler_core.settings import QUALITIES

TALL = 50  # pixels, at least, in a real word
TINTS = ("#0b5fa5", "#e4002b", "#ffc72c", "#00704a", "#f5f5f0", "#231f20", "#ff69b4")
CAPTIONS = {
    "flat": "flat printed letters",
    "bevelled": "embossed letters with bevelled edges",
    "inflated": "inflated puffy balloon letters",
    "extruded": "extruded 3D block letters",
    "carved": "letters carved into a surface",
    "dripping": "dripping letters with drips running down",
    "snow-capped": "snow-capped letters with icicles",
    "neon-tube": "glowing letters of a single thin neon tube",
    "neon-outline": "hollow letters with a glowing neon outline",
    "furry": "furry letters",
    "heaped": "letters heaped from many small pieces",
    "strands": "letters of tangled strands",
    "threaded": "letters of twisted rope",
    "burning": "burning letters with flames",
    "sticker": "sticker letters with a white border",
}


@dataclass(frozen=True, eq=False)
class Word:
    photo: Photo
    lettering: Lettering
    bounds: Bounds
    text: str


def drawn_words() -> Iterator[Word]:
    for number in range(10_000):
        scene = drawn_word(number)
        yield Word(scene.photo, Lettering.from_mask(scene.mask), scene.bounds, scene.text)


def real_words(folder: Path) -> Iterator[Word]:
    """The tallest counted word of each photo, with the mask that is found."""
    for labelled in (labelled for labelled in labelled_photos(folder) if labelled.counted):
        bounds, text = max(labelled.counted, key=lambda word: word[0][3] - word[0][1])
        if bounds[3] - bounds[1] >= TALL:
            yield Word(labelled.photo, find_lettering(labelled.photo), bounds, text)


def add_style_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quality", choices=QUALITIES, default="standard")
    parser.add_argument("--reuse", action="store_true", help="paint the styles saved in OUT by an earlier run")
    parser.add_argument("--out", type=Path, default=Path("out/look"))


def style_for(prompt: str, options: argparse.Namespace) -> Style:
    path = options.out / options.quality / f"{slug(prompt)}.style"
    if not (options.reuse and path.exists()):
        style = last(optimise_style(prompt, quality=options.quality)).style
        assert style
        style.save(path)
    return open_style(path)


def share(name: str, passed: list[bool]) -> None:
    print(f"{name}: {np.mean(passed):.0%} ({sum(passed)} of {len(passed)})")


def measure_words(name: str, styles: dict[str, Style], words: Iterator[Word], judge: PromptJudge, out: Path) -> None:
    cells, matched, readable = [], [], []
    for (prompt, style), word in zip(styles.items(), words, strict=False):
        pixels = (paint(word.photo, word.lettering, style) if word.lettering.lines else word.photo).seen
        rank, read = judge.rank(pixels, word.bounds, prompt), reads(pixels, word.bounds, word.text)
        matched.append(rank == 1)
        readable.append(read)
        note = f" (rank {rank})" * (rank > 1) + " (not read)" * (not read)
        cells.append((crop(pixels, word.bounds, 0.45), prompt + note))
    share(f"prompt match, {name}", matched)
    share(f"readable, {name}", readable)
    save_sheet(cells, out / f"{slug(name)}.png", 5, (380, 140))


def measure_small_and_dense(styles: list[Style], out: Path) -> None:
    """Of the words that are read before restyling, how many still are?"""
    for name, height, kanji in (("dense kanji", 64, True), ("20 px text", 20, False)):
        cells, readable = [], []
        for number, style in enumerate(styles):
            scene = word_scene(number, height=height, kanji=kanji)
            if reads(scene.photo.seen, scene.bounds, scene.text):
                pixels = paint(scene.photo, Lettering.from_mask(scene.mask), style).seen
                readable.append(reads(pixels, scene.bounds, scene.text))
                cells.append((crop(pixels, scene.bounds, 0.3), "" if readable[-1] else "not read"))
        share(f"readable, {name}", readable)
        save_sheet(cells, out / f"{slug(name)}.png", 6, (300, 110))


def measure_tints_and_reach(styles: list[Style]) -> None:
    errors, changed = [], 0
    for number, (style, tint) in enumerate(zip(styles, cycle(TINTS), strict=False)):
        scene = drawn_word(number)
        picture = paint(scene.photo, Lettering.from_mask(scene.mask), style.adjusted(tint=tint))
        changed += int(np.count_nonzero(changed_background(scene, picture)))
        if not style.shape.shines:
            colours = np.median(picture.seen[scene.mask > 127], 0), parse_colour(tint)
            errors.append(float(deltaE_ciede2000(*(rgb2lab(np.divide(colour, 255)) for colour in colours))))
    print(f"tint, ΔE2000: median {np.median(errors):.1f}, worst {max(errors):.1f}, of {len(errors)} that do not shine")
    print(f"background pixels changed: {changed}")


def measure_shapes(options: argparse.Namespace, judge: PromptJudge) -> None:
    judge.ask(list(CAPTIONS.values()), "{}")
    cells, matched, chosen = [], [], []
    for number, (shape, prompt) in enumerate(row.split("\t") for row in options.shapes.read_text().splitlines()):
        scene, style = drawn_word(number, height=170, shape=(380, 1000)), style_for(prompt, options)
        pixels = paint(scene.photo, Lettering.from_mask(scene.mask), style).seen
        rank = judge.rank(pixels, scene.bounds, CAPTIONS[shape])
        matched.append(rank == 1)
        chosen.append(style.shape.name == shape)
        cells.append(
            (crop(pixels, scene.bounds, 0.45), f"{prompt}: {style.shape.name}" + f" (rank {rank})" * (rank > 1))
        )
    share("shape match", matched)
    share("the shape asked for was chosen", chosen)
    save_sheet(cells, options.out / "shapes.png", 4, (480, 180))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("prompts", type=Path, help="one on each line")
    parser.add_argument("--translations", type=Path, help="run these instead: a prompt, a tab, and its translation")
    parser.add_argument("--words", type=Path, help="real photos with word boxes")
    parser.add_argument("--shapes", type=Path, help="a shape's name, a tab, and a prompt that asks for it")
    add_style_options(parser)
    options = parser.parse_args()
    prompts = options.prompts.read_text().splitlines()
    typed = {prompt: prompt for prompt in prompts}
    if options.translations:
        typed = dict(line.split("\t") for line in options.translations.read_text().splitlines())

    styles, judge = {prompt: style_for(words, options) for prompt, words in typed.items()}, PromptJudge(prompts)
    firsts = {prompt: next(optimise_style(words, quality=options.quality)).style for prompt, words in typed.items()}
    measure_words("first frames", cast(dict[str, Style], firsts), drawn_words(), judge, options.out)
    measure_words("drawn words", styles, drawn_words(), judge, options.out)
    if options.words:
        measure_words("real words", styles, cycle(real_words(options.words)), judge, options.out)
    measure_small_and_dense(list(styles.values()), options.out)
    measure_tints_and_reach(list(styles.values()))
    if options.shapes:
        measure_shapes(options, judge)


if __name__ == "__main__":
    main()
