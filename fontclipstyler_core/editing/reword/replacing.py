"""Reword one line in its own look: lay the new text out in its place, and print what has changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from fontclipstyler_core.editing.erase.erasing import Erasure
from fontclipstyler_core.editing.letters import too_small
from fontclipstyler_core.editing.reword.composing import (
    Compositor,
    Sort,
    Type,
    bounds_of,
    is_kin,
    set_plainly,
    stays_stacked,
)
from fontclipstyler_core.editing.reword.free_space import MAX_GROWTH, find_room, fit, kept_to
from fontclipstyler_core.editing.reword.justifying import justified
from fontclipstyler_core.editing.reword.printing import Impression, impressions, inked, line_of, print_row
from fontclipstyler_core.editing.reword.ruling import Rule
from fontclipstyler_core.editing.reword.study import Letter, Study
from fontclipstyler_core.fonts.typesetting import TypesetText
from fontclipstyler_core.imaging.compositing import Layer, Repair, compose, to_planes
from fontclipstyler_core.imaging.filters import distance_from, swept
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, intersection, relative_to, whole_window, window_of
from fontclipstyler_core.lettering.blocks import COLOUR, ink_colour
from fontclipstyler_core.lettering.lines import Line, draw_lines

BODY = 4, 96  # percentiles of a line's ink: its height, less a few tall marks and tails
MOST_DONORS = 3  # other lines that are searched for letters to copy
WORD_GAP = 1.2  # letter heights: text that is level with a line and nearer than this is the rest of it
# New text is refused if it must shrink to this share of the old text's size, held between these pixels to the em.
SMALLEST_SHARE, SMALLEST_EM = 0.25, (9, 20)


@dataclass(frozen=True)
class Job:
    text: str
    picked: tuple[bool, ...]  # for each character, whether it is among the words that were asked for
    colour: str | None
    within: tuple[int, int, int, int] | None  # a box to stay inside
    reprinted: bool  # whether picked letters are printed again even where they stand, as a new colour or a look needs


@dataclass(frozen=True)
class Setting:
    """What lies around the old text."""

    repairs: tuple[Repair, ...]
    obstacles: tuple[Line, ...]


@dataclass(frozen=True, eq=False)
class Layout:
    """One row of new text in its place."""

    job: Job
    rule: Rule
    sorts: tuple[Sort, ...]
    band: np.ndarray  # the ems that the old line's top and foot have come to
    zoom: float  # its height over the one that it would have with room to spare
    squeeze: float  # and the same of its length


@dataclass(frozen=True, eq=False)
class Reworded:
    layers: tuple[Layer, ...] = ()  # of the words that were asked for
    lines: tuple[Line, ...] = ()  # their strokes, printed or not
    rest_layers: tuple[Layer, ...] = ()  # the same of the words beside them
    rest: tuple[Line, ...] = ()
    unmoved: tuple[Line, ...] = ()  # the old letters that are left as they are in the photo

    @classmethod
    def together(cls, rows: Sequence["Reworded"]) -> "Reworded":
        return cls(*(sum(parts, ()) for parts in zip(*(vars(row).values() for row in rows), strict=True)))


def rewording_window(old: Line, size: tuple[int, int]) -> Window:
    """All that new text in this line's place may take, in a photo of this size."""
    along = (MAX_GROWTH + 1) * old.height + old.box.length / 4
    return old.box.grown(along, along if old.box.height > 1.5 * old.height else old.height + 4).window(size[::-1])


def likely_donors(photo: Photo, line: Line, others: Sequence[Line]) -> list[Line]:
    """The lines that may be in this one's design, by their weight and colour, from the nearest."""
    weight, colour = line.stroke_width / line.height, ink_colour(photo, line)
    alike = [
        other
        for other in others
        if 0.65 < other.stroke_width / other.height / weight < 1.55
        and 0.7 < other.height / line.height < 2.5
        and np.abs(ink_colour(photo, other) - colour).max() < 2 * COLOUR
    ]
    return sorted(alike, key=lambda other: np.hypot(other.box.x - line.box.x, other.box.y - line.box.y))[:MOST_DONORS]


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


def can_compose(studies: Sequence[Study], job: Job, *, stacked: bool) -> bool:
    """Whether the new text can be made letter by letter after the old."""
    old = " ".join(study.cut.text for study in studies)
    lettered = all(study.letters and study.cut.stacked == stacked for study in studies)
    return lettered and (is_kin(old, job.text) or not all(job.picked))


def lay_out_row(
    photo: Photo,
    setting: Setting,
    line: Line,
    type_: Type,
    job: Job,
    anchor: int,
    furigana: Sequence[Line],
) -> Layout:
    """The new text along the old line, clear of other text and inside any box."""
    (study,), window = type_.studies, rewording_window(line, photo.size)
    rule, stacked = study.rule, stays_stacked(study, job.text)
    anchor *= 1 if np.cos(study.cut.course.angle - line.box.angle) > 0 else -1
    flat = rule.warp.flat(window)
    ground, taken = to_planes(compose(photo, setting.repairs, window)), draw_lines(setting.obstacles, window) > 127
    room = find_room(ground, taken, flat, rule.warp.extent)
    span = rule.from_flat(room)[:, 0]
    if "\n" not in job.text and can_compose([study], job, stacked=stacked):
        row = Compositor(type_, job.text, job.picked).row(0, len(job.text))
        sorts, band = justified(row, rule.bounds[:, 0], span, anchor), rule.bounds[:, 1]
        sorts += _companions(sorts, study, furigana)
    else:
        sorts = [_in_the_old_place(type_, job.text, anchor, stacked, float(np.ptp(span)))]
        job = replace(job, picked=(True,) * len(job.text))
        band = sorts[0].bounds[:, 1]
    natural = bounds_of(sorts)
    if any(sort.is_kept for sort in sorts):  # a new tail or accent is no reason to move them all
        room[:, 1] = -np.inf, np.inf
    allowed = np.zeros(flat.shape[:2], bool)
    if inside := intersection(window_of(job.within, photo.size) if job.within else window, window):
        allowed[relative_to(inside, window)] = True
    if job.within:  # a stroke's soft edge takes a pixel more
        allowed = cv2.erode(allowed.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    for attempt in range(2):  # a slanted room's corners may leave the box where no letter does
        placed = rule.from_flat(fit(rule.to_flat(natural), room + [[-1e-4], [1e-4]], anchor))
        zoom = np.ptp(placed, axis=0) / np.ptp(natural, axis=0)
        shift = placed[0] - natural[0] * zoom
        fitted = [sort.moved(zoom, shift) for sort in sorts]
        new = [each for each in impressions(fitted, rule) if not _is_unmoved(each)] if job.within else []
        if attempt or not (inked(new, window)[~allowed] > 127).any():
            break
        room = kept_to(room.clip(-4, 4), flat, allowed)
    return Layout(job, rule, tuple(fitted), band * zoom[1] + shift[1], float(zoom[1]), float(zoom[0]))


def _in_the_old_place(type_: Type, text: str, anchor: int, stacked: bool, room: float) -> Sort:
    """Text that is all from a font: on the old baseline if it can be, and else as tall as the old letters."""
    study = type_.studies[0]
    old, match = study.rule.bounds, study.match
    is_alike = not type_.font and match.text and is_kin(match.text, text) and stacked == match.spacing.stacked

    def placed(squeeze: float) -> Sort:
        sort = set_plainly(type_, text, stacked=stacked, squeeze=squeeze)
        if "\n" in text or not is_alike:
            assert isinstance(sort.source, TypesetText)
            ink, line = sort.source.draw(48), study.cut.line
            ours = np.percentile(np.nonzero(ink.pixels > ink.pixels.max() // 2)[0] + ink.top + 0.5, BODY) / ink.size
            points = np.argwhere(line.strokes > 127)[::3, ::-1] + (line.left, line.top)
            theirs = np.percentile(study.rule.ems(points)[:, 1], BODY)
            tall = min(np.ptp(old[:, 1]) / max(np.ptp(sort.bounds[:, 1]), 0.7), np.ptp(theirs) / max(np.ptp(ours), 0.4))
            sort = sort.moved((tall / study.rule.stretch**0.5, tall), (0, theirs.mean() - ours.mean() * tall))
            sort = sort.moved(1, (0, max(old[0, 1] - sort.bounds[0, 1], 0) + min(old[1, 1] - sort.bounds[1, 1], 0)))
        return sort.moved(1, (float(np.interp(anchor, (-1, 1), old[:, 0] - sort.bounds[:, 0])), 0))

    natural = placed(1)
    return natural if (squeeze := room / np.ptp(natural.bounds[:, 0])) > 0.9 else placed(squeeze)


def _companions(sorts: Sequence[Sort], study: Study, furigana: Sequence[Line]) -> list[Sort]:
    """Furigana, and marks that were not read. Each goes with the letters beside it, as long as those stay together."""
    letters = [letter for letter in study.letters if letter.character]
    marks = [
        (
            mark,
            [own for own in letters if own.index <= mark.index][-1:]
            + [own for own in letters if own.index > mark.index][:1],
        )
        for mark in study.letters
        if not mark.character
    ]
    for line in furigana:
        bounds = study.rule.around(np.argwhere(line.strokes > 127)[:, ::-1] + (line.left, line.top))
        under = [own for own in letters if own.bounds[0, 0] < bounds[1, 0] and own.bounds[1, 0] > bounds[0, 0]]
        frame = study.rule.frames(bounds[None])[0]
        marks += [
            (replace(own, character="", strokes=line, bounds=bounds, frame=frame, finish=None), under)
            for own in under[:1]
        ]
    kept = {sort.source: sort for sort in sorts if sort.is_kept}
    companions = []
    for mark, hosts in marks:
        shifts = [kept[host].bounds[0] - host.bounds[0] for host in hosts if host in kept]
        if len(shifts) == len(hosts) and np.ptp(shifts, axis=0).max() < 0.1:
            host = kept[hosts[0]]
            is_outside = len(hosts) == 1 and mark.finish and host not in (sorts[0], sorts[-1])
            companions += [] if is_outside else [replace(host, source=mark, bounds=mark.bounds + shifts[0])]
    return companions


def printed(photo: Photo, setting: Setting, layout: Layout) -> Reworded:
    """Letters that have not moved are left as they are."""
    job, rule = layout.job, layout.rule
    if layout.zoom * rule.em < min(np.clip(SMALLEST_SHARE * rule.em, *SMALLEST_EM), 0.8 * rule.em):
        raise too_small(job.text)
    every = impressions(layout.sorts, rule)
    unmoved = [each for each in every if _is_unmoved(each) and not (job.reprinted and job.picked[each.sort.start])]
    left = tuple(each.sort.source.strokes for each in unmoved if isinstance(each.sort.source, Letter))
    within = window_of(job.within, photo.size) if job.within else whole_window(photo.size)

    def part(is_picked: bool) -> tuple[tuple[Layer, ...], tuple[Line, ...]]:
        own = [each for each in every if job.picked[each.sort.start] == is_picked]
        new, line = [each for each in own if each not in unmoved], line_of(own, within, rule.warp.box.angle)
        if is_picked and own and not line:
            raise too_small(job.text)
        if not line or not new:
            return (), (line,) if line else ()
        colour, obstacles = job.colour if is_picked else None, (*setting.obstacles, *left)
        layer = print_row(
            photo,
            setting.repairs,
            new,
            rule,
            layout.band,
            layout.zoom,
            colour=colour,
            obstacles=obstacles,
            within=within,
        )
        return (layer,) if layer else (), (line,)

    return Reworded(*part(True), *part(False), left)


def _is_unmoved(impression: Impression) -> bool:
    return impression.sort.is_kept and np.array_equal(impression.matrix, np.eye(2, 3))


def sparing(photo: Photo, erasure: Erasure, unmoved: Sequence[Line]) -> Erasure:
    """The erasure of a line, less these letters of it and all that lies nearer to them than to the others."""
    if not unmoved:
        return erasure
    repair, effects = erasure.repair, erasure.effects
    kept = draw_lines(unmoved, repair.window)
    going = erasure.strokes * (distance_from(kept > 127) > effects.outline + 1.5 + 2 * effects.softness)
    going = np.where(distance_from(going > 127) < distance_from(kept > 127), erasure.strokes, 0).astype(np.uint8)
    if going.max() <= 127:
        return replace(erasure, repair=replace(repair, where=np.zeros_like(repair.where)))
    to_going, to_kept = (distance_from(swept(each, *effects.offset or (0, 0)) > 127) for each in (going, kept))
    where = repair.where & ((to_going < to_kept) | (going > 127)) & (kept <= 127)
    return replace(erasure, repair=replace(repair, where=where).limited(photo, going, effects.reach, 1))
