"""The installed fonts, split into those to train on and those to measure on, and lines set in them."""

import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from training.wording import Script

# Never trained on, so that the benchmark meets new designs in every script. Matched as prefixes.
HELD_OUT = (
    *("PT ", "Vollkorn", "Cabin", "Lobster", "Play", "Yanone", "Sawarabi", "RocknRoll", "Klee", "AR PL UKai"),
    *("Smiley", "UnGraphic", "UnPilgi", "UnShinmun", "UnDinaru", "Harmattan", "Lemonada", "Amiri", "Annapurna"),
    *("Sarai", "Arundina", "Kinnari"),
)
NOT_LETTERS = ("D050000L", "Symbol", "Keyboard", "Math", "Initials", "UnJamo", "SetoFont-ex", "Music")
SERIFS = ("Serif", "Mincho", "Ming", "Myeongjo", "Batang", "Didot", "Garamond", "Old Standard", "Libertine", "Termes")
FONTCONFIG_BOLD = 180


@dataclass(frozen=True)
class Typeface:
    path: str
    index: int  # within a collection or a variable font
    family: str
    weight: float  # as fontconfig counts it
    languages: frozenset[str]

    @property
    def serif(self) -> bool:
        return any(word in self.family for word in SERIFS)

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
        Typeface(path, int(index), family, float(weight), frozenset(languages.split("|")))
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
        return (2.5 if face.weight >= FONTCONFIG_BOLD else 1) * (0.15 if borrowed else 1) / members[face.family] ** 0.7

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
