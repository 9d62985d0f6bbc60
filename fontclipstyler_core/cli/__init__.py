"""The `fontclipstyler` command."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module

from fontclipstyler_core.cli.options import parser
from fontclipstyler_core.errors import UserError

MODULES = {"mask": "masking", "stylize": "stylizing", "font": "fonts"} | dict.fromkeys(
    ("erase", "replace", "write"), "editing"
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. Each is imported only once it is chosen."""
    options = parser().parse_args(arguments)
    gc.set_threshold(50_000)  # importing torch and Gradio would set off a second of needless collecting
    try:
        if options.command == "app":
            from fontclipstyler_core.web.page import serve

            serve(options.host, options.port)
            return 0
        return getattr(import_module(f"{__name__}.{MODULES[options.command]}"), options.command)(options)
    except UserError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
