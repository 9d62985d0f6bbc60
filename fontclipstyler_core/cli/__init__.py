"""The `fontclipstyler` command."""

import sys
from collections.abc import Sequence

from fontclipstyler_core.cli.options import parser
from fontclipstyler_core.errors import UserError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. Each is imported only once it is chosen."""
    options = parser().parse_args(arguments)
    try:
        if options.command == "app":
            from fontclipstyler_core.web.page import serve

            serve(options.host, options.port)
            return 0
        from fontclipstyler_core.cli import commands

        return getattr(commands, options.command)(options)
    except UserError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
