"""Reword a photo's text in its own look: erase it, match it, and set the new words in its place."""

from collections.abc import Mapping

import cv2
import numpy as np

from fontclipstyler_core.editing import choosing
from fontclipstyler_core.editing.choosing import Rewording
from fontclipstyler_core.editing.edit import Bounds, Edit, lay_letters, window_of
from fontclipstyler_core.editing.erasing import Erased, erase, erase_line
from fontclipstyler_core.editing.finish import Finish, without_outline
from fontclipstyler_core.editing.matching import Match, flat_to_ink, match_line, upright
from fontclipstyler_core.editing.planes import cut
from fontclipstyler_core.editing.room import MAX_GROWTH, find_room, fit, kept_to
from fontclipstyler_core.editing.warp import sample
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.shaping import ALPHABETS, SEPARATE, SQUARE, Spacing, scripts_in
from fontclipstyler_core.fonts.typesetting import Setting, check_text, typeset
from fontclipstyler_core.lettering.lines import Lettering, Line, draw_lines, require_strokes
from fontclipstyler_core.lettering.scribble import find_near
from fontclipstyler_core.photo import Photo
from fontclipstyler_core.raster import Window


def check_new_text(text: str, font: Font | None) -> str:
    if not (text := check_text(text, font)):
        raise UserError("The new text is empty. To remove text, use erase.")
    return text


def replace(
    photo: Photo,
    lettering: Lettering,
    text: str,
    *,
    find: str | None = None,
    box: Bounds | None = None,
    reads: str | None = None,
    font: Font | None = None,
) -> Edit:
    """Put `text` in the place of the words `find`, of what is in `box`, or else of the largest line.

    `reads` is what the box or the line really says, where the recogniser cannot tell. It helps to find the font.
    """
    text = check_new_text(text, font)
    if find is not None and box is not None:
        raise UserError("Give the words to find or a box, not both.")
    if box is not None:
        return _replace_in(photo, lettering, window_of(box, photo), text, reads, font)
    require_strokes(photo, lettering)
    if find is not None:
        return _apply(photo, lettering, choosing.spelling(photo, lettering, find, text), font)
    return _apply(photo, lettering, [choosing.whole(photo, lettering.largest, text, reads)], font)


def retype(
    photo: Photo,
    lettering: Lettering,
    texts: Mapping[int, str],
    *,
    reads: Mapping[int, str] | None = None,
    font: Font | None = None,
) -> Edit:
    """Give lines new texts, by their numbers. Words that are the same as before keep their own pixels."""
    require_strokes(photo, lettering)
    changes = []
    for number, text in texts.items():
        (line,), text, old = lettering.select([number]).lines, check_new_text(text, font), (reads or {}).get(number)
        partly = old is None and font is None
        changes.append(choosing.differing(photo, line, text) if partly else choosing.whole(photo, line, text, old))
    return _apply(photo, lettering, changes, font)


def _replace_in(
    photo: Photo, lettering: Lettering, window: Window, text: str, reads: str | None, font: Font | None
) -> Edit:
    within, beyond = choosing.inside(lettering, window)
    if not within and choosing.inside(Lettering(photo.size, lettering.left_out), window)[0]:
        raise UserError("The text in the box is not among the lines that were chosen.")
    if not within:  # the detector missed it
        scribble = np.zeros(photo.size[::-1], np.uint8)
        scribble[window] = 1
        within, beyond = choosing.inside(find_near(photo, lettering, scribble), window)
    if not within:
        raise UserError("No text was found in the box. To add text there, use write.")
    if len(within) > 1 and len(rows := text.split("\n")) == len(within):  # a new line for each old one
        changes = [
            choosing.whole(photo, line, check_new_text(row, font)) for line, row in zip(within, rows, strict=True)
        ]
        return _apply(
            photo, Lettering(photo.size, tuple(within), (*beyond, *lettering.left_out)), changes, font, window
        )
    first, *rest = sorted(within, key=lambda line: -line.prominence)
    level = [line for line in rest if abs(first.box.local(np.array([line.box.x, line.box.y]))[1]) < first.height / 3]
    if level:  # words that were found apart
        first = Line.joined([first, *level])
    others, rest = (*beyond, *lettering.left_out), [line for line in rest if line not in level]
    picture = erase(photo, Lettering(photo.size, tuple(rest), (first, *others))) if rest else photo
    return _apply(
        picture, Lettering(photo.size, (first,), others), [choosing.whole(photo, first, text, reads)], font, window
    )


def _apply(
    photo: Photo, lettering: Lettering, changes: list[Rewording], font: Font | None, box: Window | None = None
) -> Edit:
    picture, others, new = photo.copy(), [*lettering.lines, *lettering.left_out], list[Line]()
    for change in changes:
        others = [rest for line in others if (rest := line.without(change.line))]
        new.append(_reword(picture, change, others + new, font, box))
    return Edit(picture, Lettering(photo.size, tuple(new), tuple(others)))


def _study(erased: Erased, change: Rewording) -> tuple[Match, Finish]:
    """How the erased letters were set, and how they were painted."""
    strokes = without_outline(erased.before, erased.strokes, erased.trim.softness)
    inner = Line.measure(strokes, erased.window[1].start, erased.window[0].start, change.line.box.angle).cropped()
    match = match_line(inner, change.old, change.new)
    return match, Finish.measure(erased, strokes, match.warp.flat(erased.window), np.divide(*match.warp.extent))


def _reword(picture: Photo, change: Rewording, others: list[Line], font: Font | None, box: Window | None) -> Line:
    old, anchor = change.line, _anchor(change.line, change.kept, others)
    match, finish = _study(erase_line(picture, old, others), change)
    extent = match.warp.extent
    margins = (MAX_GROWTH + 1) * old.height + old.box.length / 4, old.height + 4
    window = old.box.grown(*margins).window(picture.pixels.shape)
    flat, allowed = match.warp.flat(window), draw_lines(others, window) <= 127
    in_box = np.ones_like(allowed)
    if box:
        rows, columns = np.ogrid[window]
        in_box = (rows >= box[0].start) & (rows < box[0].stop) & (columns >= box[1].start) & (columns < box[1].stop)
    room, (setting, bounds) = find_room(cut(picture, window), ~allowed, flat, extent), _set(match, change.new, font)
    well_inside = cv2.erode(in_box.view(np.uint8), None, borderValue=(0,)).view(bool)  # type: ignore[call-overload]
    for _ in range(2):  # a slanted room's corners may leave the box where no letter does
        placed = fit(bounds, room, anchor)
        sizes = (placed[1] - placed[0]) / 2
        own = (flat - placed.mean(0).astype(np.float32)) / sizes.astype(np.float32)
        ink = setting.draw(float(np.max(extent * sizes / setting.extent)) * (1.5 if old.height < 150 else 1))
        letters = sample(ink.pixels, flat_to_ink(ink, setting.bounds), own)
        if letters[~well_inside].max() <= 127:
            break
        room = kept_to(room, flat, in_box)
    allowed &= in_box
    letters *= allowed
    zoom = min(1, sizes[1] / (bounds[1, 1] - bounds[0, 1]) * 2)
    flat[..., 1] = own[..., 1]  # a gradient spans the new letters; the light stays where it was
    return lay_letters(picture, window, letters, finish, flat, angle=old.box.angle, zoom=zoom, allowed=allowed)


def _set(match: Match, text: str, font: Font | None) -> tuple[Setting, np.ndarray]:
    """The new text, and the flat bounds that it would have at the old text's size."""
    old, new = scripts_in(match.text) or {"Latn"}, scripts_in(text) or {"Latn"}
    alike = bool(match.text) and not font and any(old | new <= kin for kin in (ALPHABETS, SQUARE, old))
    stacked = match.spacing.stacked and new <= SEPARATE or match.warp.box.vertical and new <= SQUARE
    alike = alike and stacked == match.spacing.stacked and "\n" not in text
    spacing = match.spacing if alike else Spacing(max(match.spacing.tracking, 0) / 2, stacked=stacked)
    setting = typeset(text, font, spacing) if font else upright(text, match.font, spacing)
    old_size = match.bounds[1] - match.bounds[0]
    if alike:  # on the same baseline, at the same size
        return setting, (setting.bounds - match.bounds.mean(0)) * 2 / old_size
    zoom = old_size[1] / max(setting.extent[1], 0.7)
    half = setting.extent * zoom / old_size / (match.stretch**0.5, 1)
    return setting, np.array([-half, half])


def _anchor(line: Line, kept: tuple[Line, ...], others: list[Line]) -> int:
    """The end to keep in place: the one beside the rest of the line, or the one that is flush with another line."""

    def ends(other: Line) -> np.ndarray:
        along = line.box.local(other.box.corners)[:, 0]
        return np.array([along.min(), along.max()])

    half = line.box.length / 2
    if kept:
        start, end = ends(kept[0])
        return int(end > half) - int(start < -half)
    near = [other for other in others if abs(line.box.local(other.box.corners)[:, 1].mean()) < 2.5 * line.height]
    flush = [np.abs(ends(other) - (-half, half)) < 0.2 * line.height for other in near]
    return int(np.sign(sum(int(end) - int(start) for start, end in flush)))
