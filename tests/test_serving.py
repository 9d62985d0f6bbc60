"""The server as several visitors, a program and a Space meet it."""

import glob
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from huggingface_hub import RepoCard
from huggingface_hub.utils import filter_repo_objects
from packaging.requirements import Requirement
from playwright.sync_api import expect

from benchmarks.browser import Visitor, running_app
from fontclipstyler_core import UserError, open_photo
from fontclipstyler_core.fonts import library
from fontclipstyler_core.web import desk, jobs, limits
from fontclipstyler_core.web.turns import Turn
from tests.signs import mean_colour

ROOT = Path(__file__).parents[1]


def test_the_manuals_api_example_runs(address, sign, sign_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sign_file, "sign.jpg")
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.DOTALL)[1]
    exec(example.replace("http://127.0.0.1:7860", address), found := {})
    assert mean_colour(open_photo(found["result"]), sign.mask).argmax() == 1


def test_the_server_gives_away_no_file(address, sign_file, gold, tmp_path):
    gold.save(tmp_path / "private.style")
    client = Client(address, verbose=False)
    for preset in (str(tmp_path / "private"), "../presets/gold"):
        with pytest.raises(AppError, match="not in the list"):
            client.predict(handle_file(sign_file), "", preset, api_name="/stylize")
    for path in (sign_file, ROOT / "app.py", ROOT / "weights/masknet.safetensors"):
        assert httpx.get(f"{address}/gradio_api/file={path}", trust_env=False).status_code == 403
    with pytest.raises(UserError, match="no font named"):
        library.font_named(str(next(library.MINCHO.glob("*.otf"))))


def test_it_listens_on_this_computer_only_and_sends_no_analytics(address):
    port = int(address.rsplit(":", 1)[1])
    sockets = [socket for child in psutil.Process().children() for socket in child.net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN" and s.laddr.port == port} == {"127.0.0.1"}
    assert httpx.get(f"{address}/config", trust_env=False).json()["analytics_enabled"] is False


def test_a_visitor_waits_in_the_queue_and_goes_on_when_another_leaves(browser, address, visitor, sign):
    first = Visitor(browser.new_page(), address)
    first.page.get_by_text("More settings").click()
    first.page.get_by_label("Best").check()
    first.page.get_by_label("number input for Variants").fill("4")
    first.start("fire")
    expect(first.status).to_contain_text("Step")
    visitor.start("green moss")
    expect(visitor.status).to_contain_text("number 1 in the queue")
    visitor.button("Stop").click()
    expect(visitor.status).to_contain_text("Stopped before it began")
    expect(first.button("Stop")).to_be_enabled()
    visitor.start("green moss")
    expect(visitor.status).to_contain_text("queue")
    first.page.close()
    expect(visitor.status).to_contain_text("Done")
    result = open_photo(visitor.download())
    assert result.size == sign.photo.size and mean_colour(result, sign.mask).argmax() == 1


def test_a_full_queue_refuses_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING", 1)
    with Turn(tmp_path / "a"), Turn(tmp_path / "b"), pytest.raises(UserError, match="Too many"), Turn(tmp_path / "c"):
        pass
    with Turn(tmp_path / "d") as turn:
        assert not list(turn.waiting())


def test_a_run_past_its_time_keeps_its_last_frame(sign, lettering, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "run_seconds", lambda quick: 0)
    (report,) = jobs.run(jobs.Restyling(sign.photo, lettering, "gold", {}), tmp_path / "stop")
    assert report.step == 1 and report.made.tile.isfinite().all()


def test_old_files_are_swept_away_and_new_ones_stay():
    old, new = (desk.Desk(SimpleNamespace(session_hash=name)).keep(name) for name in ("../old", "new"))
    os.utime(old.parents[1], (0, time.time() - limits.KEPT_SECONDS - 1))
    desk.sweep(limits.KEPT_SECONDS)
    assert not old.exists() and desk.recall(new) == "new"


def test_the_gpu_function_runs_in_a_forked_process_as_on_zerogpu():
    environment = os.environ | {"SPACES_ZERO_GPU": "true", "SPACES_ZERO_DEVICE_API_URL": "never-called"}
    done = subprocess.run(
        [sys.executable, "-m", "tests.forked"], env=environment, cwd=ROOT, capture_output=True, text=True, timeout=200
    )
    said = [line for line in done.stdout.splitlines() if not line.startswith("SPACES_ZERO_GPU_DEBUG")]
    assert said == ["asked for 25 s", "painted in the server", "The prompt is empty"], done.stderr


def test_the_files_that_are_published_make_a_space(tmp_path, sign_file):
    words = shlex.split(re.search("^hf upload .*", (ROOT / "docs/deploying.md").read_text(), re.MULTILINE)[0])
    visible = [name for name in glob.glob("**", root_dir=ROOT, recursive=True) if (ROOT / name).is_file()]  # noqa: PTH207
    for name in filter_repo_objects(visible, ignore_patterns=words[words.index("--exclude") + 1 :: 2]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    card, needs = RepoCard.load(tmp_path / "README.md").data, (tmp_path / "requirements.txt").read_text().splitlines()
    assert card["sdk"] == "gradio" and not any(line.startswith((".", "-")) for line in needs)
    assert card["sdk_version"] in Requirement(next(line for line in needs if line.startswith("gradio"))).specifier
    with running_app(tmp_path / card["app_file"], SPACE_ID="some/space", HF_HUB_OFFLINE="1") as (address, _):
        result = Client(address, verbose=False).predict(handle_file(sign_file), preset="moss", api_name="/stylize")
    assert open_photo(result).size == open_photo(sign_file).size
