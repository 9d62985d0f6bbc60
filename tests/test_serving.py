"""The server as several visitors, a program and ZeroGPU meet it."""

import os
import re
import shutil
import time
from pathlib import Path

import httpx
import psutil
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from benchmarks.browser import running_app
from fontclipstyler_core import Style, UserError, open_photo
from fontclipstyler_core.fonts import library
from fontclipstyler_core.web import jobs, limits, storage, visitors
from fontclipstyler_core.web.turns import Turn
from tests.screen import saved, start_long_run, stop_run
from tests.signs import changed, mean_colour

ROOT = Path(__file__).parents[1]
HASTY_SERVER = """
import sys
from fontclipstyler_core.web import limits, page
limits.KEPT_HOURS, page.SWEEP_SECONDS = 2 / 3600, 0.2
page.serve(port=int(sys.argv[-1]))
"""


def studio_at(address, visitor="a" * 32):
    """Speaks to the server as the page's script does."""
    return httpx.Client(base_url=f"{address}/studio/{visitor}", trust_env=False, timeout=120)


def leave_files(address, photo):
    studio_at(address).post("upload/design", params={"name": photo.name}, content=photo.read_bytes()).raise_for_status()
    Client(address, verbose=False, download_files=False).predict(handle_file(photo), preset="moss", api_name="/stylize")


def files_in(folder):
    return [name for _, _, names in os.walk(folder) for name in names if name != storage.LOCK]


def test_the_manuals_api_example_runs(address, sign, sign_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sign_file, "sign.jpg")
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.DOTALL)[1]
    exec(example.replace("http://127.0.0.1:7860", address), found := {})
    assert mean_colour(open_photo(found["result"]), sign.mask).argmax() == 1


def test_the_api_refuses_bad_input_in_one_line(address, sign_file, tmp_path):
    (tmp_path / "notes.png").write_text("no")
    client = Client(address, verbose=False)
    with pytest.raises(AppError, match="either a prompt or a preset"):
        client.predict(handle_file(sign_file), "gold", "gold", api_name="/stylize")
    with pytest.raises(AppError, match="notes.png is not an image"):
        client.predict(handle_file(tmp_path / "notes.png"), preset="gold", api_name="/stylize")


def test_the_server_gives_away_no_file(address, sign_file, gold, tmp_path):
    gold.save(tmp_path / "private.style")
    client, studio = Client(address, verbose=False), studio_at(address)
    for preset in (str(tmp_path / "private"), "../presets/gold"):
        with pytest.raises(AppError, match="not in the list"):
            client.predict(handle_file(sign_file), "", preset, api_name="/stylize")
        assert "There is no preset" in studio.post("do/preset", json={"value": preset}).json()["notice"]
    for path in (sign_file, ROOT / "app.py", ROOT / "weights/masknet.onnx"):
        assert httpx.get(f"{address}/gradio_api/file={path}", trust_env=False).status_code == 403
    with pytest.raises(UserError, match="no font named"):
        library.font_named(str(next(library.MINCHO.glob("*.otf"))))
    picture = studio.get("view").json()["picture"]
    assert studio.get(f"download/mask/{picture}").is_success
    assert studio_at(address, "b" * 32).get(f"download/mask/{picture}").status_code == 400


def test_it_listens_on_this_computer_only_and_sends_no_analytics(address):
    port = int(address.rsplit(":", 1)[1])
    sockets = [socket for child in psutil.Process().children() for socket in child.net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN" and s.laddr.port == port} == {"127.0.0.1"}
    assert httpx.get(f"{address}/config", trust_env=False).json()["analytics_enabled"] is False


def test_a_visitor_waits_in_the_queue_and_goes_on_when_another_stops(visit, visitor, sign):
    first = visit()
    start_long_run(first, "fire")
    expect(first.status).to_contain_text("Step")
    visitor.start("green moss")
    expect(visitor.status).to_contain_text("number 1 in the queue")
    stop_run(visitor)
    expect(visitor.status).to_have_text("Stopped before it began")
    visitor.start("green moss")
    expect(visitor.status).to_contain_text("queue")
    expect(first.status).to_contain_text("Step")
    stop_run(first)
    expect(visitor.status).to_contain_text("Step")
    stop_run(visitor)
    assert changed(sign.photo, saved(visitor))[sign.mask > 200].mean() > 0.99


def test_a_full_queue_refuses_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING", 1)
    with Turn(tmp_path / "a"), Turn(tmp_path / "b"), pytest.raises(UserError, match="Too many"), Turn(tmp_path / "c"):
        pass
    with Turn(tmp_path / "d") as turn:
        assert not list(turn.waiting())


def test_a_run_past_its_time_keeps_its_last_frame(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "run_seconds", lambda quick: 0)
    (report,) = jobs.run(jobs.Styling("gold", {}), tmp_path / "stop")
    assert report.last and report.step == 1 < report.steps and isinstance(report.made, Style)


def test_work_waits_on_disk_while_others_come_and_is_deleted_only_once_its_time_is_up(tmp_path, gold):
    everyone = visitors.Visitors(tmp_path)
    first, away, *others = (f"{number:032x}" for number in range(visitors.IN_MEMORY + 4))
    with everyone.visit(first) as studio:
        studio.step(lambda document: document.styled(gold).reworded(1, "Bread"))
        before = studio.renderer_for(studio.document).render(studio.document).picture
    for visitor in (away, *others):
        with everyone.visit(visitor):
            pass
    assert (tmp_path / first / visitors.STORED).exists()
    for visitor, hours in ((first, limits.KEPT_HOURS - 0.1), (away, limits.KEPT_HOURS + 0.1)):
        os.utime(tmp_path / visitor, (0, time.time() - hours * 3600))
    everyone.sweep()
    assert not (tmp_path / away).exists()
    with everyone.visit(first) as studio:
        assert not changed(before, studio.renderer_for(studio.document).render(studio.document).picture).any()
        assert studio.history.undone().current.blocks[0].look is None


def test_files_are_deleted_after_a_kill_and_a_restart_on_time_and_at_a_clean_stop(sign_file, tmp_path):
    folder = tmp_path / "served"
    with running_app(GRADIO_TEMP_DIR=str(folder)) as (address, process):
        leave_files(address, sign_file)
        storage.delete_abandoned(folder)  # as a second server does, which must spare the first one's files
        process.kill()
    (abandoned,) = folder.glob(f"{storage.PREFIX}*")
    assert files_in(abandoned).count("sign.png") >= 3  # the page's upload, and the API's upload and result

    with running_app("-c", HASTY_SERVER, GRADIO_TEMP_DIR=str(folder)) as (address, process):
        assert not abandoned.exists()
        studio = studio_at(address)
        for wait_for_the_sweep in (True, False):
            studio.post("upload/design", params={"name": "sign.png"}, content=sign_file.read_bytes())
            assert "sign.png" in files_in(folder)
            if wait_for_the_sweep:
                httpx.post(f"{address}/gradio_api/upload", files={"files": ("a.png", b"a")}, trust_env=False)
                assert "a.png" in files_in(folder)
                deadline = time.monotonic() + 60
                while files_in(folder) and time.monotonic() < deadline:
                    time.sleep(0.1)
                assert not files_in(folder) and studio.get("view").json()["controls"]["design"]["hidden"]
    assert not files_in(folder) and not list(folder.glob(f"{storage.PREFIX}*"))
