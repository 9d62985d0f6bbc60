"""The `fontclipstyler` command."""

import atexit
import gc
import os
from collections.abc import Sequence
from importlib import import_module

from fontclipstyler_core.cli.console import complain, use_utf8
from fontclipstyler_core.cli.options import parser
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.settings import DEVICE_VARIABLE

MODULES = {
    "mask": "masking",
    "read": "reading",
    "stylize": "stylizing",
    "erase": "editing",
    "replace": "editing",
    "write": "editing",
    "title": "editing",
    "render": "editing",
    "font": "fonts",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. Each is imported only once it is chosen."""
    use_utf8()
    options = parser().parse_args(arguments)
    gc.set_threshold(50_000)  # importing torch and Gradio would set off a second of needless collecting
    atexit.register(gc.freeze)  # and so would leaving
    try:
        if options.device:
            os.environ[DEVICE_VARIABLE] = options.device
        if os.environ.get(DEVICE_VARIABLE):
            import_module("fontclipstyler_core.models.hardware").device()  # refuses one that is not here
        if options.command == "app":
            from fontclipstyler_core.web.page import serve

            serve(options.host, options.port)
            return 0
        return getattr(import_module(f"{__name__}.{MODULES[options.command]}"), options.command)(options)
    except UserError as error:
        complain(error)
        return 1
    except KeyboardInterrupt:
        return 130
