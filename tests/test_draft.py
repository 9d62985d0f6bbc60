"""Corrections to the mask survive one another."""

from dataclasses import replace

import gradio as gr
import numpy as np
import pytest
from PIL import Image

from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.draft import Draft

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
    return draft.edited({"layers": [layer]}, desk)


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
