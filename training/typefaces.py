"""The installed fonts, split into those to train on and those to measure on, and lines set in them."""

import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np
from fontTools.ttLib import TTFont
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont, ImageOps

from training.wording import Script

# Never trained on, so that the benchmark meets new designs in every script. Matched as prefixes.
HELD_OUT = (
    *("PT ", "Vollkorn", "Cabin", "Lobster", "Play", "Yanone", "Sawarabi", "RocknRoll", "Klee", "AR PL UKai"),
    *("Smiley", "UnGraphic", "UnPilgi", "UnShinmun", "UnDinaru", "Harmattan", "Lemonada", "Amiri", "Annapurna"),
    *("Sarai", "Arundina", "Kinnari"),
)
NOT_LETTERS = ("D050000L", "Symbol", "Keyboard", "Math", "Initials", "UnJamo", "SetoFont-ex", "Music")
PICTOGRAMS = (  # a family, and its first and last code point
    ("FontAwesome", 0xF000, 0xF0B2),
    ("DejaVu Sans", 0x2794, 0x27BE),
    ("Material Icons", 0xE52D, 0xE572),
    ("DejaVu Sans", 0x2B05, 0x2B0B),
    ("DejaVu Sans", 0x2190, 0x2199),
    ("DejaVu Sans", 0x2722, 0x274B),
    ("FontAwesome", 0xF0F0, 0xF19E),
)
LOOKALIKES = {  # icons that are letters or punctuation, or as good as
    *(0xF000, 0xF002, 0xF00D, 0xF011, 0xF016, 0xF017, 0xF01E, 0xF04C, 0xF053, 0xF054, 0xF05E, 0xF067, 0xF068, 0xF076),
    *(0xF094, 0xF096, 0xF09A, 0xF10A, 0xF10B, 0xF10C, 0xF10D, 0xF10E, 0xF116, 0xF117, 0xF136, 0xF141, 0xF142, 0xF167),
    *(0xF170, 0xF173, 0xF196, 0xF198, 0xF19B, 0xF19E, 0xE54F, *range(0xF031, 0xF03A), *range(0xF128, 0xF12D)),
    *range(0xF153, 0xF15B), *range(0xF15D, 0xF164), 0xF195,
}  # fmt: skip
FONTCONFIG_BOLD = 180


@dataclass(frozen=True)
class Typeface:
    path: str
    index: int  # within a collection or a variable font
    family: str
    bold: bool
    languages: frozenset[str]

    @cache  # noqa: B019 - typefaces last as long as the process
    def at(self, size: int) -> ImageFont.FreeTypeFont:
        # Without Raqm, Pillow only warns, and draws Arabic and Indic text wrong.
        font = ImageFont.truetype(self.path, size, index=self.index, layout_engine=ImageFont.Layout.RAQM)
        if font.layout_engine != ImageFont.Layout.RAQM:
            raise RuntimeError("Pillow cannot shape text: install the packages in training/font-packages.txt.")
        return font


@cache
def installed(pattern: str) -> list[Typeface]:
    """The typefaces that match a fontconfig pattern, in a fixed order."""
    columns = "%{file}\t%{index}\t%{family[0]}\t%{weight}\t%{lang}\n"
    command = ["fc-list", "-f", columns, f"{pattern}:scalable=true:variable=false"]
    rows = [row.split("\t") for row in sorted(subprocess.check_output(command, text=True).splitlines())]
    return [
        Typeface(path, int(index), family, float(weight) >= FONTCONFIG_BOLD, frozenset(languages.split("|")))
        for path, index, family, weight, languages in rows
        if not path.endswith((".woff", ".woff2", ".pfb", ".t1"))
    ]


@cache
def _choices(script: Script, held_out: bool) -> tuple[list[Typeface], np.ndarray]:
    faces = [
        face
        for face in installed(f":lang={script.language}")
        if face.family.startswith(HELD_OUT) == held_out and not any(word in face.family for word in NOT_LETTERS)
    ]
    members = Counter(face.family for face in faces)

    def chance(face: Typeface) -> float:
        # Signs are mostly bold, and fonts made for another script mostly borrow one plain Latin.
        borrowed = script.language in ("en", "ru", "el") and face.languages & {"ar", "th", "ko", "hi", "zh-cn"}
        return (2.5 if face.bold else 1) * (0.15 if borrowed else 1) / members[face.family] ** 0.7

    chances = np.array([chance(face) for face in faces])
    return faces, chances / chances.sum()


def choose_typeface(script: Script, rng: Generator, *, held_out: bool = False) -> Typeface:
    faces, chances = _choices(script, held_out)
    return faces[rng.choice(len(faces), p=chances)]


def set_line(
    text: str, font: ImageFont.FreeTypeFont, *, tracking: float = 0, vertical: bool = False, embolden: int = 0
) -> np.ndarray:
    """Ink of one line, cropped tight: (H, W) uint8. `tracking` is in ems, and `embolden` in pixels."""
    size, margin = int(font.size), int(font.size)
    pieces = list(text) if tracking or vertical else [text]
    advances = [(size if vertical else font.getlength(piece)) + tracking * size for piece in pieces]
    length = int(sum(advances)) + 2 * margin
    canvas = Image.new("L", (2 * margin, length) if vertical else (length, 3 * margin))
    draw, along = ImageDraw.Draw(canvas), float(margin)
    for piece, advance in zip(pieces, advances, strict=True):
        if vertical:
            draw.text((margin, along), piece.replace("ー", "｜"), 255, font, "mm", stroke_width=embolden)
        else:
            draw.text((along, 2 * margin), piece, 255, font, "ls", stroke_width=embolden)
        along += advance
    return np.asarray(canvas.crop(canvas.getbbox() or (0, 0, 1, 1)))


def _arrow(rng: Generator, size: int) -> np.ndarray:
    """As road signs have them: a shaft with an open or a solid head, turned by eighths."""
    sheet, middle, width = Image.new("L", (3 * size, 3 * size)), 1.5 * size, round(size * rng.uniform(0.08, 0.3))
    draw, tip, back = ImageDraw.Draw(sheet), 2.2 * size, size * rng.uniform(0.35, 0.7)
    head = [(tip - back, middle - size / 2), (tip, middle), (tip - back, middle + size / 2)]
    draw.line([(tip - size * rng.uniform(0.9, 1.7), middle), (tip - width, middle)], 255, width)
    if rng.random() < 0.6:
        draw.line(head, 255, width, "curve")
    else:
        draw.polygon(head, 255)
    sheet = sheet.rotate(rng.choice([0, 0, 0, 180, 180, 180, 90, 270, 45, 135, 225, 315]), Image.Resampling.BILINEAR)
    return np.asarray(sheet.crop(sheet.getbbox()))


@cache
def icons_in(family: str, first: int, last: int) -> list[str]:
    """Without the gaps in the font, which are drawn as a box much like an O."""
    present = TTFont(installed(family)[0].path).getBestCmap()
    return [chr(code) for code in range(first, last + 1) if code in present and code not in LOOKALIKES]


def pictogram(rng: Generator, size: int) -> np.ndarray:
    """Ink of an arrow or icon, which MaskNet must leave alone."""
    if rng.random() < 0.2:
        return _arrow(rng, size)
    family, first, last = PICTOGRAMS[rng.integers(len(PICTOGRAMS))]
    icon = set_line(str(rng.choice(icons_in(family, first, last))), installed(family)[0].at(size))
    if rng.random() > 0.4:
        return icon
    badge, side = Image.new("L", (2 * size, 2 * size)), 2 * size - 1  # a logo: the icon cut out of a disc or a tile
    ImageDraw.Draw(badge).rounded_rectangle((0, 0, side, side), size * rng.choice([0.1, 0.4, 1]), 255)
    cut = ImageOps.pad(Image.fromarray(icon), (size * 4 // 3,) * 2)
    badge.paste(0, (size // 3, size // 3), cut)
    return np.asarray(badge)
