"""The `mask` command."""

from argparse import Namespace

import fontclipstyler_core as core
from fontclipstyler_core.cli.batch import chosen, for_each
from fontclipstyler_core.cli.places import Places, list_photos
from fontclipstyler_core.lettering.overlay import number_lines
from fontclipstyler_core.photo import Photo


def mask(options: Namespace) -> int:
    photos = list_photos(options.photos)
    places, stems, folder = Places(photos), [path.stem for path in photos], photos != options.photos
    masks = places.for_pictures(options.output, stems, folder=folder)
    numbered = places.for_pictures(options.numbered, stems, folder=folder) if options.numbered else []

    def find(index: int, photo: Photo) -> None:
        lettering = core.find_lettering(photo)
        core.save_mask(chosen(lettering, options.lines, options.thicken).mask, masks[index])
        if numbered:
            number_lines(photo, lettering).save(numbered[index])
        print(masks[index])
        for number, line in enumerate(lettering.lines, 1):
            rows, columns = line.window
            print(f"  line {number}: {columns.start},{rows.start},{columns.stop},{rows.stop}")

    return for_each(photos, find)
