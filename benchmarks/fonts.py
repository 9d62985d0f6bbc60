"""How near a transferred font comes to a Japanese font of which it saw only the Latin letters.

python -m benchmarks.fonts [--methods match nst cyclegan]
python -m benchmarks.fonts --paper mincho    # the paper's own experiment, from Japanese to Japanese
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
import torch.nn.functional as F
from fontTools import subset
from fontTools.ttLib import TTFont
from more_itertools import last
from tqdm import tqdm

from benchmarks.judges import reads
from benchmarks.sheets import save_sheet
from fontclipstyler_core import Font, open_font, transfer_font
from fontclipstyler_core.fonts.library import japanese
from fontclipstyler_core.fonts.transfer.cyclegan import CycleGan
from fontclipstyler_core.fonts.transfer.design import Design
from fontclipstyler_core.fonts.transfer.likeness import Likeness
from fontclipstyler_core.fonts.transfer.run import train_cyclegan
from fontclipstyler_core.fonts.transfer.tiles import ink_of
from fontclipstyler_core.fonts.transfer.typeface import GlyphSet
from fontclipstyler_core.imaging.filters import resize
from fontclipstyler_core.settings import FONT_METHODS, CycleSettings
from training.typefaces import installed
from training.wording import common_characters, span

# None is of a family that the product starts from. The last three were not looked at while tuning.
DESIGNS = {
    "mincho": "IPAexMincho",
    "rounded": "MotoyaLMaru",
    "brush": "KouzanBrushFont",
    "pixel": "DotGothic16",
    "heavy": "M PLUS 1:style=Black",
    "pen": "Klee One:style=Regular",
    "pop": "RocknRoll One",
    "marker": "Yusei Magic",
}
CHARACTERS = "あきなふれカスネボル永東京国風書店酒愛議"
TRAINING, TEST = 741, 186


def glyphs(font: Font, characters: str) -> np.ndarray:
    """(N, 112, 112) uint8, black on white, each centred on its ink."""
    pictures = []
    for character in characters:
        ink = ink_of(Likeness(font, font).tile(character)[1])
        middle = [(np.flatnonzero(ink.max(axis))[[0, -1]].mean() if ink.any() else 0) for axis in (1, 0)]
        pictures.append(
            resize(255 - np.roll(ink, np.round(len(ink) / 2 - np.array(middle)).astype(int), (0, 1)), (112, 112))
        )
    return np.stack(pictures)


@cache
def _resnet() -> Any:
    return timm.create_model("resnet18.a1_in1k", pretrained=True, features_only=True, out_indices=(1, 2, 3)).eval()


@torch.no_grad()
def distance(first: np.ndarray, second: np.ndarray) -> float:
    """As LPIPS without its learned weights, in a ResNet-18 that nothing was optimised against."""
    layers = [
        _resnet()((torch.from_numpy(side)[:, None].expand(-1, 3, -1, -1) / 255 - 0.45) / 0.226)
        for side in (first, second)
    ]
    return float(
        np.mean([(F.normalize(a) - F.normalize(b)).square().sum(1).mean() for a, b in zip(*layers, strict=True)])
    )


def read(pictures: np.ndarray, characters: str) -> np.ndarray:
    pairs = zip(pictures, characters, strict=True)
    return np.array([reads(np.dstack([picture] * 3), (0, 0, 112, 112), character) for picture, character in pairs])


def latin_only(path: str, folder: Path) -> Font:
    font, cutter = (
        TTFont(path, fontNumber=0),
        subset.Subsetter(subset.Options(layout_features=[], drop_tables=["gasp", "GSUB", "GPOS"], hinting=False)),
    )
    cutter.populate(unicodes=range(0x20, 0x7F))
    cutter.subset(font)
    font.save(folder / "latin.ttf")
    return open_font(folder / "latin.ttf")


def row(pictures: np.ndarray, caption: str) -> tuple[np.ndarray, str]:
    return np.hstack(list(pictures[:20])), caption


def compare(designs: Sequence[str], methods: Sequence[str], steps: int | None, out: Path, folder: Path) -> None:
    plain, cells, kept = glyphs(japanese()[0], CHARACTERS), [], {method: np.zeros(2) for method in methods}
    for name in designs:
        path = installed(DESIGNS[name])[0].path
        true, latin = glyphs(open_font(path), CHARACTERS), latin_only(path, folder)
        legible, report = read(true, CHARACTERS), f"{name}: plain {distance(plain, true):.3f}"
        cells.append(row(true, f"{name}: the true font"))
        for method in methods:
            started = time.perf_counter()
            last(transfer_font(latin, CHARACTERS, method=method, steps=steps)).save(folder / "made.ttf")
            taken, made = time.perf_counter() - started, glyphs(open_font(folder / "made.ttf"), CHARACTERS)
            kept[method] += read(made, CHARACTERS)[legible].sum(), legible.sum()
            report += f"; {method} {distance(made, true):.3f} in {taken:.1f} s"
            cells.append(row(made, method))
        print(report, flush=True)
    for method, (count, total) in kept.items():
        print(f"{method}: OCR reads {count:.0f} of the {total:.0f} glyphs that it reads in the true fonts")
    save_sheet(cells, out / "fonts.png", 1, (1400, 70))


def paper(name: str, steps: int | None, out: Path, folder: Path) -> None:
    """Unpaired CycleGAN from the plain gothic to a font's own Japanese glyphs. It resumes from OUT."""
    true, plain = open_font(installed(DESIGNS[name])[0].path), japanese()[0]
    pool = list(filter(true.has, span(0x3041, 0x3093) + span(0x30A1, 0x30F3) + common_characters("euc_jp", 0xB0, 0xCE)))
    chosen = "".join(np.random.default_rng(0).permutation(pool)[: TRAINING + TEST])
    settings, design = CycleSettings(steps=steps or CycleSettings.steps), replace(Design.of_font(plain), font=None)
    domains = [GlyphSet(design, Likeness(f, f), chosen[:TRAINING]).small_tiles(settings.side) for f in (plain, true)]
    tested, checkpoint = GlyphSet(design, Likeness(plain, plain), chosen[TRAINING:]), out / f"fonts-{name}.checkpoint"
    frames = train_cyclegan(CycleGan(domains[0], domains[1], settings, 0), tested, checkpoint, name)
    last(tqdm(frames, total=settings.steps, mininterval=20)).save(folder / "made.ttf")
    before, made, truth = (glyphs(f, tested.characters) for f in (plain, open_font(folder / "made.ttf"), true))
    print(
        f"distance over {TEST} test glyphs: plain {distance(before, truth):.3f}, CycleGAN {distance(made, truth):.3f}"
    )
    legible = read(truth, tested.characters)
    print(f"OCR reads {read(made, tested.characters)[legible].sum()} of the {legible.sum()} read in the true font")
    rows = [row(before, "plain"), row(made, f"CycleGAN, {settings.steps} steps"), row(truth, "the true font")]
    save_sheet(rows, out / "fonts-paper.jpg", 1, (1400, 70))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=list(DESIGNS))
    parser.add_argument("--methods", nargs="+", choices=FONT_METHODS, default=["match", "nst"])
    parser.add_argument("--paper", choices=DESIGNS)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--out", type=Path, default=Path("out"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.paper:
            paper(options.paper, options.steps, options.out, Path(folder))
        else:
            compare(options.designs, options.methods, options.steps, options.out, Path(folder))


if __name__ == "__main__":
    main()
