"""Japanese prompts are put into the English that a designer means, with no model."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontclipstyler_core.styling.prompts.japanese import translate


def examples(pairs):
    return pytest.mark.parametrize(("prompt", "english"), pairs.items())


@examples(
    {
        "切った紙": "cut paper",
        "割れたガラス": "broken glass",
        "破れた段ボール": "torn cardboard",
        "曲げた針金": "bent wire",
        "こぼれたミルク": "spilled milk",
        "擦り切れたジーンズ": "worn out jeans",
        "膨らんだ風船": "inflated balloon",
        "溶けてしまったチョコレート": "melted chocolate",
    }
)
def test_a_past_verb_becomes_its_english_participle(prompt, english):
    assert translate(prompt) == english


@examples(
    {
        "滴る蜂蜜": "dripping honey",
        "溶けかけのアイスクリーム": "melting ice cream",
        "燃えている木": "burning wood",
        "凍っている湖": "frozen lake",
    }
)
def test_an_action_that_goes_on_is_told_from_a_state(prompt, english):
    assert translate(prompt) == english


@examples(
    {
        "織られた布": "woven cloth",
        "折られた紙": "folded paper",
        "切り抜かれた紙": "cut out paper",
        "雪に覆われた岩": "snow covered rock",
        "凍らせたフルーツ": "frozen fruit",
        "膨らませた風船": "inflated balloon",
    }
)
def test_passives_and_causatives_say_what_was_done(prompt, english):
    assert translate(prompt) == english


@examples(
    {
        "カットされた紙": "cut paper",
        "プリントされた布": "printed cloth",
        "彫刻された大理石": "carved marble",
        "研磨した真鍮": "polished brass",
        "酸化した銅": "oxidized copper",
        "刺繍された花": "embroidered flower",
        "圧縮された段ボール": "compressed cardboard",
        "結晶化した砂糖": "crystallized sugar",
        "反射するクローム": "reflecting chromium",
    }
)
def test_a_noun_with_suru_is_one_verb(prompt, english):
    assert translate(prompt) == english


@examples({"青かった海": "blue sea", "美味しそうなクッキー": "delicious cookie", "白くて熱い鉄": "white hot iron"})
def test_adjectives_are_read_in_their_other_forms(prompt, english):
    assert translate(prompt) == english


@examples({"錆びない鉄": "iron", "磨いていない石": "stone", "塗装されていない木": "wood", "赤くない花": "flower"})
def test_a_denied_word_is_left_out_so_that_it_is_not_drawn(prompt, english):
    assert translate(prompt) == english


@examples(
    {
        "冰": "ice",
        "錆びた鐵": "rusted iron",
        "黑い石": "black stone",
        "綠の苔": "green moss",
        "寶石": "gem",
        "黃金": "gold",
        "燒けた木": "burned wood",
    }
)
def test_a_variant_character_means_what_its_usual_form_does(prompt, english):
    assert translate(prompt) == english


@examples({"水彩画風": "watercolor painting", "風に揺れる草": "wind shaking grass", "春の風": "spring wind"})
def test_in_the_style_of_is_told_from_wind(prompt, english):
    assert translate(prompt) == english


@pytest.mark.parametrize("prompt", ["冰块", "冰川", "冰淇淋", "玻璃", "草莓", "鑽石", "熔化的黃金", "生锈的金属"])
def test_chinese_is_left_for_the_multilingual_encoder(prompt):
    assert translate(prompt) is None


def test_every_prompt_of_the_benchmark_is_read_with_the_glossary():
    rows = (Path(__file__).parents[1] / "benchmarks/japanese-prompts.tsv").read_text("utf-8").splitlines()
    assert all(translate(row.split("\t")[1]) for row in rows)


@given(st.text("切凍冰風紙カットされたっているないくのをんー、 a1", max_size=12))
def test_any_text_gives_english_or_nothing(prompt):
    english = translate(prompt)
    assert english is None or english.isascii() and english.strip()
