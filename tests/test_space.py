"""The manual's way onto a Hugging Face Space, and the app as ZeroGPU runs it."""

import json
import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from huggingface_hub.utils import filter_repo_objects
from playwright.sync_api import expect

from benchmarks.browser import running_app
from tests.screen import saved, start_long_run, stop_run
from tests.signs import changed

ROOT = Path(__file__).parents[1]
PRODUCT = ("fontclipstyler_core", "weights", "examples")


def command(name):
    manual = (ROOT / "docs/deploying.md").read_text("utf-8").replace("\\\n", "")
    return shlex.split(re.search(rf"^python3 run.py (hf {name} .*)$", manual, re.MULTILINE)[1])


def uploaded(names):
    """Those that the manual's command sends, by the Hub client's own rule."""
    patterns = [value for option, value in pairwise(command("upload")) if option == "--include"]
    return set(filter_repo_objects(names, allow_patterns=patterns))


@pytest.fixture(scope="module")
def product():
    paths = [path for folder in PRODUCT for path in (ROOT / folder).rglob("*") if "__pycache__" not in path.parts]
    names = {path.relative_to(ROOT).as_posix() for path in paths if path.is_file() and not path.name.startswith(".")}
    return names | {"app.py", "requirements.txt", "README.md", "LICENSE", "NOTICE.md"}


def test_the_upload_takes_all_of_the_product_and_none_of_the_users_files(product):
    own = {"me.jpg", "gold.png", "work.lettering", "mine.style", "made.ttf", "notes.md", "batch.py", ".env"}
    own |= {f"{folder}/{name}" for folder in ("photos", "out", "examples", "docs/pictures", ".venv") for name in own}
    own |= {"examples/1-bakery.png", "examples/2026-trip.jpg", "fontclipstyler_core/me.jpg", "weights/me.jpg"}
    assert uploaded(product | own) == product


def test_the_space_is_created_on_the_free_hardware():
    create, upload = command("repos create"), command("upload")
    assert dict(pairwise(create)).items() >= {"--type": "space", "--flavor": "zero-a10g", "create": upload[2]}.items()
    assert 'python_version: "3.12"' in (ROOT / "README.md").read_text("utf-8").split("---")[1]


def test_on_zerogpu_a_run_is_forked_charged_to_its_visitor_and_can_be_stopped(visit, product, tmp_path):
    space, notes = tmp_path / "space", tmp_path / "notes"
    for name in uploaded(product):
        (space / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, space / name)
    environment = {"SPACES_ZERO_GPU": "true", "SPACES_ZERO_DEVICE_API_URL": "never-called", "NOTES": str(notes)}
    with running_app(shutil.copy(ROOT / "tests/forked.py", space), **environment) as (address, server):
        visitor = visit(address, extra_http_headers={"X-IP-Token": "this-visitor"})
        before = saved(visitor)
        start_long_run(visitor)
        expect(visitor.status).to_contain_text("Step")
        stop_run(visitor)
        assert changed(before, saved(visitor)).any()
    asked, forked = map(json.loads, notes.read_text().splitlines()[:2])
    assert asked == {"seconds": 25, "ticket": "this-visitor"}
    assert forked["process"] != server.pid and Path(forked["code"]).is_relative_to(space)
