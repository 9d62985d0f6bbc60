import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.torch import save_file

from fontclipstyler_core import UserError, open_style, paint
from fontclipstyler_core.styling.style import FORMAT


def test_a_saved_style_repaints_the_picture_that_it_came_from(sign, lettering, moss_run, tmp_path):
    moss_run[-1].style.save(tmp_path / "moss.style")
    assert np.array_equal(
        paint(sign.photo, lettering, open_style(tmp_path / "moss.style")).pixels, moss_run[-1].picture.pixels
    )


def test_the_file_is_small_and_names_its_version(gold, tmp_path):
    gold.save(tmp_path / "a.style")
    with safe_open(tmp_path / "a.style", "pt") as file:
        assert json.loads(file.metadata()[FORMAT])["version"] == 1
    assert (tmp_path / "a.style").stat().st_size < 120_000


def test_a_file_of_format_1_opens_whole():
    style = open_style(Path(__file__).with_name("format-1.style"))
    assert vars(style.dials) == {"spread": 0.25, "relief": 1.5, "glow": 0.5, "texture_size": 2, "strength": 0.75}
    assert style.tile[:, 3, 5].tolist() == [1, 2, 3]
    assert style.profile[0].tolist() == [0, 1, 2, 3, 4, 5]
    assert (style.matcap[1, 2, 3], style.halo.tolist()) == (4, [1, 0, -1])
    assert {name: float(amount) * 8 for name, amount in style.amounts.items()} == {
        **{"dome": 0, "bevel": 1, "bump": 2, "swell": 3, "ragged": 4},
        **{"flames": 5, "halo": 6, "shadow": 7, "follow": 8},
    }


def test_a_newer_format_asks_for_an_upgrade(gold, tmp_path):
    save_file(gold.tensors, tmp_path / "a.style", {FORMAT: '{"version": 2}'})
    with pytest.raises(UserError, match="format 2. Upgrade"):
        open_style(tmp_path / "a.style")


@pytest.mark.parametrize("damage", ["empty", "truncated", "other tensors", "wrong shape", "not a number"])
def test_a_damaged_style_is_refused(gold, tmp_path, damage):
    path = tmp_path / "a.style"
    tiles = {"wrong shape": gold.tile[0], "not a number": gold.tile * np.nan}
    replace(gold, tile=tiles.get(damage, gold.tile)).save(path)
    if damage == "other tensors":
        save_file({"weight": gold.tile}, path)
    path.write_bytes(path.read_bytes()[: {"empty": 0, "truncated": 5000}.get(damage)])
    with pytest.raises(UserError, match="a.style is not a style file, or it is damaged"):
        open_style(path)


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(UserError, match="no style file or preset named glod.*gold"):
        open_style("glod")


def test_a_saved_style_is_applied_without_clip_or_gradio(sign_file):
    arguments = ["stylize", str(sign_file), "--style", "gold", "-o", str(sign_file.with_name("out.png"))]
    program = (
        f"import sys; from fontclipstyler_core.cli import main; assert main({arguments}) == 0; print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=Path(__file__).parents[1]).split()
    assert "torch" in modules
    assert not {"open_clip", "gradio"} & set(modules)
