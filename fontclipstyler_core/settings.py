"""Every number that shapes a run. Nothing heavy is imported here, so that `--help` is quick."""

import math
import os
from dataclasses import dataclass, field, fields, replace
from typing import Any

from fontclipstyler_core.errors import UserError

# On Hugging Face's ZeroGPU only a forked process may touch CUDA. The server finds masks and paints on the CPU.
ZERO_GPU = os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")
DEVICE_VARIABLE = "FONTCLIPSTYLER_DEVICE"  # auto, cpu, cuda, cuda:N or mps


def _bounded(default: float | None, low: float, high: float, meaning: str) -> Any:
    return field(default=default, metadata={"low": low, "high": high, "meaning": meaning})


@dataclass(frozen=True, kw_only=True)
class _Checked:
    def __post_init__(self) -> None:
        for setting in fields(self):
            low, high = setting.metadata.get("low"), setting.metadata.get("high")
            value = getattr(self, setting.name)
            if low is not None and value is not None and not low <= value <= high:
                bounds = f"at least {low}" if high == math.inf else f"from {low} to {high}"
                raise UserError(f"The value of {setting.name.replace('_', ' ')} must be {bounds}.")


# fmt: off
SHAPES = (
    "flat", "bevelled", "rounded", "inflated", "extruded", "carved", "sticker", "dripping", "snow-capped",
    "neon-tube", "neon-outline", "burning", "furry", "heaped", "strands", "threaded",
)
# fmt: on


@dataclass(frozen=True, kw_only=True)
class Dials(_Checked):
    """What a designer can change in a style without optimising again."""

    shape: str | None = None  # one of SHAPES, in place of the style's own
    tint: str | None = None  # a colour's name or code, which the letters then have exactly
    weight: float = _bounded(1.0, 0, 2, "How much bolder the letters are made")
    spread: float = _bounded(0.7, 0, 1, "How far the style reaches beyond the letters")
    relief: float = _bounded(1.0, 0, 2, "How rounded and bumpy the letters are")
    light: float = _bounded(0.0, -180, 180, "Degrees by which the light is turned, clockwise")
    glow: float = _bounded(1.0, 0, 2, "How strongly they light the sign")
    # CLIP shapes a material from close up. A whole word is seen from farther off, and shows it best a little larger.
    texture_size: float = _bounded(1.25, 0.25, 4, "How large the material's features are")
    strength: float = _bounded(1.0, 0, 1, "How fully the style covers the old letters")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.shape not in (None, *SHAPES):
            raise UserError(f"There is no shape named {self.shape}. Choose from {', '.join(SHAPES)}.")


@dataclass(frozen=True, kw_only=True)
class FastSettings(_Checked):
    steps: int = _bounded(13, 1, math.inf, "Optimising steps")
    plain_share: float = 0.25  # of those, which a plain material takes; another takes more, as it needs more detail
    views: int = 4  # shown to CLIP in each step; with fewer, reading its weights takes most of the time
    bare: int = 2  # of those, of the bare material; the rest are of letters, and teach scale, light and outline
    view: int = 128  # pixels: 17 tokens, where CLIP's own 224 are 50
    bare_span: tuple[float, float] = (0.6, 1.5)  # tiles across a view
    letter_span: tuple[float, float] = (0.7, 1.6)  # letter heights across a view
    detail_curve: float = 0.6  # the power of a recipe's detail that scales the tile
    pixel_rate: float = 0.18  # the rates are large, since there are few steps
    colour_rate: float = 0.14
    kernel_rate: float = 0.0135
    head_rate: float = 0.035
    noise: float = 0.03  # added to the views, so that CLIP is not pleased by faint patterns that no one sees
    blotch_weight: float = 0.1  # against light and dark patches as wide as a stroke, which break letters up
    stain_weight: float = 0.12  # against stray colours; it turns into a reward for prompts that are colourful
    betas: tuple[float, float] = (0.7, 0.95)  # Adam's, with a short memory to suit a short run


@dataclass(frozen=True, kw_only=True)
class PublishedSettings(_Checked):
    """What FontCLIPstyler keeps of CLIPstyler. The defaults are the published values."""

    steps: int = _bounded(200, 1, math.inf, "Optimising steps")
    size: int = 512
    patches: int = _bounded(64, 1, 256, "Random patches in each step")
    patch_size: int = _bounded(128, 32, 256, "A patch's side, in pixels")
    perspective: float = 0.5
    learning_rate: float = 5e-4
    halve_every: int = 100
    patch_weight: float = _bounded(9000.0, 0, math.inf, "The weight of the patches' CLIP loss")
    tv_weight: float = _bounded(2e-3, 0, math.inf, "The weight of total variation")
    vgg: str = "vgg16"  # published with VGG-19, which has the same two layers
    exact_clip: bool = True  # float32 at 224 pixels; otherwise as the fast method runs it


@dataclass(frozen=True, kw_only=True)
class ClipstylerSettings(PublishedSettings):
    direction_weight: float = _bounded(500.0, 0, math.inf, "The weight of the whole picture's CLIP loss")
    content_weight: float = _bounded(150.0, 0, math.inf, "The weight of the VGG content loss")
    patch_floor: float = 0.7  # τ in eq. 3


@dataclass(frozen=True, kw_only=True)
class PaperSettings(PublishedSettings):
    """The paper gives no patch count, patch size, τ or unit of distance: docs/paper.md has the experiments."""

    steps: int = _bounded(500, 1, math.inf, "Optimising steps")
    patches: int = _bounded(8, 1, 256, "Random patches in each step")
    distance_weight: float = _bounded(100.0, 0, math.inf, "The weight of the Distance Transform loss")
    recon_weight: float = _bounded(150.0, 0, math.inf, "The weight of the background reconstruction loss")
    text_threshold: float | None = _bounded(None, 0, 2, "τ, the distance from the background at which a patch is text")
    distance_unit: float = _bounded(1 / 256, 1e-4, 1, "The length that counts as 1 in I_d, as a share of the side")


@dataclass(frozen=True, kw_only=True)
class GramSettings(_Checked):
    steps: int = _bounded(24, 1, math.inf, "Optimising steps for each glyph")
    side: int = 96  # pixels to a glyph's tile, as VGG sees it
    rate: float = 1.5  # in the full tile's pixels
    share: float = 1.4  # times the difference between the design and its match, since an outline can follow only part
    content_weight: float = 0.08


@dataclass(frozen=True, kw_only=True)
class CycleSettings(_Checked):
    """The rate, the betas and both weights are the paper's, and 1,500 steps are its shortest run."""

    steps: int = _bounded(1500, 1, math.inf, "Training steps")
    rate: float = 1e-4
    betas: tuple[float, float] = (0.5, 0.9)
    penalty_weight: float = 10
    cycle_weight: float = 10
    side: int = 64
    batch: int = 4
    transferred: int = 20  # glyphs from style transfer among the design's samples


FONT_METHODS = ("match", "nst", "cyclegan")  # the first is the default
MAX_SEED = 2**32 - 1
MIN_TITLE_WIDTH, TITLE_WIDTH, MAX_TITLE_WIDTH = 16, 2000, 10_000


def check_title_width(width: int) -> None:
    if not MIN_TITLE_WIDTH <= width <= MAX_TITLE_WIDTH:
        raise UserError(f"A title's width must be from {MIN_TITLE_WIDTH} to {MAX_TITLE_WIDTH} pixels.")


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise UserError(f"The seed must be from 0 to {MAX_SEED}.")


Settings = FastSettings | PaperSettings | ClipstylerSettings

QUALITIES = ("draft", "standard", "best")
_DRAFT: dict[str, Any] = {"size": 256, "exact_clip": False, "learning_rate": 2e-3}
_SLOWER: dict[str, Any] = {"pixel_rate": 0.15, "colour_rate": 0.12, "kernel_rate": 0.012, "head_rate": 0.03}
METHODS: dict[str, tuple[Settings, ...]] = {  # in the order of QUALITIES
    "fast": (FastSettings(steps=7, views=3), FastSettings(), FastSettings(steps=60, views=8, bare=4, **_SLOWER)),
    "paper": (PaperSettings(steps=230, patch_size=64, **_DRAFT), PaperSettings(), PaperSettings()),
    "clipstyler": (ClipstylerSettings(steps=150, patches=8, patch_size=64, **_DRAFT), *[ClipstylerSettings()] * 2),
}
DIALS = tuple(dial.name for dial in fields(Dials))
SLIDERS = {dial.name: dial for dial in fields(Dials) if dial.metadata}  # the dials that are numbers


def choose_settings(method: str, quality: str, **changes: Any) -> tuple[Settings, Dials]:
    """A method's settings at a quality, and the dials for its style, with `changes` made to either."""
    for kind, name, known in (("method", method, METHODS), ("quality", quality, QUALITIES)):
        if name not in known:
            raise UserError(f"There is no {kind} named {name}. Choose from {', '.join(known)}.")
    settings = METHODS[method][QUALITIES.index(quality)]
    dials = {name: changes.pop(name) for name in DIALS if name in changes and method == "fast"}
    if unknown := sorted(changes.keys() - vars(settings).keys()):
        raise UserError(f"The {method} method has no setting named {unknown[0].replace('_', ' ')}.")
    if method == "fast" and "steps" in changes:  # a count that was asked for is exact
        changes.setdefault("plain_share", 1)
    return replace(settings, **changes), Dials(**dials)
