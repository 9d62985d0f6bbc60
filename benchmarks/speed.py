"""Time each feature through the library, the command and the page, on 1 and 12 megapixels.

python -m benchmarks.speed PHOTO [--only library]
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.browser import Visitor, chromium, running_app
from benchmarks.clock import pass_seconds, seconds
from fontclipstyler_core import Lettering, Photo, find_lettering, hardware, open_photo, open_style, paint, stylize
from fontclipstyler_core.photo import scaled
from fontclipstyler_core.styling.loop import last

Timings = Iterator[tuple[str, float]]


def run(photo: Photo, lettering: Lettering | None, prompt: str, quality: str) -> Photo:
    return last(stylize(photo, lettering or find_lettering(photo), prompt, quality=quality)).picture


def library(photos: dict[str, Path]) -> Timings:
    small = open_photo(photos["1 MP"])
    run(small, None, "warm", "draft")
    for size, path in photos.items():
        photo = open_photo(path)
        lettering = find_lettering(photo)
        yield f"find the mask, {size}", seconds(partial(find_lettering, photo))
        yield f"paint a saved style, {size}", seconds(partial(paint, photo, lettering, open_style("moss")))
        yield (
            f"standard, with finding the mask, {size}",
            seconds(partial(run, photo, None, f"red brick {size}", "standard")),
        )
    for quality in ("draft", "standard", "best"):
        yield (
            f"{quality}, given the mask, 1 MP",
            seconds(partial(run, small, find_lettering(small), f"{quality} wool", quality)),
        )


def command(photos: dict[str, Path]) -> Timings:
    def cold(*arguments: object) -> float:
        words = [sys.executable, "-m", "fontclipstyler_core", *map(str, arguments)]
        return seconds(lambda: subprocess.run(words, check=True, capture_output=True))

    yield "--help", cold("--help")
    for size, path in photos.items():
        files = (path, "-o", path.with_suffix(".png"))
        yield f"mask, {size}", cold("mask", *files)
        yield f"stylize --style, {size}", cold("stylize", *files, "--style", "moss")
        yield f"stylize --prompt, {size}", cold("stylize", *files, "--prompt", "red brick")


def page(photos: dict[str, Path]) -> Timings:
    with running_app() as (address, _), chromium() as browser:
        visitor = Visitor(browser.new_page(viewport={"width": 1400, "height": 1100}), address)

        def start() -> None:
            with visitor.changing(visitor.live):
                visitor.button("Start").dispatch_event("click")

        def slide(value: str) -> None:
            with visitor.changing(visitor.after):
                visitor.page.get_by_label("number input for Relief").fill(value)

        visitor.page.get_by_text("Adjust the look").click()
        visitor.page.wait_for_timeout(10_000)  # CLIP loads in the background
        for size, path in photos.items():
            yield f"upload to mask, {size}", seconds(partial(visitor.upload, path))
            visitor.page.wait_for_timeout(2000)
            first = seconds(start)
            yield f"Start to the first frame, {size}", first
            yield f"Start to the result, {size}", first + seconds(lambda: expect(visitor.after).to_be_visible())
            visitor.page.wait_for_timeout(1000)
            yield f"a slider, {size}", sorted(seconds(partial(slide, value)) for value in ("0.5", "1.5", "1"))[1]
            yield f"download, {size}", seconds(visitor.download)


def main() -> None:
    ways = {"library": library, "command": command, "page": page}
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
