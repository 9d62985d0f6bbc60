"""Start a font transfer by any method."""

import hashlib
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from torch import Tensor

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import AnyPath
from fontclipstyler_core.fonts import library
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.transfer.cyclegan import CycleGan, Snapshot
from fontclipstyler_core.fonts.transfer.design import TELLING, Design
from fontclipstyler_core.fonts.transfer.gram import Gram
from fontclipstyler_core.fonts.transfer.likeness import Likeness
from fontclipstyler_core.fonts.transfer.samples import recombined, strokes_of
from fontclipstyler_core.fonts.transfer.tiles import depth_of, shrunk
from fontclipstyler_core.fonts.transfer.typeface import FontFrame, GlyphSet, is_own
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.finding.lettering import find_lettering
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.models import hardware
from fontclipstyler_core.models.loop import descend
from fontclipstyler_core.settings import FONT_METHODS, CycleSettings, GramSettings, check_seed

MAX_CHARACTERS = {"match": 8000, "nst": 400, "cyclegan": 8000}
CHECKPOINT_EVERY = 50
SHEET = 36  # letters of the design that style transfer looks at
# What CycleGAN learns on, whatever is asked for: kana, and kanji from the sparse to the dense.
PRACTICE = (
    "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわをん"
    "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン"
    "日本人大年中出時行見月分後前生五間上東四今金九入学高円子外八六下来気小七山話女北午百書先名川千水半男西電校語"
    "土木聞食車何南万毎白天母火右読友左休父雨会同事自社発者地業方新場員立開手力問代明動京目通言理体田主題意不作用度"
)


def transfer_font(
    like: Font | Photo,
    characters: str,
    *,
    method: str = FONT_METHODS[0],
    lettering: Lettering | None = None,
    plain: Font | None = None,
    steps: int | None = None,
    seed: int = 0,
    checkpoint: AnyPath | None = None,
) -> Iterator[FontFrame]:
    """Draw these characters in the design of a font's Latin letters, or of a photo's largest line. Yields each step.

    `plain` is the Japanese font to start from, in place of the nearest bundled one. CycleGAN saves its state to
    `checkpoint`, and carries on from it. Bad input raises UserError here, before any frame is asked for.
    """
    if method not in FONT_METHODS:
        raise UserError(f"There is no method named {method}. Choose from {', '.join(FONT_METHODS)}.")
    check_seed(seed)
    changes = {} if steps is None else {"steps": steps}
    gram, cycle = GramSettings(**changes), CycleSettings(**changes)  # type: ignore[arg-type]
    characters = _checked(characters, MAX_CHARACTERS[method])
    plains = _plain_fonts([c for c in characters if not (isinstance(like, Font) and is_own(c, like))], plain)
    design = (
        Design.of_font(like) if isinstance(like, Font) else Design.of_photo(like, lettering or find_lettering(like))
    )
    glyph_set = GlyphSet(design, Likeness.of(design, plains), characters)
    if method == "match" or not glyph_set.forms:
        return iter([FontFrame(1, 1, 0.0, glyph_set)])
    if method == "nst":
        return hardware.exclusively(_by_gram(glyph_set, gram))
    return hardware.exclusively(_by_cyclegan(glyph_set, cycle, seed, None if checkpoint is None else Path(checkpoint)))


def _checked(characters: str, most: int) -> str:
    """Each once, with a space."""
    composed = unicodedata.normalize("NFC", characters.encode(errors="ignore").decode())
    wanted = "".join(
        dict.fromkeys(
            c for c in composed if unicodedata.category(c) not in ("Cc", "Cf") and not "\ufe00" <= c <= "\ufe0f"
        )
    )
    if not wanted.strip():
        raise UserError("There are no characters. Type those that the font should hold.")
    if len(wanted) > most:
        raise UserError(f"This method takes up to {most} different characters. Ask for fewer.")
    return wanted.replace(" ", "") + " "


def _plain_fonts(characters: list[str], plain: Font | None) -> list[Font]:
    fonts = [plain] if plain else library.japanese()
    if lacking := next((character for character in characters if not fonts[0].has(character)), None):
        raise UserError(
            f"The plain font, {fonts[0].family}, lacks {library.named(lacking)}. Leave it out, or use another."
        )
    return [font for font in fonts if font.has("".join(characters))]


def _gram(glyph_set: GlyphSet, settings: GramSettings) -> Gram:
    design, likeness = glyph_set.design, glyph_set.likeness
    text = design.text or TELLING
    matched = np.hstack([likeness.tile(letter)[0] for letter in text[:SHEET] if likeness.plain.has(letter)])
    end = round(design.ink.shape[1] * min(1, SHEET / len(text)))
    theirs, ours = (shrunk(row, settings.side) for row in (depth_of(design.ink[:, :end]), matched))
    return Gram(glyph_set.small_tiles(settings.side), theirs, ours, settings)


def _by_gram(glyph_set: GlyphSet, settings: GramSettings) -> Iterator[FontFrame]:
    gram = _gram(glyph_set, settings)
    for step, offsets, loss in descend(gram):
        yield FontFrame(step, gram.steps, float(loss), glyph_set, lambda number, _, all=offsets: all[number, 0])  # type: ignore[misc]


def _by_cyclegan(
    glyph_set: GlyphSet, settings: CycleSettings, seed: int, checkpoint: Path | None
) -> Iterator[FontFrame]:
    """The design's side is its own letters cut apart and recombined, and plain glyphs after style transfer."""
    design, rng = glyph_set.design, np.random.default_rng(seed)
    practice = replace(
        glyph_set, characters="".join(filter(glyph_set.likeness.plain.has, PRACTICE)) or glyph_set.characters
    )
    plain, pieces = practice.small_tiles(settings.side), strokes_of(design.ink)
    designed = [shrunk(recombined(pieces, (tile > 0).mean(), rng), settings.side) for tile in plain]
    some = replace(
        practice, characters=practice.characters[:: max(1, len(plain) // settings.transferred)][: settings.transferred]
    )
    for frame in _by_gram(some, GramSettings(steps=min(settings.steps, GramSettings.steps), side=settings.side)):
        yield FontFrame(0, settings.steps, frame.loss, glyph_set)  # so that the caller can stop here too
    transferred = [shrunk(frame.tile(number), settings.side) for number in range(len(some.forms))]
    designed += transferred * (len(designed) // len(transferred))
    job = hashlib.sha256(design.ink.tobytes() + f"{glyph_set.likeness.plain.name} {seed}".encode()).hexdigest()
    yield from train_cyclegan(CycleGan(plain, np.stack(designed), settings, seed), glyph_set, checkpoint, job)


def train_cyclegan(gan: CycleGan, glyph_set: GlyphSet, checkpoint: Path | None, job: str) -> Iterator[FontFrame]:
    def frame(step: int, snapshot: Snapshot, loss: float) -> FontFrame:
        def offsets(_: int, depth: np.ndarray) -> Tensor:
            return snapshot.offsets(shrunk(depth, gan.settings.side)[None])[0, 0]

        return FontFrame(step, max(step, gan.settings.steps), loss, glyph_set, offsets)

    if checkpoint and checkpoint.exists():
        gan.resume(checkpoint, job)
    if not gan.steps:
        yield frame(gan.done, gan.output().detach(), 0.0)
    for step, snapshot, loss in descend(gan):
        if checkpoint and ((gan.done + step) % CHECKPOINT_EVERY == 0 or step == gan.steps):
            gan.save(checkpoint, gan.done + step, job)
        yield frame(gan.done + step, snapshot, float(loss))
