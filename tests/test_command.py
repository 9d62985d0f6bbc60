import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from fontclipstyler_core import Photo, open_mask, open_photo, save_mask
from fontclipstyler_core.cli import main
from tests.signs import changed, mean_colour, overlap

REPOSITORY = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def beside_the_sign(sign_file, monkeypatch):
    monkeypatch.chdir(sign_file.parent)


def run(words, *more):
    return main([*words.split(), *more])


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def same(first, second):
    return not changed(open_photo(first), open_photo(second)).any()


def test_mask_writes_the_strokes_and_lists_the_lines(sign, capsys):
    assert run("mask sign.png -o mask.png --lines 2 --numbered numbers.png") == 0
    assert Image.open("mask.png").mode == "L"
    assert overlap(open_mask("mask.png"), sign.masks[1]) > 0.85
    assert capsys.readouterr().out.count("  line ") == 2
    assert open_photo("numbers.png").size == sign.photo.size


def test_a_saved_mask_and_a_saved_style_give_the_same_picture_again(capsys):
    extras = ["--save-style", "s", "--layer", "l.png", "--animation", "r.gif"]
    assert run("stylize sign.png -o a.png --prompt fire --steps 3 --glow 1.5", *extras) == 0
    assert "step" in capsys.readouterr().err  # the progress bar
    assert run("mask sign.png -o mask.png") == run("stylize sign.png -o b.png --style s --mask mask.png") == 0
    assert same("a.png", "b.png")
    assert open_photo("l.png").alpha[0, 0] == 0
    assert Image.open("r.gif").n_frames == 4


def test_lines_can_have_their_own_prompts(sign):
    assert run("stylize sign.png -o a.png --quality draft --style moss --line-prompt", "2=red roses") == 0
    first, second = (mean_colour(open_photo("a.png"), mask) for mask in sign.masks)
    assert (first.argmax(), second.argmax()) == (1, 0)


def test_lines_that_are_not_chosen_stay_as_they_were(sign):
    assert run("stylize sign.png -o a.png --style gold --lines 2") == 0
    difference = changed(sign.photo, open_photo("a.png"))
    assert difference[sign.masks[1] > 200].all() and not difference[:220].any()


def test_each_prompt_and_variant_has_its_own_safe_name():
    assert run("stylize sign.png -o out --steps 1 --variants 2 --prompt ../Ice --prompt ice?") == 0
    assert names("out") == [f"sign-ice-seed-{name}.png" for name in ("0-2", "0", "1-2", "1")]


def test_a_batch_finishes_its_good_photos_and_overwrites_no_input(sign, capsys):
    sign.photo.save("sign.jpg")
    Path("broken.png").write_text("no")
    assert run("stylize . -o . --style gold") == 1
    assert capsys.readouterr().err.splitlines() == [
        "broken.png is not an image. Use a JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP file."
    ]
    assert names(".") == ["broken.png", "sign-2.png", "sign-3.png", "sign.jpg", "sign.png"]
    assert not changed(sign.photo, open_photo("sign.png")).any()


def test_a_photo_without_text_gets_a_black_mask_and_an_error(capsys):
    Photo(np.full((200, 300, 3), 120, np.uint8)).save("wall.png")
    assert run("mask wall.png -o mask.png") == 0
    assert open_mask("mask.png").max() == 0
    assert run("stylize wall.png -o a.png --prompt fire") == 1
    assert "wall.png: No text was found" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("sign.png -o a.png", "Say what the letters should become"),
        ("sign.png -o a.png --prompt=", "prompt is empty"),
        ("missing.png -o a.png --style gold", "No such file"),
        ("sign.png -o ./sign.png --style gold", "would be overwritten"),
        ("sign.png -o a.png --layer a.png --style gold", "would be overwritten"),
        ("sign.png -o a.doc --prompt fire", "End the name in .png"),
        ("sign.png -o sign.png/a.png --style gold", "Cannot write"),
        ("sign.png -o a.png --style gold --mask small.png", "mask is 9×9"),
        ("sign.png -o a.png --style gold --mask empty.png", "mask is empty"),
        ("sign.png -o a.png --style gold --lines 7", "no line 7"),
        ("sign.png -o a.png --style gold --spread 3", "from 0 to 1"),
        ("sign.png -o a.png --style gold --prompt fire", "--prompt cannot be used with --style"),
        ("sign.png -o a.png --prompt fire --method paper --layer l.png", "--layer cannot be used with --method paper"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(sign, capsys, words, cause):
    save_mask(np.full((9, 9), 255, np.uint8), "small.png")
    save_mask(sign.mask * 0, "empty.png")
    assert run("stylize " + words) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert names(".") == ["empty.png", "sign.png", "small.png"]


def test_each_ablation_is_one_option():
    paper = "stylize sign.png --prompt fire --method paper --quality draft --steps 1"
    for weight in (0, 100):
        assert run(f"{paper} -o {weight}.png --distance-weight {weight}") == 0
    assert not same("0.png", "100.png")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "fontclipstyler_core", "stylize", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=REPOSITORY, check=True)
    assert "--prompt" in result.stdout
    assert "torch" not in result.stderr and "numpy" not in result.stderr


def test_erase_finishes_a_batch_in_which_one_photo_has_no_text(sign_file, tmp_path, capsys):
    Photo(np.full((80, 80, 3), 99, np.uint8)).save(tmp_path / "wall.png")
    assert main(["erase", str(tmp_path / "wall.png"), str(sign_file), "-o", str(tmp_path / "out")]) == 1
    assert "wall.png: No text was found" in capsys.readouterr().err
    assert open_photo(tmp_path / "out/sign.png").pixels.max() < 130


def test_replaced_text_takes_a_style_and_the_other_line_does_not(sign, sign_file, tmp_path):
    words = ["--find", "OPEN", "--text", "SHUT", "--style", "moss"]
    assert main(["replace", str(sign_file), "-o", str(tmp_path / "a.png"), *words]) == 0
    pixels = open_photo(tmp_path / "a.png").pixels
    assert (pixels[:220].argmax(2) == 1).mean() > 0.05 and (pixels[250:] == sign.photo.pixels[250:]).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("replace sign.png -o a.png --text=", "use erase"),
        ("replace sign.png -o sign.png --text A", "would be overwritten"),
        ("write sign.png -o a.png --text A --box 0,0,90,90 --font Nonesuch", "no font named Nonesuch"),
        ("write sign.png -o a.png --text A --box 0,0,90,90 --font gone.ttf", "Cannot read gone.ttf"),
        ("font --like Arimo --chars あ -o a.otf", "End the name in .ttf"),
    ],
)
def test_bad_editing_input_gets_one_line_and_no_file(sign_file, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(sign_file.parent)
    assert main(arguments.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and list(sign_file.parent.iterdir()) == [sign_file]


@pytest.mark.parametrize("command", ["erase", "mask", "stylize --style gold"])
def test_a_file_whose_name_was_not_typed_is_never_replaced(sign, command):
    Path("d").mkdir()
    sign.photo.save("d/x.jpg")
    Path("d/x.png").write_text("mine")
    assert run(f"{command} d/x.jpg -o d") == run(f"{command} d/x.jpg -o d") == 0
    assert names("d") == ["x-2.png", "x-3.png", "x.jpg", "x.png"] and Path("d/x.png").read_text() == "mine"


def test_a_file_whose_name_was_typed_is_replaced(sign):
    Path("a.png").write_text("old")
    assert run("write sign.png -o a.png --text A --box -5,0,90,90") == 0
    assert open_photo("a.png").size == sign.photo.size


@pytest.mark.parametrize(
    "words",
    [
        "replace sign.png -o a.png --text A --find OPEN --reads OPEN",
        "replace sign.png -o a.png --text A --glow 2",
        "write sign.png -o a.png --text A --box 0,0,90,90 --style gold --seed 0",
        "stylize sign.png -o a.png --style gold --quality best",
        "stylize sign.png -o a.png --style gold --steps 3",
        "stylize sign.png -o a.png --prompt fire --method clipstyler --lines 1",
        "font --like Arimo --chars あ -o a.ttf --steps 3",
    ],
)
def test_an_option_that_could_do_nothing_is_refused(words, capsys):
    assert run(words) == 1
    assert f"{words.split()[-2]} cannot be used" in capsys.readouterr().err and names(".") == ["sign.png"]


def test_a_batch_skips_nothing_in_silence(sign, capsys):
    Path("in/older").mkdir(parents=True)
    sign.photo.to_image().save("in/a.JFIF", "JPEG")
    for name in ("notes.txt", ".DS_Store"):
        Path("in", name).write_text("no")
    assert run("mask in -o out") == 0
    assert names("out") == ["a.png"]
    assert [line.split(":")[0] for line in capsys.readouterr().err.splitlines()] == [
        f"Skipped {Path('in', name)}" for name in ("notes.txt", "older")
    ]


def test_a_closed_pipe_with_a_narrow_encoding_stops_nothing(sign):
    for name in ("看板.png", "二.png"):
        sign.photo.save(name)
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(REPOSITORY)}
    words = [sys.executable, "-m", "fontclipstyler_core", "mask", "看板.png", "二.png", "-o", "out"]
    with subprocess.Popen(words, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        assert command.stdout.readline().decode().strip().endswith("看板.png")
        command.stdout.close()
        assert (command.stderr.read(), command.wait()) == (b"", 0)
    assert names("out") == ["二.png", "看板.png"]
