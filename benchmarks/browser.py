"""Drive the page in a browser, as a visitor does. The page's benchmarks and its tests both use this."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, Playwright, expect

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
APP = Path(__file__).parents[1] / "app.py"
PATIENCE = 180_000  # ms: a first run downloads its model
SETTLED = """async () => {
    await new Promise(requestAnimationFrame);
    const studio = document.querySelector("#studio");
    return studio?.dataset.state != "working" && studio?.querySelector("canvas").ariaBusy == "false";
}"""
Point = tuple[float, float]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_app(*command: str | Path, **environment: str) -> Iterator[tuple[str, subprocess.Popen]]:
    """`python app.py`, or another command for Python, on a free port. Gives its address and its process."""
    port = free_port()
    app = subprocess.Popen([sys.executable, *(command or [APP]), "--port", str(port)], env=os.environ | environment)
    try:
        for _ in range(1200):
            with socket.socket() as probe:
                if app.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", app
    finally:
        app.terminate()
        app.wait()


def chromium(playwright: Playwright) -> Browser:
    """The one on the PATH, or else Playwright's own, which is fetched if need be."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path and not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return playwright.chromium.launch(executable_path=path, args=QUIET)


class Visitor:
    def __init__(self, page: Page, address: str) -> None:
        self.page = page
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page.goto(address)
        self.settle()

    @property
    def canvas(self) -> Locator:
        return self.page.locator("#studio canvas")

    @property
    def status(self) -> Locator:
        return self.page.locator("#status")

    @property
    def notice(self) -> Locator:
        return self.page.locator("#studio .notice")

    @property
    def words(self) -> Locator:
        return self.field("Words")

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name: str) -> Locator:
        return self.page.get_by_label(name, exact=True)

    def settle(self) -> None:
        """Wait until all that has been done is on the screen."""
        deadline = time.monotonic() + PATIENCE / 1000
        while not self.page.evaluate(SETTLED):
            assert time.monotonic() < deadline, "the page did not settle"

    def press(self, name: str) -> None:
        self.button(name).click()
        self.settle()

    def unfold(self, title: str) -> None:
        self.page.locator("details:not([open]) summary", has_text=title).click()

    def choose(self, **options: str) -> None:
        """From the lists of a form, each by its name."""
        for name, value in options.items():
            self.page.locator(f"select[name={name}]").select_option(value)

    def upload(self, file: Path, kind: str = "photo") -> None:
        self.page.locator(f"[data-upload={kind}]").set_input_files(file)
        self.settle()

    def start(self, prompt: str) -> None:
        self.field("Prompt").fill(prompt)
        self.button("Start").click()

    def retype(self, words: str) -> None:
        self.words.fill(words)
        self.words.press("Enter")
        self.settle()

    def download(self, kind: str = "picture") -> Path:
        button = self.page.locator(f"[data-save={kind}]")
        if not button.is_visible():
            self.button("More ways to save").click()
        with self.page.expect_download() as download:
            button.click()
        saved = download.value.path()
        return saved.rename(saved.with_name(f"{saved.name}-{download.value.suggested_filename}"))

    def on_screen(self, point: Point) -> Point:
        """Where a point of the photo is in the window."""
        left, top, zoom = self.canvas.evaluate(
            """canvas => {
                const [box, [x, y]] = [canvas.getBoundingClientRect(), canvas.dataset.origin.split(",")];
                return [box.left + +x, box.top + +y, +canvas.dataset.zoom];
            }"""
        )
        return left + (point[0] + 0.5) * zoom, top + (point[1] + 0.5) * zoom

    def click(self, point: Point) -> None:
        self.page.mouse.click(*self.on_screen(point))
        self.settle()

    def drag(self, points: Sequence[Point], tool: str | None = None) -> None:
        """Through points of the photo, with a tool if one is named."""
        if tool:
            self.button(tool).click()
        first, *rest = map(self.on_screen, points)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point, steps=2)
        self.page.mouse.up()
        self.settle()
