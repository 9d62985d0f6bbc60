"""Write new text in its place."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from fontclipstyler_core.editing.finish import Finish
from fontclipstyler_core.editing.letters import NewLetters, colour_planes, paint_letters
from fontclipstyler_core.editing.write.placement import RING, Placement
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.library import default_font
from fontclipstyler_core.fonts.line_breaking import wrapped
from fontclipstyler_core.fonts.matching.search import flat_to_ink
from fontclipstyler_core.fonts.matching.warp import sample
from fontclipstyler_core.fonts.shaping import SEPARATE, SQUARE, Spacing, scripts_in
from fontclipstyler_core.fonts.typesetting import TypesetText, typeset
from fontclipstyler_core.imaging.compositing import Repair, compose
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.lettering.scene_light import grain_of

PADDING = 0.1  # ems left free inside a box, for a style's outline to grow into
WRAP_GAIN = 1.5  # text is broken into more lines only if that makes it this much larger
MOST_ROWS = 12
RING_GAP, WIDEST_TRACKING = 0.6, 1.2  # ems: between the ends of a ring of text, and added between its letters


def write_text(
    photo: Photo,
    repairs: Sequence[Repair],
    text: str,
    placement: Placement,
    *,
    font: Font | None,
    colour: str | None,
    vertical: bool | None,
    tracking: float,
) -> NewLetters:
    """Checked text over the repaired photo. With no colour it is black or white, whichever shows."""
    if vertical and not scripts_in(text) <= SEPARATE:
        raise UserError("The letters of this script are joined, so they cannot be stacked in a column.")
    stacked = runs_down(text, placement, vertical)
    placement = placement.as_column() if stacked else placement
    spacing = Spacing(stacked=stacked, tracking=tracking if scripts_in(text) <= SEPARATE else 0)
    typeset_text, size = fit_text(text, font or default_font(), spacing, placement)
    window, local = placement.coordinates(photo.size)
    flat = local / (typeset_text.extent * size / 2).astype(np.float32)
    ink = typeset_text.draw(size if size > 100 else 2 * size)
    strokes = sample(ink.pixels, flat_to_ink(ink, typeset_text.bounds), flat)

    ground = compose(photo, repairs, window)
    grey = cv2.cvtColor(ground.seen, cv2.COLOR_RGB2GRAY)
    clear = ground.alpha is not None and ground.alpha.mean() < 127
    colour = colour or ("black" if clear or cv2.mean(grey, strokes)[0] > 135 else "white")
    finish = Finish.plain(colour_planes(colour, photo), 255 * grain_of(grey))
    inside = (np.abs(local) < (placement.box.length / 2, placement.box.height / 2)).all(2)
    angle = None if placement.curve else placement.box.angle
    letters = paint_letters(
        photo, repairs, window, strokes * inside, finish, flat, text=text, angle=angle, allowed=inside
    )
    if "\n" not in typeset_text.text:
        return letters
    return replace(letters, lines=Lettering.from_mask(Lettering(photo.size, letters.lines).mask).lines)


def runs_down(text: str, placement: Placement, vertical: bool | None) -> bool:
    scripts = scripts_in(text)
    return placement.is_tall and bool(scripts & SQUARE) and scripts <= SEPARATE if vertical is None else vertical


def fit_text(text: str, font: Font, spacing: Spacing, placement: Placement) -> tuple[TypesetText, float]:
    """The text as large as its place allows, and its pixels to the em."""
    space = np.array((placement.box.length, placement.box.height))

    def size(candidate: TypesetText) -> float:
        return max(float(np.min((space - 2) / (candidate.extent + 2 * PADDING))), 1e-3)

    best = single = typeset(text, font, spacing)
    if abs(placement.bend) >= RING:  # the letters are spaced out to go all round
        em = min(size(single), space[0] / (single.extent[0] + RING_GAP))
        tracking = (space[0] / em - single.extent[0] - RING_GAP) / len(text)
        return typeset(text, font, replace(spacing, tracking=min(tracking, WIDEST_TRACKING))), em
    longest = max(map(len, text.split("\n")))
    for count in range(2, MOST_ROWS + 1) if not placement.curve else ():
        paragraphs = (wrapped(line, round(count * len(line) / longest)) for line in text.split("\n"))
        candidate = typeset("\n".join(paragraphs), font, spacing)
        if size(candidate) > max(WRAP_GAIN * size(single), 1.1 * size(best)):
            best = candidate
    return best, size(best)
