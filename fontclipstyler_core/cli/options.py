"""The command's options."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import NoReturn

from fontclipstyler_core.settings import METHODS, QUALITIES, ClipstylerSettings, Dials, PaperSettings

# Each setting that has bounds is an option. Those left out keep the method's or the saved style's own value.
TUNABLE = {
    setting.name: setting
    for settings in (Dials, ClipstylerSettings, PaperSettings)
    for setting in fields(settings)
    if setting.metadata
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def line_numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected line numbers such as 1,3, not {text!r}") from None


def line_prompt(text: str) -> tuple[list[int], str]:
    numbers, _, prompt = text.partition("=")
    return line_numbers(numbers), prompt


def parser() -> argparse.ArgumentParser:
    root = _Parser(prog="fontclipstyler", description="Restyle the text in a photo from a prompt.")
    commands = root.add_subparsers(dest="command", required=True)

    app = commands.add_parser("app", help="open the page")
    app.add_argument("--host", help="the address to listen on (default: this computer only)")
    app.add_argument("--port", type=int)

    mask = commands.add_parser("mask", help="find the strokes of the text, and list its lines")
    _add_photo_options(mask)
    mask.add_argument("--numbered", metavar="FILE", help="also save a picture of the lines with their numbers")

    stylize = commands.add_parser("stylize", help="restyle the text")
    _add_photo_options(stylize)
    stylize.add_argument("--mask", type=Path, metavar="FILE", help="use these strokes, white on black")
    _add_look_options(stylize)
    return root


def _add_photo_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("photos", type=Path, nargs="+", metavar="PHOTO", help="photos, or folders of them")
    command.add_argument("-o", "--output", required=True, metavar="OUT", help="a file, or a folder for several results")
    command.add_argument("--lines", type=line_numbers, metavar="1,3", help="only these lines, counted from the top")
    command.add_argument("--thicken", type=float, default=0, metavar="-1..1", help="widen or thin the strokes")


def _add_look_options(command: argparse.ArgumentParser) -> None:
    look = command.add_argument_group("the look")
    look.add_argument("--prompt", action="append", default=[], help="what the letters are made of; one result for each")
    look.add_argument("--style", metavar="FILE_OR_PRESET", help="a saved style or a preset, in place of a prompt")
    look.add_argument("--reference", type=Path, metavar="PICTURE", help="a picture of the material")
    look.add_argument(
        "--line-prompt", type=line_prompt, action="append", default=[], metavar="2=P", help="for some lines"
    )
    look.add_argument("--method", choices=METHODS, default="fast")
    look.add_argument("--quality", choices=QUALITIES, default="standard")
    look.add_argument("--seed", type=int, default=0, metavar="N")
    look.add_argument(
        "--variants", type=int, default=1, metavar="N", help="results for each prompt, from successive seeds"
    )

    saved = command.add_argument_group("also save")
    saved.add_argument("--save-style", metavar="FILE", help="the style, to use again with --style")
    saved.add_argument("--layer", metavar="FILE", help="the styled letters alone, as a transparent PNG")
    saved.add_argument("--animation", metavar="FILE", help="the run, as a GIF or WebP")

    published = command.add_argument_group("for --method paper and clipstyler")
    published.add_argument("--vgg", choices=("vgg16", "vgg19"), help="vgg19 is the published network (default: vgg16)")
    for name, setting in TUNABLE.items():
        group = look if name == "steps" or hasattr(Dials, name) else published
        meaning, bounds = setting.metadata["meaning"], "{low:g}..{high:g}".format(**setting.metadata).replace("inf", "")
        group.add_argument(
            "--" + name.replace("_", "-"), type=int if setting.type is int else float, metavar=bounds, help=meaning
        )
