"""The `font` command."""

from argparse import Namespace
from pathlib import Path

from more_itertools import last

import fontclipstyler_core as core
from fontclipstyler_core.cli.batch import with_progress
from fontclipstyler_core.cli.places import Places
from fontclipstyler_core.transfer.design import open_design
from fontclipstyler_core.transfer.typeface import check_font_name


def font(options: Namespace) -> int:
    places = Places(Path(name) for name in (options.like, options.plain) if name)
    stems = [f"{Path(options.like).stem}-jp"]
    (result,) = places.assign(options.output, stems, ".ttf")
    check_font_name(result)
    sheets = places.for_pictures(options.sheet, stems) if options.sheet else []
    checkpoint = result.with_name(f"{result.name}.checkpoint") if options.method == "cyclegan" else None
    frames = core.transfer_font(
        open_design(options.like),
        options.chars,
        method=options.method,
        plain=core.open_font(options.plain) if options.plain else None,
        steps=options.steps,
        seed=options.seed,
        checkpoint=checkpoint,
    )
    frame = last(with_progress(frames, options.method))
    frame.save(result)
    for sheet in sheets:
        frame.picture.save(sheet)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    print(result)
    return 0
