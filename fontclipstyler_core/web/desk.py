"""A visitor's files. The page's state holds only their paths, and takes them with it an hour after the tab closes."""

import pickle
import secrets
import shutil
import tempfile
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import gradio as gr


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

    @property
    def stop_flag(self) -> Path:
        """A file that exists once the visitor has pressed Stop."""
        self.folder.mkdir(exist_ok=True)
        return self.folder / "stop"


@lru_cache(maxsize=8)
def recall(path: Path) -> Any:
    """A value that `keep` wrote. These paths never come from a browser."""
    return pickle.loads(path.read_bytes())


def clear(path: Path) -> None:
    """Delete the whole desk that this file is on."""
    shutil.rmtree(path.parents[1], ignore_errors=True)
