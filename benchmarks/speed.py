"""Time each feature through the library, the command and the page, on 1 and 12 megapixels.

python -m benchmarks.speed PHOTO [--only library growth]
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from more_itertools import last
from playwright.sync_api import expect

import fontclipstyler_core as core
from benchmarks.browser import Visitor, chromium, running_app
from benchmarks.clock import pass_seconds, seconds
from fontclipstyler_core import Lettering, Photo, find_lettering, open_photo, open_style, paint, stylize
from fontclipstyler_core.imaging.filters import scaled
from fontclipstyler_core.models import hardware

Timings = Iterator[tuple[str, float]]
TWENTY = "あきなふれカスネボル永東京国風書店酒愛議"


def run(photo: Photo, lettering: Lettering | None, prompt: str, quality: str) -> Photo:
    return last(stylize(photo, lettering or find_lettering(photo), prompt, quality=quality)).picture


def middle(photo: Photo) -> list[int]:
    return (np.tile(photo.size, 2) * (0.2, 0.4, 0.8, 0.6)).astype(int).tolist()


def quick_jobs(photo: Photo) -> dict[str, Callable[[], object]]:
    lettering = find_lettering(photo)
    return {
        "find the mask": partial(find_lettering, photo),
        "paint a saved style": partial(paint, photo, lettering, open_style("moss")),
        "erase every line": partial(core.erase, photo, lettering),
        "replace the largest line": partial(core.replace, photo, lettering, "Market"),
        "write a line": partial(core.write, photo, "Market", middle(photo)),
    }


def library(photos: dict[str, Path]) -> Timings:
    small = open_photo(photos["1 MP"])
    run(small, None, "warm", "draft")
    core.replace(small, find_lettering(small), "warm")
    for size, path in photos.items():
        photo = open_photo(path)
        yield from ((f"{name}, {size}", seconds(job)) for name, job in quick_jobs(photo).items())
        yield f"standard, with the mask, {size}", seconds(partial(run, photo, None, f"red brick {size}", "standard"))
    for quality in ("draft", "best"):
        yield f"{quality}, 1 MP", seconds(partial(run, small, find_lettering(small), f"{quality} wool", quality))
    font = photos["1 MP"].with_suffix(".ttf")
    yield "a font of 20", seconds(lambda: last(core.transfer_font(core.open_font("Lobster"), TWENTY)).save(font))


def growth(_: dict[str, Path]) -> Timings:
    """Ten times the lines, at one size of letter and of photo."""
    for count in (3, 30):
        photo = Photo(np.full((1200, 1600, 3), 225, np.uint8))
        for k in range(count):
            left, top = 60 + k % 3 * 520, 30 + k // 3 * 115
            photo = core.write(photo, f"Platform {k + 1}", (left, top, left + 380, top + 70)).picture
        yield from ((f"{name}, {count} lines", seconds(job)) for name, job in quick_jobs(photo).items())


def command(photos: dict[str, Path]) -> Timings:
    def cold(*arguments: object) -> float:
        words = [sys.executable, "-m", "fontclipstyler_core", *map(str, arguments)]
        return seconds(lambda: subprocess.run(words, check=True, capture_output=True))

    yield "--help", cold("--help")
    for size, path in photos.items():
        files, box = (path, "-o", path.with_suffix(".png")), ",".join(map(str, middle(open_photo(path))))
        yield f"mask, {size}", cold("mask", *files)
        yield f"stylize --style, {size}", cold("stylize", *files, "--style", "moss")
        yield f"stylize --prompt, {size}", cold("stylize", *files, "--prompt", "red brick")
        yield f"erase, {size}", cold("erase", *files)
        yield f"replace, {size}", cold("replace", *files, "--text", "Market")
        yield f"write, {size}", cold("write", *files, "--text", "Market", "--box", box)
    yield "font", cold("font", "--like", "Lobster", "--chars", TWENTY, "-o", path.with_suffix(".ttf"))
    photo, huge = open_photo(path), path.with_name("48.jpg")
    photo.resized(scaled(photo.size, 2)).save(huge)
    for job in (("stylize", "--prompt", "red brick"), ("replace", "--text", "Market")):
        taken = cold(*job, huge, "-o", huge.with_suffix(".png"))
        yield (
            f"{job[0]}, 48 MP, in at most {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6:.1f} GB",
            taken,
        )


def page(photos: dict[str, Path]) -> Timings:
    with chromium() as browser:
        tab, started = browser.new_page(viewport={"width": 1400, "height": 1100}), time.perf_counter()
        with running_app() as (address, _):
            visitor = Visitor(tab, address, watched=True)
            yield "from python app.py to the example and its mask", time.perf_counter() - started
            tab.get_by_text("Adjust the look").click()
            tab.wait_for_timeout(10_000)  # CLIP loads in the background
            for size, path in photos.items():
                yield from ((f"{name}, {size}", taken) for name, taken in visit(visitor, path))
            visitor.open_tab("Make a font")
            tab.get_by_label("Characters").fill(TWENTY)
            visitor.button("Make the font").dispatch_event("click")
            yield "a font of 20", seconds(lambda: expect(tab.locator("#font-status")).to_contain_text("Done"))


def visit(visitor: Visitor, path: Path) -> Timings:
    tab = visitor.page

    def press(button: str, *, live: bool = False) -> None:
        with visitor.changing(visitor.live if live else visitor.after):
            visitor.button(button).dispatch_event("click")

    def slide(value: str) -> None:
        with visitor.changing(visitor.after):
            tab.get_by_label("number input for Relief").fill(value)

    def upload() -> None:
        with tab.expect_response("**/mask.png") as mask:
            visitor.upload(path)
        mask.value.finished()
        visitor.wait_for_frames(1)

    visitor.open_tab("Restyle")
    yield "upload to the photo and its mask on screen", seconds(upload)
    tab.wait_for_timeout(3000)
    yield "Start to the first frame", (first := seconds(partial(press, "Start", live=True)))
    yield "Start to the result", first + seconds(lambda: expect(visitor.after).to_be_visible())
    tab.wait_for_timeout(1000)
    yield "a slider", sorted(seconds(partial(slide, value)) for value in ("0.5", "1.5", "1"))[1]
    yield "download", seconds(visitor.download)
    for name, field, button in (
        ("Reword", "Line 1", "Reword"),
        ("Write", "New text", "Write"),
        ("Erase", "", "Erase the letters"),
    ):
        visitor.open_tab(name)
        if field:
            tab.wait_for_timeout(2500)  # the lines are being read
            tab.get_by_label(field).fill("Market")
        tab.wait_for_timeout(1500)
        yield name.lower(), seconds(partial(press, button))


def main() -> None:
    ways = {"library": library, "growth": growth, "command": command, "page": page}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photo", type=Path, help="scaled to each size")
    parser.add_argument("--only", choices=ways, nargs="+", default=list(ways))
    options = parser.parse_args()
    photo, one_pass = open_photo(options.photo), pass_seconds()
    print(f"{hardware.device()}, {hardware.fastest_format()}; one pass is {one_pass:.3f} s")
    with tempfile.TemporaryDirectory() as folder:
        photos = {f"{megapixels} MP": Path(folder, f"{megapixels}.jpg") for megapixels in (1, 12)}
        for path in photos.values():
            photo.resized(scaled(photo.size, (int(path.stem) * 1e6 / photo.pixels[..., 0].size) ** 0.5)).save(path)
        for way in options.only:
            for name, taken in ways[way](photos):
                print(f"{way}: {name}: {taken:.2f} s, {taken / one_pass:.1f} passes", flush=True)


if __name__ == "__main__":
    main()
