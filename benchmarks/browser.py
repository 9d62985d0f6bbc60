"""Drive the page in Chromium, as a visitor does. The page's benchmark and its tests both use this."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from fontclipstyler_core.web.draft import CANVAS

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
APP = Path(__file__).parents[1] / "app.py"
# Without a GPU, the mask editor's sixty frames a second take a whole core.
DRAW_SELDOM = """{
    const [request, pending] = [requestAnimationFrame, new Map()];
    let count = 0;
    window.requestAnimationFrame = callback => (pending.set(++count, callback), count);
    window.cancelAnimationFrame = number => pending.delete(number);
    const frame = time => [...pending].forEach(([number, callback]) => pending.delete(number) && callback(time));
    setInterval(() => request(frame), 300);
}"""
PATIENCE = 60_000  # ms


@contextmanager
def running_app(script: Path = APP, **environment: str) -> Iterator[tuple[str, int]]:
    """`python app.py` on a free port. Gives its address and its process."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    app = subprocess.Popen([sys.executable, str(script), "--port", str(port)], env=os.environ | environment)
    try:
        for _ in range(1200):
            with socket.socket() as probe:
                if app.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", app.pid
    finally:
        app.terminate()
        app.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on the PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, "--enable-unsafe-swiftshader"])


class Visitor:
    def __init__(self, page: Page, address: str, *, watched: bool = False) -> None:
        self.page = page
        if not watched:
            page.add_init_script(DRAW_SELDOM)
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page.goto(address)
        self.live.wait_for()

    @property
    def live(self) -> Locator:
        return self.page.locator("#live img")

    @property
    def after(self) -> Locator:
        return self.page.locator("#compare img").last

    @property
    def status(self) -> Locator:
        return self.page.locator("#status p")

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    @contextmanager
    def changing(self, picture: Locator) -> Iterator[None]:
        """Wait, after the block, for a picture to be replaced."""
        before = picture.get_attribute("src") if picture.count() else ""
        yield
        replaced = "([image, before]) => image.getAttribute('src') != before && image.complete"
        self.page.wait_for_function(replaced, arg=[picture.element_handle(), before], polling=20)

    def open_tab(self, name: str) -> None:
        self.page.get_by_role("tab", name=name, exact=True).click()
        self.wait_for_frames(2)  # a box that is filled in the instant that it appears is emptied again

    def wait_for_frames(self, count: int) -> None:
        for _ in range(count):
            self.page.evaluate("new Promise(done => requestAnimationFrame(done))")

    def offer(self, photo: Path) -> None:
        self.page.locator("#photo input[type=file]").set_input_files(photo)

    def upload(self, photo: Path) -> None:
        with self.changing(self.live):
            self.offer(photo)

    def start(self, prompt: str) -> None:
        self.page.get_by_label("Prompt", exact=True).fill(prompt)
        self.button("Start").click()

    def download(self, button: str = "Download at full size") -> Path:
        with self.page.expect_download() as download:
            self.button(button).click()
        saved = download.value.path()
        return saved.rename(saved.with_name(f"{saved.name}-{download.value.suggested_filename}"))

    def drag(self, tool: str, points: Sequence[tuple[float, float]], size: tuple[int, int], colour: int = 0) -> None:
        """Use "Brush" or "Erase" through points of a photo of this size."""
        editor = self.page.locator("#editor")
        editor.get_by_role("button", name=tool, exact=True).click()
        if colour:
            editor.get_by_role("button", name="Color").click()
            editor.locator("button.color").nth(colour).click()
        self.page.locator("#title").click()  # closes the tool's options
        self.page.wait_for_timeout(700)
        box = editor.locator("canvas").first.bounding_box()
        assert box
        shown = int(editor.get_by_text(re.compile(r"^\s*\d+%\s*$")).inner_text().strip(" %")) / 100
        zoom = shown * min(CANVAS[0] / size[0], CANVAS[1] / size[1])
        for index, (x, y) in enumerate(points):
            left, top = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            self.page.mouse.move(left + (x - size[0] / 2) * zoom, top + (y - size[1] / 2) * zoom, steps=2)
            if index == 0:
                self.page.mouse.down()
        self.page.mouse.up()
