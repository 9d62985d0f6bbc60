"""Each expected value is worked out in the comment beside it, not by the code under test."""

import numpy as np
import pytest
import torch
from torchvision.models import get_model

from fontclipstyler_core import Lettering, UserError, stylize
from fontclipstyler_core.models.vgg import LAYERS
from fontclipstyler_core.settings import choose_settings
from fontclipstyler_core.styling.published import losses
from fontclipstyler_core.styling.published.methods import Paper
from tests.signs import changed, distance_from, make_sign

t = torch.tensor


def test_distance_loss():
    styled = t([[[[0.9, 0.5], [0.25, 0.0]]]])
    # The changes times their distances are 0, 0.5, 0.5 and 0: half the mean of their squares is 1/16.
    assert losses.distance_loss(styled, torch.zeros(1, 1, 2, 2), t([[0.0, 1], [2, 3]])) == pytest.approx(1 / 16)


def test_directional_loss():
    styled, source = t([[1.0, 2], [2, 0], [1, -1], [4, 4]]), t([[1.0, 0]])
    # The moves are along the text's, across it, against it, and (3, 4), whose cosine with it is 0.8.
    assert losses.directional_losses(styled, source, t([0.0, 5])).tolist() == pytest.approx([0, 1, 2, 0.2], abs=1e-6)


def test_patches_under_the_floor_count_as_nothing():
    assert losses.patch_loss(t([0.9, 0.5, 0.7, 1.1]), 0.7) == pytest.approx((0.9 + 1.1) / 4)


def test_distance_from_the_background():
    # The background's mean points along (1, 1), at 0°, 45° and 90° from these.
    distances = losses.background_distances(t([[0.6, 0.6], [1, 0], [-0.6, 0.6]]), t([[1.0, 0], [0, 1]]))
    assert distances.tolist() == pytest.approx([0, 1 - 0.5**0.5, 1], abs=1e-6)


def test_feature_loss():
    # (1 + 9) / 2 in one layer, and 4 in the other.
    assert losses.feature_loss([t([1.0, 3]), t([5.0])], [t([0.0, 0]), t([3.0])]) == pytest.approx(9)


def test_total_variation():
    # Across: 3 and -4, so 5. Down: 4 and -3, so 5. The diagonals: 0 and 1.
    assert losses.total_variation(t([[[[0.0, 3], [4, 0]]]])) == pytest.approx(11)


@pytest.mark.parametrize("name", LAYERS)
def test_the_vgg_layers_are_conv4_2_and_conv5_2(name):
    with torch.device("meta"):
        kinds = "".join(type(layer).__name__[0] for layer in get_model(name).features)
    blocks = [kinds[: index + 1].split("M") for index in LAYERS[name]]
    assert [(len(block), block[-1]) for block in blocks] == [(4, "CRCR"), (5, "CRCR")]


def test_the_defaults_are_the_published_ones():
    paper, clipstyler = (vars(choose_settings(method, "standard")[0]) for method in ("paper", "clipstyler"))
    shared = {
        "size": 512,
        "learning_rate": 5e-4,
        "halve_every": 100,
        "patch_weight": 9e3,
        "tv_weight": 2e-3,
        "exact_clip": True,
    }
    assert paper.items() >= (shared | {"steps": 500, "distance_weight": 100, "recon_weight": 150}).items()
    assert clipstyler.items() >= (shared | {"steps": 200, "patches": 64, "patch_size": 128, "patch_floor": 0.7}).items()
    assert clipstyler.items() >= {"direction_weight": 500, "content_weight": 150, "perspective": 0.5}.items()


@pytest.mark.parametrize("quality", ["draft", "standard"])
def test_patches_are_sorted_into_text_and_background(quality):
    sign = make_sign((("HOTEL", 256, 64, 130),), (512, 512))  # all the text is in the top quarter
    settings = choose_settings("paper", quality)[0]
    method = Paper(sign.photo, Lettering.from_mask(sign.mask), "fire", settings, 0)
    corners = t([[0, 80], [0, 200], [0, 310], [200, 0], [300, 200], [384, 384]]) * settings.size // 512
    assert method.sort(method.content, corners).tolist() == [True] * 3 + [False] * 3
    assert [method.rate(step) for step in (0, 99, 100, 499)] == [1, 1, 0.5, 1 / 16]


@pytest.mark.parametrize("method", ["paper", "clipstyler"])
def test_the_output_is_the_networks_own_at_the_photos_size(sign, lettering, method):
    frames = list(stylize(sign.photo, lettering, "fire", method=method, quality="draft", steps=5))
    assert frames[-1].loss < frames[0].loss
    assert frames[-1].style is None
    assert changed(sign.photo, frames[-1].picture)[distance_from(sign.mask) > 60].mean() > 0.9


def test_the_distance_loss_alone_brings_the_background_back(sign, lettering):
    alone = {"patch_weight": 0, "recon_weight": 0, "patches": 1}
    frames = list(stylize(sign.photo, lettering, "fire", method="paper", quality="draft", steps=20, **alone))
    errors = [
        np.abs(f.picture.pixels - sign.photo.pixels.astype(int))[distance_from(sign.mask) > 60].mean()
        for f in frames[::19]
    ]
    assert errors[1] < errors[0] / 3


def test_a_published_method_has_no_dials(sign, lettering):
    with pytest.raises(UserError, match="paper method has no setting named spread"):
        stylize(sign.photo, lettering, "fire", method="paper", spread=0)
