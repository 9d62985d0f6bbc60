"""Cut a line's strokes into its letters, given what it says."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from fontclipstyler_core.editing.finish import on_own_edges, without_outline
from fontclipstyler_core.fonts.font import STEM_PER_WEIGHT, Font
from fontclipstyler_core.fonts.library import default_font, font_named
from fontclipstyler_core.fonts.shaping import ALPHABETS, SQUARE, Spacing, scripts_in
from fontclipstyler_core.fonts.typesetting import typeset
from fontclipstyler_core.imaging.compositing import to_planes
from fontclipstyler_core.imaging.filters import shifted
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, grown, intersection, whole_window
from fontclipstyler_core.lettering.arc import Arc
from fontclipstyler_core.lettering.lines import Line, draw_lines
from fontclipstyler_core.lettering.recognition import Reading
from fontclipstyler_core.lettering.scene_light import edge_blur
from fontclipstyler_core.lettering.strokes import slant_of, stroke_width

HEIGHT = 48  # of the line, while it is cut
WIDEST, MOST_PIECES = 2.0, 24  # of one letter: in line heights, and in pieces of ink
THUMB = 20  # pixels to a side, at which letters are compared
# Costs, beside the 0 to 1 by which a letter is unlike its character.
CUT_COST, SHAPE_COST, PLACE_COST, STRAY_COST = 0.12, 0.5, 1.5, 6.0
SOUND = 0.62  # a letter that is less like its character than this was misread, or badly cut, and is not copied
SAME_DESIGN = 0.9
SURE, CERTAIN = 0.85, 0.97  # the recogniser's confidence; above the second, ornate letters are believed too
LEFT_OVER, UNLIKE = 0.55, 0.26  # letters' worth of unread ink, and the share of letters that are not sound


@dataclass(frozen=True, eq=False)
class Piece:
    """A letter's ink, or a mark that the text does not account for."""

    index: int | None  # in the text
    outline: np.ndarray  # (N, 2) points of the photo
    thumb: np.ndarray  # its shape without its size, as a unit vector
    likeness: float  # to its character in a plain font, up to 1
    is_joined: bool  # whether it had to be cut from a neighbour through a thick stroke

    @property
    def is_sound(self) -> bool:
        return self.index is not None and self.likeness > SOUND and not self.is_joined


@dataclass(frozen=True, eq=False)
class CutLine:
    line: Line  # without any outline, and with an Arc for its box
    course: Arc
    text: str
    stacked: bool = False
    slant: float = 0
    pieces: tuple[Piece, ...] = ()  # in reading order; none if the letters cannot be told apart
    nearest: np.ndarray | None = None  # for each pixel of the straightened line, the number of the nearest piece

    @cached_property
    def letters(self) -> list[tuple[str, Piece]]:
        return [(self.text[piece.index], piece) for piece in self.pieces if piece.index is not None]

    @cached_property
    def strokes(self) -> list[Line]:
        """Each piece's. Only their windows and their strokes are their own."""
        owners = self.owners(self.line.window)
        return [
            replace(self.line, strokes=self.line.strokes * (owners == k)).cropped() for k in range(len(self.pieces))
        ]

    @property
    def likeness(self) -> float:
        return float(np.median([piece.likeness for _, piece in self.letters] or [0]))

    def owners(self, window: Window) -> np.ndarray:
        """(h, w): the number of the piece that is nearest to each pixel of a window of the photo."""
        assert self.nearest is not None
        points = np.dstack(np.meshgrid(*(np.arange(side.start, side.stop, dtype=np.float32) for side in window[::-1])))
        last = np.array(self.nearest.shape[::-1]) - 1
        x, y = np.moveaxis(
            (self.course.local(points) * _scale(self.course) + last / 2).round().clip(0, last).astype(np.intp), 2, 0
        )
        return self.nearest[y, x]

    def has_design_of(self, other: "CutLine") -> bool | None:
        """Judged by the characters that both lines show, or None if those are too few."""
        theirs = {character: piece for character, piece in other.letters if piece.is_sound and character.isalnum()}
        alike = {c: piece.thumb @ theirs[c].thumb for c, piece in self.letters if piece.is_sound and c in theirs}
        return bool(np.median(list(alike.values())) > SAME_DESIGN) if len(alike) > 1 else None


def cut_line(photo: Photo, line: Line, reading: Reading, text: str) -> CutLine:
    """`text` is what the line says, which need not be what was read."""
    window = intersection(grown(line.window, 10), whole_window(photo.size))
    assert window
    planes, strokes = to_planes(photo.cropped(window)), draw_lines([line], window)
    softness = edge_blur(planes, strokes, line)
    strokes = on_own_edges(planes, without_outline(planes, strokes, softness), softness, line.height)
    inner = Line.measure(strokes, window[1].start, window[0].start, reading.box.angle).cropped()
    course = reading.box.holding(np.argwhere(inner.strokes > 127)[:, ::-1] + (inner.left, inner.top))
    whole = CutLine(replace(inner, box=course, height=min(inner.height, course.height)), course, text)
    if not text.strip() or not scripts_in(text) <= ALPHABETS | SQUARE or course.length > 150 * course.height:
        return whole
    places = None
    if text == reading.text:
        places = course.local(reading.box.placed(np.column_stack([reading.places, 0 * reading.places])))[:, 0]
    ways = (False,) if not course.vertical else (True,) if scripts_in(text) & SQUARE else (False, True)
    return max((_cut(replace(whole, stacked=stacked), places) for stacked in ways), key=lambda cut: cut.likeness)


def sure_text(photo: Photo, line: Line, reading: Reading) -> str:
    """What was read, or "" if that is only a guess: letters are left over, or do not look like what they were read as.

    The recogniser is often confident of Latin letters that it sees in a script which it does not know.
    """
    if reading.confidence < SURE:
        return ""
    if not (cut := cut_line(photo, line, reading, reading.text)).pieces:
        return reading.text if reading.confidence > CERTAIN else ""
    sizes = np.array([len(piece.outline) for piece in cut.pieces])
    left_over = sizes[[piece.index is None for piece in cut.pieces]].sum() / np.median(sizes[sizes >= np.median(sizes)])
    unlike = np.mean([piece.likeness < SOUND for character, piece in cut.letters if character.isalnum()] or [False])
    return reading.text if left_over < LEFT_OVER and (unlike < UNLIKE or reading.confidence > CERTAIN) else ""


def _scale(course: Arc) -> float:
    return HEIGHT / course.height


def _cut(whole: CutLine, places: np.ndarray | None) -> CutLine:
    line, course, scale = whole.line, whole.course, _scale(whole.course)
    shape = HEIGHT + 12, round(course.length * scale) + HEIGHT
    strip = course.moved(3 - line.left, 3 - line.top).straightened(np.pad(line.strokes, 3), scale, shape)
    slant = 0.0 if whole.stacked else slant_of(strip)
    shear = np.array([[1, slant, -slant * (shape[0] - 1) / 2], [0, 1, 0]])
    labels, cuts = _fragments(cv2.warpAffine(strip, shear, shape[::-1]) > 127)
    indices = [index for index, character in enumerate(whole.text) if character.strip()]
    if labels.max() < len(indices):
        return whole
    spans = _Spans(labels)
    weight = 100 * round(np.clip(4 + (stroke_width(strip) / HEIGHT - 0.085) / STEM_PER_WEIGHT / 100, 3, 9))
    models = [[_model(whole.text[i], whole.stacked, font) for i in indices] for font in _plain_fonts(weight)]
    likeness = np.max([np.array([thumb for thumb, _ in own]) @ spans.thumbs.T for own in models], 0)
    sizes = np.array([size for _, size in models[0]])
    em = min(line.height * scale, HEIGHT) / sizes[:, 1].max()
    stretch = np.count_nonzero(labels.any(0)) / (sizes[:, 0].sum() * em)
    wanted = sizes * em * (stretch, 1)
    costs = 1 - likeness + SHAPE_COST * np.abs(np.log((spans.sizes + 6) / (wanted[:, None] + 6))) @ (1, 0.6)
    if places is not None:
        offsets = np.abs(spans.middles - shape[1] / 2 - scale * places[indices, None]) - spans.sizes[:, 0] / 2
        costs += PLACE_COST * (offsets / HEIGHT - 0.1).clip(0)
    thickness = np.zeros(labels.max() + 1)
    for left, right, across in cuts:
        thickness[left:right] += across
    cutting = (thickness > 0) * CUT_COST + thickness / HEIGHT
    strays = STRAY_COST * np.bincount(labels.ravel())[1:] / HEIGHT**2 + 0.15 + cutting[1:]
    if not (chosen := _cheapest(costs + cutting[spans.ends], strays, spans)):
        return whole

    numbers = np.zeros(labels.max() + 1, np.float32)
    for number, (start, end, *_) in enumerate(chosen, 1):
        numbers[start + 1 : end + 1] = number
    seeds = cv2.warpAffine(numbers[labels], shear, shape[::-1], flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
    _, seed = cv2.distanceTransformWithLabels(
        (seeds == 0).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    nearest = (seeds[seeds > 0].astype(np.int16) - 1)[seed.astype(np.intp) - 1]
    points = _edge_points(strip)
    owner = nearest[tuple(points[:, ::-1].round().astype(int).T)]
    points = course.placed((points - (np.array(shape[::-1]) - 1) / 2) / scale)
    pieces = []
    for number, (start, end, letter, span) in enumerate(chosen):
        if not len(outline := points[owner == number]):
            return whole
        joined = max(thickness[start], thickness[end]) > 1.2 * line.stroke_width * scale
        if letter is None:
            pieces.append(Piece(None, outline, np.zeros(0), 0, joined))
        else:
            pieces.append(Piece(indices[letter], outline, spans.thumbs[span], float(likeness[letter, span]), joined))
    return replace(whole, slant=slant, pieces=tuple(pieces), nearest=nearest)


def _edge_points(strip: np.ndarray) -> np.ndarray:
    """(N, 2): where the ink is half dark, to a fraction of a pixel."""
    level, found = strip.astype(np.float32) - 127.5, []
    for x, y in ((1, 0), (0, 1)):
        following = shifted(level + 127.5, -x, -y) - 127.5
        rows, columns = np.nonzero((level * following < 0)[:-1, :-1])
        share = level[rows, columns] / (level - following)[rows, columns]
        found.append(np.column_stack([columns + x * share, rows + y * share]))
    return np.vstack(found)


def _fragments(solid: np.ndarray) -> tuple[np.ndarray, list[tuple[int, int, float]]]:
    """The ink numbered from the left, in parts that lie within one letter each.

    A wide shape is cut wherever it narrows. Each cut is listed with the parts on its sides, and its length.
    """
    count, components, stats, _ = cv2.connectedComponentsWithStats(solid.view(np.uint8))
    labels, cuts, total = np.zeros(solid.shape, np.int32), [], 0
    for number in range(1, count):
        left, _, width, _, _ = stats[number]
        own = components[:, left : left + width] == number
        profile = own.sum(0).astype(np.float32)
        smooth = cv2.GaussianBlur(profile[None], (0, 0), 1)[0] + 1e-3 * np.arange(width)
        dips = np.flatnonzero(smooth <= cv2.erode(smooth[None], np.ones((1, 9), np.uint8))[0])
        dips = dips[(dips > 3) & (dips < width - 4)] if width > 0.4 * HEIGHT else dips[:0]
        labels[:, left : left + width] += own * (total + 1 + np.searchsorted(dips, np.arange(width), "right"))
        cuts += [(total + 1 + k, total + 2 + k, float(profile[dip])) for k, dip in enumerate(dips)]
        total += len(dips) + 1
    columns = np.broadcast_to(np.arange(solid.shape[1]), solid.shape)[solid]
    middles = np.bincount(labels[solid], columns, total + 1) / np.bincount(labels[solid], minlength=total + 1).clip(1)
    rank = middles.argsort(kind="stable").argsort()
    return rank[labels], [(rank[left], rank[right], across) for left, right, across in cuts]


class _Spans:
    """Each run of fragments that could be one letter: from after its start, up to its end."""

    def __init__(self, labels: np.ndarray) -> None:
        rows, columns = np.nonzero(labels)
        points, count = np.column_stack([columns, rows]), labels.max()
        first, last = np.full((count, 2), labels.size), np.zeros((count, 2), int)
        np.minimum.at(first, labels[rows, columns] - 1, points)
        np.maximum.at(last, labels[rows, columns] - 1, points + 1)
        found, thumbs = [], []
        for start in range(count):
            corners = np.hstack([np.minimum.accumulate(first[start:]), np.maximum.accumulate(last[start:])])
            for end, (left, top, right, bottom) in enumerate(corners[:MOST_PIECES].tolist(), start + 1):
                if right - left > WIDEST * HEIGHT and end > start + 1:
                    break
                found.append((start, end, right - left, bottom - top, left + right))
                part = labels[top:bottom, left:right]
                thumbs.append(_thumb(((part > start) & (part <= end)).astype(np.float32)))
        table = np.array(found)
        self.starts, self.ends, self.sizes, self.middles = table[:, 0], table[:, 1], table[:, 2:4], table[:, 4] / 2
        self.thumbs = np.array(thumbs)


def _thumb(ink: np.ndarray) -> np.ndarray:
    small = cv2.resize(ink, (THUMB, THUMB), interpolation=cv2.INTER_AREA)
    soft = cv2.GaussianBlur(cv2.copyMakeBorder(small, 2, 2, 2, 2, cv2.BORDER_CONSTANT), (7, 7), 1.2).ravel()
    centred = soft - soft.mean()
    return centred / (np.sqrt(centred @ centred) + 1e-6)


@lru_cache(maxsize=8)
def _plain_fonts(weight: int) -> tuple[Font, Font]:
    return default_font().weighted(weight), font_named("Noto Serif").weighted(weight)


@lru_cache(maxsize=4096)
def _model(character: str, stacked: bool, font: Font) -> tuple[np.ndarray, np.ndarray]:
    """A character's thumb, and its width and height in ems."""
    text = typeset(character, font, Spacing(stacked=stacked))
    pixels = text.draw(HEIGHT).pixels
    left, top, width, height = cv2.boundingRect((pixels > 60).view(np.uint8))
    ink = pixels[top : top + max(height, 1), left : left + max(width, 1)]
    return _thumb(ink * np.float32(1 / 255)), text.extent.clip(0.02)


def _cheapest(costs: np.ndarray, strays: np.ndarray, spans: _Spans) -> list[tuple[int, int, int | None, int]]:
    """The start, end, letter and span of each piece, from each letter's cost for each span. A stray has no letter."""
    letters, count = len(costs), len(strays)
    total, came_by = np.full((count + 1, letters + 1), np.inf), np.full((count + 1, letters + 1), -1)
    total[0, 0] = 0
    for end in range(1, count + 1):
        ending = np.flatnonzero(spans.ends == end)
        options = total[spans.starts[ending], :-1] + costs[:, ending].T
        total[end] = total[end - 1] + strays[end - 1]
        better = np.flatnonzero(options.min(0) < total[end, 1:])
        total[end, better + 1], came_by[end, better + 1] = options.min(0)[better], ending[options.argmin(0)[better]]
    chosen: list[tuple[int, int, int | None, int]] = []
    end, letter = count, letters
    while end and np.isfinite(total[count, letters]):
        if (span := int(came_by[end, letter])) < 0:
            chosen.append((end - 1, end, None, span))
        else:
            letter -= 1
            chosen.append((int(spans.starts[span]), end, letter, span))
        end = chosen[-1][0]
    return chosen[::-1]
