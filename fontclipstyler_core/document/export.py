"""Save a rendering as a flat picture, or as a layered PSD."""

from pathlib import Path

from fontclipstyler_core.document.blocks import Block, Reword, Write
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.document.rendering import Rendering
from fontclipstyler_core.document.titles import title_picture
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import AnyPath, writing
from fontclipstyler_core.imaging.compositing import flatten_layers
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.imaging.saving import format_for
from fontclipstyler_core.imaging.windows import bounds_of, union

PSD_SIDE = 30_000


def check_picture_name(path: AnyPath, photo: Photo | None = None) -> None:
    """Refuses a name that `save_rendering` cannot write, for any photo or for this one."""
    if Path(path).suffix.lower() != ".psd":
        format_for(path, photo)
    elif photo and max(photo.size) > PSD_SIDE:
        raise UserError(f"A PSD can be up to {PSD_SIDE} pixels on a side. End the name in .png or .tif.")
    elif photo and photo.deep and photo.deep.bits == 32:
        raise UserError("A PSD cannot hold this photo's floating-point colour. End the name in .tif.")


def save_rendering(rendering: Rendering, path: AnyPath) -> None:
    """By the name's ending: .psd has layers, and the others are flat."""
    check_picture_name(path, rendering.document.photo)
    if rendering.document.title_width:
        save_title(rendering.document, path)
    elif Path(path).suffix.lower() == ".psd":
        _save_psd(rendering, path)
    else:
        rendering.picture.save(path)


def save_title(document: Document, path: AnyPath) -> None:
    picture = title_picture(document)
    if Path(path).suffix.lower() != ".psd":
        return picture.save(path)
    from fontclipstyler_core.imaging.psd import PsdLayer, write_psd  # slow to import

    with writing(path) as unfinished:
        write_psd([PsdLayer(_layer_name(document.blocks[0]), picture)], picture, unfinished)


def _layer_name(block: Block) -> str:
    text = " ".join(block.fate.text.split()) if isinstance(block.fate, Reword | Write) else f"Text {block.number}"
    return (f"{text} ({block.look.name})" if block.look else text)[:200]


def _save_psd(rendering: Rendering, path: AnyPath) -> None:
    from fontclipstyler_core.imaging.psd import PsdLayer, write_psd  # slow to import

    document, photo = rendering.document, rendering.document.photo
    # Under a plate that is partly transparent, the photo's old letters would show.
    layers = [PsdLayer("Photo", photo, visible=photo.alpha is None), PsdLayer("Clean plate", rendering.plate)]
    for block in document.blocks:
        if own := rendering.layers[block.number]:
            window = union(layer.window for layer in own)
            layers.append(PsdLayer(_layer_name(block), flatten_layers(own, window), bounds_of(window)[:2]))
    if document.repainted:
        layers.append(PsdLayer("Repainted picture", rendering.picture))
    with writing(path) as unfinished:
        write_psd(layers, rendering.picture, unfinished)
