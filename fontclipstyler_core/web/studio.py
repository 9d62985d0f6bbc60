"""One visitor's work. All that is in the picture is in `history.current`; the rest is what they have to hand."""

import secrets
import threading
import time
from collections.abc import Callable
from contextvars import Context
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cachetools import LRUCache

from fontclipstyler_core.document.blocks import Look
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.history import History
from fontclipstyler_core.document.rendering import Renderer
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Lettering

SHOWN = 64  # documents that a page may still be showing


def new_token() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Source:
    """What is known of a photo that has been opened."""

    name: str  # its file's, without the ending
    found: Lettering  # its mask before any correction
    token: str = field(default_factory=new_token)


@dataclass(frozen=True, eq=False)
class Take:
    """What a run made, to go back to with a click."""

    name: str
    made: Look | Photo  # a published method makes a whole picture
    photo: str  # the token of the photo that it was made on
    moments: tuple[Any, ...]  # the styles or pictures on the way there
    token: str = field(default_factory=new_token)


@dataclass(frozen=True)
class Status:
    """How a run is going, or how it ended. The words are English, with a {} for each value."""

    words: str = ""
    values: tuple[object, ...] = ()  # one that has words of its own, as a length of time does, is a Status too
    done: float | None = None  # 0 to 1
    losses: tuple[float, ...] = ()
    failed: bool = False


@dataclass(frozen=True, eq=False)
class Run:
    kind: str  # "look" or "font"
    stop_flag: Path  # a file, which ZeroGPU's forked process can see too
    dropped: threading.Event = field(default_factory=threading.Event)  # set when its frames are no longer wanted


@dataclass(eq=False)
class Studio:
    folder: Path
    history: History
    sources: dict[Photo, Source]
    takes: list[Take] = field(default_factory=list)  # newest first
    fonts: dict[str, Font] = field(default_factory=dict)  # uploaded or made, by a token
    reference: tuple[str, Photo] | None = None  # with its file's name
    design: tuple[str, Path] | None = None  # an uploaded font or photo to make a font from
    sheet: tuple[str, Photo] | None = None  # the glyphs being made, with a token
    made_font: Path | None = None
    statuses: dict[str, Status] = field(default_factory=dict)  # by the kind of run
    revision: int = 0
    shown: LRUCache = field(default_factory=lambda: LRUCache(SHOWN))  # documents, by their pictures' tokens
    done: LRUCache = field(default_factory=lambda: LRUCache(SHOWN))  # the ids of recent actions

    def __post_init__(self) -> None:
        """What is not stored when the studio is put away on disk."""
        self.lock = threading.RLock()  # held for each change
        self.changed = threading.Condition()
        self.run: Run | None = None
        self.gpu_ticket: Context | None = None
        self.watched_at = time.monotonic()
        self._renderer: Renderer | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Studio, tuple(getattr(self, name) for name in self.__dataclass_fields__)

    @property
    def document(self) -> Document:
        return self.history.current

    @property
    def source(self) -> Source:
        return self.sources[self.document.photo]

    def renderer_for(self, document: Document) -> Renderer:
        renderer = self._renderer
        if renderer is None or renderer.photo is not document.photo:
            self._renderer = renderer = Renderer(document.photo)
        return renderer

    def step(self, change: Callable[[Document], Document], gesture: str | None = None) -> None:
        """Make one change to the document. If the result cannot be rendered, nothing changes."""
        with self.lock:
            document = change(self.document)
            self.renderer_for(document).render(document, painted=False)
            self.history = self.history.then(document, gesture)

    def open(self, document: Document, name: str) -> None:
        with self.lock:
            self.drop_run()
            self.sources.setdefault(document.photo, Source(name, document.lettering))
            self.step(lambda _: document)
            remembered = {each.photo for each in (*self.history.past, document)}
            self.sources = {photo: source for photo, source in self.sources.items() if photo in remembered}
            with self.changed:
                for token in [token for token, each in self.shown.items() if each.photo not in remembered]:
                    del self.shown[token]

    def drop_run(self) -> None:
        """Stop any styling run, and take no more of its frames."""
        if (run := self.run) and run.kind == "look":
            run.dropped.set()
            run.stop_flag.touch()

    def token_for(self, document: Document) -> str:
        """A name for the document's picture. A download names it too, and so gets what is on the screen."""
        with self.changed:
            token = next((token for token, each in self.shown.items() if each is document), new_token())
            self.shown[token] = document
        return token

    def shown_as(self, token: str) -> Document:
        with self.changed:
            if token not in self.shown:
                raise UserError("This picture is out of date. Try again.")
            return self.shown[token]

    def announce(self) -> None:
        """Wake the pages that are waiting for a change."""
        with self.changed:
            self.revision += 1
            self.changed.notify_all()

    def place(self, name: str) -> Path:
        """A new path in the visitor's folder that ends in `name`."""
        folder = self.folder / new_token()
        folder.mkdir(parents=True)
        return folder / name
