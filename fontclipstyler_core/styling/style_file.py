"""The file that holds a style, and the migration from its earlier format."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import PRESETS, AnyPath, preset_names, writing
from fontclipstyler_core.settings import SHAPES, Dials, check_seed
from fontclipstyler_core.styling.material import STOPS, Finish, Material, as_saved, sigmoid
from fontclipstyler_core.styling.render.patterns import PATTERNS
from fontclipstyler_core.styling.render.pieces import PIECES
from fontclipstyler_core.styling.shape import Shape
from fontclipstyler_core.styling.style import Style

FORMAT = "fontclipstyler-style"
FORMAT_VERSION = 2
MAX_FILE_BYTES = 7_000_000  # a texture of the user's own takes a little over six million
MAX_AMOUNT = 10


def save_style(style: Style, path: AnyPath) -> None:
    material = style.material
    arrays = {name: value for name, value in vars(material).items() if isinstance(value, np.ndarray)}
    header = {
        "version": FORMAT_VERSION,
        "shape": asdict(style.shape),
        "material": {name: getattr(material, name) for name in ("pattern", "tint", "seed")}
        | {"finish": asdict(material.finish)},
        "dials": asdict(style.dials),
    }
    tensors = {name: np.ascontiguousarray(array, np.float16) for name, array in arrays.items()}
    with writing(path) as unfinished:
        # One entry, since safetensors writes several in a random order.
        unfinished.write_bytes(save(tensors, {FORMAT: json.dumps(header)}))


def open_style(source: AnyPath) -> Style:
    """A style from its file, or a preset by its name."""
    path, preset = Path(source), str(source).strip().lower().replace(" ", "-")
    if preset in preset_names() and not path.is_file():
        path = PRESETS / f"{preset}.style"
    if not path.is_file():
        raise UserError(f"There is no style file or preset named {source}. The presets: {', '.join(preset_names())}.")
    damaged = UserError(f"{path.name} is not a style file, or it is damaged. Save the style again.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise damaged
    try:
        with safe_open(path, "np") as file:
            header = json.loads(file.metadata()[FORMAT])
            if header["version"] > FORMAT_VERSION:
                raise UserError(
                    f"{path.name} is in style format {header['version']}. Upgrade FontCLIPstyler to open it."
                )
            arrays = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
        style = (_from_format_1 if header["version"] == 1 else _from_format_2)(header, arrays)
        if not _is_sound(style):
            raise damaged
    except (SafetensorError, OSError, AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise damaged from error
    return style


def _from_format_2(header: dict[str, Any], arrays: dict[str, Any]) -> Style:
    described = header["material"] | {"finish": Finish(**header["material"]["finish"])}
    return Style(Shape(**header["shape"]), Material(**described, **arrays), Dials(**header["dials"]))


def _from_format_1(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Style:
    """Such a style carried its own light, as a sheen, so the scene's is turned off."""
    dome, bevel, bump, swell, ragged, flames, halo, shadow, follow = arrays["shape"].tolist()
    dials = Dials(**header["dials"])
    shape = Shape(
        name="burning" if flames > 0 else "bevelled",
        swell=(0.25 + 1.7 * (swell + 0.5 * ragged * (1 - swell))) * dials.spread,
        dome=dome,
        bevel=bevel,
        side=0,
        ragged=ragged * dials.spread,
        follow=follow > 0,
        shadow=shadow,
    )
    material = Material(
        palette=np.zeros((STOPS + 1, 3), np.float32),
        finish=Finish(bump=4.8 * bump, shading=0, metal=1),
        tile=np.ascontiguousarray(arrays["tile"].transpose(1, 2, 0)),
        profile=np.ascontiguousarray(arrays["profile"].T),
        sheen=np.ascontiguousarray(arrays["matcap"].transpose(1, 2, 0)),
        lamp=as_saved(np.array([*sigmoid(arrays["halo"]), halo])),
    )
    return Style(shape, material, dials)


def _is_sound(style: Style) -> bool:
    shape, material = style.shape, style.material
    check_seed(material.seed)
    amounts = [
        value for part in (shape, material.finish) for value in vars(part).values() if not isinstance(value, str)
    ]
    arrays = {name: value for name, value in vars(material).items() if isinstance(value, np.ndarray)}

    def expected(name: str, side: int) -> tuple[int, ...]:
        side = max(side, 2)
        return {"palette": (STOPS + 1, 3), "profile": (side, 3), "lamp": (4,)}.get(name, (side, side, 3))

    return (
        (shape.name in SHAPES and shape.piece in PIECES and material.pattern in PATTERNS)
        and all(0 <= amount <= MAX_AMOUNT for amount in amounts)
        and all(
            array.shape == expected(name, len(array)) and np.isfinite(array).all() for name, array in arrays.items()
        )
    )
