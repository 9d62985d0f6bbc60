"""A style: a look that knows nothing of the letters, and the file that holds one."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import PRESETS, AnyPath, preset_names, writing
from fontclipstyler_core.settings import Dials

FORMAT = "fontclipstyler-style"
FORMAT_VERSION = 1
MAX_FILE_BYTES = 2_000_000

PROFILE_STOPS = 6
MATCAP_SIZE = 32
# What a style's `shape` vector holds, in order. Each is from 0 to about 1.
SHAPE = ("dome", "bevel", "bump", "swell", "ragged", "flames", "halo", "shadow", "follow")


@dataclass(frozen=True, eq=False)
class Style:
    """The letters' colour is sigmoid(tile + profile + matcap), so all three are sRGB logits."""

    tile: Tensor  # (3, T, T): the material, which repeats without a seam
    profile: Tensor  # (3, PROFILE_STOPS): from a stroke's edge to its spine
    matcap: Tensor  # (3, MATCAP_SIZE, MATCAP_SIZE): light and reflections, by the way the surface faces
    halo: Tensor  # (3,): the logits of the light that the letters cast
    shape: Tensor  # (len(SHAPE),)
    dials: Dials = field(default_factory=Dials)

    @property
    def tensors(self) -> dict[str, Tensor]:
        return {name: value for name, value in vars(self).items() if isinstance(value, Tensor)}

    @property
    def amounts(self) -> dict[str, Tensor]:
        return dict(zip(SHAPE, self.shape, strict=True))

    def adjusted(self, **dials: float) -> "Style":
        """With some of its dials turned: spread, relief, glow, texture_size or strength."""
        return replace(self, dials=replace(self.dials, **dials))

    def detach(self) -> "Style":
        """Cut from the optimiser, and rounded as in a file, so that a saved style repaints the same picture."""
        return Style(
            **{name: tensor.detach().half().float() for name, tensor in self.tensors.items()}, dials=self.dials
        )

    def to(self, device: torch.device | str) -> "Style":
        return Style(**{name: tensor.to(device) for name, tensor in self.tensors.items()}, dials=self.dials)

    def save(self, path: AnyPath) -> None:
        tensors = {name: tensor.half().cpu().contiguous() for name, tensor in self.tensors.items()}
        # One entry, since safetensors writes several in a random order.
        metadata = {FORMAT: json.dumps({"version": FORMAT_VERSION, "dials": asdict(self.dials)})}
        with writing(path) as unfinished:
            unfinished.write_bytes(save(tensors, metadata))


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
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()[FORMAT])
            if header["version"] > FORMAT_VERSION:
                raise UserError(
                    f"{path.name} is in style format {header['version']}. Upgrade FontCLIPstyler to open it."
                )
            tensors = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118 - not a dict
        style = Style(**tensors, dials=Dials(**header["dials"]))
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise damaged from error
    if not _is_sound(style):
        raise damaged
    return style


def _is_sound(style: Style) -> bool:
    side = max(16, style.tile.shape[-1]) if style.tile.ndim else 0
    expected = {
        "tile": (3, side, side),
        "profile": (3, PROFILE_STOPS),
        "matcap": (3, MATCAP_SIZE, MATCAP_SIZE),
        "halo": (3,),
        "shape": (len(SHAPE),),
    }
    return all(tensor.shape == expected[name] and tensor.isfinite().all() for name, tensor in style.tensors.items())
