"""Choosing the photo: an upload, or an example."""

from pathlib import Path
from typing import Any

import gradio as gr

import fontclipstyler_core as core
from fontclipstyler_core.files import EXAMPLES, OPENING_MASK, shortened
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.raster import fitted
from fontclipstyler_core.web.desk import Desk
from fontclipstyler_core.web.draft import Draft
from fontclipstyler_core.web.masking import NO_TEXT, QUEUE
from fontclipstyler_core.web.messages import reporting, tell, telling
from fontclipstyler_core.web.viewer import Shelf, Viewer
from fontclipstyler_core.web.warming import warm_up
from fontclipstyler_core.web.widgets import QUIET, Updates, drop_zone, thumbnails


class Opening:
    def __init__(self) -> None:
        self.examples = sorted(EXAMPLES.glob("*.jpg"))
        gr.Markdown("### 1 · Photo")
        self.upload = drop_zone("photo", "Photo", show_label=False)
        photos = map(core.open_photo, self.examples)
        self.gallery = thumbnails("examples", [photo.resized(fitted(photo.size, 200)).pixels for photo in photos])

    def connect(self, page: gr.Blocks, viewer: Viewer) -> None:
        self.viewer = viewer
        events: tuple[tuple[Any, Any, list], ...] = (
            (page.load, self.open_first, []),
            (self.upload.upload, self.open_upload, [self.upload]),
            (self.gallery.select, self.open_example, []),
        )
        outputs = [self.upload, *viewer.masking.outputs, *viewer.outputs]
        options = {"trigger_mode": "always_last", "show_progress_on": self.upload, **QUEUE}
        loaded, *_ = [
            event(reporting(handler), [viewer.shelf, *inputs], outputs, **options) for event, handler, inputs in events
        ]
        loaded.then(warm_up, **QUIET)  # only once the page is up, which it would slow

    def open(self, path: Path, shelf: Shelf, request: gr.Request) -> Updates:
        photo, desk = core.open_photo(path), Desk(request)
        first = path == self.examples[0]  # its mask is on file, so that the page need not wait for torch
        lettering = Lettering.from_mask(core.open_mask(OPENING_MASK)) if first else core.find_lettering(photo)
        if not lettering.lines:
            tell(NO_TEXT)
        found = desk.keep(lettering)
        return self.viewer.work_on(Draft(shortened(path.stem[:60]), desk.keep(photo), found, found), shelf, request)

    def open_first(self, shelf: Shelf, request: gr.Request) -> Updates:
        return self.open(self.examples[0], shelf, request)

    def open_example(self, shelf: Shelf, request: gr.Request, event: gr.SelectData) -> Updates:
        return self.open(self.examples[event.index], shelf, request)

    def open_upload(self, shelf: Shelf, path: str, request: gr.Request) -> Updates:
        updates = {self.upload: None}  # ready for the next one, whatever this one turns out to be
        with telling():
            updates |= self.open(Path(path), shelf, request)
        return updates
