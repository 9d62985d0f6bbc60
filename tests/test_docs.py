"""The manual's examples run as they are written, and all that it points to exists."""

import re
import shlex
import shutil
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
from psd_tools import PSDImage

import fontclipstyler_core as core
from fontclipstyler_core.cli import main
from fontclipstyler_core.cli.options import parser
from fontclipstyler_core.files import EXAMPLES
from fontclipstyler_core.styling.prompts.japanese import translate

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for pattern in ("*.md", "docs/*.md", "weights/README.md")
    for path in sorted(ROOT.glob(pattern))
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples_in(page):
    """In order, each command as its arguments, and each program of the library as its source."""
    for language, source in FENCE.findall(PAGES[page]):
        if language == "sh":
            yield from map(shlex.split, re.findall("^fontclipstyler (.*)$", source, re.MULTILINE))
        elif language == "python" and "fontclipstyler_core" in source:
            yield source


@pytest.fixture(scope="module")
def files_from(tmp_path_factory):
    """Runs a page's examples, once, in a folder of their own, and gives that folder."""
    folders = {}

    def files_from(page):
        if page not in folders:
            with chdir(folder := tmp_path_factory.mktemp("manual")):
                Path("photos").mkdir()
                for name in ("sign.jpg", "photos/one.jpg"):
                    shutil.copy(EXAMPLES / "1-bakery.jpg", name)
                for example in examples_in(page):
                    if isinstance(example, str):
                        exec(compile(example, page, "exec"), {})
                    else:
                        assert main(example) == 0, shlex.join(example)
            folders[page] = folder
        return folders[page]

    return files_from


def words_in(path):
    photo = core.open_photo(path)
    return core.read_lines(photo, core.find_lettering(photo))


def same_picture(first, second):
    return np.array_equal(core.open_photo(first).pixels, core.open_photo(second).pixels)


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples_in(page))])
def test_a_pages_examples_run_and_make_the_files_that_they_name(page, files_from):
    code = " ".join(each if isinstance(each, str) else " ".join(each) for each in examples_in(page))
    named = re.findall(r"[\w-]+\.(?:png|psd|style|ttf|lettering)\b(?=[\"' ]|$)", code)
    assert [name for name in named if not (files_from(page) / name).exists()] == []


def test_a_saved_style_gives_the_picture_of_its_run(files_from):
    folder = files_from("docs/commands.md")
    assert same_picture(folder / "gold.png", folder / "results/one.png")


def test_a_saved_project_gives_its_picture_again(files_from):
    folder = files_from("docs/projects.md")
    assert same_picture(folder / "cafe.png", folder / "cafe-again.png")


def test_the_documents_example_has_the_words_and_layers_that_the_manual_says(files_from):
    folder = files_from("docs/projects.md")
    assert words_in(folder / "pasta.png") == ["PASTA", "since 1984"]
    layers = [layer.name for layer in PSDImage.open(folder / "pizzeria.psd")]
    assert layers == ["Photo", "Clean plate", "PIZZA (gold)", "since 1984"]


def test_the_japanese_prompts_are_read_as_the_manual_says():
    rows = dict(re.findall(r"^\| `(.+?)` \| (.+?) \|", PAGES["docs/prompts.md"], re.MULTILINE))
    assert rows and {prompt: translate(prompt) for prompt in rows} == rows


def anchors_in(text):
    headings = re.findall("^#+ (.*)$", FENCE.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_and_pictures_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", FENCE.sub("", PAGES[page])):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target.read_text("utf-8")), link


def test_the_readme_links_to_every_page():
    assert [page for page in PAGES if page != "README.md" and f"]({page})" not in PAGES["README.md"]] == []


def test_the_manual_names_every_public_name():
    assert [name for name in core.__all__ if not re.search(rf"`{name}\b", PAGES["docs/commands.md"])] == []


def test_the_manual_names_every_option(capsys):
    def help_for(*command):
        with pytest.raises(SystemExit):
            parser().parse_args([*command, "--help"])
        return capsys.readouterr().out

    commands = re.search(r"\{(.+?)\}", help_for())[1].split(",")
    options = {option for command in commands for option in re.findall(r"(?<=\[)--[\w-]+", help_for(command))}
    manual = " ".join(text for page, text in PAGES.items() if page.startswith("docs/"))
    assert options - set(re.findall(r"--[\w-]+", manual)) == set()
