"""The `font` command."""

from argparse import Namespace
from pathlib import Path

from more_itertools import last

import fontclipstyler_core as core
from fontclipstyler_core.cli.batch import with_progress
from fontclipstyler_core.cli.console import say
from fontclipstyler_core.cli.destinations import Destinations
from fontclipstyler_core.cli.options import given, refuse_unused
from fontclipstyler_core.fonts.transfer.design import open_design
from fontclipstyler_core.fonts.transfer.typeface import check_font_name
from fontclipstyler_core.imaging.saving import format_for

UNUSED = {"match": ["steps", "seed"], "nst": ["seed"], "cyclegan": []}


def font(options: Namespace) -> int:
    refuse_unused(options, UNUSED[options.method], f"with --method {options.method}")
    destinations, stem = Destinations([options.like, options.plain]), f"{Path(options.like).stem}-jp"
    result = destinations.add(options.output).check(check_font_name)
    sheet = destinations.add(options.sheet).check(format_for) if options.sheet else None
    # A file of this name that is not this job's checkpoint is refused, not replaced.
    checkpoint = result.path / f"{stem}.ttf.checkpoint" if result.is_folder else Path(f"{result.path}.checkpoint")
    frames = core.transfer_font(
        open_design(options.like),
        options.chars,
        method=options.method,
        plain=core.open_font(options.plain) if options.plain else None,
        checkpoint=checkpoint,
        **given(options, ["steps", "seed"]),
    )
    frame = last(with_progress(frames, options.method))
    say(result.save(frame.save, stem, ".ttf"))
    if sheet:
        sheet.save(frame.picture.save, stem, ".png")
    if options.method == "cyclegan" and frame.steps > 1:
        checkpoint.unlink(missing_ok=True)
    return 0
