"""The command's options."""

import argparse
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from fontclipstyler_core.errors import UserError
from fontclipstyler_core.settings import (
    DIALS,
    FONT_METHODS,
    METHODS,
    QUALITIES,
    SHAPES,
    TITLE_WIDTH,
    ClipstylerSettings,
    Dials,
    PaperSettings,
)

# Each setting that has bounds is an option. Those left out keep the method's or the saved style's own value.
TUNABLE = {
    setting.name: setting
    for settings in (Dials, ClipstylerSettings, PaperSettings)
    for setting in fields(settings)
    if setting.metadata or settings is Dials
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def given(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those of these options that the user gave."""
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def refuse_unused(options: argparse.Namespace, names: Iterable[str], when: str) -> None:
    """An option that could do nothing is refused, so that no one believes that it acted."""
    for name in given(options, names):
        raise UserError(f"--{name.replace('_', '-')} cannot be used {when}.")


def line_numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected line numbers such as 1,3, not {text!r}") from None


def line_prompt(text: str) -> tuple[list[int], str]:
    numbers, _, prompt = text.partition("=")
    return line_numbers(numbers), prompt


def box(text: str) -> list[int]:
    try:
        x0, y0, x1, y1 = (round(float(number)) for number in text.split(","))
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"expected four numbers such as 40,30,400,120, not {text!r}") from None
    return [x0, y0, x1, y1]


def parser() -> argparse.ArgumentParser:
    root = _Parser(prog="fontclipstyler", description="Restyle, reword, erase or add the text in a photo.")
    commands = root.add_subparsers(dest="command", required=True)

    app = commands.add_parser("app", help="open the page")
    app.add_argument("--host", help="the address to listen on (default: this computer only)")
    app.add_argument("--port", type=int)

    mask = commands.add_parser("mask", help="find the strokes of the text, and list its lines")
    _add_photo_options(mask)
    mask.add_argument("--numbered", metavar="FILE", help="also save a picture of the lines with their numbers")

    read = commands.add_parser("read", help="save the blocks of text as JSON, to translate or correct")
    _add_photos(read)

    stylize = commands.add_parser("stylize", help="restyle the text")
    _add_photo_options(stylize)
    _add_look_options(stylize)

    erase = commands.add_parser("erase", help="remove the text")
    _add_photo_options(erase)

    replace = commands.add_parser("replace", help="reword the text in its own look")
    words = replace.add_mutually_exclusive_group(required=True)
    _add_text_options(replace, words)
    words.add_argument("--texts", type=Path, metavar="JSON", help="what `read` saved, with some texts changed")
    where = replace.add_mutually_exclusive_group()
    where.add_argument("--find", metavar="OLD", help="the words to replace (default: the largest line)")
    where.add_argument("--box", type=box, metavar="X0,Y0,X1,Y1", help="replace what is in this box")
    replace.add_argument("--line", type=int, metavar="N", help="only this line, as `mask` numbers them")
    replace.add_argument("--reads", metavar="OLD", help="what the box or the line says, if that cannot be read")
    for command in (read, stylize, erase, replace):
        command.add_argument("--mask", type=Path, metavar="FILE", help="use these strokes, white on black")

    write = commands.add_parser("write", help="add text")
    _add_text_options(write, write)
    where = write.add_mutually_exclusive_group(required=True)
    where.add_argument("--box", type=box, metavar="X0,Y0,X1,Y1", help="fill this box")
    where.add_argument("--along", type=Path, metavar="MASK", help="follow the white stroke in this picture")
    write.add_argument("--color", metavar="C", help="a name or #rrggbb (default: black or white)")
    write.add_argument("--vertical", action=argparse.BooleanOptionalAction, help="default: for Japanese in a tall box")

    title = commands.add_parser("title", help="make a title on a transparent ground, with no photo")
    title.add_argument("text", metavar="TEXT", help="in any script; it may have several lines")
    title.add_argument("-o", "--output", required=True, metavar="OUT")
    title.add_argument("--width", type=int, default=TITLE_WIDTH, metavar="PIXELS", help="default: %(default)s")
    title.add_argument("--save-project", metavar="FILE", help="also save the project, to open on the page")
    _add_new_text_look(title)

    render = commands.add_parser("render", help="make the picture of a saved project")
    render.add_argument("project", type=Path, metavar="PROJECT")
    render.add_argument("-o", "--output", required=True, metavar="OUT")
    for command in (stylize, erase, replace, write, render):
        saved = command.add_argument_group("also save")
        saved.add_argument("--layer", metavar="FILE", help="the new letters alone, as a transparent PNG")
        saved.add_argument("--save-project", metavar="FILE", help="the project, to open on the page or to render")

    _add_font_options(commands.add_parser("font", help="make a Japanese font in the design of a Latin one"))
    for command in commands.choices.values():
        command.add_argument("--device", metavar="NAME", help="cpu, cuda, cuda:N or mps (default: the fastest)")
    return root


def _add_text_options(command: argparse.ArgumentParser, words: Any) -> None:
    command.add_argument("photo", type=Path, metavar="PHOTO")
    command.add_argument("-o", "--output", required=True, metavar="OUT")
    words.add_argument(
        "--text", required=words is command, metavar="NEW", help="in any script; it may have several lines"
    )
    _add_new_text_look(command)


def _add_new_text_look(command: argparse.ArgumentParser) -> None:
    command.add_argument("--font", metavar="FILE_OR_NAME", help="a font file, or an installed font")
    look = command.add_argument_group("a style for the new text")
    source = look.add_mutually_exclusive_group()
    source.add_argument("--prompt", help="what its letters are made of")
    source.add_argument("--style", metavar="FILE_OR_PRESET", help="a saved style or a preset")
    source.add_argument("--texture", type=Path, metavar="PICTURE", help="your own picture as the material")
    _add_run_options(look)
    for name in DIALS:
        _add_setting(look, name)


def _add_font_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--like", required=True, metavar="FONT_OR_PHOTO", help="a font's file or name, or a photo")
    command.add_argument("--chars", required=True, metavar="TEXT", help="the characters that the font is to hold")
    command.add_argument("-o", "--output", required=True, metavar="OUT.ttf")
    command.add_argument("--method", choices=FONT_METHODS, default=FONT_METHODS[0])
    command.add_argument("--plain", metavar="FILE_OR_NAME", help="the Japanese font to start from")
    command.add_argument("--steps", type=int, metavar="N", help="of nst or cyclegan")
    command.add_argument("--seed", type=int, metavar="N", help="default: 0")
    command.add_argument("--sheet", metavar="FILE", help="also save a picture of the glyphs")


def _add_run_options(group: Any) -> None:
    group.add_argument("--quality", choices=QUALITIES, help="default: standard")
    group.add_argument("--seed", type=int, metavar="N", help="default: 0")


def _add_setting(group: Any, name: str) -> None:
    if name == "shape":
        group.add_argument("--shape", choices=SHAPES, metavar="NAME", help=", ".join(SHAPES))
        return
    if name == "tint":
        group.add_argument("--tint", metavar="COLOUR", help="a name or #rrggbb, which the letters then have exactly")
        return
    setting = TUNABLE[name]
    meaning, bounds = setting.metadata["meaning"], "{low:g}..{high:g}".format(**setting.metadata).replace("inf", "")
    kind = int if setting.type is int else float
    group.add_argument("--" + name.replace("_", "-"), type=kind, metavar=bounds, help=meaning)


def _add_photos(command: argparse.ArgumentParser) -> None:
    command.add_argument("photos", type=Path, nargs="+", metavar="PHOTO", help="photos, or folders of them")
    command.add_argument("-o", "--output", required=True, metavar="OUT", help="a file, or a folder for several results")


def _add_photo_options(command: argparse.ArgumentParser) -> None:
    _add_photos(command)
    command.add_argument("--lines", type=line_numbers, metavar="1,3", help="only these lines, counted from the top")
    command.add_argument("--thicken", type=float, metavar="-1..1", help="widen or thin the strokes")


def _add_look_options(command: argparse.ArgumentParser) -> None:
    look = command.add_argument_group("the look")
    look.add_argument("--prompt", action="append", help="what the letters are made of; one result for each")
    look.add_argument("--style", metavar="FILE_OR_PRESET", help="a saved style or a preset, in place of a prompt")
    look.add_argument("--texture", type=Path, metavar="PICTURE", help="your own picture as the material, as it is")
    look.add_argument("--reference", type=Path, metavar="PICTURE", help="a picture for CLIP to imitate")
    look.add_argument("--line-prompt", type=line_prompt, action="append", metavar="2=P", help="for some lines")
    look.add_argument("--method", choices=METHODS, default="fast")
    _add_run_options(look)
    look.add_argument("--variants", type=int, metavar="N", help="results for each prompt, from successive seeds")

    saved = command.add_argument_group("also save, from a run")
    saved.add_argument("--save-style", metavar="FILE", help="the style, to use again with --style")
    saved.add_argument("--animation", metavar="FILE", help="the run, as a GIF or WebP")

    published = command.add_argument_group("for --method paper and clipstyler")
    published.add_argument("--vgg", choices=("vgg16", "vgg19"), help="vgg19 is the published network (default: vgg16)")
    for name in TUNABLE:
        _add_setting(look if name == "steps" or name in DIALS else published, name)
