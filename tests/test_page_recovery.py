"""Work outlasts a reload, a second tab, a dropped connection, and a Hub that fails or crawls."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from benchmarks.browser import Visitor, running_app
from fontclipstyler_core.models import hub
from tests.screen import download_of_the_screen, saved, start_long_run, stop_run
from tests.signs import ON_OPEN, ON_SALE, changed, mean_colour


class StandInHub(BaseHTTPRequestHandler):
    """While its server is `working` it sends the start of any file, and then stalls. Otherwise it refuses."""

    def do_HEAD(self):
        self.send_response(200 if self.server.working else 403)
        self.send_header("X-Repo-Commit", hub.CLIP.revision)
        self.send_header("ETag", '"stand-in"')
        self.send_header("Content-Length", str(hub.CLIP.megabytes * 10**6 * self.server.working))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if self.server.working and "/resolve/" in self.path:
            with suppress(ConnectionError):
                self.wfile.write(bytes(25 * 10**6))
                while not self.server.finished.wait(0.5):
                    self.wfile.write(b"\0")

    def log_message(self, *_):
        """Keep quiet."""


@pytest.fixture
def stand_in_hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandInHub) as server:
        server.working, server.finished = False, threading.Event()
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_a_reload_and_a_second_tab_show_the_same_work(visitor, address, sign):
    visitor.click(ON_OPEN)
    visitor.retype("SHUT")
    visitor.press("moss")
    visitor.field("Prompt").fill("half a thought")
    before = saved(visitor)
    visitor.page.reload()
    visitor.settle()
    expect(visitor.words).to_have_value("SHUT")
    expect(visitor.field("Prompt")).to_have_value("half a thought")
    assert not changed(before, download_of_the_screen(visitor, sign.masks[1])).any()

    second = Visitor(visitor.page.context.new_page(), address)
    assert not changed(before, saved(second)).any()
    second.click(ON_SALE)
    second.retype("SOLD")
    expect(visitor.button("SOLD")).to_be_visible()
    expect(visitor.words).to_have_value("SHUT")  # each tab has its own pick
    second.page.close()
    visitor.press("Undo")
    assert not changed(before, saved(visitor)).any()


def test_a_run_carries_on_through_a_dropped_connection_and_a_reload(visitor, sign):
    start_long_run(visitor)
    expect(visitor.status).to_contain_text("Step")
    visitor.page.context.set_offline(True)
    expect(visitor.page.get_by_text("The connection is lost")).to_be_visible()
    visitor.field("Relief").fill("0.5")
    last_seen = visitor.status.locator("p").inner_text()
    visitor.page.wait_for_timeout(3000)
    visitor.page.context.set_offline(False)
    expect(visitor.page.get_by_text("The connection is lost")).to_be_hidden()
    expect(visitor.status).not_to_have_text(last_seen)
    visitor.page.reload()
    expect(visitor.status).to_contain_text("Step")
    stop_run(visitor)
    expect(visitor.field("Relief")).to_have_value("0.5")
    assert mean_colour(download_of_the_screen(visitor, sign.mask), sign.mask).argmax() == 1


def test_an_action_whose_answer_is_lost_is_done_once(visitor):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    visitor.page.route("**/do/add_text*", lose_the_answer, times=1)
    visitor.drag([(20, 320), (180, 380)], "Add text")
    expect(visitor.words).to_have_value("Your text")
    expect(visitor.button("Your text")).to_have_count(1)


def test_a_file_that_the_browser_cannot_read_holds_nothing_up(visitor, tmp_path):
    (tmp_path / "gone.png").write_text("soon deleted")
    visitor.page.context.set_offline(True)
    visitor.page.locator("[data-upload=photo]").set_input_files(tmp_path / "gone.png")
    (tmp_path / "gone.png").unlink()
    visitor.page.context.set_offline(False)
    expect(visitor.notice).to_contain_text("That file cannot be read")
    visitor.click(ON_OPEN)
    expect(visitor.words).to_have_value("OPEN")


def test_a_failing_hub_gets_one_line_and_stop_works_while_a_slow_one_downloads(visit, stand_in_hub, tmp_path):
    environment = {
        "HF_ENDPOINT": f"http://127.0.0.1:{stand_in_hub.server_port}",
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
        "HF_HUB_ETAG_TIMEOUT": "10",
        "HF_HUB_OFFLINE": "0",
        "no_proxy": "127.0.0.1",
    }
    with running_app(**environment) as (address, _):
        visitor = visit(address)
        before = saved(visitor)
        visitor.start("gold")
        expect(visitor.status).to_contain_text("Could not download CLIP (605 MB)")
        stand_in_hub.working = True
        visitor.start("gold")
        expect(visitor.status).to_contain_text("21 of 605 MB")  # it is written in pieces of 10 MiB
        stop_run(visitor)
        expect(visitor.status).to_have_text("Stopped before it began")
        visitor.press("gold")
        assert changed(before, saved(visitor)).any()
