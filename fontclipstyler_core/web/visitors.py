"""Every visitor's studio. Each is found by an id that the browser keeps, so it outlasts a reload."""

import pickle
import re
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fontclipstyler_core.document.history import History
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.web import examples, limits
from fontclipstyler_core.web.storage import delete_older
from fontclipstyler_core.web.studio import Source, Studio

IN_MEMORY = 4  # the studios of others who are idle wait on disk
STORED = "studio.pickle"  # only this process writes or reads it, in a folder that is private to it


class Visitors:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._studios: dict[str, Studio] = {}  # the longest unused first
        self._requests: Counter[str] = Counter()
        self._lock = threading.Lock()

    @contextmanager
    def visit(self, visitor: str) -> Iterator[Studio]:
        if not re.fullmatch("[0-9a-f]{32}", visitor):
            raise UserError("This page has lost its place. Reload it.")
        with self._lock:
            self._studios[visitor] = studio = self._studios.pop(visitor, None) or self._load(self.folder / visitor)
            self._requests[visitor] += 1
            studio.folder.touch()
            studio.watched_at = time.monotonic()
            for other in self._idle()[:-IN_MEMORY]:
                with (self.folder / other / STORED).open("wb") as file:
                    pickle.dump(self._studios[other], file, protocol=5)
                del self._studios[other]
        try:
            yield studio
        finally:
            with self._lock:
                self._requests -= Counter([visitor])

    def sweep(self) -> None:
        """Delete the work of those who have been away for the stated time."""
        with self._lock:
            for visitor in self._studios.keys() - self._idle():
                (self.folder / visitor).touch()
            delete_older(self.folder, limits.KEPT_HOURS * 3600)
            self._studios = {visitor: studio for visitor, studio in self._studios.items() if studio.folder.exists()}

    def _idle(self) -> list[str]:
        return [visitor for visitor, studio in self._studios.items() if not (self._requests[visitor] or studio.run)]

    def _load(self, folder: Path) -> Studio:
        if (folder / STORED).exists():
            with (folder / STORED).open("rb") as file:
                return pickle.load(file)
        folder.mkdir(parents=True, exist_ok=True)
        document = examples.document(0)
        return Studio(folder, History(document), {document.photo: Source(examples.name(0), document.lettering)})
