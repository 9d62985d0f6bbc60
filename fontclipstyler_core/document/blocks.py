"""A block of text, and the things that can become of it."""

from dataclasses import dataclass, field

from fontclipstyler_core.editing.write.placement import Placement
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.lettering.lines import Line
from fontclipstyler_core.styling.style import Style


@dataclass(frozen=True)
class Keep:
    """The old letters stay."""


@dataclass(frozen=True)
class Erase:
    """The old letters go."""


@dataclass(frozen=True)
class Reword:
    """New words take the place of the old, in their look."""

    text: str  # a row for each line, or a paragraph to share out among them
    font: Font | None = None  # by default the nearest to the old letters
    colour: str | None = None
    keep_same_words: bool = True  # whether the photo's own letters are kept and copied, or all come from a font
    within: tuple[int, int, int, int] | None = None  # a box that the new text stays inside
    # The spans of the text that were asked for, where that is not all of it. The font and any look go on these alone.
    picked: tuple[tuple[int, int], ...] | None = None


@dataclass(frozen=True)
class Write:
    """Text is added where there was none."""

    text: str
    placement: Placement
    font: Font | None = None
    colour: str | None = None  # by default black or white, whichever shows
    vertical: bool | None = None  # by default for Japanese, Chinese and Korean in a tall place
    tracking: float = 0  # ems added between letters, in scripts that do not join them


Fate = Keep | Erase | Reword | Write


@dataclass(frozen=True)
class Look:
    """A style, with what the user calls it: its prompt, or its preset's name."""

    style: Style
    name: str

    def is_like(self, other: "Look | None") -> bool:
        """Whether the two differ in their dials at most."""
        return other is not None and other.style.material is self.style.material


@dataclass(frozen=True)
class Block:
    """A sign's title, a paragraph or a speech bubble."""

    number: int  # from 1; it stays the same from one document to the next
    lines: tuple[Line, ...] = ()  # the old letters' strokes, in reading order; none for added text
    fate: Fate = field(default_factory=Keep)
    look: Look | None = None
    thickness: float = 0  # -1 to 1: how much wider than the strokes the look is painted, in their own widths
    reads: str | None = None  # what the old letters really say, a row for each line, where they are misread

    @property
    def rows_read(self) -> list[str | None]:
        """For each line, what the user says that it reads."""
        rows = [row or None for row in self.reads.split("\n")] if self.reads else []
        return (rows + [None] * len(self.lines))[: len(self.lines)]

    @property
    def shows_text(self) -> bool:
        return not isinstance(self.fate, Erase)
