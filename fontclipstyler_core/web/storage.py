"""The one folder in which a server holds its visitors' files, and the deleting of them."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX, LOCK = "fontclipstyler-server-", "in-use.lock"
GRADIO_VARIABLE = "GRADIO_TEMP_DIR"


@contextmanager
def server_folder() -> Iterator[Path]:
    """A private folder that is deleted when the server stops. Those that killed servers left are deleted first."""
    parent = Path(os.environ.get(GRADIO_VARIABLE) or tempfile.gettempdir())
    parent.mkdir(parents=True, exist_ok=True)
    delete_abandoned(parent)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent)).resolve()
    os.environ[GRADIO_VARIABLE] = str(folder / "gradio")  # for the API's uploads and results
    try:
        with FileLock(folder / LOCK):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def delete_abandoned(parent: Path) -> None:
    """A server holds its folder's lock for as long as it lives."""
    for lock in parent.glob(f"{PREFIX}*/{LOCK}"):
        with suppress(OSError):  # it is in use, or it is another user's
            with FileLock(lock, timeout=0):
                pass
            shutil.rmtree(lock.parent)


def delete_older(folder: Path, seconds: float) -> None:
    """Delete what lies directly in the folder and has not been touched for this long."""
    for path in folder.glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > seconds:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
