"""Project files and layered exports."""

import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tifffile
from psd_tools import PSDImage

from fontclipstyler_core import (
    Document,
    Photo,
    Placement,
    UserError,
    open_font,
    open_photo,
    open_project,
    render,
    save_project,
    save_rendering,
)
from fontclipstyler_core.document import project
from fontclipstyler_core.document.blocks import Erase, Keep, Reword, Write
from fontclipstyler_core.lettering.box import Box
from tests.signs import changed

FORMAT_1 = Path(__file__).with_name("format-1.lettering")


@pytest.fixture(scope="module")
def work(sign, lettering, gold):
    document = Document.of_lines(sign.photo, lettering).reworded(1, "SHUT").styled(gold, [2], name="gold")
    return document.written("今日", Placement(Box(540, 350, 120, 50), 1), color="red")


@pytest.fixture
def nothing_unpacked(monkeypatch):
    """A refusal is quick if it comes before the photo is decoded."""
    monkeypatch.setattr(project, "open_photo", lambda path: pytest.fail("the photo was decoded"))


def altered(folder, change=lambda index: None, members=None):
    """A copy of the format 1 project with a change to its index, or with other bytes in some members."""
    with zipfile.ZipFile(FORMAT_1) as old, zipfile.ZipFile(folder / "odd.lettering", "w", zipfile.ZIP_DEFLATED) as new:
        change(index := json.loads(old.read(project.INDEX)))
        contents = {name: old.read(name) for name in old.namelist()} | {project.INDEX: json.dumps(index)}
        for name, content in (contents | (members or {})).items():
            new.writestr(name, content)
    return folder / "odd.lettering"


def test_a_project_renders_the_same_picture_again(work, tmp_path):
    save_project(work, tmp_path / "work.lettering")
    opened = open_project(tmp_path / "work.lettering")
    assert not changed(render(work).picture, render(opened).picture).any()
    assert not changed(work.photo, opened.photo).any() and opened.block(2).look.name == "gold"


def test_a_project_holds_a_font_that_is_not_bundled_and_the_photos_depth(tmp_path):
    samples = np.random.default_rng(0).integers(0, 65535, (80, 160, 3), np.uint16)
    tifffile.imwrite(tmp_path / "deep.tif", samples, resolution=(300, 300))
    (tmp_path / "own.ttf").write_bytes(open_font("Lobster").face.blob.data)
    document = Document(open_photo(tmp_path / "deep.tif"))
    document = document.written("Hi", Placement(Box(80, 40, 100, 50)), font=open_font(tmp_path / "own.ttf"))
    save_project(document, tmp_path / "work.lettering")
    (tmp_path / "own.ttf").unlink()
    opened = open_project(tmp_path / "work.lettering")
    assert np.array_equal(opened.photo.deep.values, samples) and opened.photo.dpi == (300, 300)
    assert not changed(render(document).picture, render(opened).picture).any()


def test_a_format_1_project_opens_as_it_was_saved():
    document = open_project(FORMAT_1)
    kept, erased, reworded, written = document.blocks
    assert (kept.fate, erased.fate, kept.thickness) == (Keep(), Erase(), 0.25)
    assert isinstance(reworded.fate, Reword) and (reworded.fate.text, reworded.reads) == ("NEW", "OLD")
    assert isinstance(written.fate, Write) and written.fate.font.family == "Oswald"
    assert written.fate.placement == Placement(Box(240, 130, 110, 40), 1)
    picture = render(document).picture
    assert not changed(document.photo, picture)[:80, :150].any()
    assert picture.pixels[:80, 170:].max() < 130
    for part, colour in ((np.s_[90:, :150], (0, 255, 0)), (np.s_[90:, 170:], (255, 0, 0))):
        assert (np.abs(picture.pixels[part] - np.array(colour)).max(2) < 40).mean() > 0.03


def test_a_newer_project_asks_for_an_upgrade(tmp_path, nothing_unpacked):
    with pytest.raises(UserError, match=r"odd.lettering is in project format 99\. Upgrade"):
        open_project(altered(tmp_path, lambda index: index.update(version=99, unheard_of=[])))


@pytest.mark.parametrize("limit", ["MAX_INDEX_BYTES", "MAX_PHOTO_BYTES"])
def test_an_oversized_project_is_refused_from_its_directory(limit, monkeypatch, nothing_unpacked):
    monkeypatch.setattr(project, limit, 100)
    with pytest.raises(UserError, match="format-1.lettering is too large"):
        open_project(FORMAT_1)


def test_strokes_that_unpack_to_more_than_their_rectangle_are_refused(tmp_path):
    with pytest.raises(UserError, match="too large"):
        open_project(altered(tmp_path, members={"strokes/1.bytes": bytes(10**7)}))


@pytest.mark.parametrize(
    "change",
    [
        lambda index: index.update(format="another program's"),
        lambda index: index.update(version="one"),
        lambda index: index.update(photo="../elsewhere.png"),
        lambda index: index.update(blocks=index["blocks"] * 2),
        lambda index: index["blocks"][0].update(lines=[]),
        lambda index: index["blocks"][0].update(thickness=float("nan")),
        lambda index: index["blocks"][0].update(look={"name": "lost", "style": "styles/lost.style"}),
        lambda index: index["blocks"][0]["lines"][0].update(rectangle=[0, 0, 900_000, 900_000]),
        lambda index: index["blocks"][3]["fate"]["font"].update(bundled="No Such Font"),
        lambda index: index["blocks"][3]["fate"].update(text=" "),
    ],
)
def test_a_project_that_makes_no_sense_is_refused_by_name(tmp_path, change):
    with pytest.raises(UserError, match="^odd.lettering is not a project file, or it is damaged"):
        open_project(altered(tmp_path, change))


@pytest.mark.parametrize(("fate", "cause"), [({"colour": "plaid"}, "not a colour"), ({"text": "a" * 999}, "too small")])
def test_a_project_with_text_that_cannot_be_drawn_says_why(tmp_path, fate, cause):
    with pytest.raises(UserError, match=cause):
        render(open_project(altered(tmp_path, lambda index: index["blocks"][3]["fate"].update(fate))))


def test_a_cut_or_corrupted_project_is_refused_in_one_line_or_is_unharmed(tmp_path):
    whole, path, chance = FORMAT_1.read_bytes(), tmp_path / "odd.lettering", random.Random(0)
    for length in (0, 3, len(whole) // 2, len(whole) - 30):
        path.write_bytes(whole[:length])
        with pytest.raises(UserError, match="^odd.lettering is not a project file"):
            open_project(path)
    sound = open_project(FORMAT_1)
    for place in [*chance.sample(range(len(whole)), 30), *range(len(whole) - 330, len(whole), 3)]:  # and its directory
        path.write_bytes(whole[:place] + bytes([whole[place] ^ chance.randrange(1, 256)]) + whole[place + 1 :])
        try:
            opened = open_project(path)
        except UserError as error:
            assert "odd.lettering" in str(error) and "\n" not in str(error)
        else:
            assert np.array_equal(opened.lettering.mask, sound.lettering.mask)
            assert not changed(opened.photo, sound.photo).any()


@pytest.mark.parametrize("transparent", [False, True])
def test_a_psds_layers_make_the_flat_picture(work, tmp_path, transparent):
    if transparent:
        work = replace(work, photo=Photo(work.photo.pixels, np.tile(np.uint8([255] * 600 + [0] * 40), (400, 1))))
    rendering = render(work)
    save_rendering(rendering, tmp_path / "work.psd")
    psd = PSDImage.open(tmp_path / "work.psd")
    assert [layer.name for layer in psd] == ["Photo", "Clean plate", "SHUT", "Text 2 (gold)", "今日"]
    photo, plate = (np.asarray(layer.topil().convert("RGB")) for layer in psd[:2])
    assert np.array_equal(photo, work.photo.pixels) and plate[:220].max() < 130
    layered = np.asarray(psd.composite(ignore_preview=True).convert("RGBA")).astype(int)
    flat = np.asarray(rendering.picture.to_image().convert("RGBA"))
    assert np.abs(layered - flat)[flat[..., 3] > 0].max() <= 2 and np.abs(layered - flat)[..., 3].max() <= 2
