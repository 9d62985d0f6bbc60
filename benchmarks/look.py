"""Prompt match, readability and background change of the fast method, with one scene for each prompt.

python -m benchmarks.look PROMPTS.txt [--quality best] [--words DIR] [--translations FILE.tsv]
"""

import argparse
from pathlib import Path

import numpy as np
from more_itertools import last

from benchmarks.judges import PromptJudge, crop, reads
from benchmarks.scenes import Scene, changed_background, word_scene
from benchmarks.sheets import save_sheet
from benchmarks.words import labelled_photos
from fontclipstyler_core import Lettering, Photo, Style, find_lettering, open_style, paint, stylize
from fontclipstyler_core.files import slug
from fontclipstyler_core.settings import QUALITIES


def style_for(prompt: str, scene: Scene, quality: str, path: Path, *, reuse: bool) -> Style:
    if not (reuse and path.exists()):
        frame = last(stylize(scene.photo, Lettering.from_mask(scene.mask), prompt, quality=quality))
        assert frame.style
        frame.style.save(path)
    return open_style(path)


def painted(scene: Scene, style: Style) -> Photo:
    return paint(scene.photo, Lettering.from_mask(scene.mask), style)


def report_reading(name: str, words: list[tuple[np.ndarray, bool]], out: Path) -> None:
    print(f"still read, {name}: {np.mean([read for _, read in words]):.0%} of {len(words)}")
    cells = [(pixels, "" if read else "not read") for pixels, read in sorted(words, key=lambda word: word[1])[:48]]
    save_sheet(cells, out / f"{slug(name)}.png", 6, (300, 110))


def measure_reading(styles: list[Style], words: Path | None, out: Path) -> None:
    """Of the words that are read before restyling, how many still are?"""
    kinds = {
        "dense kanji": [word_scene(number, height=64, kanji=True) for number in range(len(styles))],
        "20 px text": [word_scene(number, height=20) for number in range(len(styles))],
    }
    for name, scenes in kinds.items():
        pairs = [
            (s, painted(s, style).seen)
            for s, style in zip(scenes, styles, strict=True)
            if reads(s.photo.seen, s.bounds, s.text)
        ]
        report_reading(name, [(crop(p, s.bounds, 0.3), reads(p, s.bounds, s.text)) for s, p in pairs], out)
    if words:
        results = []
        for number, labelled in enumerate(photo for photo in labelled_photos(words) if photo.counted):
            photo, lettering = labelled.photo, find_lettering(labelled.photo)
            pixels = (paint(photo, lettering, styles[number % len(styles)]) if lettering.lines else photo).seen
            results += [(crop(pixels, box, 0.3), reads(pixels, box, text)) for box, text in labelled.counted]
        report_reading("real photos", results, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("prompts", type=Path, help="one on each line")
    parser.add_argument("--quality", choices=QUALITIES, default="standard")
    parser.add_argument("--every", type=int, default=1, help="run every Nth prompt; the judge still ranks them all")
    parser.add_argument("--translations", type=Path, help="run these instead: a prompt, a tab, and its translation")
    parser.add_argument("--words", type=Path, help="real photos with word boxes, to read after restyling")
    parser.add_argument("--reuse", action="store_true", help="paint the styles saved in OUT by an earlier run")
    parser.add_argument("--out", type=Path, default=Path("out/look"))
    options = parser.parse_args()
    prompts = options.prompts.read_text().splitlines()
    typed = {prompt: prompt for prompt in prompts[:: options.every]}
    if options.translations:
        typed = dict(line.split("\t") for line in options.translations.read_text().splitlines())

    judge, styles, cells, rows = PromptJudge(prompts), [], [], []
    for prompt, words in typed.items():
        scene, path = word_scene(prompts.index(prompt)), options.out / options.quality / f"{slug(words)}.style"
        styles.append(style_for(words, scene, options.quality, path, reuse=options.reuse))
        picture = painted(scene, styles[-1])
        rank, read = judge.rank(picture.seen, scene.bounds, prompt), reads(picture.seen, scene.bounds, scene.text)
        rows.append((rank == 1, read, np.count_nonzero(changed_background(scene, picture))))
        cells.append((picture.seen[40:-40], prompt + f" (rank {rank})" * (rank > 1) + " (not read)" * (not read)))
    matched, readable, changed = np.array(rows).sum(0)
    print(f"prompt match: {matched / len(rows):.0%} ({matched} of {len(rows)})")
    print(f"readable: {readable / len(rows):.0%} ({readable} of {len(rows)})\nbackground pixels changed: {changed}")
    save_sheet(
        cells, options.out / f"{(options.translations or options.prompts).stem}-{options.quality}.png", 4, (448, 154)
    )
    measure_reading(styles, options.words, options.out)


if __name__ == "__main__":
    main()
