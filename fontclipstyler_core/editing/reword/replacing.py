"""Reword a photo's text in its own look: study the old letters, and set the new words in its place."""

from collections.abc import Sequence

import cv2
import numpy as np

from fontclipstyler_core.editing.erase.erasing import Erasure
from fontclipstyler_core.editing.finish import Finish, without_outline
from fontclipstyler_core.editing.letters import NewLetters, colour_planes, paint_letters
from fontclipstyler_core.editing.reword.free_space import MAX_GROWTH, find_room, fit, kept_to
from fontclipstyler_core.editing.reword.selection import Rewording
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.matching.search import Match, flat_to_ink, match_line, upright
from fontclipstyler_core.fonts.matching.warp import sample
from fontclipstyler_core.fonts.shaping import ALPHABETS, SEPARATE, SQUARE, Spacing, scripts_in
from fontclipstyler_core.fonts.typesetting import TypesetText, typeset
from fontclipstyler_core.imaging.compositing import Repair, compose, to_planes
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Bounds, Window
from fontclipstyler_core.lettering.lines import Line, draw_lines

WORD_GAP = 1.2  # letter heights: text that is level with a line and nearer than this is the rest of it


def rewording_window(old: Line, size: tuple[int, int]) -> Window:
    """All that new text in this line's place may take, in a photo of this size."""
    return old.box.grown((MAX_GROWTH + 1) * old.height + old.box.length / 4, old.height + 4).window(size[::-1])


def study(photo: Photo, erased: Erasure, change: Rewording) -> tuple[Match, Finish]:
    """How the erased letters were set, and how they were painted."""
    window = erased.repair.window
    before, after = to_planes(photo.cropped(window)), to_planes(compose(photo, [erased.repair], window))
    strokes = without_outline(before, erased.strokes, erased.effects.softness)
    inner = Line.measure(strokes, window[1].start, window[0].start, change.line.box.angle).cropped()
    match = match_line(inner, change.old, change.new)
    return match, Finish.measure(erased, before, after, strokes, match.warp.flat(window), np.divide(*match.warp.extent))


def reword_line(
    photo: Photo,
    repairs: Sequence[Repair],
    change: Rewording,
    look: tuple[Match, Finish],
    obstacles: Sequence[Line],
    anchor: int,
    *,
    font: Font | None,
    colour: str | None,
    within: Bounds | None,
) -> NewLetters:
    """The new text in the look that `study` found, clear of other text and inside any box."""
    (match, finish), old = look, change.line
    extent, window = match.warp.extent, rewording_window(old, photo.size)
    flat, allowed = match.warp.flat(window), draw_lines(obstacles, window) <= 127
    in_box = np.ones_like(allowed)
    if within:
        (rows, columns), (left, top, right, bottom) = np.ogrid[window], within
        in_box = (rows >= top) & (rows < bottom) & (columns >= left) & (columns < right)
    room = find_room(to_planes(compose(photo, repairs, window)), ~allowed, flat, extent)
    text, bounds = _set(match, change.new, font)
    well_inside = cv2.erode(in_box.view(np.uint8), None, borderValue=(0,)).view(bool)  # type: ignore[call-overload]
    for _ in range(2):  # a slanted room's corners may leave the box where no letter does
        placed = fit(bounds, room, anchor)
        sizes = (placed[1] - placed[0]) / 2
        own = (flat - placed.mean(0).astype(np.float32)) / sizes.astype(np.float32)
        ink = text.draw(float(np.max(extent * sizes / text.extent)) * (1.5 if old.height < 150 else 1))
        letters = sample(ink.pixels, flat_to_ink(ink, text.bounds), own)
        if letters[~well_inside].max() <= 127:
            break
        room = kept_to(room, flat, in_box)
    allowed &= in_box
    letters *= allowed
    zoom = min(1, sizes[1] / (bounds[1, 1] - bounds[0, 1]) * 2)
    flat[..., 1] = own[..., 1]  # a gradient spans the new letters; the light stays where it was
    finish = finish.recoloured(colour_planes(colour, photo)) if colour else finish
    return paint_letters(photo, repairs, window, letters, finish, flat, angle=old.box.angle, zoom=zoom, allowed=allowed)


def _set(match: Match, text: str, font: Font | None) -> tuple[TypesetText, np.ndarray]:
    """The new text, and the flat bounds that it would have at the old text's size."""
    old, new = scripts_in(match.text) or {"Latn"}, scripts_in(text) or {"Latn"}
    alike = bool(match.text) and not font and any(old | new <= kin for kin in (ALPHABETS, SQUARE, old))
    stacked = match.spacing.stacked and new <= SEPARATE or match.warp.box.vertical and new <= SQUARE
    alike = alike and stacked == match.spacing.stacked and "\n" not in text
    spacing = match.spacing if alike else Spacing(max(match.spacing.tracking, 0) / 2, stacked=stacked)
    typeset_text = typeset(text, font, spacing) if font else upright(text, match.font, spacing)
    old_size = match.bounds[1] - match.bounds[0]
    if alike:  # on the same baseline, at the same size
        return typeset_text, (typeset_text.bounds - match.bounds.mean(0)) * 2 / old_size
    zoom = old_size[1] / max(typeset_text.extent[1], 0.7)
    half = typeset_text.extent * zoom / old_size / (match.stretch**0.5, 1)
    return typeset_text, np.array([-half, half])


def anchor_of(line: Line, others: Sequence[Line]) -> int:
    """The end to keep in place: the one beside the rest of the line, or the one that is flush with another line.

    It is -1 for the start, 1 for the end, and 0 for the middle.
    """
    half = line.box.length / 2
    corners = np.reshape([line.box.local(other.box.corners) for other in others], (-1, 4, 2))
    starts, ends, across = corners[..., 0].min(1), corners[..., 0].max(1), np.abs(corners[..., 1].mean(1))
    beside = (across < line.height / 2) & (np.maximum(starts, -ends) < half + WORD_GAP * line.height)
    if beside.any():
        return int(ends[beside].max() > half) - int(starts[beside].min() < -half)
    near = across < 2.5 * line.height
    flush_starts, flush_ends = (near & (np.abs(offset) < 0.2 * line.height) for offset in (starts + half, ends - half))
    return int(np.sign(flush_ends.sum() - flush_starts.sum()))
