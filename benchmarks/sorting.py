"""How well the paper's eq. 5 tells text patches from background, for each patch size and τ.

python -m benchmarks.sorting PHOTO...
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from fontclipstyler_core import find_lettering, open_photo
from fontclipstyler_core.settings import PaperSettings
from fontclipstyler_core.styling.published import losses
from fontclipstyler_core.styling.published.methods import Paper

SIZES = (64, 96, 128)
THRESHOLDS = (0.05, 0.1, 0.15, 0.2)
SAMPLES = 6  # of each kind, from each photo
TEXT_SHARE = 0.03  # of a patch's pixels on strokes, for it to be truly text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path, nargs="+")
    photos = [open_photo(path) for path in parser.parse_args().photos]
    letterings = [find_lettering(photo) for photo in photos]
    print("Text patches found / background patches taken for text, at τ =", *THRESHOLDS, "and the photo's own")
    for size in SIZES:
        verdicts: tuple[list[torch.Tensor], ...] = ([], [])
        for photo, lettering in zip(photos, letterings, strict=True):
            method = Paper(photo, lettering, "fire", PaperSettings(patch_size=size), seed=0)
            corners = method.random_corners(1000)
            text = method.cut((method.distance == 0)[None].cpu(), corners).float().mean((1, 2))
            for found, chosen in zip(verdicts, (text > TEXT_SHARE, text == 0), strict=True):
                patches = method.embed(method.cut(method.content, corners[chosen][:SAMPLES]))
                distances = losses.background_distances(patches, method.background).cpu()
                found.append(distances[:, None] >= torch.tensor([*THRESHOLDS, method.threshold]))
        shares = np.stack([torch.cat(found).float().mean(0) for found in verdicts], 1)
        print(f"{size} px:", " | ".join(f"{hit:.0%} / {false:.0%}" for hit, false in shares))


if __name__ == "__main__":
    main()
