"""How well text is erased and reworded, on real words and on synthetic pairs.

python -m benchmarks.editing --words DIR --page --backgrounds DIR
"""

import argparse
import dataclasses
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from benchmarks.judges import Bounds, crop, overlap, reads
from benchmarks.scenes import page_of_prose, textured_pair
from benchmarks.sheets import save_sheet
from benchmarks.words import PARTS, Labelled, labelled_photos
from fontclipstyler_core import Edit, Lettering, Photo, UserError, erase, find_lettering, open_photo, render, replace
from fontclipstyler_core.document.blocks import Reword
from fontclipstyler_core.document.replacing import replacing
from fontclipstyler_core.imaging.filters import distance_from, fitted
from training.surfaces import load_backgrounds

NEW_WORDS = ("Bay", "Open", "Hotel", "Garden", "Library", "Entrance", "Breakfast", "University", "Photography")
SHOWN = 30


def another_word(old: str) -> str:
    """Of about the same length, in the same case."""
    word = NEW_WORDS[int(np.clip(len(old) - 3 + len(old) % 3 - 1, 0, len(NEW_WORDS) - 1))]
    return word.upper() if old.isupper() else word.lower() if old.islower() else word


def with_last_letter_changed(old: str) -> str:
    last = max(k for k, character in enumerate(old) if character.isalnum())
    choices = "58" if old[last].isdigit() else "SD" if old[last].isupper() else "sd"
    return old[:last] + choices[old[last] == choices[0]] + old[last + 1 :]


def real_words(folder: Path, part: str, every: int) -> Iterator[tuple[Labelled, Lettering, Bounds, str]]:
    number = 0
    for labelled in labelled_photos(folder, part):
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


def strokes_in(before: Photo, after: Photo, box: Bounds) -> list[np.ndarray]:
    """By Otsu's threshold in the box of each. The ink is the side that the old box's border has less of."""
    greys = (cv2.cvtColor(crop(photo.seen, box, 0), cv2.COLOR_RGB2GRAY) for photo in (before, after))
    old, new = (cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1] for grey in greys)
    is_light = np.concatenate([old[0], old[-1], old[:, 0], old[:, -1]]).mean() < 127
    return [old, new] if is_light else [255 - old, 255 - new]


def first_half_overlap(old: np.ndarray, new: np.ndarray) -> float:
    """At the best sideways shift."""
    half = old.shape[1] // 2
    padded = np.pad(new, ((0, 0), (half, 0)))
    return max(overlap(padded[:, shift : shift + half], old[:, :half]) for shift in range(2 * half))


def retyped(photo: Photo, lettering: Lettering, text: str, box: Bounds) -> Photo:
    """With none of the photo's own letters."""
    document = replacing(photo, lettering, text, box=box)
    block = document.blocks[-1]
    assert isinstance(block.fate, Reword)
    return render(document.with_fate(block.number, dataclasses.replace(block.fate, keep_same_words=False))).picture


def measure_words(folder: Path, part: str, every: int, out: Path) -> None:
    """A word that is refused scores nothing."""
    rows, times, cells, erased = [], [], [], {}
    for labelled, lettering, box, text in real_words(folder, part, every):
        photo, new = labelled.photo, another_word(text)
        if labelled.name not in erased:
            erased = {labelled.name: erase(photo, lettering) if lettering.lines else photo}
        left, pictures = reads(erased[labelled.name].seen, box, text), [photo] * 4
        read, kept, likeness = False, 0.0, 0.0
        with suppress(UserError):
            started = time.perf_counter()
            edit = replace(photo, lettering, new, box=widened(box))
            times.append(time.perf_counter() - started)
            read, pictures[3] = reads(edit.picture.seen, bounds_of(edit), new), edit.picture
        with suppress(UserError):
            pictures[1] = replace(photo, lettering, with_last_letter_changed(text), box=widened(box)).picture
            kept = first_half_overlap(*strokes_in(photo, pictures[1], box))
        with suppress(UserError):
            pictures[2] = retyped(photo, lettering, text, widened(box))
            likeness = overlap(*strokes_in(photo, pictures[2], box))
        rows.append((read, kept, likeness, left))
        caption = f"{labelled.name} {text}: IoU {kept:.2f} and {likeness:.2f}" + ", not read" * (not read)
        cells.append((np.hstack([crop(picture.seen, box, 0.5) for picture in pictures]), caption))
    reading, keeping, retyping, leaving = np.array(rows).T
    print(f"of {len(rows)} words: the new word is read in {reading.mean():.1%}; the erased one in {leaving.mean():.1%}")
    print(f"one letter changed: median IoU of the first half {np.median(keeping):.3f}, mean {keeping.mean():.3f}")
    print(f"retyped with none of its own letters: median IoU {np.median(retyping):.3f}, mean {retyping.mean():.3f}")
    print(f"one replacement: median {np.median(times):.2f} s, longest {max(times):.2f} s")
    save_sheet(cells[:: max(1, len(cells) // SHOWN)][:SHOWN], out / "editing-words.png", 2, (900, 90))
    worst = [cells[k] for k in np.argsort(reading + keeping + retyping)]
    save_sheet(worst[:20], out / "editing-worst.png", 2, (900, 90))


def measure_page(out: Path) -> None:
    """One word of a page of 60 lines, given its mask."""
    mask = page_of_prose((1300, 2200), 24)
    photo, lettering = Photo(np.dstack([255 - mask] * 3)), Lettering.from_mask(mask)
    replace(photo, lettering.select([1]), "warm")
    started = time.perf_counter()
    edit = replace(photo, lettering, "Thursday", find="Tuesday")
    print(f"one word on a page of {len(lettering.lines)} lines: {time.perf_counter() - started:.2f} s")
    save_sheet([(each.seen[1400:1600], "") for each in (photo, edit.picture)], out / "editing-page.png", 1, (1300, 200))


def measure_pairs(folder: Path, count: int, out: Path) -> None:
    backgrounds, rows, cells = load_backgrounds(folder), [], []
    for number in range(count):
        scene, ground = textured_pair(number, backgrounds)
        lettering = find_lettering(scene.photo)
        ours = [
            erase(scene.photo, found).seen if found.lines else scene.photo.seen
            for found in (Lettering.from_mask(scene.mask), lettering)
        ]
        hole = (distance_from(scene.mask > 127) <= 3).view(np.uint8)
        results = [*ours, cv2.inpaint(scene.photo.seen, hole, 3, cv2.INPAINT_TELEA)]
        detail = [cv2.Laplacian(pixels, cv2.CV_32F)[scene.mask == 255].std() for pixels in (ground, *results)]
        psnr = [cv2.PSNR(crop(pixels, scene.bounds, 0), crop(ground, scene.bounds, 0)) for pixels in results]
        rows.append((psnr, np.divide(detail[1:], detail[0])))
        cells.append((np.hstack([crop(p, scene.bounds, 0.4) for p in (scene.photo.seen, *results)]), ""))
    names = ("erase, given the true mask", "erase, with the mask found", "cv2.inpaint, given the true mask")
    for name, decibels, kept in zip(names, np.mean(rows, 0)[0], np.median(rows, 0)[1], strict=True):
        print(f"{name}: {decibels:.2f} dB, with {kept:.0%} of the ground's fine detail")
    save_sheet(cells[:16], out / "editing-pairs.png", 2, (900, 130))


def show_signs(folder: Path, out: Path) -> None:
    """To judge by eye: each photo beside the same with all its text erased."""
    for path in sorted(folder.glob("*.jpg")):
        photo = open_photo(path)
        cells = [(each.seen, "") for each in (photo, erase(photo, find_lettering(photo)))]
        save_sheet(cells, out / "erased" / f"{path.stem}.png", 2, fitted(photo.size, 900))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--words", type=Path, help="real photos with word boxes")
    parser.add_argument("--part", choices=PARTS, default="report", help="every other photo is for tuning")
    parser.add_argument("--page", action="store_true", help="time one word of a full page")
    parser.add_argument("--signs", type=Path, help="photos to erase, and judge by eye")
    parser.add_argument("--every", type=int, default=1, help="take every Nth word")
    parser.add_argument("--backgrounds", type=Path, help="photos without text, for the pairs")
    parser.add_argument("--pairs", type=int, default=40)
    parser.add_argument("--out", type=Path, default=Path("out"))
    options = parser.parse_args()
    if options.words:
        measure_words(options.words, options.part, options.every, options.out)
    if options.signs:
        show_signs(options.signs, options.out)
    if options.page:
        measure_page(options.out)
    if options.backgrounds:
        measure_pairs(options.backgrounds, options.pairs, options.out)


if __name__ == "__main__":
    main()
