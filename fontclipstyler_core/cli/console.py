"""What the command prints. A reader that goes away, as `head` does, must not stop the work."""

import io
import os
import sys
from typing import TextIO


def use_utf8() -> None:
    """A pipe on Windows has the local code page, which most of the world's text does not fit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def say(words: object) -> None:
    _print(words, sys.stdout)


def complain(words: object) -> None:
    _print(words, sys.stderr)


def _print(words: object, stream: TextIO) -> None:
    try:
        print(words, file=stream, flush=True)
    except OSError:  # a broken pipe, which Windows reports as an invalid argument
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
