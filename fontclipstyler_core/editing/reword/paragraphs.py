"""Set new text as a paragraph in a block's place: in rows or in columns, aligned as the old lines were."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import regex

from fontclipstyler_core.editing.reword.composing import Compositor, Sort, Type, bounds_of, is_kin, set_plainly
from fontclipstyler_core.editing.reword.free_space import CELL, Area, obstructions
from fontclipstyler_core.editing.reword.replacing import Job, Layout, Setting, can_compose
from fontclipstyler_core.editing.reword.ruling import Rule
from fontclipstyler_core.editing.reword.study import Study
from fontclipstyler_core.editing.reword.wrapping import Paragraph, Pattern, wrap
from fontclipstyler_core.fonts.shaping import SQUARE, UNSPACED, scripts_in
from fontclipstyler_core.fonts.typesetting import MAX_CHARACTERS
from fontclipstyler_core.imaging.compositing import compose, to_planes
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, grown, intersection, union, whole_window
from fontclipstyler_core.lettering.arc import Arc
from fontclipstyler_core.lettering.lines import Line, draw_lines

SIZE_RATIO, TURN = 1.5, 0.15  # lines that differ more in height, or in radians, are no paragraph
GROWTH = np.array([2.0, 1.2])  # ems by which a paragraph may outgrow the old text, along its rows and across them
LEADING = 1.15  # ems, where the old text shows none
FLUSH = 0.25  # ems
SQUEEZED, CRAMPED = 0.88, 0.6  # of a row's natural width: with less room a paragraph wraps anew, and so may a lone line
WRAP_GAIN = 1.1  # one line is broken into rows only if that makes its letters this much larger
LEVEL_GAIN = 0.62  # level rows are easier to read than words on their side, and may be this much smaller
OWN_BREAKS = 0.8  # the text's own line breaks are kept unless they make it smaller than this
SOFT_BREAK = regex.compile(rf"(?<=[{UNSPACED}、。ー！？])\n(?=[{UNSPACED}「])")


def may_wrap(lines: Sequence[Line], text: str) -> bool:
    if len(text) > MAX_CHARACTERS:
        return False
    heights, angles = [line.height for line in lines], [line.box.angle for line in lines]
    is_straight = not any(Arc.of(line).curvature for line in lines)
    return is_straight and max(heights) < SIZE_RATIO * min(heights) and max(angles) - min(angles) < TURN


def is_translation(studies: Sequence[Study], text: str) -> bool:
    old = " ".join(study.cut.text for study in studies)
    return not old.strip() or not is_kin(old, text)


def may_be_better(studies: Sequence[Study], rows: Sequence[Layout], lines: int) -> bool:
    """Whether a paragraph is worth trying, given the rows that have changed in a block of so many lines."""
    is_turned = lines == 1 and _direction(studies[0], studies, rows[0].job.text)[0] is not studies[0].rule
    return is_turned or min(row.squeeze for row in rows) < (SQUEEZED if lines > 1 else CRAMPED)


def is_better(paragraph: Sequence[Layout], rows: Sequence[Layout], lines: int) -> bool:
    """Whether it reads better than those rows."""
    if not paragraph or len(paragraph) == lines == 1 and paragraph[0].rule is rows[0].rule:
        return False
    ours, theirs = (min(map(_letter_size, layouts)) for layouts in (paragraph, rows))
    is_turned = paragraph[0].rule.warp.box.vertical != rows[0].rule.warp.box.vertical
    return lines > 1 or ours > theirs * (LEVEL_GAIN if is_turned else WRAP_GAIN)


def _letter_size(layout: Layout) -> float:
    """Between the height and the width that its letters are printed at, in pixels to their own em."""
    sort = max(layout.sorts, key=lambda sort: np.ptp(sort.bounds[:, 1]))
    return float(np.sqrt(np.prod(np.ptp(sort.bounds, axis=0) / np.ptp(sort.source.bounds, axis=0)))) * layout.rule.em


def paragraph_window(lines: Sequence[Line], size: tuple[int, int]) -> Window:
    height, length = max(line.height for line in lines), max(line.box.length for line in lines)
    window = intersection(grown(union(line.window for line in lines), 3 * height + length / 4), whole_window(size))
    assert window
    return window


def lay_out_paragraph(photo: Photo, setting: Setting, lines: Sequence[Line], type_: Type, job: Job) -> list[Layout]:
    """A layout for each row, or none if the text cannot fit. `lines` has any furigana too."""
    studies = type_.studies
    lead = max(studies, key=lambda study: study.cut.course.length)
    rule, stacked = _direction(lead, studies, job.text)
    rows = [rule.around(_ink(study.cut.line)) for study in studies]
    area = _area(photo, setting, lines, rule, job)
    is_composed = rule is lead.rule and can_compose(studies, job, stacked=stacked)
    pattern = _pattern(rows, is_turned=rule is not lead.rule, stacked=stacked)
    type_ = replace(type_, studies=studies if is_composed else (lead,))

    def layouts(job: Job) -> list[Layout]:
        compositor = Compositor(type_, job.text, job.picked) if is_composed else None

        @cache
        def row(start: int, end: int) -> list[Sort]:
            if compositor:
                return compositor.row(start, end)
            return [set_plainly(type_, job.text[start:end], stacked=stacked).moved((rule.stretch**-0.5, 1), (0, 0))]

        spans = [found.span() for found in regex.finditer(r"\S(?:.*\S)?", job.text)]
        band = bounds_of([sort for span in spans for sort in row(*span)])[:, 1]
        paragraph = wrap(job.text, lambda *span: float(np.ptp(bounds_of(row(*span))[:, 0])), band, pattern, area)
        if not paragraph:
            return []
        return _placed(paragraph, [row(each.start, each.end) for each in paragraph.rows], pattern, rule, band, job)

    job = job if is_composed else replace(job, picked=(True,) * len(job.text))
    as_typed = layouts(job)
    if "\n" not in job.text or len(studies) == 1:
        return as_typed
    flowing = layouts(_without_breaks(job))
    is_kept = as_typed and flowing and len(as_typed) == job.text.count("\n") + 1
    return as_typed if is_kept and as_typed[0].zoom > OWN_BREAKS * flowing[0].zoom else flowing or as_typed


def _without_breaks(job: Job) -> Job:
    gone = {found.start() for found in SOFT_BREAK.finditer(job.text)}
    kept = [index for index in range(len(job.text)) if index not in gone]
    text = "".join(job.text[index] for index in kept).replace("\n", " ")
    return replace(job, text=text, picked=tuple(job.picked[index] for index in kept))


def _ink(line: Line) -> np.ndarray:
    """(N, 2) points of the photo, whose hull is the strokes'."""
    return cv2.convexHull(cv2.findNonZero((line.strokes > 127).view(np.uint8)))[:, 0] + (line.left, line.top)


def _direction(lead: Study, studies: Sequence[Study], text: str) -> tuple[Rule, bool]:
    """The rule that the new rows follow, and whether they are columns of upright letters."""
    course, scripts = lead.cut.course, scripts_in(text)
    is_square = bool(scripts & SQUARE) and len(regex.findall(r"[A-Za-z]", text)) < len(text) / 3
    block = course.holding(np.vstack([_ink(study.cut.line) for study in studies]))
    was_square = bool(scripts_in(lead.cut.text) & SQUARE)
    was_column = course.vertical and (
        lead.cut.stacked or was_square or not lead.match.text or lead.match.spacing.stacked
    )
    if was_column and not is_square and (was_square or not is_kin(lead.cut.text, text) or not lead.match.text):
        turn = -np.pi / 2
    elif not course.vertical and is_square and not was_square and len(studies) > 2 and block.height > block.length:
        turn = np.pi / 2  # as in a tall speech bubble
    else:
        return lead.rule, course.vertical and (is_square or lead.cut.stacked)
    box = Arc(block.x, block.y, block.height, block.length, course.angle + turn)
    return Rule.level(box, lead.rule.em), turn > 0


def _pattern(rows: Sequence[np.ndarray], *, is_turned: bool, stacked: bool) -> Pattern:
    """From each old row's (2, 2) bounds."""
    bounds = np.array(rows)
    (left, top), (right, foot) = bounds[:, 0].min(0), bounds[:, 1].max(0)
    spreads = [np.ptp(edge) for edge in (bounds[:, 0, 0], bounds[:, :, 0].mean(1), bounds[:, 1, 0])]
    anchor = int(np.argmin(np.add(spreads, (0, -FLUSH / 2, 0.05)))) - 1 if len(rows) > 1 else 0
    anchor = -int(stacked) if is_turned else anchor if spreads[anchor + 1] < 2 * FLUSH else 0
    leading = LEADING if is_turned or len(rows) == 1 else np.ptp(bounds[:, :, 1].mean(1)) / (len(rows) - 1)
    x = np.interp(anchor, (-1, 1), (left, right))
    return Pattern(anchor, float(x), float(top + foot) / 2, float(leading) + 0.15 * (is_turned and stacked))


def _area(photo: Photo, setting: Setting, lines: Sequence[Line], rule: Rule, job: Job) -> Area:
    window = paragraph_window(lines, photo.size)
    corner, size = (
        np.array([window[1].start, window[0].start]),
        np.array([side.stop - side.start for side in window[::-1]]),
    )
    hull = cv2.convexHull(np.vstack([_ink(line) for line in lines]).astype(np.int32))[:, 0]
    behind = cv2.fillConvexPoly(np.zeros(size[::-1], np.uint8), (hull - corner).astype(np.int32), (1,))
    ground, taken = to_planes(compose(photo, setting.repairs, window)), draw_lines(setting.obstacles, window) > 127
    blocked = obstructions(ground, taken, behind > 0, max(line.height for line in lines))
    bounds = rule.around(hull) + [-GROWTH, GROWTH]
    points = rule.points(np.dstack(np.meshgrid(*(np.arange(first, last, CELL) for first, last in bounds.T))))

    def seen(plane: np.ndarray, outside: int) -> np.ndarray:
        x, y = cv2.split(((points - corner + 0.5) * plane.shape[::-1] / size - 0.5).astype(np.float32))
        return cv2.remap(plane, x, y, cv2.INTER_NEAREST, borderValue=(outside,)) > 0

    first, last = np.reshape(job.within or (0, 0, *photo.size), (2, 2))
    allowed = ((points > first + 1) & (points < last - 2)).all(2)
    return Area.around(seen(blocked.view(np.uint8), 1), seen(behind, 0), allowed, bounds[0])


def _placed(
    paragraph: Paragraph, rows: Sequence[list[Sort]], pattern: Pattern, rule: Rule, band: np.ndarray, job: Job
) -> list[Layout]:
    """Every row is narrowed alike, by as much as the fullest needs."""
    zoom, spans = paragraph.zoom, [bounds_of(sorts)[:, 0] for sorts in rows]
    squeeze = min(
        zoom, *((row.right - row.left) / np.ptp(span) for row, span in zip(paragraph.rows, spans, strict=True))
    )
    layouts = []
    for row, sorts, span in zip(paragraph.rows, rows, spans, strict=True):
        x = float(np.interp(pattern.anchor, (-1, 1), (row.left, row.right) - span * squeeze))
        placed = tuple(sort.moved(np.array([squeeze, zoom]), (x, row.baseline)) for sort in sorts)
        layouts.append(Layout(job, rule, placed, band * zoom + row.baseline, zoom, squeeze))
    return layouts
