"""What a visitor can do. Each action is a step on their document, and may change which blocks are picked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import ConfigDict, Field, ValidationError, validate_call

import fontclipstyler_core as core
from fontclipstyler_core.document import display, geometry, masking, texts
from fontclipstyler_core.document.blocks import Block, Keep, Look, Write
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.titles import title_document
from fontclipstyler_core.editing.write import handles
from fontclipstyler_core.editing.write.placement import Placement
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import PRESETS
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.library import font_named
from fontclipstyler_core.settings import SLIDERS, check_title_width
from fontclipstyler_core.web import examples
from fontclipstyler_core.web.studio import Studio

Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Point = tuple[Coordinate, Coordinate]
Points = Annotated[list[Point], Field(min_length=1, max_length=20_000)]
Radius = Annotated[float, Field(gt=0, le=10_000)]
DIRECTIONS = {"auto": None, "across": False, "down": True}


class Tab:
    """One page that is open on a studio. What is picked belongs to the page."""

    def __init__(self, studio: Studio, picked: list[int], gesture: str | None = None) -> None:
        self.studio, self.picked = studio, picked
        self.gesture = gesture  # shared by the actions of one drag, or of one spell of typing
        self.notice = ""  # to show once
        self.focus = ""  # the name of a control that should take the keyboard

    def step(self, change: Callable[[Document], Document]) -> None:
        self.studio.step(change, self.gesture)

    def blocks(self, document: Document) -> list[Block]:
        """Those that are picked, or else all."""
        return [block for block in document.blocks if block.number in self.picked] or list(document.blocks)

    @property
    def numbers(self) -> list[int]:
        return [block.number for block in self.blocks(self.studio.document)]

    @property
    def numbers_with_text(self) -> list[int]:
        """The blocks that a look goes on."""
        if numbers := [block.number for block in self.blocks(self.studio.document) if block.shows_text]:
            return numbers
        raise UserError("There is no text to put a look on. Use Find text here, the brush or Add text.")

    @property
    def block(self) -> Block:
        if len(self.picked) != 1:
            raise UserError("Click one block of text first.")
        return self.studio.document.block(self.picked[0])


ACTIONS: dict[str, Callable[..., None]] = {}


def action[Action: Callable[..., None]](function: Action) -> Action:
    """Offer a function to the browser, with its arguments checked against their annotations."""
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
    ACTIONS[function.__name__] = validate_call(config=config)(function)
    return function


def perform(tab: Tab, name: str, arguments: dict[str, Any]) -> None:
    try:
        ACTIONS[name](tab, **arguments)
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"The value of {problem['loc'][0]} cannot be used: {problem['msg'].lower()}.") from error


@action
def undo(tab: Tab) -> None:
    tab.studio.drop_run()
    tab.studio.history = tab.studio.history.undone()


@action
def redo(tab: Tab) -> None:
    tab.studio.drop_run()
    tab.studio.history = tab.studio.history.redone()


@action
def open_example(tab: Tab, value: Annotated[int, Field(ge=0, lt=len(examples.PATHS))]) -> None:
    tab.studio.open(examples.document(value), examples.name(value))
    tab.picked = []


@action
def new_title(tab: Tab, value: str) -> None:
    tab.studio.open(title_document(value).styled(core.open_style(PRESETS / "gold.style"), name="gold"), "title")
    tab.picked, tab.focus = [1], "words"


@action
def title_width(tab: Tab, value: int) -> None:
    check_title_width(value)
    tab.step(lambda document: replace(document, title_width=value) if document.title_width else document)


@action
def pick(tab: Tab, value: int, adding: bool = False) -> None:
    """A block by its number, or with 0 none."""
    others = [number for number in tab.picked if number != value] if adding else []
    tab.picked = others if not value or adding and value in tab.picked else [*others, value]


@action
def pick_at(tab: Tab, point: Point, slack: Radius, adding: bool = False, typing: bool = False) -> None:
    if (number := _block_at(tab, point, slack)) or not adding:
        pick(tab, number or 0, adding)
    tab.focus = "words" if number and typing and not adding else ""


@action
def join_at(tab: Tab, point: Point, slack: Radius) -> None:
    if (number := _block_at(tab, point, slack)) and number not in tab.picked:
        join_with(tab, number)


@action
def join_with(tab: Tab, value: int = 0) -> None:
    numbers = list(dict.fromkeys([*tab.picked, value] if value else tab.picked))
    document = tab.studio.document
    rows = [tab.studio.renderer_for(document).rows(block) for block in document.chosen(numbers)]
    tab.step(lambda document: document.joined(numbers or [0], rows))
    tab.picked = numbers[:1]


@action
def split(tab: Tab) -> None:
    tab.step(lambda document: document.split(tab.block.number, tab.studio.renderer_for(document).rows(tab.block)))


@action
def erase(tab: Tab) -> None:
    tab.step(lambda document: document.erased(tab.numbers))


@action
def restore(tab: Tab) -> None:
    tab.step(lambda document: document.restored([block.number for block in tab.blocks(document) if block.lines]))


@action
def words(tab: Tab, value: str) -> None:
    if value.strip():
        _retype(tab, text=value)
    elif words_of(tab.studio, tab.block).strip():
        erase(tab)


@action
def reads(tab: Tab, value: Annotated[str, Field(max_length=500)]) -> None:
    tab.step(lambda document: document.changed([tab.block.number], reads=value.rstrip() or None))


@action
def font(tab: Tab, value: str) -> None:
    """One of the visitor's own by its token, another by its name, or with "" the automatic one."""
    _retype(tab, font=font_for(tab.studio, value) if value else None)


@action
def colour(tab: Tab, value: Annotated[str, Field(max_length=100)]) -> None:
    _retype(tab, colour=value.strip() or None)


@action
def colour_at(tab: Tab, point: Point) -> None:
    document = tab.studio.document
    colour(tab, display.colour_at(tab.studio.renderer_for(document), document, *point))


@action
def direction(tab: Tab, value: Literal["auto", "across", "down"]) -> None:
    if isinstance(fate := tab.block.fate, Write):
        tab.step(lambda document: document.with_fate(tab.block.number, replace(fate, vertical=DIRECTIONS[value])))


@action
def add_text(tab: Tab, text: str, points: Points | None = None) -> None:
    """Where the pointer went, or else in a clear band."""
    document = tab.studio.document
    size = document.photo.size
    where = Placement.from_gesture(np.clip(points, 0, size), size) if points else Placement.clear_of(document.lettering)
    tab.step(lambda document: document.written(text, where))
    tab.picked, tab.focus = [document.next_number], "words"


@action
def drag(tab: Tab, handle: Literal["move", "size", "turn", "bend"], start: Point, end: Point) -> None:
    size, before = tab.studio.document.photo.size, tab.studio.history.before(tab.gesture)
    change = partial(handles.dragged, handle=handle, start=np.array(start), end=np.array(end), size=size)
    tab.step(lambda _: geometry.replaced(before, tab.block.number, change))


@action
def place(tab: Tab, name: Literal["size", "turn", "bend"], value: float) -> None:
    """The same by a slider: a per cent of the photo's longer side, or degrees."""
    size = tab.studio.document.photo.size
    changes: dict[str, Callable[[Placement], Placement]] = {
        "size": partial(handles.resized, height=value / 100 * max(size), size=size),
        "turn": partial(handles.turned, angle=float(np.radians(value))),
        "bend": partial(handles.bent, bend=float(np.radians(value))),
    }
    tab.step(lambda document: geometry.replaced(document, tab.block.number, changes[name]))


@action
def stroke(tab: Tab, tool: Literal["brush", "eraser", "find"], points: Points, radius: Radius) -> None:
    change = {"brush": masking.brushed, "eraser": masking.unbrushed, "find": masking.with_text_found}[tool]
    tab.step(lambda document: change(document, np.array(points), radius))


@action
def thickness(tab: Tab, value: float) -> None:
    tab.step(lambda document: document.thickened(value, tab.numbers))


@action
def reset_mask(tab: Tab) -> None:
    tab.step(lambda document: masking.with_lettering(document, tab.studio.source.found).thickened(0))


@action
def preset(tab: Tab, value: str) -> None:
    if value not in core.preset_names():  # a name from the browser is never taken for a path
        raise UserError(f"There is no preset named {value}.")
    apply_look(tab, Look(core.open_style(PRESETS / f"{value}.style"), value.replace("-", " ")))


@action
def take(tab: Tab, value: str) -> None:
    for made in (each.made for each in tab.studio.takes if each.token == value):
        if isinstance(made, Look):
            apply_look(tab, made)
        elif made.size == tab.studio.document.photo.size:
            tab.studio.drop_run()
            tab.step(partial(replace, repainted=made))


@action
def no_look(tab: Tab) -> None:
    tab.studio.drop_run()
    tab.step(lambda document: replace(document.styled(None, tab.numbers), repainted=None))


@action
def dial(tab: Tab, name: str, value: float) -> None:
    tab.step(lambda document: document.adjusted(tab.numbers, **{name: value}) if name in SLIDERS else document)


@action
def shape(tab: Tab, value: str) -> None:
    tab.step(lambda document: document.adjusted(tab.numbers, shape=value or None))


@action
def tint(tab: Tab, value: Annotated[str, Field(max_length=100)]) -> None:
    tab.step(lambda document: document.adjusted(tab.numbers, tint=value.strip() or None))


@action
def forget_file(tab: Tab, value: Literal["reference", "design"]) -> None:
    setattr(tab.studio, value, None)


def apply_look(tab: Tab, look: Look) -> None:
    numbers = tab.numbers_with_text
    tab.studio.drop_run()
    tab.step(lambda document: document.changed(numbers, look=look))


def font_for(studio: Studio, name: str) -> Font:
    return studio.fonts.get(name) or font_named(name)


def words_of(studio: Studio, block: Block) -> str:
    """What the block says in the picture."""
    return texts.words_of(studio.renderer_for(studio.document), block)


def _block_at(tab: Tab, point: Point, slack: float) -> int | None:
    document = tab.studio.document
    return geometry.block_at(tab.studio.renderer_for(document).render(document, painted=False), *point, slack)


def _retype(tab: Tab, **changes: Any) -> None:
    """Change the picked block's text, font or colour, and keep the other two."""
    block = tab.block
    old = texts.old_words(tab.studio.renderer_for(tab.studio.document), block)
    wanted: dict[str, Any] = {name: getattr(block.fate, name, None) for name in ("font", "colour")}
    wanted |= {"text": getattr(block.fate, "text", old)} | changes
    if block.lines and wanted == {"text": old, "font": None, "colour": None}:
        tab.step(lambda document: document.with_fate(block.number, Keep()))
    elif not wanted["text"].strip():
        raise UserError("These letters could not be read. Type their words first.")
    else:
        tab.step(
            lambda document: document.reworded(
                block.number, wanted["text"], font=wanted["font"], color=wanted["colour"]
            )
        )
