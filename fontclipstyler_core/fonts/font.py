"""A font at one weight and width, and the file that it comes from."""

import io
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import uharfbuzz as hb
from fontTools.ttLib import TTFont

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import AnyPath

EM = 1000  # HarfBuzz works in whole units
MAX_MEGABYTES = 100
STEM_PER_WEIGHT = 0.00018  # ems of stem to a step of weight, in a typical sans


@dataclass(frozen=True, eq=False)
class Font:
    face: hb.Face
    weight: float  # 400 is regular and 700 bold; beyond what the file holds, its outlines are offset
    width: float = 100  # per cent, as far as the file can vary it
    contrast: float = 0  # ems added to upright stems and taken from level ones

    @classmethod
    def of(cls, face: hb.Face) -> "Font":
        return cls(face, hb.Font(face).get_style_value(hb.StyleTag.WEIGHT))

    def __reduce__(self) -> tuple[Any, ...]:
        """HarfBuzz's objects cannot be pickled, and a run on ZeroGPU needs that."""
        return _from_data, (self.face.blob.data, self.face.index, self.weight, self.width, self.contrast)

    @property
    def name(self) -> str:
        return self.face.get_name(hb.OTNameIdPredefined.FULL_NAME) or self.family

    @property
    def family(self) -> str:
        names = hb.OTNameIdPredefined
        return self.face.get_name(names.TYPOGRAPHIC_FAMILY) or self.face.get_name(names.FONT_FAMILY) or "Unnamed"

    @cached_property
    def weights(self) -> tuple[float, float]:
        """The lightest and the heaviest that the file holds."""
        axes = [(axis.min_value, axis.max_value) for axis in self.face.axis_infos if axis.tag == "wght"]
        return axes[0] if axes else (Font.of(self.face).weight,) * 2

    @cached_property
    def shaper(self) -> hb.Font:
        font, held = hb.Font(self.face), float(np.clip(self.weight, *self.weights))
        font.scale = EM, EM
        font.set_variations({"wght": held, "wdth": self.width})
        bolder = (self.weight - held) * STEM_PER_WEIGHT
        font.synthetic_bold = (bolder + self.contrast) / 2, (0.8 * bolder - self.contrast) / 2, True
        return font

    def has(self, characters: str) -> bool:
        """Whether it draws them all. Some fonts list characters and leave them blank."""
        shaper = self.shaper
        return all(
            (glyph := shaper.get_nominal_glyph(ord(character)))
            and (character.isspace() or shaper.get_glyph_extents(glyph).height)
            for character in characters
        )

    def weighted(self, weight: float) -> "Font":
        """Offsetting an outline far would break its thin strokes, or clog it."""
        return replace(self, weight=float(np.clip(weight, self.weights[0] - 200, self.weights[1] + 350)))


def _from_data(data: bytes, index: int, *shape: float) -> Font:
    return Font(hb.Face(data, index), *shape)


def read_font(path: AnyPath, index: int = 0) -> Font:
    """From a TTF, OTF, WOFF or WOFF2 file, or one font of a TTC."""
    path = Path(path)
    too_large = UserError(f"{path.name} is over {MAX_MEGABYTES} MB, which is too large for a font.")
    damaged = UserError(f"{path.name} is not a font, or it is damaged. Use a TTF, OTF, TTC or WOFF2 file.")
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise too_large
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path.name}: {error.strerror}.") from error
    if data.startswith(b"wOF") and int.from_bytes(data[16:20]) > MAX_MEGABYTES * 1e6:  # its size once unpacked
        raise too_large
    unpacked = io.BytesIO()
    try:
        font = TTFont(io.BytesIO(data), fontNumber=index, recalcTimestamp=False)
        font.flavor = None
        font.save(unpacked, reorderTables=None)
    except Exception as error:  # fontTools lets the errors of each table's parser through
        raise damaged from error
    face = hb.Face(unpacked.getvalue())
    if not face.unicodes or not {"glyf", "CFF ", "CFF2"} & set(face.table_tags):
        raise damaged
    return Font.of(face)
