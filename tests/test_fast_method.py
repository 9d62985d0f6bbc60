from itertools import islice

import numpy as np
import pytest
import torch
from PIL import Image
from skimage import data

from fontclipstyler_core import Animation, Lettering, Photo, UserError, optimise_style, stylize
from fontclipstyler_core.models import hardware, hub
from fontclipstyler_core.styling.prompts import languages
from fontclipstyler_core.styling.prompts.chooser import choose_recipe
from fontclipstyler_core.styling.prompts.targets import targets_for
from fontclipstyler_core.styling.prompts.wording import check_prompt, in_english
from tests.signs import changed, make_sign, mean_colour


def last(frames):
    return list(frames)[-1]


def test_the_letters_become_what_was_asked_for(sign, moss_run):
    red, green, blue = mean_colour(moss_run[-1].picture, sign.mask)
    assert green > red + 10 and green > blue + 30


def test_clip_adds_the_detail_that_no_pattern_has():
    frames = list(optimise_style("a world map", quality="draft"))
    assert frames[-1].loss < frames[0].loss - 0.05
    assert frames[-1].style.material.tile.std() > 0.3


def test_a_plain_thing_stays_plain_and_a_neutral_one_has_no_colour_cast():
    assert last(optimise_style("red enamel", steps=3)).style.material.tile is None
    material = last(optimise_style("grey concrete", quality="draft")).style.material
    colour = 255 / (1 + np.exp(-material.palette[3]))
    assert np.ptp(colour) < 12 and np.ptp(material.tile, axis=2).mean() < 0.05


def test_a_colour_code_in_the_prompt_is_the_letters_colour(sign, lettering):
    frame = last(stylize(sign.photo, lettering, "#0B5FA5 matte paint", steps=2))
    assert np.abs(np.median(frame.picture.seen[sign.mask > 127], 0) - (0x0B, 0x5F, 0xA5)).max() <= 2


def test_frames_are_numbered_and_each_keeps_its_own_picture(sign, moss_run):
    assert [frame.step for frame in moss_run] == list(range(1, moss_run[0].steps + 1))
    assert changed(moss_run[0].picture, moss_run[-1].picture)[sign.mask > 127].mean() > 0.5
    assert moss_run[0].preview(320).size == (320, 200)


def test_the_same_seed_gives_the_same_picture_and_leaves_the_global_one_alone(sign, lettering):
    state = torch.get_rng_state()
    first, again, other = (
        last(stylize(sign.photo, lettering, "oak", steps=2, seed=seed)).picture for seed in (0, 0, 1)
    )
    assert torch.equal(state, torch.get_rng_state())
    assert changed(first, other).any()
    assert hardware.device().type != "cpu" or not changed(first, again).any()


def test_a_style_holds_nothing_of_the_photo(moss_run):
    other = make_sign((("Else", 200, 100, 90),), (400, 200), (0, 0, 0), (255, 200, 0))
    frame = next(islice(stylize(other.photo, Lettering.from_mask(other.mask), "green moss", quality="draft"), 1, None))
    tiles = frame.style.material.tile, moss_run[1].style.material.tile
    assert np.allclose(*tiles, atol=0 if hardware.device().type == "cpu" else 0.5)


def test_a_run_works_where_the_caller_has_turned_gradients_off(sign, lettering):
    with torch.no_grad():
        assert next(stylize(sign.photo, lettering, "fire", steps=1)).loss > 0
        assert not torch.is_grad_enabled()


def test_a_reference_picture_stands_in_for_a_prompt(sign, lettering):
    picture = last(stylize(sign.photo, lettering, reference=Photo(data.coffee()), quality="draft")).picture
    red, _, blue = mean_colour(picture, sign.mask)
    assert red > blue + 30


@pytest.mark.parametrize("prompt", ["赤いバラ", "красные розы"])
def test_prompts_in_other_languages_are_understood(sign, lettering, prompt):
    red, green, blue = mean_colour(last(stylize(sign.photo, lettering, prompt, quality="draft")).picture, sign.mask)
    assert red > green + 30 and red > blue + 30


@pytest.mark.parametrize(
    ("prompt", "english"),
    [
        ("溶けた金", "melted gold"),
        ("ひび割れたコンクリート", "cracked concrete"),
        ("木でできた文字", "wood"),
        ("シャボン玉", "soap bubble"),
        ("竹", "bamboo"),
        ("巧克力", None),
        ("熔化的黄金", None),
    ],
)
def test_japanese_is_put_into_english_and_chinese_is_not_mistaken_for_it(prompt, english):
    assert in_english(prompt) == english


@pytest.mark.parametrize(
    "prompt", ["molten gold", "café table", "vaporwave sunset", "ukiyo-e", "gelato", "🔥", '<b>"a/b" {x}</b>']
)
def test_english_prompts_need_no_other_model(prompt):
    assert languages.is_english(prompt)
    assert targets_for(check_prompt(prompt), None).letters.norm() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("prompt", ["炎", "золото", "oro fundido", "geschmolzenes Gold", "vàng nóng chảy", "red バラ"])
def test_other_languages_are_told_from_english(prompt):
    assert not languages.is_english(prompt)


@pytest.mark.parametrize(
    ("prompt", "shape"),
    [
        ("炎", "burning"),
        ("the glowing red tubes over a late-night bar", "neon-tube"),
        ("a yellow neon contour", "neon-outline"),
        ("a shiny blue blow-up toy", "inflated"),
        ("purple goop running down", "dripping"),
        ("a green sign after a heavy snowfall", "snow-capped"),
        ("cut deep into a slab of limestone", "carved"),
        ("a pile of ripe gooseberries", "heaped"),
        ("a bowl of tagliatelle", "strands"),
        ("a soft blue cuddly monster", "furry"),
    ],
)
def test_the_prompts_meaning_chooses_the_shape(prompt, shape):
    assert recipe_for(prompt).shape == shape


def test_a_chosen_shape_overrides_the_prompts_and_keeps_its_material():
    recipe = recipe_for("polished gold", "inflated")
    assert (recipe.shape, recipe.finish, recipe.colour) == ("inflated", "mirror", "gold")


@pytest.mark.parametrize(
    ("prompt", "strongest", "weakest"), [("green slime", 1, 2), ("flame", 0, 2), ("blue fire", 2, 0)]
)
def test_the_letters_take_the_colour_that_the_prompt_means(sign, lettering, prompt, strongest, weakest):
    colour = mean_colour(last(stylize(sign.photo, lettering, prompt, steps=6)).picture, sign.mask)
    assert colour.argmax() == strongest and colour[strongest] > colour[weakest] + 40


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"prompt": " \n"}, "prompt is empty"),
        ({"prompt": "gold " * 76}, "prompt is too long"),
        ({"prompt": "金" * 100}, "prompt is too long"),
        ({"prompt": "x" * 10**6}, "prompt is too long"),
        ({"spread": float("nan")}, "spread must be from 0 to 1"),
        ({"prompt": "#123456 and #abcdef"}, "more than one colour code"),
        ({"shape": "wobbly"}, "no shape named wobbly"),
        ({"tint": "#12"}, "#12 is not a colour"),
        ({"steps": 0}, "steps must be at least 1"),
        ({"seed": -1}, "seed must be"),
        ({"quality": "fine"}, "no quality named fine"),
        ({"recon_weight": 0}, "fast method has no setting named recon weight"),
    ],
)
def test_bad_choices_are_refused_before_the_run_starts(sign, lettering, choices, cause):
    with pytest.raises(UserError, match=cause):
        stylize(sign.photo, lettering, **{"prompt": "fire"} | choices)


def test_the_longest_prompt_that_clip_reads_is_taken():
    assert targets_for(check_prompt("gold " * 75), None).letters.isfinite().all()


def test_being_offline_without_the_model_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(UserError, match="Could not download CLIP.*internet connection"):
        hub.CLIP.fetch()


def test_a_run_can_be_saved_as_an_animation(sign, moss_run, tmp_path):
    animation = Animation(sign.photo)
    for frame in moss_run:
        animation.add(frame)
    animation.save(tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as gif:
        assert len(moss_run) / 2 < gif.n_frames <= len(moss_run) + 1
        assert np.abs(np.asarray(gif.convert("RGB")) - sign.photo.pixels.astype(int)).mean() < 3


@pytest.mark.parametrize(("prompt", "channel"), [("炎", 0), ("blue flames", 2)])
def test_flames_are_orange_unless_another_colour_is_asked_for(sign, lettering, prompt, channel):
    assert last(stylize(sign.photo, lettering, prompt, steps=3)).style.material.palette[3].argmax() == channel


def recipe_for(prompt, shape=None):
    targets = targets_for(prompt, None)
    return choose_recipe(targets.subject, targets.words, shape)
