"""The fonts that come with the product, and those installed on this computer."""

import os
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import uharfbuzz as hb

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.files import WEIGHTS, AnyPath
from fontclipstyler_core.fonts.font import Font, read_font

# Packages, which requirements.txt pins. The first is the default; together they cover the common kinds of lettering.
SANS = (
    *("noto_sans", "arimo", "roboto", "archivo", "montserrat", "jost", "cabin", "overpass", "nunito", "oswald"),
    *("saira", "roboto_mono"),
)
SERIF_AND_SCRIPT = (
    *("noto_serif", "pt_serif", "libre_baskerville", "eb_garamond", "playfair_display", "roboto_slab", "cinzel"),
    *("marcellus", "lobster", "dancing_script", "caveat", "permanent_marker"),
)
OTHER_SCRIPTS = ("noto_sans_arabic", "noto_sans_devanagari", "noto_sans_thai", "heebo")
CJK = ("noto_cjk_sans_jp_regular", "noto_cjk_sans_jp_bold")
MINCHO = WEIGHTS / "fonts"  # no package holds one
WEIGHT_NAMES = {
    name: 100 * k
    for k, name in enumerate(
        ("thin", "extralight", "light", "regular", "medium", "semibold", "bold", "extrabold", "black"), 1
    )
}
SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")
FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    *(r"%WINDIR%\Fonts", r"%LOCALAPPDATA%\Microsoft\Windows\Fonts"),
)


def _fonts_in(folder: Path) -> Iterator[Font]:
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() in SUFFIXES[:3] and os.access(path, os.R_OK) and path.is_file():
            blob = hb.Blob.from_file_path(path)
            faces = (hb.Face(blob, index) for index in range(hb.Face(blob).count))
            yield from (Font.of(face) for face in faces if not face.has_color_png and not face.has_color_paint)


def _plainest_first(font: Font) -> tuple[bool, float, float]:
    slanted = any(font.shaper.get_style_value(tag) for tag in (hb.StyleTag.ITALIC, hb.StyleTag.SLANT_ANGLE))
    return slanted, abs(font.shaper.get_style_value(hb.StyleTag.WIDTH) - 100), abs(font.weight - 400)


def package_folder(name: str) -> Path:
    """Where a font package is installed. It is not imported, so none of its code runs."""
    return Path(str(distribution(name).locate_file(name)))


@cache
def _packaged(*folders: str | Path) -> list[Font]:
    paths = [folder if isinstance(folder, Path) else package_folder(folder) for folder in folders]
    fonts = [font for path in paths for font in sorted(_fonts_in(path), key=_plainest_first)]
    return [font.weighted(400) if font.weights[0] < font.weights[1] else font for font in fonts]


def _google(names: tuple[str, ...]) -> list[Font]:
    return _packaged(*(f"fontpkg_{name}" for name in names))


def japanese() -> list[Font]:
    """A gothic and a mincho, each regular and bold."""
    return _packaged(*CJK, MINCHO)


def by_design() -> tuple[list[Font], list[Font]]:
    """The bundled fonts that differ in more than slant: those for Latin, and those for other scripts."""
    upright = [font for font in _google(SANS) if not _plainest_first(font)[0]]
    return upright + _google(SERIF_AND_SCRIPT), _google(OTHER_SCRIPTS) + japanese()


def bundled() -> list[Font]:
    return _google(SANS) + _google(SERIF_AND_SCRIPT) + by_design()[1]


@cache
def installed() -> list[Font]:
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in FOLDERS)
    return sorted((font for folder in folders if folder.is_dir() for font in _fonts_in(folder)), key=_plainest_first)


def default_font() -> Font:
    return bundled()[0].weighted(700)


def plain_font(text: str, *, serif: bool) -> Font:
    """The default font, or a plain serif where one has the text's characters."""
    serifs = (font for font in bundled() if serif and font.family.startswith("Noto Serif"))
    return next((font for font in serifs if font.has(text.replace("\n", ""))), default_font())


def font_names() -> list[str]:
    """The families that `font_named` knows: the bundled ones first."""
    own = dict.fromkeys(font.family for font in bundled())
    return [*own, *sorted({font.family for font in installed()} - own.keys(), key=str.casefold)]


def font_named(name: str) -> Font:
    """By its family, perhaps with a weight such as "Bold", or by its full name. It is never taken for a path."""
    wanted = "".join(name.casefold().split())
    for fonts in (bundled, installed):
        for font in fonts():
            family, full = ("".join(words.casefold().split()) for words in (font.family, font.name))
            if wanted == family:
                return font
            weight = WEIGHT_NAMES.get(wanted.removeprefix(family), 0) if wanted.startswith(family) else 0
            if font.weights[0] <= weight <= font.weights[1] and weight:
                return font.weighted(weight)
            if wanted == full:
                return font
    examples = ", ".join(dict.fromkeys(font.family for font in bundled()[:9]))
    raise UserError(f"There is no font named {name}. Give a font file, or an installed font, such as {examples}.")


def open_font(source: AnyPath) -> Font:
    """A font from its file, or a bundled or installed one by its name."""
    is_file = os.path.isfile(source) or Path(source).suffix.lower() in SUFFIXES  # noqa: PTH113 - any text is allowed
    return read_font(source) if is_file else font_named(str(source))


def fallback_font(characters: str, weight: float) -> Font:
    """The font nearest in weight that has these characters, from the bundled ones if any has."""
    for fonts in (_plain_bundled, installed):
        if having := [font for font in fonts() if font.has(characters)]:
            family = [font for font in having if font.family == having[0].family]
            return min(family, key=lambda f: max(f.weights[0] - weight, weight - f.weights[1], 0)).weighted(weight)
    raise UserError(f"No font here has {named(characters)}. Leave it out, or give a font that has it.")


def named(characters: str) -> str:
    return f"the character {characters} ({' '.join(f'U+{ord(part):04X}' for part in characters)})"


def _plain_bundled() -> list[Font]:
    return sorted(bundled(), key=lambda font: not font.family.startswith(("Noto Sans", "Heebo")))
