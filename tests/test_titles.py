import cv2
import numpy as np
import pytest

from fontclipstyler_core import UserError, open_photo, open_style, title
from fontclipstyler_core.cli import main


@pytest.mark.parametrize(("text", "width"), [("Sale", 700), ("夏祭り\nSummer", 333), ("مرحبا", 401), ("i", 16)])
def test_a_title_is_trimmed_transparent_and_as_wide_as_was_asked(gold, text, width):
    picture = title(text, gold, width=width)
    left, top, across, down = cv2.boundingRect(picture.alpha)
    assert picture.size[0] == across == width and down == picture.size[1]
    assert picture.alpha.max() == 255 and picture.alpha.min() == 0
    red, _, blue = picture.pixels[picture.alpha == 255].mean(0)
    assert red > blue + 40


def test_flames_are_not_cut_off_at_a_titles_edge():
    alpha = title("HOT", open_style("fire").adjusted(spread=1), width=500).alpha
    assert max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) < 40


def test_the_command_makes_a_title_and_its_project_renders_it_again(tmp_path):
    first, again, project = (str(tmp_path / name) for name in ("a.png", "b.png", "a.lettering"))
    look = ["--style", "balloon", "--tint", "#0b5fa5", "--font", "Lobster", "--width", "500"]
    assert main(["title", "Party", "-o", first, *look, "--save-project", project]) == 0
    assert main(["render", project, "-o", again]) == 0
    picture = open_photo(first)
    assert picture.size[0] == 500 and np.array_equal(picture.channels, open_photo(again).channels)
    assert np.abs(np.median(picture.pixels[picture.alpha == 255], 0) - (11, 95, 165)).max() < 12


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Hi", "-o", "a.jpg", "--style", "gold"], "transparent"),
        (["Hi", "-o", "a.png"], "Say what the letters should be"),
        ([" ", "-o", "a.png", "--style", "gold"], "text is empty"),
        (["Hi", "-o", "a.png", "--style", "gold", "--width", "0"], "width must be from"),
        (["Hi", "-o", "a.png", "--style", "gold", "--tint", "bleu"], "not a colour"),
    ],
)
def test_a_bad_title_gets_one_clear_line(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["title", *arguments]) == 1
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_title_that_would_be_huge_is_refused(gold):
    with pytest.raises(UserError, match="megapixels"):
        title("I", gold, width=10_000)
