import re
import shlex
import shutil
from pathlib import Path

import pytest

from fontclipstyler_core import open_photo
from fontclipstyler_core.cli import main
from fontclipstyler_core.files import EXAMPLES

MANUAL = (Path(__file__).parents[1] / "docs/commands.md").read_text()


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    for name in ("sign.jpg", "photos/one.jpg"):
        shutil.copy(EXAMPLES / "1-bakery.jpg", name)


def test_the_manuals_commands_run():
    commands = re.findall(r"^fontclipstyler (.*)$", MANUAL, re.MULTILINE)
    assert [main(shlex.split(command)) for command in commands] == [0] * 9
    assert (open_photo("results/one.png").pixels == open_photo("gold.png").pixels).all()


def test_the_manuals_program_runs():
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
    assert open_photo("two-looks.png").size == open_photo("sign.jpg").size
