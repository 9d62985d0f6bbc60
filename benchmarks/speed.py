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
from playwright.sync_api import expect, sync_playwright

import fontclipstyler_core as core
from benchmarks.browser import Visitor, chromium, running_app
from benchmarks.clock import pass_seconds, seconds
from benchmarks.scenes import page_of_prose, street
from fontclipstyler_core import Lettering, Photo, find_lettering, open_photo, open_style, paint, stylize
from fontclipstyler_core.document.display import STREAMED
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
    lettering = find_lettering(small)
    yield "the first frame's style", seconds(lambda: next(core.optimise_style("cracked ice")).style)
    yield "the first frame, painted", seconds(lambda: next(stylize(small, lettering, "old oak")).preview(STREAMED))
    for quality in ("draft", "standard", "best"):
        yield f"{quality}, 1 MP", seconds(partial(run, small, lettering, f"{quality} red brick", quality))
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


def crowded(_: dict[str, Path]) -> Timings:
    """Photos that are full of text."""
    find_lettering(street())
    page = Photo(np.dstack([255 - page_of_prose((1540, 2600), 28)] * 3))
    for name, photo in (("a street, 1 MP", street()), ("a page, 4 MP", page)):
        lettering = find_lettering(photo)
        yield f"find the {len(lettering.lines)} lines of {name}", seconds(partial(find_lettering, photo))
        yield "erase them", seconds(partial(core.erase, photo, lettering))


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
    with sync_playwright() as playwright, chromium(playwright) as browser:
        tab, started = browser.new_page(viewport={"width": 1280, "height": 800}), time.perf_counter()
        with running_app() as (address, _):
            visitor = Visitor(tab, address)
            yield "from python app.py to the example on screen", time.perf_counter() - started
            visitor.start("warm")  # the models are loaded once this is done
            expect(visitor.status).to_contain_text("Done")
            for size, path in photos.items():
                yield from ((f"{name}, {size}", taken) for name, taken in visit(visitor, path))
            visitor.unfold("Make a Japanese font")
            visitor.field("Characters").fill(TWENTY)
            visitor.choose(like="Lobster")
            visitor.button("Make the font").click()
            made = "document.querySelector('#font-status').innerText.includes('Done')"
            yield "a font of 20", seconds(lambda: tab.wait_for_function(made))


def visit(visitor: Visitor, path: Path) -> Timings:
    """Each time is from the gesture to its result on the canvas."""
    tab = visitor.page

    def shown(gesture: Callable[..., object], *arguments: object) -> float:
        return seconds(partial(gesture, *arguments)) + seconds(visitor.settle)

    def slowest(gesture: Callable[..., object], *values: object) -> float:
        return max(shown(gesture, value) for value in values)

    largest = max((line.box for line in find_lettering(open_photo(path)).lines), key=lambda box: box.area)
    yield "upload to the photo on screen, with its text found", shown(visitor.upload, path)
    on_text, off_text = visitor.on_screen((largest.x, largest.y)), visitor.on_screen((0, 0))

    visitor.field("Prompt").fill(f"red brick {path.stem}")
    yield (
        "the last keystroke to a first look",
        seconds(lambda: tab.wait_for_function("!document.querySelector('#foreseen').hidden")),
    )
    before, started = visitor.canvas.get_attribute("data-shown"), time.perf_counter()
    visitor.button("Start").click()
    tab.wait_for_function("before => document.querySelector('#studio canvas').dataset.shown != before", arg=before)
    yield "Start to the first frame", time.perf_counter() - started
    tab.wait_for_function("document.querySelector('#status').innerText.includes('Done')")
    visitor.settle()
    yield "Start to the result", time.perf_counter() - started

    yield "pick a block, slowest of 3", slowest(lambda place: tab.mouse.click(*place), on_text, off_text, on_text)
    yield "a dial, slowest of 3", slowest(visitor.field("Relief").fill, "0.5", "1.5", "0.8")
    yield "the Spread dial, slowest of 3", slowest(visitor.field("Spread").fill, "0.3", "0.9", "0.5")
    yield "undo, slowest of 3", slowest(tab.keyboard.press, *["Control+z"] * 3)
    yield "a preset", shown(visitor.button("moss").dispatch_event, "click")
    yield "download", seconds(visitor.download)
    yield "reword", shown(visitor.retype, "Market")
    yield "erase", shown(visitor.button("Erase").dispatch_event, "click")
    visitor.press("Add text")
    yield "add text", shown(tab.mouse.click, *on_text)


def main() -> None:
    ways = {"library": library, "growth": growth, "crowded": crowded, "command": command, "page": page}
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
