"""Corrections to the mask survive one another."""

from dataclasses import replace

import gradio as gr
import numpy as np
import pytest
from PIL import Image

from fontclipstyler_core import UserError
from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.draft import Draft
from fontclipstyler_core.web.result import Result
from fontclipstyler_core.web.viewer import KEPT_PRESETS, Shelf

ZOOM, TOP = 1.6, 64  # of the sign on the editor's canvas


@pytest.fixture
def desk():
    return Desk(gr.Request(session_hash="visitor"))


@pytest.fixture
def draft(sign, lettering, desk):
    found = desk.keep(lettering)
    return Draft("sign", desk.keep(sign.photo), found, found)


def with_opacity(draft, desk, opacity, left, top, right, bottom):
    draft, editor = draft.shown(desk)
    layer = np.array(Image.open(editor["layers"][0]))
    layer[TOP + int(top * ZOOM) : TOP + int(bottom * ZOOM), int(left * ZOOM) : int(right * ZOOM), 3] = opacity
    Image.fromarray(layer).save(path := desk.place("layer.png"))
    return draft.edited([(path, draft.edition)], desk)


def test_a_layer_that_was_overtaken_by_a_newer_mask_gives_just_its_brushwork(draft, desk):
    old, editor = draft.shown(desk)
    thick, _ = replace(old, thickness=1).shown(desk)
    assert thick.edited([(editor["layers"][0], old.edition)], desk) == thick
    layer = np.array(Image.open(editor["layers"][0]))
    layer[100:120, 100:200, 3] = 204
    Image.fromarray(layer).save(path := desk.place("layer.png"))
    assert np.count_nonzero(thick.edited([(path, old.edition)], desk).brushed) == 20 * 100


def test_erased_letters_do_not_come_back_when_the_mask_is_thickened(draft, desk):
    erased = with_opacity(draft, desk, 0, 200, 240, 440, 340)
    mask = replace(erased, thickness=0.6).corrected().mask
    assert mask[:220].any() and not mask[240:].any()


def test_brushwork_leaves_with_its_line_and_comes_back_with_it(draft, desk):
    brushed = with_opacity(draft, desk, 204, 260, 280, 380, 295)
    without = brushed.leaving_out(frozenset({2}), desk)
    assert not without.corrected().mask[240:].any()
    for back in (without.leaving_out(frozenset(), desk), without.the_rest(desk)):
        assert back.corrected().mask[283:292, 263:377].min() == 255


def test_the_draft_outlives_the_pages_state(draft, desk):
    desk.lay_out(replace(draft, thickness=0.5))
    assert Desk(gr.Request(session_hash="visitor")).draft.thickness == 0.5
    with pytest.raises(UserError, match="Upload a photo"):
        _ = Desk(gr.Request(session_hash="another")).draft


def test_a_run_pushes_no_preset_out_of_the_gallery(draft, lettering, gold, desk):
    shelf, preset = Shelf(), Result.make(draft, lettering, gold, "preset", desk)
    for _ in range(KEPT_PRESETS + 2):
        shelf.add(replace(preset))
    shelf.add(Result.make(draft, lettering, gold, "run", desk, []))
    assert [result.caption for result in shelf.results] == ["run"] + ["preset"] * KEPT_PRESETS
