import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

from fontclipstyler_core import Lettering, UserError, open_photo, open_style, paint
from fontclipstyler_core.styling.style_file import FORMAT
from tests.signs import make_sign


def test_a_saved_style_repaints_the_picture_that_it_came_from(sign, lettering, moss_run, tmp_path):
    moss_run[-1].style.save(tmp_path / "moss.style")
    assert np.array_equal(
        paint(sign.photo, lettering, open_style(tmp_path / "moss.style")).pixels, moss_run[-1].picture.pixels
    )


def test_the_file_is_small_and_names_its_version(gold, tmp_path):
    gold.save(tmp_path / "a.style")
    with safe_open(tmp_path / "a.style", "np") as file:
        assert json.loads(file.metadata()[FORMAT])["version"] == 2
    assert (tmp_path / "a.style").stat().st_size < 120_000


def test_a_file_of_format_1_opens_whole():
    style = open_style(Path(__file__).with_name("format-1.style"))
    old_dials = {"spread": 0.25, "relief": 1.5, "glow": 0.5, "texture_size": 2, "strength": 0.75}
    assert old_dials.items() <= vars(style.dials).items()
    material, shape = style.material, style.shape
    assert material.tile[3, 5].tolist() == [1, 2, 3] and material.sheen[2, 3, 1] == 4
    assert material.lamp == pytest.approx([0.731, 0.5, 0.269, 6 / 8], abs=1e-3)
    assert material.profile[:, 0].tolist() == [0, 1, 2, 3, 4, 5]
    assert (shape.name, shape.dome, shape.bevel, shape.shadow, shape.follow) == ("burning", 0, 1 / 8, 7 / 8, True)


@pytest.mark.parametrize("name", ["fire", "gold", "neon", "rope"])
def test_a_file_of_format_1_keeps_its_look_also_when_it_is_saved_again(name, tmp_path):
    """Each PNG is the picture that the first format's own renderer painted."""
    sign, folder = make_sign((("Oak", 130, 60, 100),), (260, 130)), Path(__file__).with_name("format-1")
    style, lettering = open_style(folder / f"{name}.style"), Lettering.from_mask(sign.mask)
    pictures = paint(sign.photo, lettering, style).pixels, open_photo(folder / f"{name}.png").pixels
    now, then = (cv2.GaussianBlur(picture.astype(float), (0, 0), 4) for picture in pictures)
    assert np.abs(now - then).mean() < (12 if name == "fire" else 5)
    assert np.abs(np.subtract(*(picture[sign.mask > 127].mean(0) for picture in pictures))).max() < 30
    style.save(tmp_path / "again.style")
    assert np.array_equal(paint(sign.photo, lettering, open_style(tmp_path / "again.style")).pixels, pictures[0])


def test_a_newer_format_asks_for_an_upgrade(gold, tmp_path):
    save_file({"palette": gold.material.palette}, tmp_path / "a.style", {FORMAT: '{"version": 3}'})
    with pytest.raises(UserError, match="format 3. Upgrade"):
        open_style(tmp_path / "a.style")


DAMAGE = {
    "wrong shape": {"tile": np.zeros((16, 16), np.float32)},
    "not a number": {"tile": np.full((16, 16, 3), np.nan, np.float32)},
    "unknown pattern": {"pattern": "tartan"},
}


@pytest.mark.parametrize("damage", ["empty", "truncated", "other tensors", *DAMAGE])
def test_a_damaged_style_is_refused(gold, tmp_path, damage):
    path = tmp_path / "a.style"
    replace(gold, material=replace(gold.material, **DAMAGE.get(damage, {}))).save(path)
    if damage == "other tensors":
        save_file({"weight": gold.material.palette}, path)
    path.write_bytes(path.read_bytes()[: {"empty": 0, "truncated": -9}.get(damage)])
    with pytest.raises(UserError, match="a.style is not a style file, or it is damaged"):
        open_style(path)


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(UserError, match="no style file or preset named glod.*gold"):
        open_style("glod")


def test_a_saved_style_is_applied_without_torch_or_gradio(sign_file):
    arguments = ["stylize", str(sign_file), "--style", "gold", "-o", str(sign_file.with_name("out.png"))]
    program = (
        f"import sys; from fontclipstyler_core.cli import main; assert main({arguments}) == 0; print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=Path(__file__).parents[1]).split()
    assert "onnxruntime" in modules
    assert not {"torch", "gradio"} & set(modules)
