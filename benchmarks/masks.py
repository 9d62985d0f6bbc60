"""How good the masks are, on real photos and on synthetic scenes.

python -m benchmarks.masks --words DIR --signs DIR --pairs DIR --backgrounds DIR
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from benchmarks.judges import crop, overlap, reads
from benchmarks.scenes import Scene, hard_scene
from benchmarks.sheets import save_sheet
from benchmarks.words import PARTS, labelled_photos
from fontclipstyler_core import Photo, find_lettering, open_mask, open_photo
from training.surfaces import load_backgrounds

SCRIPTS = ("Latin", "Japanese", "Chinese", "Korean", "Cyrillic", "Arabic", "Devanagari", "Thai")


def overlay(photo: Photo, mask: np.ndarray) -> np.ndarray:
    share = mask[..., None] / np.float32(255)
    return (photo.seen * (0.5 - 0.5 * share) + share * (255, 235, 0)).astype(np.uint8)


def measure_words(folder: Path, part: str, out: Path) -> None:
    total, unread, spills = 0, [], []
    for labelled in labelled_photos(folder, part):
        mask = find_lettering(labelled.photo).mask
        drawn, picture = np.dstack([255 - mask] * 3), overlay(labelled.photo, mask)
        total += len(labelled.counted)
        for box, text in labelled.counted:
            if not reads(drawn, box, text):
                both = np.vstack([crop(labelled.photo.seen, box, 0.3), crop(drawn, box, 0.3)])
                unread.append((both, f"{labelled.name}: {text}"))
        outside = mask > 127
        if inked := outside.sum():
            for box in labelled.boxes:
                crop(outside, box, 0.15)[:] = False
            spills.append((outside.sum() / inked, labelled.name, picture[::2, ::2].copy()))
    print(f"legibility: {1 - len(unread) / total:.1%} of {total} words")
    print(f"spill: {np.mean([spill for spill, _, _ in spills]):.1%} over {len(spills)} photos")
    worst = sorted(spills, key=lambda row: -row[0])[:20]
    save_sheet(unread, out / "masks-unread.png", 6, (300, 170))
    save_sheet([(p, f"{name}: {spill:.0%}") for spill, name, p in worst], out / "masks-spill.png", 5, (380, 285))


def threshold_word(scene: Scene) -> np.ndarray:
    """The baseline: Otsu's threshold inside the word's true box, with the rarer side as ink."""
    mask, grey = np.zeros_like(scene.mask), cv2.cvtColor(scene.photo.seen, cv2.COLOR_RGB2GRAY)
    bright = cv2.threshold(crop(grey, scene.bounds, 0.15), 0, 255, cv2.THRESH_OTSU)[1]
    crop(mask, scene.bounds, 0.15)[:] = bright if bright.mean() < 127 else 255 - bright
    return mask


def measure_scenes(folder: Path, count: int, out: Path) -> None:
    backgrounds, cells, means = load_backgrounds(folder), [], []
    for script in SCRIPTS:
        scenes = [hard_scene(script, number, backgrounds) for number in range(count)]
        masks = [find_lettering(scene.photo).mask for scene in scenes]
        scores = [overlap(mask, scene.mask) for mask, scene in zip(masks, scenes, strict=True)]
        means.append(np.mean(scores))
        baseline = np.mean([overlap(threshold_word(scene), scene.mask) for scene in scenes])
        print(f"stroke IoU, {script}: {means[-1]:.3f} (thresholding in the true box: {baseline:.3f})")
        for k in np.argsort(scores)[[0, 1, count // 2]]:
            cells.append((np.hstack([scenes[k].photo.seen, overlay(scenes[k].photo, masks[k])]), f"{scores[k]:.2f}"))
    print(f"stroke IoU, all: {np.mean(means):.3f}")
    alarms = [bool(find_lettering(Photo(pixels)).lines) for pixels in backgrounds]
    print(f"text found in {sum(alarms)} of {len(alarms)} photos that have none; {sum(alarms[1::2])} in the second part")
    save_sheet(cells, out / "masks-scenes.png", 3, (640, 160))


def measure_pairs(folder: Path) -> None:
    masks = sorted(folder.glob("*.mask.png"))
    photos = (open_photo(path.with_name(path.name.replace(".mask.png", ".jpg"))) for path in masks)
    scores = [overlap(find_lettering(photo).mask, open_mask(path)) for photo, path in zip(photos, masks, strict=True)]
    print(f"stroke IoU, real pairs: {np.mean(scores):.3f}", np.round(scores, 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--words", type=Path, help="photos with word boxes, for legibility and spill")
    parser.add_argument("--part", choices=PARTS, default="report", help="every other photo is for tuning")
    parser.add_argument("--signs", type=Path, help="photos to judge by eye")
    parser.add_argument("--pairs", type=Path, help="NAME.jpg with NAME.mask.png")
    parser.add_argument("--backgrounds", type=Path, help="photos not trained on, for hard synthetic scenes")
    parser.add_argument("--scenes", type=int, default=20, help="for each script")
    parser.add_argument("--out", type=Path, default=Path("out"))
    options = parser.parse_args()
    if options.words:
        measure_words(options.words, options.part, options.out)
    if options.backgrounds:
        measure_scenes(options.backgrounds, options.scenes, options.out)
    if options.pairs:
        measure_pairs(options.pairs)
    if options.signs:
        photos = {path.stem: open_photo(path) for path in sorted(options.signs.glob("*.jpg"))}
        cells = [(overlay(photo, find_lettering(photo).mask), name) for name, photo in photos.items()]
        save_sheet(cells, options.out / "masks-signs.png", 5, (480, 400))


if __name__ == "__main__":
    main()
