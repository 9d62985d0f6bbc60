"""Render a document: a clean plate, which is the photo without the letters that go, and then a layer for each block.

The picture depends on the document alone. A Renderer only remembers pieces of work, each under all that it depends on,
so that a change to one block repaints little else.
"""

import os
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property, partial
from typing import Any

from cachetools import LRUCache

from fontclipstyler_core.document.blocks import Block, Erase, Keep, Reword, Write
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.editing.erase.erasing import Erasure, erase_line, erasing_window
from fontclipstyler_core.editing.letters import NewLetters
from fontclipstyler_core.editing.reword import replacing, selection
from fontclipstyler_core.editing.reword.selection import Rewording
from fontclipstyler_core.editing.write.writing import write_text
from fontclipstyler_core.imaging.compositing import Change, Layer, Repair, compose
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.windows import Window, grown, intersection
from fontclipstyler_core.lettering.lines import Lettering, Line, lines_in
from fontclipstyler_core.lettering.recognition import Reading, read_line
from fontclipstyler_core.styling.render.outline import reach
from fontclipstyler_core.styling.render.painting import form_of, paint_patch
from fontclipstyler_core.styling.render.patch import Patch
from fontclipstyler_core.styling.render.site import Site
from fontclipstyler_core.styling.style import Style

REMEMBERED_BYTES = 400_000_000
MAX_THREADS, SHARED_PIXELS = 4, 1_000_000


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

    def old_rows(self, block: Block) -> list[str]:
        """What each of the block's lines says in the photo, or "" where that cannot be read."""
        return [said or self.reading(line).text for line, said in zip(block.lines, block.rows_read, strict=True)]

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
        rewordings = {block.number: self._rewordings(block) for block in blocks}
        going = {block.number: self._going(block, rewordings[block.number]) for block in blocks}
        staying = {block.number: self._staying(block, going[block.number]) for block in blocks}
        # A look gives the letters another silhouette, so the old ones are erased from under it.
        bared = {line: block.look.style for block in blocks if block.look for line in staying[block.number]}
        hidden = {line for line, style in bared.items() if not style.chosen_shape.is_thin}
        untouched = [line for line in _together(staying) if line not in bared]
        erasures = self._erasures([*_together(going), *bared], untouched, hidden)
        gone = tuple(erasure.repair for line, erasure in erasures.items() if line not in bared)
        repairs = tuple(
            self._call(_under_look, erasure, line, bared[line].dials.spread, bared[line].dials.strength)
            if line in bared
            else erasure.repair
            for line, erasure in erasures.items()
        )

        new: dict[int, list[NewLetters]] = {}
        obstacles = _together(staying)
        for block in blocks:
            new[block.number] = []
            for letters in self._new_letters(block, rewordings[block.number], erasures, obstacles, _together(going)):
                new[block.number].append(letters)
                obstacles += letters.lines
        shown = {block.number: self._shown(block, staying[block.number], new[block.number]) for block in blocks}

        everything = _together(shown)
        plain = {number: [letters.layer for letters in own] for number, own in new.items()}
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
                *(self._call(_shown_as, layer, showing, size) for layer in plain[block.number] if showing),
                *(looks[line] for line in shown[block.number] if block.look),
            )
        added = tuple(line for own in new.values() for letters in own for line in letters.lines)
        return Rendering(document, size, repairs, layers, shown, added, partial(self._call, _plate, repairs, size))

    def _rewordings(self, block: Block) -> list[Rewording]:
        if not isinstance(fate := block.fate, Reword):
            return []

        def rewording(line: Line, *wanted: Any) -> Rewording | None:
            return self.remembered((line, *wanted), lambda: selection.rewording_of(line, self.reading(line), *wanted))

        rows = zip(block.lines, self.rows(block), block.rows_read, strict=True)
        return list(filter(None, (rewording(*row, fate.keep_same_words) for row in rows)))

    def _going(self, block: Block, rewordings: list[Rewording]) -> tuple[Line, ...]:
        """The old strokes that the plate is to be without."""
        if isinstance(block.fate, Erase):  # a thinned mask would leave slivers of them
            return self._thickened(block.lines, max(block.thickness, 0))
        return tuple(change.line for change in rewordings)

    def _staying(self, block: Block, going: tuple[Line, ...]) -> tuple[Line, ...]:
        lines = block.lines if block.shows_text else ()
        for gone in going:
            lines = tuple(filter(None, (self.remembered((line, gone), partial(line.without, gone)) for line in lines)))
        return lines

    def _thickened(self, lines: Sequence[Line], amount: float) -> tuple[Line, ...]:
        return tuple(filter(None, (self._call(_thickened, line, amount) if amount else line for line in lines)))

    def _erasures(self, going: list[Line], staying: list[Line], hidden: set[Line]) -> dict[Line, Erasure]:
        def erasure(line: Line) -> Erasure:
            window = erasing_window(line, self.photo.size)
            others = tuple(other for other in lines_in(going, window) if other is not line)
            return self._call(erase_line, line, lines_in(staying, window), others, line in hidden)

        # Small letters' ground is known best, so it goes last.
        return _for_each(erasure, sorted(going, key=lambda line: -line.height))

    def _new_letters(
        self,
        block: Block,
        rewordings: list[Rewording],
        erasures: dict[Line, Erasure],
        obstacles: list[Line],
        going: list[Line],
    ) -> Iterator[NewLetters]:
        fate, repairs = block.fate, [erasure.repair for erasure in erasures.values()]
        if isinstance(fate, Write):
            under = _touching(repairs, fate.placement.window(self.photo.size))
            yield self._call(write_text, under, **vars(fate))
        for change in rewordings:
            if isinstance(fate, Reword) and change.new:
                window = replacing.rewording_window(change.line, self.photo.size)
                neighbours = [line for line in (*obstacles, *going) if line is not change.line]
                yield self._call(
                    replacing.reword_line,
                    _touching(repairs, window),
                    change,
                    self._call(replacing.study, erasures[change.line], change),
                    lines_in(obstacles, window),
                    replacing.anchor_of(change.line, neighbours),
                    font=fate.font,
                    colour=fate.colour,
                    within=fate.within,
                )

    def _shown(self, block: Block, staying: tuple[Line, ...], new: list[NewLetters]) -> tuple[Line, ...]:
        lines = (*staying, *(line for letters in new for line in letters.lines))
        return self._thickened(lines, block.thickness)

    def _styled(self, style: Style, *site: Hashable) -> Layer:
        """`site` is the arguments of `Site.measure`."""

        def patch() -> Patch:
            return Patch.prepare(self._call(Site.measure, *site), form_of(style))

        def layer() -> Layer:
            return paint_patch(self.remembered((form_of(style), *site), patch), style, self.photo)

        return self.remembered((style, *site), layer)


def _for_each[Value](work: Callable[[Line], Value], lines: list[Line]) -> dict[Line, Value]:
    """Side by side, since NumPy and OpenCV let other threads run. Large lines would take too much memory for that."""
    large = any(line.strokes.size > SHARED_PIXELS for line in lines)
    with ThreadPoolExecutor(1 if large else min(os.cpu_count() or 1, MAX_THREADS)) as threads:
        return dict(zip(lines, threads.map(work, lines), strict=True))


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
    """Roughly: the arrays in a value, and in its fields."""
    if isinstance(value, tuple):
        return sum(map(_bytes_in, value))
    if is_dataclass(value) and not hasattr(value, "nbytes"):
        return 1000 + sum(_bytes_in(getattr(value, field.name)) for field in fields(value))
    return len(value) if isinstance(value, bytes) else getattr(value, "nbytes", 100)
