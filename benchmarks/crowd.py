"""Eight browsers at once, and the server's memory over many runs.

python -m benchmarks.crowd [--only browsers]
"""

import argparse
import re
import tempfile
from pathlib import Path

import numpy as np
import psutil
from gradio_client import Client, handle_file
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import Visitor, chromium, running_app
from benchmarks.clock import seconds
from fontclipstyler_core import Photo, open_photo, write

BROWSERS, RUNS = 8, 100


def own_sign(number: int, folder: Path) -> Path:
    """Of a size and a colour that no other number has."""
    ground = Photo(np.full((300, 500 + number, 3), (20, 40 + number, 90), np.uint8))
    write(ground, f"GATE {number}", (40, 90, 460, 210)).picture.save(folder / f"{number}.png")
    return folder / f"{number}.png"


def browsers(folder: Path) -> None:
    with running_app() as (address, _), sync_playwright() as playwright, chromium(playwright) as browser:
        visitors = [Visitor(browser.new_page(viewport={"width": 900, "height": 700}), address) for _ in range(BROWSERS)]
        for number, visitor in enumerate(visitors):
            visitor.upload(own_sign(number, folder))
            visitor.unfold("More settings")
            visitor.choose(quality="draft" if number else "best", variants="1" if number else "4")
        leaver, stopper, *others, newcomer = visitors
        for place, visitor in enumerate(visitors[:-1]):
            visitor.start("green moss")
            expect(visitor.status).to_contain_text(f"number {place} in the queue" if place else "Step")
        print(f"each of {BROWSERS - 2} saw its own place in the queue")
        taken = seconds(lambda: newcomer.upload(own_sign(BROWSERS - 1, folder)))
        print(f"a mask while a run is going on: {taken:.1f} s")
        newcomer.start("green moss")
        stopper.button("Stop").click()
        expect(stopper.status).to_contain_text("Stopped")
        leaver.page.close()
        taken = seconds(lambda: expect(others[0].status).to_contain_text(re.compile("Step|Done")))
        print(f"from a closed tab, which might have come back, to the next visitor's first step: {taken:.1f} s")
        own = 0
        for number, visitor in enumerate([*others, newcomer], 2):
            expect(visitor.status).to_contain_text("Done")
            result = open_photo(visitor.download())
            own += result.size[0] == 500 + number and result.pixels[0, 0, 1] == 40 + number
        print(f"{own} of the {BROWSERS - 2} who stayed got the result of their own photo")


def memory(folder: Path) -> None:
    with running_app() as (address, process):
        client = Client(address, verbose=False, download_files=folder)
        for number in range(1, RUNS + 1):
            client.predict(
                handle_file(own_sign(number, folder)), f"wool {number}", quality="draft", api_name="/stylize"
            )
            if number in (10, RUNS // 2, RUNS):
                print(f"after {number} runs: {psutil.Process(process.pid).memory_info().rss / 1e6:.0f} MB", flush=True)


def main() -> None:
    ways = {"browsers": browsers, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=ways, nargs="+", default=list(ways))
    with tempfile.TemporaryDirectory() as folder:
        for way in parser.parse_args().only:
            ways[way](Path(folder))


if __name__ == "__main__":
    main()
