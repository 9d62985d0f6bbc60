"""What a line of the photo is made of: its font, its rule, and each of its letters with its paint."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fontclipstyler_core.editing.erase.erasing import Erasure
from fontclipstyler_core.editing.finish import Finish
from fontclipstyler_core.editing.reword.cutting import CutLine
from fontclipstyler_core.editing.reword.ruling import Rule, rule_line
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.matching.by_letter import EM, Specimen
from fontclipstyler_core.fonts.matching.search import Match, candidates, has_serifs, match_line
from fontclipstyler_core.fonts.shaping import Spacing
from fontclipstyler_core.imaging.compositing import Repair, compose, to_planes
from fontclipstyler_core.imaging.filters import blur, signed_distance
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import relative_to
from fontclipstyler_core.lettering.lines import Line, draw_lines

SAMPLE = 10  # letters are enough to tell a font by
LEAST_LIKENESS = 0.45  # a line whose letters are less like their characters than this does not say what was read
OTHER_PAINT, MOST_PAINTS = 50, 8  # of 255


@dataclass(frozen=True, eq=False)
class Letter:
    """One of the photo's own."""

    character: str  # empty for a mark that the text does not account for
    index: int  # in its line's text; for a mark, that of the letter before it, or -1
    cut: CutLine
    number: int  # of its piece
    strokes: Line  # only its window and its strokes are its own
    bounds: np.ndarray  # (2, 2), in its line's ems
    frame: np.ndarray  # (3, 2): where those lie in the photo
    glyph: np.ndarray  # (2, 2): the bounds of its character in the font
    place: float  # of its middle along the flat line, from -1 to 1
    size: float  # of its run, which is 1 on the rule
    baseline: float
    finish: Finish | None = None  # these two are known once its line is erased
    ground: Repair | None = None

    @property
    def is_sound(self) -> bool:
        return self.cut.pieces[self.number].is_sound


@dataclass(frozen=True, eq=False)
class Study:
    cut: CutLine
    match: Match
    rule: Rule
    finish: Finish  # that most of its letters have
    letters: tuple[Letter, ...]  # none if they cannot be told apart


def has_letters(cut: CutLine) -> bool:
    return cut.likeness > LEAST_LIKENESS


def design_of(photo: Photo, cut: CutLine, characters: str) -> Match:
    """The font of a line, among those that have these characters too."""
    sound = {character for character, piece in cut.letters if piece.is_sound and character.isalnum()}
    if not has_letters(cut) or 2 * len(sound) < len(set(filter(str.isalnum, cut.text))) or not sound:
        return match_line(cut.line, cut.text, characters)  # joined writing is known by its whole words
    fonts = candidates(cut.text, characters)

    def best_lean(leans: set[float], font: Font) -> float:
        return max(sorted(leans, key=abs), key=lambda lean: _specimen(cut, font, lean).weighed(font)[1])

    # A word of sloping strokes, such as WAY, seems to lean when it does not.
    lean = best_lean({0, cut.slant}, fonts[0]) if abs(cut.slant) > 0.06 else cut.slant
    specimen = _specimen(cut, fonts[0], lean)
    if (own := candidates(cut.text, ""))[0].face is not fonts[0].face:
        # Another script has few designs, and the nearest of those may be of the wrong kind.
        is_serif = has_serifs(specimen.best_of(own)[0])
        fonts = [font for font in fonts if has_serifs(font) == is_serif] or fonts
    font, likeness = specimen.best_of(fonts)
    lean = best_lean({lean + step for step in (-0.025, 0, 0.025)}, font)
    rule = rule_line(cut, font, lean).rule
    return Match(font, Spacing(stacked=cut.stacked), rule.warp, cut.text, rule.bounds, likeness)


def _specimen(cut: CutLine, font: Font, lean: float) -> Specimen:
    """The soundest of each of its characters, upright and at one size."""
    ruling, inks = rule_line(cut, font, lean), dict[str, np.ndarray]()
    ranked = sorted(zip(cut.letters, ruling.runs[:, 0], strict=True), key=lambda each: -each[0][1].likeness * each[1])
    for (character, piece), size in ranked:
        if piece.is_sound and character.isalnum() and character not in inks and len(inks) < SAMPLE:
            bounds, own = ruling.rule.around(piece.outline), cut.strokes[cut.pieces.index(piece)]
            (middle, *steps), sides = ruling.rule.frames(bounds[None])[0], np.ptp(bounds, axis=0) * EM / size
            turn, shape = np.transpose(steps) * 2 / sides.clip(1), sides.astype(int) + 8
            matrix = np.column_stack([turn, middle - (own.left, own.top) - turn @ (shape - 1) / 2])
            soft = blur(own.strokes, 0.3 * zoom) if (zoom := np.abs(turn).max()) > 1.5 else own.strokes
            ink = cv2.warpAffine(soft, matrix, shape.tolist(), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
            ink = ((ink - np.float32(127.5)) * max(1, 1 / zoom) + 127.5).clip(0, 255).astype(np.uint8)
            inks[character] = np.ascontiguousarray(np.rot90(ink, -1)) if cut.stacked else ink
    return Specimen({character: ink for character, ink in inks.items() if ink.max() > 16} or inks)


def letters_of(cut: CutLine, match: Match) -> tuple[Rule, list[Letter]]:
    """For a line that `has_letters`, in the ems of the match's font."""
    ruling = rule_line(cut, match.font, match.warp.lean)
    bounds = np.array([ruling.rule.around(piece.outline) for piece in cut.pieces])
    frames, letters, index, row = ruling.rule.frames(bounds), [], -1, -1
    for number, piece in enumerate(cut.pieces):
        if piece.index is not None:
            index, row = piece.index, row + 1
        character = "" if piece.index is None else cut.text[index]
        place = float(ruling.rule.to_flat(bounds[number]).mean(0)[0])
        glyph, (size, baseline) = ruling.glyphs[max(row, 0)], ruling.runs[max(row, 0)]
        where = cut.strokes[number], bounds[number], frames[number]
        letters.append(Letter(character, index, cut, number, *where, glyph, place, size, baseline))
    return ruling.rule, letters


def spare_letters(photo: Photo, cut: CutLine, match: Match) -> list[Letter]:
    """Those of another line in the same design, to copy."""
    return letters_of(cut, match)[1] if has_letters(cut) else []


def study_line(photo: Photo, erased: Erasure, cut: CutLine, match: Match) -> Study:
    """`match` is the design of this line, or of one like it."""
    window = erased.repair.window
    before, after = to_planes(photo.cropped(window)), to_planes(compose(photo, [erased.repair], window))
    rule, letters = letters_of(cut, match) if has_letters(cut) else (Rule(match.warp, match.bounds), [])
    strokes, flat, length = draw_lines([cut.line], window), rule.warp.flat(window), np.divide(*rule.warp.extent)
    paints = _paints(letters, before, after, erased)
    if not paints.any():
        finishes = [Finish.measure(erased, before, after, strokes, flat, length)]
    else:
        zones, finishes = paints[cut.owners(window)], []
        for zone in (zones == paint for paint in range(paints.max() + 1)):
            own, seen = replace(erased, strokes=erased.strokes * zone), np.where(zone[..., None], before, after)
            finishes.append(Finish.measure(own, seen, after, strokes * zone, flat, length))
    painted = [
        replace(letter, finish=finishes[paint], ground=erased.repair)
        for letter, paint in zip(letters, paints, strict=True)
    ]
    return Study(cut, match, rule, finishes[np.bincount(paints, minlength=1).argmax()], tuple(painted))


def _paints(letters: list[Letter], before: np.ndarray, after: np.ndarray, erased: Erasure) -> np.ndarray:
    """A number for each letter's colour. Light changes little from letter to letter, and paint changes at once."""
    paints, latest = np.zeros(len(letters), int), list[np.ndarray]()
    for k, letter in enumerate(letters):
        paints[k] = paints[max(k - 1, 0)]
        if not letter.character.isalnum() and np.ptp(letter.bounds[:, 1]) < 0.4 or letter.strokes.strokes.sum() < 2550:
            continue
        depth = signed_distance(np.pad(letter.strokes.strokes, 1))[1:-1, 1:-1]
        if depth.max() <= 0:
            continue
        core, window = depth >= np.median(depth[depth > 0]), relative_to(letter.strokes.window, erased.repair.window)
        colour, ground = (np.median(planes[window][core], 0) for planes in (before, after))
        # A thin stroke is its paint mixed with the ground.
        shares = [
            np.clip((colour - ground) @ (c - ground) / (np.square(c - ground).sum() + 1), 0.7, 1.4) for c in latest
        ]
        apart = [
            np.linalg.norm(colour - ground - share * (c - ground)) for c, share in zip(latest, shares, strict=True)
        ]
        if apart and apart[paints[k]] > OTHER_PAINT:
            paints[k] = np.argmin(apart) if min(apart) < OTHER_PAINT or len(latest) == MOST_PAINTS else len(latest)
        latest[paints[k] : paints[k] + 1] = [colour]
    return paints
