"""The records in a project file's JSON, format 1. A released format never changes: add a version, and a migration."""

from typing import Annotated, Final, Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT: Final = "fontclipstyler-project"
VERSION: Final = 1

Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Length = Annotated[float, Field(gt=0, le=1e6)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Text = Annotated[str, Field(max_length=2000)]
Rows = Annotated[str, Field(max_length=100_000)]  # a block may be a whole page
Box = tuple[Coordinate, Coordinate, Length, Length, Coordinate]  # x and y of the centre, length, height, radians


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Line(Record):
    strokes: str  # a member that holds a byte for each pixel of the rectangle, row by row
    rectangle: tuple[Count, Count, Count, Count]  # left, top, width, height
    box: Box
    height: Length
    stroke_width: Length


class Font(Record):
    bundled: str | None = None  # its full name
    file: str | None = None  # or a member
    index: Count = 0  # within a collection
    weight: Annotated[float, Field(ge=-500, le=2000)]
    width: Annotated[float, Field(ge=0, le=1000)]
    contrast: Annotated[float, Field(ge=-1, le=1)]


class Placement(Record):
    box: Box
    bend: Annotated[float, Field(ge=-6.3, le=6.3)]
    curve: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(max_length=200)]


class Plain(Record):
    kind: Literal["keep", "erase"]


class Reword(Record):
    kind: Literal["reword"]
    text: Rows
    font: Font | None
    colour: Text | None
    keep_same_words: bool
    within: tuple[Count, Count, Count, Count] | None
    picked: tuple[tuple[Count, Count], ...] | None = None


class Write(Record):
    kind: Literal["write"]
    text: Annotated[Text, Field(pattern=r"\S")]
    placement: Placement
    font: Font | None
    colour: Text | None
    vertical: bool | None
    tracking: Annotated[float, Field(ge=0, le=2)] = 0


Fate = Plain | Reword | Write


class Look(Record):
    name: Text
    style: str  # a member that is a style file


class Block(Record):
    number: Count
    lines: list[Line]
    fate: Annotated[Fate, Field(discriminator="kind")]
    look: Look | None
    thickness: Annotated[float, Field(ge=-1, le=1)]
    reads: Rows | None


class Project(Record):
    format: Literal["fontclipstyler-project"]
    version: Literal[1]
    photo: str  # a member that is a PNG, or a TIFF for more than eight bits
    dpi: tuple[Length, Length] | None
    repainted: str | None
    title_width: Annotated[int, Field(ge=16, le=10_000)] | None = None
    blocks: Annotated[list[Block], Field(max_length=1000)]

    def check_against(self, size: tuple[int, int], coverage: float) -> None:
        """Raises ValueError unless the blocks are such as a photo of this size could have."""
        lines = [line for block in self.blocks for line in block.lines]
        rectangles = [line.rectangle for line in lines]
        sound = (
            len({block.number for block in self.blocks}) == len(self.blocks),
            all(isinstance(block.fate, Write) != bool(block.lines) for block in self.blocks),
            all(len(block.fate.placement.curve) in (0, 200) for block in self.blocks if isinstance(block.fate, Write)),
            all(left + width <= size[0] and top + height <= size[1] for left, top, width, height in rectangles),
            all(max(line.height, line.stroke_width, *line.box[2:4]) <= 2 * sum(size) for line in lines),
            sum(width * height for *_, width, height in rectangles) <= coverage * size[0] * size[1] + 1e8,
        )
        if not all(sound):
            raise ValueError("the blocks do not fit the photo")
