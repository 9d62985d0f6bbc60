"""Open the page: `python app.py`. It takes the options of `fontclipstyler app`."""

import sys

from fontclipstyler_core.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["app", *sys.argv[1:]]))
