"""Where the shipped files are, and how results reach the disk."""

import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from fontclipstyler_core.errors import UserError

AnyPath = str | PathLike[str]

# A wheel holds these folders inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).resolve().parent
_HOME = _PACKAGE if (_PACKAGE / "weights").is_dir() else _PACKAGE.parent
WEIGHTS = _HOME / "weights"
PRESETS = WEIGHTS / "presets"
EXAMPLES = _HOME / "examples"
OPENING_MASK = EXAMPLES / "1-bakery.mask.png"
PROJECT_SUFFIX = ".lettering"


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.style"))


@contextmanager
def writing(path: AnyPath) -> Iterator[Path]:
    """A temporary name to write to, which becomes `path` only once it is whole."""
    target = Path(path)
    unfinished = target.parent / f".{secrets.token_hex(6)}{target.suffix}"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield unfinished
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write {target}: {error.strerror or error}.") from error


def slug(words: str) -> str:
    """Users' text as part of a file name: its letters and digits, in any script."""
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in words.lower())
    return "-".join(kept.split())[:40].strip("-") or "style"


def shortened(stem: str) -> str:
    """A file name's stem, with room left for a number and an ending."""
    return stem.encode(errors="replace")[:230].decode(errors="ignore")
