"""Render a document: a clean plate, which is the photo without the letters that go, and then a layer for each block.

The picture depends on the document alone. A Renderer only remembers pieces of work, each under all that it depends on,
so that a change to one block repaints little else.
"""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property, partial
from typing import Any

from cachetools import LRUCache

from fontclipstyler_core.document.blocks import Block, Erase, Keep, Reword, Write
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.rewording import Rewordings
from fontclipstyler_core.editing.erase.erasing import Erasure, erase_line, erasing_window
from fontclipstyler_core.editing.reword import selection
from fontclipstyler_core.editing.reword.cutting import sure_text
from fontclipstyler_core.editing.reword.replacing import Reworded
from fontclipstyler_core.editing.write.writing import write_text
from fontclipstyler_core.imaging.compositing import Change, Layer, Repair, compose
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, grown, intersection
from fontclipstyler_core.lettering.blocks import furigana_in
from fontclipstyler_core.lettering.lines import Lettering, Line, lines_in
from fontclipstyler_core.lettering.recognition import Reading, read_line
from fontclipstyler_core.styling.render.outline import reach
from fontclipstyler_core.styling.render.painting import form_of, paint_patch
from fontclipstyler_core.styling.render.patch import Patch
from fontclipstyler_core.styling.render.site import Site
from fontclipstyler_core.styling.style import Style
from fontclipstyler_core.threads import MAX_THREADS, side_by_side

REMEMBERED_BYTES = 400_000_000
SHARED_PIXELS = 1_000_000


@dataclass(frozen=True, eq=False)
class Rendering:
    """A rendered document. Its pictures are put together when they are first asked for."""

    document: Document
    size: tuple[int, int]
    repairs: tuple[Repair, ...]  # at the photo's size
    layers: dict[int, tuple[Layer, ...]]  # for each block's number, in painting order
    lines: dict[int, tuple[Line, ...]]  # the letters that each block shows, at the photo's size
    new_lines: tuple[Line, ...]  # those of them that are not the photo's own
    _plate: Callable[[], Photo]

    @cached_property
    def plate(self) -> Photo:
        """The photo without the letters that go."""
        return self._plate()

    @property
    def all_layers(self) -> list[Layer]:
        return [layer for layers in self.layers.values() for layer in layers]

    @cached_property
    def picture(self) -> Photo:
        photo = self.document.photo
        if repainted := self.document.repainted:
            return repainted if self.size == repainted.size else repainted.resized(self.size)
        if self.size == photo.size:
            return compose(photo, [*self.repairs, *self.all_layers])
        return compose(self.plate, self.all_layers)

    @property
    def letters(self) -> Photo:
        """The new and the styled letters alone, with their halo and shadow, on a transparent ground."""
        return compose(self.plate.cleared(), self.all_layers)


def render(document: Document) -> Rendering:
    """At the photo's full size."""
    return Renderer(document.photo, remembered_bytes=0).render(document)


class Renderer:
    """Renders the documents of one photo. It may be used from several threads."""

    def __init__(self, photo: Photo, remembered_bytes: int = REMEMBERED_BYTES) -> None:
        self.photo = photo
        self._memory: LRUCache = LRUCache(remembered_bytes, _bytes_in)
        self._lock = threading.Lock()

    def remembered[Value](self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._memory:
                return self._memory[key]
        value = make()
        with self._lock:
            return self._memory.setdefault(key, value) if _bytes_in(value) <= self._memory.maxsize else value

    def _call[Value](self, work: Callable[..., Value], *arguments: Hashable, **options: Hashable) -> Value:
        """`work(photo, *arguments, **options)`, which must depend on nothing else."""
        return self.remembered((work, *arguments, *options.items()), partial(work, self.photo, *arguments, **options))

    def reading(self, line: Line) -> Reading:
        return self._call(read_line, line)

    def _says(self, line: Line) -> str:
        return self._call(sure_text, line, self.reading(line))

    def old_rows(self, block: Block) -> list[str]:
        """What each of the block's lines says in the photo, or "" where that cannot be read or is furigana."""
        small = furigana_in(block.lines)
        return [
            "" if line in small else said or self._says(line)
            for line, said in zip(block.lines, block.rows_read, strict=True)
        ]

    def rows(self, block: Block) -> list[str]:
        """What each of the block's lines says in the picture."""
        match block.fate:
            case Keep():
                return self.old_rows(block)
            case Reword(text):
                return selection.rows_for(block.lines, text)
            case _:
                return [""] * len(block.lines)

    def mask(self, document: Document) -> Lettering:
        """The photo's own strokes, as thick as each block takes them."""
        lines = (self._thickened(block.lines, block.thickness) for block in document.blocks)
        return Lettering(self.photo.size, tuple(line for own in lines for line in own))

    def render(self, document: Document, size: tuple[int, int] | None = None, *, painted: bool = True) -> Rendering:
        """At the photo's width and height, or sooner at smaller ones. Unpainted, it has only the letters' places."""
        size, blocks = size or self.photo.size, document.blocks
        erased = {block.number: self._erased(block) for block in blocks}
        rewordings = Rewordings(self.photo, self._call, blocks, _together(erased))
        going = [*_together(erased), *rewordings.erasures]
        staying = {block.number: rewordings.staying(block) for block in blocks}
        # A look gives the letters another silhouette, so the old ones are erased from under it.
        bared = {line: block.look.style for block in blocks if block.look for line in _picked(block, staying)}
        hidden = {line for line, style in bared.items() if not style.chosen_shape.is_thin}
        untouched = [line for line in _together(staying) if line not in bared]
        erasures = self._erasures([*going, *bared], untouched, hidden, rewordings.erasures)
        gone = tuple(erasure.repair for line, erasure in erasures.items() if line not in bared)
        repairs = tuple(
            self._call(_under_look, erasure, line, bared[line].dials.spread, bared[line].dials.strength)
            if line in bared
            else erasure.repair
            for line, erasure in erasures.items()
        )

        new = {block.number: self._new_text(block, rewordings, erasures) for block in blocks}
        covered = {block.number: (*_picked(block, staying), *new[block.number].lines) for block in blocks}
        shown = {block.number: self._thickened(covered[block.number], block.thickness) for block in blocks}
        beside = {
            block.number: (*(line for line in staying[block.number] if line not in covered[block.number]), *own.rest)
            for block, own in zip(blocks, new.values(), strict=True)
        }

        everything = [*_together(shown), *_together(beside)]
        plain = {number: [*own.rest_layers, *own.layers] for number, own in new.items()}
        owners = {line: block for block in blocks if block.look and painted for line in shown[block.number]}

        def styled(line: Line) -> Layer:
            block, window = owners[line], grown(line.window, line.height)
            assert block.look
            lettered: list[Change] = [*gone, *plain[block.number]]
            walls = _touching(repairs, window), _touching(lettered, window)
            scene = lines_in(everything, window), line, size, _old_shadow(erasures, line)
            return self._styled(block.look.style, *walls, *scene)

        layers, looks = {}, _for_each(styled, list(owners))
        for block in blocks if painted else ():
            showing = 1 - block.look.style.dials.strength if block.look else 1
            layers[block.number] = (
                *(self._call(_shown_as, layer, 1, size) for layer in new[block.number].rest_layers),
                *(self._call(_shown_as, layer, showing, size) for layer in new[block.number].layers if showing),
                *(looks[line] for line in shown[block.number] if block.look),
            )
        added = tuple(line for own in new.values() for line in own.lines)
        lines = {number: (*shown[number], *beside[number]) for number in shown}
        return Rendering(document, size, repairs, layers, lines, added, partial(self._call, _plate, repairs, size))

    def _erased(self, block: Block) -> tuple[Line, ...]:
        """A thinned mask would leave slivers of the letters."""
        return self._thickened(block.lines, max(block.thickness, 0)) if isinstance(block.fate, Erase) else ()

    def _thickened(self, lines: Sequence[Line], amount: float) -> tuple[Line, ...]:
        return tuple(filter(None, (self._call(_thickened, line, amount) if amount else line for line in lines)))

    def _erasures(
        self, going: list[Line], staying: list[Line], hidden: set[Line], done: dict[Line, Erasure]
    ) -> dict[Line, Erasure]:
        def erasure(line: Line) -> Erasure:
            if line in done:
                return done[line]
            window = erasing_window(line, self.photo.size)
            others = tuple(other for other in lines_in(going, window) if other is not line)
            return self._call(erase_line, line, lines_in(staying, window), others, line in hidden)

        # Small letters' ground is known best, so it goes last.
        return _for_each(erasure, sorted(going, key=lambda line: -line.height))

    def _new_text(self, block: Block, rewordings: Rewordings, erasures: dict[Line, Erasure]) -> Reworded:
        if not isinstance(fate := block.fate, Write):
            return rewordings.results.get(block.number, Reworded())
        under = _touching([erasure.repair for erasure in erasures.values()], fate.placement.window(self.photo.size))
        letters = self._call(write_text, under, **vars(fate))
        return Reworded((letters.layer,), letters.lines)

    def _styled(self, style: Style, *site: Hashable) -> Layer:
        """`site` is the arguments of `Site.measure`."""

        def patch() -> Patch:
            return Patch.prepare(self._call(Site.measure, *site), form_of(style))

        def layer() -> Layer:
            return paint_patch(self.remembered((form_of(style), *site), patch), style, self.photo)

        return self.remembered((style, *site), layer)


def _for_each[Value](work: Callable[[Line], Value], lines: list[Line]) -> dict[Line, Value]:
    """Side by side, unless the lines are so large that it would take too much memory."""
    large = any(line.strokes.size > SHARED_PIXELS for line in lines)
    return dict(zip(lines, side_by_side(work, lines, 1 if large else MAX_THREADS), strict=True))


def _under_look(photo: Photo, erasure: Erasure, line: Line, spread: float, strength: float) -> Repair:
    if strength == 1 and erasure.extent <= reach(line.height, spread):
        return erasure.repair  # the same one, so that nothing that was made from it is made again
    return erasure.repair.limited(photo, erasure.strokes, reach(line.height, spread), strength)


def _shown_as(photo: Photo, layer: Layer, opacity: float, size: tuple[int, int]) -> Layer:
    return (layer if opacity == 1 else layer.faded(opacity)).resized(photo.size, size)


def _old_shadow(erasures: dict[Line, Erasure], line: Line) -> tuple[float, float] | None:
    """The offset of the shadow of the letters that were where this line is."""
    beneath = (erasure for old, erasure in erasures.items() if old.box.overlap(line.box) > 0.3 * line.box.area)
    return next((erasure.effects.offset for erasure in beneath), None)


def _picked(block: Block, staying: dict[int, tuple[Line, ...]]) -> tuple[Line, ...]:
    """The block's unchanged lines that its look goes on."""
    return () if isinstance(block.fate, Reword) and block.fate.picked is not None else staying[block.number]


def _together(lines: dict[int, tuple[Line, ...]]) -> list[Line]:
    return [line for own in lines.values() for line in own]


def _touching[Kind: Change](changes: Sequence[Kind], window: Window) -> tuple[Kind, ...]:
    return tuple(change for change in changes if intersection(change.window, window))


def _thickened(photo: Photo, line: Line, amount: float) -> Line | None:
    return line.thickened(amount, photo.size)


def _plate(photo: Photo, repairs: tuple[Repair, ...], size: tuple[int, int]) -> Photo:
    plate = compose(photo, repairs) if repairs else photo
    return plate if size == photo.size else plate.resized(size)


def _bytes_in(value: Any) -> int:
    """Roughly: the arrays in a value, and in its fields. One that many of them share is counted once."""
    total, waiting, seen = 0, [value], set[int]()
    while waiting:
        if id(part := waiting.pop()) in seen:
            continue
        seen.add(id(part))
        if isinstance(part, tuple | list):
            waiting += part
        elif is_dataclass(part) and not hasattr(part, "nbytes"):
            total += 1000
            waiting += (getattr(part, field.name) for field in fields(part))
        else:
            total += len(part) if isinstance(part, bytes) else getattr(part, "nbytes", 100)
    return total
