"""Write layers as a Photoshop file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from psd_tools import PSDImage
from psd_tools.api.layers import PixelLayer
from psd_tools.constants import Resource
from psd_tools.psd.image_resources import ImageResource, ResoulutionInfo

from fontclipstyler_core.imaging.photo import Photo


@dataclass(frozen=True, eq=False)
class PsdLayer:
    name: str
    picture: Photo
    corner: tuple[int, int] = (0, 0)  # left and top
    visible: bool = True


def write_psd(layers: Sequence[PsdLayer], flat: Photo, path: Path) -> None:
    """The layers, from the bottom up, and the picture that they make. It has 16 bits if that has more than eight."""
    if flat.deep:
        psd = PSDImage.fromarray(_fractions(flat), mode="RGBA", depth=16)
    else:
        psd = PSDImage.frompil(_with_alpha(flat))
    for layer in layers:
        left, top = layer.corner
        if flat.deep:
            made = PixelLayer.fromarray(_fractions(layer.picture), psd, top=top, left=left)
        else:
            made = PixelLayer.frompil(_with_alpha(layer.picture), psd, top=top, left=left)
        made.name, made.visible = layer.name, layer.visible
    if flat.profile:
        psd.image_resources[Resource.ICC_PROFILE] = ImageResource(key=Resource.ICC_PROFILE, data=flat.profile)
    if flat.dpi:
        across, down = (round(dots * 65536) for dots in flat.dpi)  # fixed point
        resolution = ResoulutionInfo(across, 1, 1, down, 1, 1).tobytes()
        psd.image_resources[Resource.RESOLUTION_INFO] = ImageResource(key=Resource.RESOLUTION_INFO, data=resolution)
    with path.open("wb") as file:
        psd.low_level.write(file)  # `save` would spend seconds on compositing the flat picture again


def _with_alpha(picture: Photo) -> Image.Image:
    return picture.to_image().convert("RGBA")


def _fractions(picture: Photo) -> np.ndarray:
    """(h, w, 4) float32, from 0 to 1."""
    deep = picture.deep
    values = deep.updated(picture.channels) / np.float32(deep.white) if deep else picture.channels / np.float32(255)
    return values if values.shape[2] == 4 else np.dstack([values, np.ones(values.shape[:2], np.float32)])
