"""The project file: a zip that holds a document's JSON, photo, strokes, styles and fonts. Nothing in it is code."""

import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Hashable
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from fontclipstyler_core.document import project_format as records
from fontclipstyler_core.document.blocks import Block, Erase, Fate, Keep, Look, Reword, Write
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.rendering import render
from fontclipstyler_core.editing.write.placement import Placement
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import AnyPath, writing
from fontclipstyler_core.fonts import library
from fontclipstyler_core.fonts.font import MAX_MEGABYTES, Font, read_font
from fontclipstyler_core.imaging.opening import open_photo
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.styling.style import Style
from fontclipstyler_core.styling.style_file import open_style

INDEX = "project.json"
MAX_INDEX_BYTES = 8_000_000
MAX_PHOTO_BYTES = 4_100_000_000  # the largest photo that opens, in floats with alpha
MAX_OTHER_BYTES = 500_000_000  # styles and fonts, together
MAX_COVERAGE = 6  # the lines' rectangles may cover the photo this many times over


def save_project(document: Document, path: AnyPath) -> None:
    with (
        writing(path) as unfinished,
        zipfile.ZipFile(unfinished, "w") as archive,
        tempfile.TemporaryDirectory() as folder,
    ):
        index = _Writer(archive, Path(folder)).project(document)
        archive.writestr(INDEX, index.model_dump_json(indent=1), zipfile.ZIP_DEFLATED)


def open_project(path: AnyPath) -> Document:
    """Raises UserError for a file that is damaged, too large, or from a later release."""
    name = Path(path).name
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
            return _Reader(archive, Path(folder), name).document()
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise UserError(f"Cannot read {name}: {error.strerror}.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        ValidationError,
        LookupError,
        TypeError,
        ValueError,
        OSError,
        EOFError,
        RuntimeError,
    ) as error:
        raise UserError(f"{name} is not a project file, or it is damaged. Save the project again.") from error


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, folder: Path) -> None:
        self.archive, self.folder, self.names = archive, folder, dict[Hashable, str]()

    def member(self, value: Hashable, kind: str, suffix: str, save: Callable[[Path], object]) -> str:
        """The name under which a value is stored, once."""
        if value not in self.names:
            self.names[value] = f"{kind}/{len(self.names)}{suffix}"
            save(file := self.folder / f"member{suffix}")
            self.archive.write(
                file, self.names[value], zipfile.ZIP_STORED if kind == "photos" else zipfile.ZIP_DEFLATED
            )
        return self.names[value]

    def project(self, document: Document) -> records.Project:
        return records.Project(
            format=records.FORMAT,
            version=records.VERSION,
            photo=self.photo(document.photo),
            dpi=document.photo.dpi,
            repainted=self.photo(render(document).picture) if document.repainted else None,
            title_width=document.title_width,
            blocks=list(map(self.block, document.blocks)),
        )

    def photo(self, photo: Photo) -> str:
        return self.member(photo, "photos", ".tif" if photo.deep else ".png", photo.save)

    def block(self, block: Block) -> records.Block:
        look = None
        if block.look:
            style = self.member(block.look.style, "styles", ".style", block.look.style.save)
            look = records.Look(name=block.look.name, style=style)
        lines, fate = list(map(self.line, block.lines)), self.fate(block.fate)
        return records.Block(
            number=block.number, lines=lines, fate=fate, look=look, thickness=block.thickness, reads=block.reads
        )

    def line(self, line: Line) -> records.Line:
        return records.Line(
            strokes=self.member(line, "strokes", ".bytes", line.strokes.tofile),
            rectangle=(line.left, line.top, line.strokes.shape[1], line.strokes.shape[0]),
            box=astuple(line.box),
            height=line.height,
            stroke_width=line.stroke_width,
        )

    def fate(self, fate: Fate) -> records.Fate:
        if isinstance(fate, Reword):
            return records.Reword.model_validate(vars(fate) | {"kind": "reword", "font": self.font(fate.font)})
        if isinstance(fate, Write):
            place = fate.placement
            placement = records.Placement(box=astuple(place.box), bend=place.bend, curve=place.curve)
            own = {"kind": "write", "font": self.font(fate.font), "placement": placement}
            return records.Write.model_validate(vars(fate) | own)
        return records.Plain(kind="keep" if isinstance(fate, Keep) else "erase")

    def font(self, font: Font | None) -> records.Font | None:
        """A bundled font is named. Any other is stored, so that the project renders on any computer."""
        if font is None:
            return None
        shape: dict[str, Any] = {"weight": font.weight, "width": font.width, "contrast": font.contrast}
        if any(font.face is own.face for own in library.bundled()):
            return records.Font(bundled=font.name, **shape)
        file = self.member(font.face, "fonts", ".font", lambda path: path.write_bytes(font.face.blob.data))
        return records.Font(file=file, index=font.face.index, **shape)


class _Reader:
    def __init__(self, archive: zipfile.ZipFile, folder: Path, name: str) -> None:
        self.archive, self.folder, self.name = archive, folder, name
        self.allowance = MAX_OTHER_BYTES
        self.style, self.font_file = cache(self._style), cache(self._font_file)

    def check_size(self, member: str, most: float) -> None:
        """From the zip's directory, before anything is unpacked. A member cannot unpack to more than that says."""
        if self.archive.getinfo(member).file_size > most:
            raise UserError(f"{self.name} is too large to be a project: it holds more than the limits allow.")

    def unpacked(self, member: str, most: float) -> Path:
        """Under the project's own name, which any message then gives. No name in the zip is used as a path."""
        self.check_size(member, most)
        with self.archive.open(member) as source, (self.folder / self.name).open("wb") as target:
            shutil.copyfileobj(source, target)
        return self.folder / self.name

    def document(self) -> Document:
        self.check_size(INDEX, MAX_INDEX_BYTES)
        header = json.loads(self.archive.read(INDEX))
        if header["format"] == records.FORMAT and header["version"] > records.VERSION:
            raise UserError(f"{self.name} is in project format {header['version']}. Upgrade FontCLIPstyler to open it.")
        index = records.Project.model_validate(header)
        photo = self.photo(index.photo, index.dpi)
        repainted = self.photo(index.repainted, index.dpi) if index.repainted else None
        index.check_against(photo.size, MAX_COVERAGE)
        if repainted and repainted.size != photo.size:
            raise ValueError("two sizes of photo")
        return Document(photo, tuple(map(self.block, index.blocks)), repainted, index.title_width)

    def photo(self, member: str, dpi: tuple[float, float] | None) -> Photo:
        return replace(open_photo(self.unpacked(member, MAX_PHOTO_BYTES)), dpi=dpi)

    def block(self, block: records.Block) -> Block:
        look = Look(self.style(block.look.style), block.look.name) if block.look else None
        lines = tuple(map(self.line, block.lines))
        return Block(block.number, lines, self.fate(block.fate), look, block.thickness, block.reads)

    def line(self, line: records.Line) -> Line:
        left, top, width, height = line.rectangle
        self.check_size(line.strokes, width * height)
        strokes = np.frombuffer(self.archive.read(line.strokes), np.uint8).reshape(height, width)
        if strokes.max() <= 127:
            raise ValueError("a line without strokes")
        return Line(Box(*line.box), left, top, strokes.copy(), line.height, line.stroke_width)

    def fate(self, fate: records.Fate) -> Fate:
        if isinstance(fate, records.Reword):
            return Reword(fate.text, self.font(fate.font), fate.colour, fate.keep_same_words, fate.within, fate.picked)
        if isinstance(fate, records.Write):
            placement = Placement(Box(*fate.placement.box), fate.placement.bend, fate.placement.curve)
            return Write(fate.text, placement, self.font(fate.font), fate.colour, fate.vertical, fate.tracking)
        return Keep() if fate.kind == "keep" else Erase()

    def font(self, font: records.Font | None) -> Font | None:
        if font is None:
            return None
        base = (
            self.font_file(font.file, font.index)
            if font.file
            else {f.name: f for f in library.bundled()}[font.bundled or ""]
        )
        return Font(base.face, font.weight, font.width, font.contrast)

    def _counted(self, member: str) -> Path:
        path = self.unpacked(member, min(self.allowance, MAX_MEGABYTES * 1e6))
        self.allowance -= path.stat().st_size
        return path

    def _style(self, member: str) -> Style:
        return open_style(self._counted(member))

    def _font_file(self, member: str, index: int) -> Font:
        return read_font(self._counted(member), index)
