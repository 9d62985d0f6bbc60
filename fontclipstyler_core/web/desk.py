"""A visitor's files. Gradio's state is no place for their work: it expires once the connection has dropped."""

import pickle
import secrets
import shutil
import tempfile
import time
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import gradio as gr

from fontclipstyler_core.errors import UserError


@cache
def _root() -> tempfile.TemporaryDirectory:
    return tempfile.TemporaryDirectory(prefix="fontclipstyler-")


class Desk:
    def __init__(self, request: gr.Request) -> None:
        # The browser chooses the session's name, so it is not trusted as a path.
        self.folder = Path(_root().name) / (request.session_hash or "").encode().hex()[:64].ljust(1, "0")

    def place(self, name: str) -> Path:
        """A new path that ends in `name`."""
        folder = self.folder / secrets.token_hex(8)
        folder.mkdir(parents=True)
        return folder / name

    def keep(self, value: object) -> Path:
        path = self.place("kept")
        path.write_bytes(pickle.dumps(value, protocol=5))
        return path

    def lay_out(self, draft: object) -> None:
        self.keep(draft).replace(self.folder / "draft")

    @property
    def draft(self) -> Any:
        """The Draft that was laid out last."""
        if not (self.folder / "draft").exists():
            raise UserError("Upload a photo first, or click an example.")
        return pickle.loads((self.folder / "draft").read_bytes())

    def stop_flag(self, run: str) -> Path:
        """A file that exists once the visitor has pressed this run's Stop, or has left."""
        self.folder.mkdir(exist_ok=True)
        _flags.setdefault(self.folder, set()).add(flag := self.folder / f"stop {run}")
        return flag


_flags: dict[Path, set[Path]] = {}


def leave(request: gr.Request) -> None:
    """Stop the runs of a tab that has closed."""
    for flag in _flags.pop(Desk(request).folder, ()):
        flag.touch()


def sweep(age: float) -> None:
    """Delete the desks on which nothing has been put for this many seconds."""
    for folder in Path(_root().name).iterdir():
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime > age:
                _flags.pop(folder, None)
                shutil.rmtree(folder)


@lru_cache(maxsize=8)
def recall(path: Path) -> Any:
    """A value that `keep` wrote. These paths never come from a browser."""
    if not path.exists():
        raise UserError("This page's files have been deleted after a long rest. Upload the photo again.")
    return pickle.loads(path.read_bytes())
