import shutil

import numpy as np
import pytest

from benchmarks.scenes import packaged_photos
from training.pictograms import EMOJI, PICTOGRAMS, icons_in
from training.scenes import Finish, letter
from training.strips import crisp, make_strip
from training.typefaces import choose_typeface, installed
from training.wording import SCRIPTS

needs_fonts = pytest.mark.skipif(
    not (shutil.which("fc-list") and installed("Material Icons") and installed(EMOJI)),
    reason="needs the packages in training/font-packages.txt",
)


def test_an_outline_counts_as_stroke_and_a_shadow_does_not():
    ink, white = np.zeros((40, 40), np.float32), np.ones((40, 40, 3), np.float32)
    ink[10:20, 10:20] = 1
    picture, strokes = letter(white, ink, Finish(np.array([1, 0, 0]), (2, np.array([0, 0, 1])), shadow=(8, 8, 0, 0.5)))
    assert (picture[15, 20].tolist(), strokes[15, 20]) == ([0, 0, 1], 1)
    assert (picture[26, 26].tolist(), strokes[26, 26]) == ([0.5] * 3, 0)


def test_a_stroke_or_a_gap_thinner_than_a_pixel_counts_and_an_edge_stays_put():
    row = np.array([[0, 0, 0.3, 0, 0, 0.4, 1, 1, 0.7, 1, 1]], np.float32)
    assert (crisp(row) > 0.5).tolist() == [[0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 1]]


@needs_fonts
def test_strips_repeat_for_a_seed_and_most_hold_text():
    def strips():
        rng = np.random.default_rng(0)
        return np.stack([make_strip((64, 160), packaged_photos(), rng) for _ in range(500)])

    first = strips()
    assert np.array_equal(first, strips())
    assert 0.8 < first[..., 3].any((1, 2)).mean() < 1


@needs_fonts
def test_no_letter_and_no_missing_glyph_is_taught_as_a_pictogram():
    icons = {icon for span in PICTOGRAMS for icon in icons_in(*span)}
    bold_b, ring, parking, missing = "\uf032", "\uf10c", "\ue54f", "\uf00f"
    assert "→" in icons and not icons & {bold_b, ring, parking, missing}


@needs_fonts
@pytest.mark.parametrize(
    "script", ["Latin", "Japanese", "Chinese", "Korean", "Cyrillic", "Arabic", "Devanagari", "Thai"]
)
def test_the_fonts_measured_on_are_never_trained_on(script):
    rng = np.random.default_rng(0)
    trained, measured = (
        {choose_typeface(SCRIPTS[script], rng, held_out=h).family for _ in range(300)} for h in (False, True)
    )
    assert trained and measured and not trained & measured
