"""How well text is erased and reworded, on real words and on synthetic pairs.

python -m benchmarks.editing --words DIR --backgrounds DIR
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from skimage.color import rgb2lab

from benchmarks.judges import Bounds, crop, overlap, reads
from benchmarks.scenes import textured_pair
from benchmarks.sheets import save_sheet
from benchmarks.words import Labelled, labelled_photos
from fontclipstyler_core import Edit, Lettering, UserError, erase, find_lettering, replace
from training.surfaces import load_backgrounds

NEW_WORDS = ("Bay", "Open", "Hotel", "Garden", "Library", "Entrance", "Breakfast", "University", "Photography")
SHOWN = 30


def another_word(old: str) -> str:
    """Of about the same length, in the same case."""
    word = NEW_WORDS[int(np.clip(len(old) - 3 + len(old) % 3 - 1, 0, len(NEW_WORDS) - 1))]
    return word.upper() if old.isupper() else word.lower() if old.islower() else word


def real_words(folder: Path, every: int) -> Iterator[tuple[Labelled, Lettering, Bounds, str]]:
    number = 0
    for labelled in labelled_photos(folder):
        chosen = labelled.counted[-number % every :: every]
        number += len(labelled.counted)
        lettering = find_lettering(labelled.photo) if chosen else Lettering(labelled.photo.size, ())
        yield from ((labelled, lettering, box, text) for box, text in chosen)


def widened(box: Bounds) -> list[int]:
    """As a user would draw it, with the margin that the judge reads."""
    return (np.array(box) + round(0.15 * min(box[2] - box[0], box[3] - box[1])) * np.array([-1, -1, 1, 1])).tolist()


def bounds_of(edit: Edit) -> Bounds:
    left, top, width, height = cv2.boundingRect((edit.lettering.mask > 127).view(np.uint8))
    return left, top, left + width, top + height


def fill_colour(pixels: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The median CIELAB colour of the deeper half of the strokes."""
    depth = cv2.distanceTransform((mask > 127).view(np.uint8), cv2.DIST_L2, 3)
    return np.median(rgb2lab(pixels[depth >= max(1, np.median(depth[depth > 0]))]), 0)


def measure_words(folder: Path, every: int, out: Path) -> None:
    rows, times, cells, erased = [], [], [], {}
    for labelled, lettering, box, text in real_words(folder, every):
        photo, new = labelled.photo, another_word(text)
        if labelled.name not in erased:
            erased = {labelled.name: erase(photo, lettering) if lettering.lines else photo}
        bare = erased[labelled.name].seen
        try:
            started = time.perf_counter()
            edit = replace(photo, lettering, new, box=widened(box))
            times.append(time.perf_counter() - started)
            same = replace(photo, lettering, text, box=widened(box))
        except UserError:
            rows.append((False, 0.0, 100.0, reads(bare, box, text)))
            continue
        old = lettering.mask * (Lettering(photo.size, same.lettering.left_out).mask <= 127)
        before, after = (fill_colour(*pair) for pair in ((photo.seen, old), (same.picture.seen, same.lettering.mask)))
        read, likeness = reads(edit.picture.seen, bounds_of(edit), new), overlap(same.lettering.mask, old)
        rows.append((read, likeness, float(np.linalg.norm(before - after)), reads(bare, box, text)))
        views = [crop(pixels, box, 0.5) for pixels in (photo.seen, bare, same.picture.seen, edit.picture.seen)]
        cells.append((np.hstack(views), f"{labelled.name} {text}: IoU {likeness:.2f}" + ", not read" * (not read)))
    read, likeness, colour, left = np.array(rows).T
    print(f"of {len(rows)} words: the new word is read in {read.mean():.1%}; the erased one in {left.mean():.1%}")
    print(f"retyped as itself: median stroke IoU {np.median(likeness):.3f}, median ΔE {np.nanmedian(colour):.1f}")
    print(f"one replacement: median {np.median(times):.2f} s, longest {max(times):.2f} s")
    save_sheet(cells[:: max(1, len(cells) // SHOWN)][:SHOWN], out / "editing-words.png", 2, (900, 90))
    worst = sorted(cells, key=lambda cell: ("not read" not in cell[1], cell[1].split("IoU")[1]))
    save_sheet(worst[:20], out / "editing-worst.png", 2, (900, 90))


def measure_pairs(folder: Path, count: int, out: Path) -> None:
    backgrounds, rows, cells = load_backgrounds(folder), [], []
    for number in range(count):
        scene, ground = textured_pair(number, backgrounds)
        lettering = find_lettering(scene.photo)
        ours = [
            erase(scene.photo, found).seen if found.lines else scene.photo.seen
            for found in (Lettering.from_mask(scene.mask), lettering)
        ]
        hole = cv2.dilate((scene.mask > 0).view(np.uint8), np.ones((3, 3), np.uint8))
        results = [*ours, cv2.inpaint(scene.photo.seen, hole, 3, cv2.INPAINT_TELEA)]
        detail = [cv2.Laplacian(pixels, cv2.CV_32F)[scene.mask == 255].std() for pixels in (ground, *results)]
        psnr = [cv2.PSNR(crop(pixels, scene.bounds, 0), crop(ground, scene.bounds, 0)) for pixels in results]
        rows.append((psnr, np.divide(detail[1:], detail[0])))
        cells.append((np.hstack([crop(p, scene.bounds, 0.4) for p in (scene.photo.seen, *results)]), ""))
    names = ("erase, given the true mask", "erase, with the mask found", "cv2.inpaint, given the true mask")
    for name, decibels, kept in zip(names, np.mean(rows, 0)[0], np.median(rows, 0)[1], strict=True):
        print(f"{name}: {decibels:.2f} dB, with {kept:.0%} of the ground's fine detail")
    save_sheet(cells[:16], out / "editing-pairs.png", 2, (900, 130))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--words", type=Path, help="real photos with word boxes")
    parser.add_argument("--every", type=int, default=1, help="take every Nth word")
    parser.add_argument("--backgrounds", type=Path, help="photos without text, for the pairs")
    parser.add_argument("--pairs", type=int, default=40)
    parser.add_argument("--out", type=Path, default=Path("out"))
    options = parser.parse_args()
    if options.words:
        measure_words(options.words, options.every, options.out)
    if options.backgrounds:
        measure_pairs(options.backgrounds, options.pairs, options.out)


if __name__ == "__main__":
    main()
