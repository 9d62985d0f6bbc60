"""The picture depends on the document alone, however the document came about."""

import random
from functools import cache

import numpy as np
import pytest

from fontclipstyler_core import (
    Document,
    Lettering,
    Placement,
    UserError,
    find_lettering,
    open_font,
    open_project,
    open_style,
    read_lines,
    render,
    save_project,
)
from fontclipstyler_core.document import geometry, masking
from fontclipstyler_core.document.history import MAX_STEPS, History
from fontclipstyler_core.document.rendering import Renderer
from fontclipstyler_core.lettering.box import Box
from tests.signs import changed, distance_from, make_sign, mean_colour

THREE_LINES = (("LION", 130, 45, 56), ("ZOO", 250, 105, 40), ("EXIT", 70, 150, 30))
preset = cache(open_style)


@pytest.fixture(scope="module")
def zoo():
    return make_sign(THREE_LINES, (320, 180))


@pytest.fixture(scope="module")
def document(zoo):
    """With a block for each line, numbered from the top."""
    document = Document(zoo.photo).with_new_blocks(Lettering.from_mask(mask).lines for mask in zoo.masks)
    assert len(document.blocks) == len(document.lines) == 3
    return document


def picture_of(document):
    return render(document).picture


def random_step(document, renderer, chance):
    first, second = (chance.choice(document.blocks) for _ in range(2))
    number, points = first.number, np.array([[chance.uniform(0, side) for side in (320, 180)] for _ in range(2)])
    words, colour = chance.choice(["BEAR", "ZOO", "パン", "A\nB"]), chance.choice([None, "red"])
    pair = list(dict.fromkeys([first, second]))
    steps = [
        lambda: document.styled(preset(chance.choice(["moss", "neon"])), chance.choice([None, [number]])),
        lambda: document.styled(None, [number]),
        lambda: document.adjusted([number], spread=chance.random(), strength=chance.uniform(0.5, 1)),
        lambda: document.reworded(number, words, font=chance.choice([None, open_font("Oswald")]), color=colour),
        lambda: document.written(words, Placement(Box(*points[0], 90, 30), chance.choice([0, 2])), color=colour),
        lambda: document.erased([number]),
        lambda: document.restored([number]),
        lambda: document.thickened(chance.uniform(-0.5, 0.5), [number]),
        lambda: document.joined([block.number for block in pair], [renderer.rows(block) for block in pair]),
        lambda: document.split(number, renderer.rows(first)),
        lambda: masking.brushed(document, points[0] + (points - points[0]) / 6, 3),
        lambda: masking.unbrushed(document, points, 5),
    ]
    return chance.choice(steps)()


@pytest.mark.parametrize("seed", range(5))
def test_after_any_steps_undos_and_saves_the_picture_is_a_fresh_rendering(document, seed, tmp_path):
    chance, history, renderer = random.Random(seed), History(document.styled(preset("gold"), [2])), None
    fresh = cache(picture_of)
    for _ in range(14):
        if renderer is None or renderer.photo is not history.current.photo:
            renderer = Renderer(history.current.photo)
        assert not changed(renderer.render(history.current).picture, fresh(history.current)).any()
        move = chance.choices(["step", "undo", "redo", "save and open"], [9, 2, 1, 1])[0]
        if move == "step":
            try:
                stepped = random_step(history.current, renderer, chance)
                renderer.render(stepped, painted=False)
            except UserError:  # as on the page, a refused step changes nothing
                continue
            history = history.then(stepped)
        elif move == "save and open":
            save_project(history.current, tmp_path / "work.lettering")
            opened = open_project(tmp_path / "work.lettering")
            assert not changed(fresh(opened), fresh(history.current)).any()
            history = history.then(opened)
        else:
            history = history.undone() if move == "undo" else history.redone()
    assert len(history.past) + len(history.future) >= 4
    save_project(history.current, tmp_path / "work.lettering")
    assert not changed(picture_of(open_project(tmp_path / "work.lettering")), fresh(history.current)).any()


def test_a_gesture_is_undone_as_one_step_and_a_new_step_ends_the_redos(document):
    history = History(document)
    for amount in (0.1, 0.2, 0.3):
        history = history.then(document.thickened(amount), "drag")
    assert history.undone().current is document
    assert history.undone().redone().current.blocks[0].thickness == 0.3
    assert not history.undone().then(document.erased()).future
    for step in range(2 * MAX_STEPS):
        history = history.then(document.thickened(step / 1000))
    assert len(history.past) == MAX_STEPS


def test_rewording_twice_leaves_the_second_word_alone(document):
    twice = picture_of(document.reworded(1, "BEAR").reworded(1, "WOLF"))
    assert not changed(twice, picture_of(document.reworded(1, "WOLF"))).any()
    assert read_lines(twice, find_lettering(twice))[0] == "WOLF"


def test_a_look_stays_when_another_line_is_edited(document, zoo):
    styled = document.styled(preset("moss"), [1])
    before, after = picture_of(styled), picture_of(styled.reworded(3, "OUT").erased([2]))
    assert mean_colour(after, zoo.masks[0]).argmax() == 1
    assert not changed(before, after)[zoo.masks[0] > 0].any()


def test_three_lines_keep_three_looks_in_the_picture_and_in_the_letters_alone(document, zoo):
    names, together = ("moss", "roses", "gold"), document
    for number, name in enumerate(names, 1):
        together = together.styled(preset(name), [number])
    rendering = render(together)
    for number, (name, mask) in enumerate(zip(names, zoo.masks, strict=True), 1):
        alone = render(document.styled(preset(name), [number]))
        assert np.abs(mean_colour(rendering.picture, mask) - mean_colour(alone.picture, mask)).max() < 4
        assert np.abs(mean_colour(rendering.letters, mask) - mean_colour(alone.letters, mask)).max() < 4
        assert rendering.letters.alpha[mask > 200].mean() > 200


def test_a_thinned_mask_still_erases_to_a_clean_plate(document, zoo):
    plate = picture_of(document.thickened(-0.8).erased())
    assert np.abs(plate.pixels - np.array([32, 62, 112])).max() < 12
    assert not changed(zoo.photo, plate)[distance_from(zoo.mask) > 20].any()


def test_in_a_busy_street_a_click_on_any_stroke_picks_its_own_block():
    lines = [(f"No {k}", 45 + 70 * (k % 6), 16 + 19 * (k // 6), 18 + k % 3 * 2) for k in range(48)]
    street = make_sign(lines, (450, 170))
    groups = (Lettering.from_mask(mask).lines for mask in street.masks)
    rendering = render(Document(street.photo).with_new_blocks(groups))
    for number, mask in enumerate(street.masks, 1):
        own = np.argwhere((mask > 200) & (np.sum(street.masks, 0) == mask))
        assert {geometry.block_at(rendering, int(x), int(y), 12) for y, x in own[:: len(own) // 3]} == {number}
    assert geometry.block_at(rendering, 449, 169, 2) is None


def test_the_mask_that_is_shown_is_the_mask_that_is_used(document):
    brushed = masking.brushed(document, np.array([[200.0, 165], [300, 165]]), 4)
    brushed = masking.unbrushed(brushed, np.array([[40.0, 150], [100, 150]]), 25)
    shown = Renderer(document.photo).mask(brushed).mask
    styled = changed(document.photo, picture_of(brushed.styled(preset("roses").adjusted(spread=0))))
    assert shown[165, 205:295].min() == 255 and not shown[135:, :110].any()
    assert styled[shown > 200].mean() > 0.98 and not styled[135:, :110].any()


def test_joining_and_splitting_keep_each_lines_words(document):
    renderer, edited = Renderer(document.photo), document.reworded(1, "BEAR").erased([3])
    joined = edited.joined([1, 2, 3], [renderer.rows(block) for block in edited.blocks])
    assert renderer.rows(joined.block(1)) == ["BEAR", "ZOO", ""]
    split = joined.split(1, renderer.rows(joined.block(1)))
    assert len(split.blocks) == 3
    for each in (joined, split):
        assert not changed(renderer.render(each).picture, renderer.render(edited).picture).any()
