"""Print a row of sorts on the photo."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from fontclipstyler_core.editing.erase.effects import REACH
from fontclipstyler_core.editing.finish import Finish
from fontclipstyler_core.editing.letters import colour_planes
from fontclipstyler_core.editing.reword.composing import Sort, bounds_of
from fontclipstyler_core.editing.reword.ruling import Rule
from fontclipstyler_core.editing.reword.study import Letter
from fontclipstyler_core.fonts.typesetting import TypesetText
from fontclipstyler_core.imaging.compositing import Layer, Repair, compose, paint_between, to_planes
from fontclipstyler_core.imaging.filters import blur, distance_from, signed_distance, swept
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, grown, intersection, relative_to, union
from fontclipstyler_core.lettering.lines import Line, draw_lines

FINER = 1.5  # glyphs are drawn this much larger than they are printed, unless they are large already


@dataclass(frozen=True, eq=False)
class Impression:
    """A letter or a glyph where it falls in the photo."""

    sort: Sort
    window: Window  # which may run off the photo
    matrix: np.ndarray  # (2, 3): from the source's pixels, which for a letter are the photo's, to the photo's
    strokes: np.ndarray  # (h, w) uint8


def impressions(sorts: Sequence[Sort], rule: Rule) -> list[Impression]:
    singles = [single for sort in sorts for single in _glyph_by_glyph(sort)]
    found = []
    for sort, frame in zip(singles, rule.frames(np.array([sort.bounds for sort in singles])), strict=True):
        if isinstance(source := sort.source, Letter):
            pixels, corner, own = source.strokes.strokes, (source.strokes.left, source.strokes.top), source.frame
        else:
            size = float(np.max(2 * np.hypot(*frame[1:].T) / source.extent))
            ink = source.draw(max(size * FINER if size < 150 else size, 8))
            pixels, corner = ink.pixels, (ink.left, ink.top)
            own = np.vstack([source.bounds.mean(0) * ink.size - 0.5, np.diag(source.extent * ink.size / 2)])
        turn = np.linalg.lstsq(own[1:], frame[1:])[0].T
        matrix = np.column_stack([turn, frame[0] - turn @ own[0]])
        if isinstance(source, Letter) and np.abs((turn - np.eye(2)) @ own[1:].T).max() < 0.3:
            # Whole pixels lose no sharpness, but half a pixel off the baseline shows.
            shift, along = frame[0] - own[0], np.abs(frame[1]) >= np.abs(frame[1]).max()
            matrix = np.column_stack(
                [np.eye(2), np.where(along | (np.abs(shift - shift.round()) < 0.25), shift.round(), shift)]
            )
        reach = np.abs(frame[1:]).sum(0) + 3
        (left, top), (right, bottom) = np.array([frame[0] - reach, frame[0] + reach + 1]).astype(int).tolist()
        window = slice(top, bottom), slice(left, right)
        if pixels.size:
            found.append(Impression(sort, window, matrix, _warped(pixels, corner, matrix, window, cv2.INTER_LINEAR)))
    return found


def _glyph_by_glyph(sort: Sort) -> Iterator[Sort]:
    if isinstance(text := sort.source, Letter) or len(text.glyphs) == 1 and text.extent.all():
        yield sort
        return
    for glyph in text.glyphs:
        if (single := TypesetText(text.text, [glyph], text.stacked, text.slant)).extent.all():
            bounds = (single.bounds - text.bounds[0]) / text.extent * np.ptp(sort.bounds, axis=0) + sort.bounds[0]
            yield replace(sort, source=single, bounds=bounds)


def _warped(pixels: np.ndarray, corner: tuple[int, int], matrix: np.ndarray, window: Window, how: int) -> np.ndarray:
    """A window of the photo, from pixels whose first lies at `corner`."""
    local = np.column_stack([matrix[:, :2], matrix @ (*corner, 1) - (window[1].start, window[0].start)])
    if (zoom := np.sqrt(abs(np.linalg.det(matrix[:, :2])))) < 0.6:
        pixels = blur(pixels, 0.35 / zoom)
    size = window[1].stop - window[1].start, window[0].stop - window[0].start
    return cv2.warpAffine(pixels, local, size, flags=how)


def inked(printed: Sequence[Impression], window: Window) -> np.ndarray:
    """(h, w) uint8. Ink adds up, so that joined letters show no seam."""
    strokes = np.zeros((window[0].stop - window[0].start, window[1].stop - window[1].start), np.uint8)
    for each in printed:
        if shared := intersection(each.window, window):
            part = relative_to(shared, window)
            strokes[part] = cv2.add(strokes[part], each.strokes[relative_to(shared, each.window)])
    return strokes


def line_of(printed: Sequence[Impression], within: Window, angle: float) -> Line | None:
    window = intersection(union(each.window for each in printed), within) if printed else None
    if not window or (strokes := inked(printed, window)).max() <= 127:
        return None
    return Line.measure(strokes, window[1].start, window[0].start, angle).cropped()


def print_row(
    photo: Photo,
    repairs: Sequence[Repair],
    printed: Sequence[Impression],
    rule: Rule,
    band: np.ndarray,
    zoom: float,
    *,
    colour: str | None,
    obstacles: Sequence[Line],
    within: Window,
) -> Layer | None:
    """`band` is the top and the foot, in ems, that the old line's own have come to. `zoom` is its change of size."""
    height = np.ptp(band) * rule.em
    reach = max(2, REACH * max(height, np.ptp(bounds_of([each.sort for each in printed])[:, 1]) * rule.em))
    if not (window := intersection(grown(union(each.window for each in printed), reach + 4), within)):
        return None
    ground, flat = to_planes(compose(photo, repairs, window)), rule.warp.flat(window)
    # A gradient spans the new letters, and the light stays where it was.
    flat[..., 1] = (rule.from_flat(flat)[..., 1] - band.mean()) * 2 / np.ptp(band)
    planes, cover = ground, np.zeros(ground.shape[:2], np.float32)
    for finish in dict.fromkeys(each.sort.finish for each in printed):
        strokes = inked([each for each in printed if each.sort.finish is finish], window)
        paint = finish.recoloured(colour_planes(colour, photo)) if colour else finish
        planes, cover = paint.apply(planes, strokes, flat, zoom), np.maximum(cover, finish.cover(strokes))
    strokes = inked(printed, window)
    for each in printed if not colour else ():
        letter = each.sort.source
        if isinstance(letter, Letter) and letter.finish is each.sort.finish:
            _transplant(photo, each, letter, each.sort.finish, planes, ground, strokes, flat, window)
    rgba = paint_between(ground, planes, cover)
    rgba[..., 3] *= draw_lines(obstacles, window) <= 127
    return Layer.of(window, rgba, strokes, reach)


def _transplant(
    photo: Photo,
    printed: Impression,
    letter: Letter,
    finish: Finish,
    planes: np.ndarray,
    ground: np.ndarray,
    all_strokes: np.ndarray,
    flat: np.ndarray,
    window: Window,
) -> None:
    """Put a letter's own pixels, with its edge and its outline, into the planes of a window."""
    assert letter.ground
    rim = finish.effects.outline + 1.5 + 2 * finish.effects.softness
    source = intersection(grown(letter.strokes.window, rim + 3), letter.ground.window)
    target = intersection(grown(printed.window, rim), window)
    if not source or not target:
        return
    strokes = draw_lines([letter.strokes], source)
    before, after = to_planes(photo.cropped(source)), to_planes(compose(photo, [letter.ground], source))
    near = (signed_distance(strokes) + rim).clip(0, 1.5) / 1.5 * (letter.cut.owners(source) == letter.number)
    if finish.effects.offset:  # a neighbour's shadow falls here, and the finish draws the right one
        shaded = swept(draw_lines([letter.cut.line], source) - strokes, *finish.effects.offset)
        near *= 1 - (distance_from(shaded > 127) < rim) * (1 - finish.cover(strokes))
    stack = np.dstack([before, after, finish.cover(strokes), near]).astype(np.float32)
    corner, count = (source[1].start, source[0].start), planes.shape[2]
    moved = np.dstack([_warped(plane, corner, printed.matrix, target, cv2.INTER_CUBIC) for plane in cv2.split(stack)])
    before, after, cover, near = np.split(moved, [count, 2 * count, 2 * count + 1], 2)
    part, own = relative_to(target, window), inked([printed], target)
    others = cv2.subtract(all_strokes[part], own)
    near = near.clip(0, 1) * (distance_from(own > 127) <= distance_from(others > 127))[..., None]
    # The light may differ where the letter now stands, on its paint as on its ground.
    light = finish.light_at(flat[part][..., 0].mean()) - finish.light_at(letter.place)
    wanted = before + cover * light + (1 - cover) * (ground[part] - after)
    planes[part] += near * (wanted - planes[part])
