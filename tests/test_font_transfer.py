import base64
import io
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from more_itertools import last
from PIL import Image

from fontclipstyler_core import Photo, UserError, open_font, read_lines, transfer_font, write
from fontclipstyler_core.fonts import library
from fontclipstyler_core.fonts.shaping import Spacing, shape
from fontclipstyler_core.fonts.transfer import run
from fontclipstyler_core.fonts.transfer.design import Design
from fontclipstyler_core.fonts.transfer.likeness import Likeness
from fontclipstyler_core.fonts.transfer.tiles import depth_of, guarded, ink_of
from fontclipstyler_core.fonts.typesetting import typeset
from fontclipstyler_core.lettering.strokes import slant_of, stroke_width
from tests.signs import overlap

PAPER = Photo(np.full((160, 600, 3), 255, np.uint8))


@pytest.fixture
def made(tmp_path):
    def make(like, characters="本日は営業中", **options):
        like = open_font(like) if isinstance(like, str) else like
        last(transfer_font(like, characters, **options)).save(tmp_path / "made.ttf")
        return open_font(tmp_path / "made.ttf")

    return make


def ink(font, text="本日は営業中"):
    return typeset(text, font).draw(100).pixels


def test_the_font_is_valid_and_holds_what_was_asked_for(made, tmp_path):
    font = made("Noto Serif", "本日、ラーメン A本")
    table = TTFont(tmp_path / "made.ttf", checkChecksums=2)
    table.ensureDecompiled()
    assert set(map(chr, table.getBestCmap())) == set("本日、ラーメン A")
    for name in table.getGlyphOrder():
        glyph = table["glyf"][name]
        assert table["hmtx"][name][1] == getattr(glyph, "xMin", 0)
        assert len(getattr(glyph, "coordinates", ())) < 400
    assert abs(shape("本", font, Spacing())[1] - 1) < 0.11
    assert not all(table["glyf"]["u30E9"].flags)  # curves, not a polygon
    across, down = (shape("ー", font, Spacing(stacked=stacked))[0][0].number for stacked in (False, True))
    assert across != down


def test_tracing_keeps_the_plain_glyphs_shape(made):
    plain = library.japanese()[0]
    ours, theirs = (Likeness(font, font).tile("議")[1] for font in (made(plain, "議"), plain))
    assert overlap(ink_of(ours), ink_of(theirs)) > 0.93


def test_weight_slant_width_and_family_follow_the_design(made):
    thin, heavy = (made(open_font("Montserrat").weighted(weight)) for weight in (200, 900))
    assert stroke_width(ink(heavy)) > 2 * stroke_width(ink(thin))
    assert 0.12 < slant_of(ink(made("Lobster"), "日中")) < 0.3
    assert ink(made("Oswald")).shape[1] < 0.93 * ink(thin).shape[1]
    families = [Likeness.of(Design.of_font(open_font(name)), library.japanese()) for name in ("PT Serif", "Nunito")]
    assert [("Serif" in each.plain.family, each.rounding > 0) for each in families] == [(True, False), (False, True)]


def test_hollow_letters_give_hollow_glyphs():
    design = Design.of_font(open_font("Arimo Bold"))
    hollow = replace(design, ink=ink_of(2.5 - np.abs(depth_of(design.ink) - 1)))
    depth, _ = Likeness.of(hollow, library.japanese()).tile("一")
    assert cv2.connectedComponents((depth < 0).view(np.uint8))[0] == 3


def test_no_method_can_lose_a_stroke_or_close_a_gap():
    _, plain = Likeness(*[library.japanese()[0]] * 2).tile("書")
    for offset in (-30, 9):
        parts = [
            [cv2.connectedComponents((sign * d > 0).view(np.uint8))[0] for sign in (1, -1)]
            for d in (plain, guarded(plain + offset, plain))
        ]
        assert parts[1][1] >= parts[0][1] and abs(parts[1][0] - parts[0][0]) <= 1


def test_a_sign_is_translated_in_its_own_lettering(made):
    sign = write(PAPER, "Open today", (0, 0, 600, 160), font=open_font("Playfair Display Bold"))
    font = made(sign.picture)
    edit = write(PAPER, "本日は営業中", (0, 0, 600, 160), font=font)
    assert read_lines(edit.picture, edit.lettering) == ["本日は営業中"]
    assert "Serif" in font.face.get_name(10)


def test_style_transfer_changes_the_outlines_and_leaves_them_legible(made):
    matched, transferred = (made("Nunito Bold", "営業", method=method, steps=6) for method in ("match", "nst"))
    tiles = [ink_of(Likeness(font, font).tile("業")[1]) for font in (matched, transferred)]
    assert 0.6 < overlap(*tiles) < 0.98
    edit = write(PAPER, "営業", (0, 0, 600, 160), font=transferred)
    assert read_lines(edit.picture, edit.lettering) == ["営業"]


def test_an_interrupted_cyclegan_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "PRACTICE", "あ本")
    monkeypatch.setattr(run, "CHECKPOINT_EVERY", 2)

    def start(like="Lobster", **options):
        frames = transfer_font(open_font(like), "永", method="cyclegan", steps=4, **options)
        assert next(frames).step == 0  # while its samples are being made
        return (frame for frame in frames if frame.step)

    assert [frame.step for frame in islice(start(checkpoint=tmp_path / "c"), 3)] == [1, 2, 3]
    resumed, unbroken = list(start(checkpoint=tmp_path / "c")), last(start())
    assert [frame.step for frame in resumed] == [3, 4]
    assert np.allclose(resumed[-1].tile(0), unbroken.tile(0), atol=0.05) and resumed[-1].loss == pytest.approx(
        unbroken.loss, 0.01
    )
    with pytest.raises(UserError, match="another design"):
        last(start("Oswald", checkpoint=tmp_path / "c"))


def test_chromium_draws_the_font(made, tmp_path, browser):
    expected = ink(made("Roboto Slab Bold", "議"), "議")
    page = browser.new_page(viewport={"width": 200, "height": 200})
    source = base64.b64encode((tmp_path / "made.ttf").read_bytes()).decode()
    page.set_content('<body style="font: 100px/1.5 Made; background: black; color: white">議')
    page.evaluate(
        "async s => document.fonts.add(await new FontFace('Made', `url(data:font/ttf;base64,${s})`).load())", source
    )
    shown = Image.open(io.BytesIO(page.screenshot())).convert("L")
    page.close()
    drawn, wanted = (
        np.asarray(p.crop(p.point(lambda v: v > 127).getbbox()).resize((90, 90)))
        for p in (shown, Image.fromarray(expected))
    )
    assert overlap(drawn, wanted) > 0.8


def test_bad_input_gets_one_line(made):
    kana_only = made("Arimo", "あ")
    for like, characters, options, message in (
        (kana_only, "本", {}, "has no Latin letters"),
        ("Arimo", "本😀", {}, r"lacks the character 😀 \(U\+1F600\)"),
        ("Arimo", "本", {"plain": kana_only}, "lacks the character 本"),
        ("Arimo", " \n", {}, "no characters"),
        (PAPER, "本", {}, "No text was found"),
    ):
        with pytest.raises(UserError, match=message):
            made(like, characters, **options)


def test_made_fonts_honour_their_sources_licence_and_can_be_installed_together(tmp_path):
    (frame,) = transfer_font(open_font("Lobster"), "あA")
    tables = []
    for stem in ("見出し", "本文", "lobster-jp", "My NOTO Lobster"):
        frame.save(tmp_path / f"{stem}.ttf")
        font = TTFont(tmp_path / f"{stem}.ttf")
        tables.append([font["name"].getDebugName(number) for number in (1, 6, 0, 13)])
        assert font["post"].underlineThickness > 0 and font["OS/2"].yStrikeoutSize > 0
    families, postscript, notices, licences = zip(*tables, strict=True)
    assert len(set(families)) == len(set(postscript)) == 4 and families[0].startswith("見出し")
    assert not any(word in name.lower() for name in families + postscript for word in ("lobster", "noto"))
    assert all(name.isascii() and " " not in name for name in postscript)
    assert "The Lobster Project Authors" in notices[0] and "Adobe" in notices[0]
    assert "PERMISSION & CONDITIONS" in licences[0]
