"""The three methods side by side, or the paper's ablation, on the same scenes and prompts.

python -m benchmarks.compare PROMPTS.txt [--cases 3] [--steps 100] [--ablation]

Time and memory are at each method's full settings, each in its own process. The published methods are timed over
a few steps and extrapolated. Their pictures are drafts, unless --quality says otherwise.
"""

import argparse
import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from more_itertools import last

from benchmarks.clock import pass_seconds, seconds
from benchmarks.judges import PromptJudge, reads
from benchmarks.scenes import Scene, changed_background, word_scene
from benchmarks.sheets import save_sheet
from fontclipstyler_core import Lettering, Photo, find_lettering, stylize
from fontclipstyler_core.settings import METHODS, QUALITIES

SHAPE = (384, 512)
TIMED_STEPS = {"paper": 6, "clipstyler": 2}  # after one to warm up
ABLATIONS: dict[str, dict[str, Any]] = {
    "full": {},
    "no distance loss": {"distance_weight": 0},
    "no patch loss": {"patch_weight": 0},
    "no reconstruction loss": {"recon_weight": 0},
}


def finish(scene: Scene, prompt: str, **choices: Any) -> Photo:
    return last(stylize(scene.photo, Lettering.from_mask(scene.mask), prompt, **choices)).picture


def cost(method: str) -> tuple[float, float]:
    """Seconds for a warm run on 1 megapixel, and the process's peak memory in GB."""
    photo = word_scene(0, height=200, shape=(864, 1152)).photo
    frames = stylize(photo, find_lettering(photo), "green moss", method=method)
    steps = next(frames).steps
    if method in TIMED_STEPS:
        taken = seconds(lambda: list(islice(frames, TIMED_STEPS[method]))) * steps / TIMED_STEPS[method]
    else:
        start = time.perf_counter()
        _ = last(stylize(photo, find_lettering(photo), "red brick")).picture
        taken = time.perf_counter() - start
    # Linux only. `resource` would report the parent's peak, which a new process inherits.
    return taken, int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 2**20


def report_costs() -> None:
    costs = {}
    for method in METHODS:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            costs[method] = process.submit(cost, method).result()
    one_pass = pass_seconds()
    print(f"one pass: {one_pass:.3f} s")
    for method, (taken, memory) in costs.items():
        note = " (extrapolated)" * (method in TIMED_STEPS)
        speed = costs["clipstyler"][0] / taken
        print(f"{method}: {taken:.1f} s{note}, {taken / one_pass:.0f} passes, {speed:.1f}x CLIPstyler, {memory:.1f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("prompts", type=Path, help="one on each line; the judge ranks them all")
    parser.add_argument("--cases", type=int, default=3, help="how many of them to run, from the first; 0 only times")
    parser.add_argument("--quality", choices=QUALITIES, default="draft", help="of the published methods")
    parser.add_argument("--steps", type=int, help="of the published methods")
    parser.add_argument("--ablation", action="store_true")
    parser.add_argument("--out", type=Path, default=Path("out"))
    options = parser.parse_args()
    slow = {"quality": options.quality} | ({"steps": options.steps} if options.steps else {})
    if options.ablation:
        runs = {name: {"method": "paper", **slow, **change} for name, change in ABLATIONS.items()}
    else:
        runs = {method: {"method": method, **({} if method == "fast" else slow)} for method in METHODS}
        report_costs()
    if not options.cases:
        return

    prompts = options.prompts.read_text().splitlines()
    judge, cells = PromptJudge(prompts), []
    scores: dict[str, list[tuple]] = {name: [] for name in runs}
    for number, prompt in enumerate(prompts[: options.cases]):
        scene = word_scene(number, height=120, shape=SHAPE)
        cells.append((scene.photo.seen, f'"{prompt}"'))
        for name, choices in runs.items():
            picture = finish(scene, prompt, **choices)
            change, rank = changed_background(scene, picture), judge.rank(picture.seen, scene.bounds, prompt)
            scores[name].append(
                (rank, reads(picture.seen, scene.bounds, scene.text), np.mean(change > 0), change.mean())
            )
            cells.append((picture.seen, name))
    for name, rows in scores.items():
        ranks, read, changed, change = np.array(rows).T
        print(f"{name}: of {len(rows)}, {np.sum(ranks == 1)} match (ranks {ranks}) and {read.sum():.0f} are readable")
        print(f"  background pixels changed {changed.mean():.1%}, by a mean of {change.mean():.1f} of 255")
    save_sheet(cells, options.out / ("ablation.jpg" if options.ablation else "methods.jpg"), len(runs) + 1, (320, 240))


if __name__ == "__main__":
    main()
