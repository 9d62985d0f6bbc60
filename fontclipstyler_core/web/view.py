"""All that a page shows, worked out from the one current document. The browser copies it onto its controls."""

import math
from typing import Any

import fontclipstyler_core as core
from fontclipstyler_core.document import geometry, texts
from fontclipstyler_core.document.blocks import Block, Keep, Look, Write
from fontclipstyler_core.document.document import Document
from fontclipstyler_core.editing.write.handles import handles
from fontclipstyler_core.imaging.colour import parse_colour
from fontclipstyler_core.settings import SHAPES, SLIDERS, Dials
from fontclipstyler_core.web import downloads, examples, limits
from fontclipstyler_core.web.actions import DIRECTIONS, Tab, words_of
from fontclipstyler_core.web.studio import Status, Studio
from fontclipstyler_core.web.wording import Wording

Controls = dict[str, dict[str, Any]]  # by name: any of value, text, html, hidden and disabled
READ_AHEAD = 30  # lines whose words label the list of blocks; reading more would hold up the page


def skeleton(_: Wording) -> str:
    """The page's HTML, before any view has been put on it."""
    names = [examples.name(index) for index in range(len(examples.PATHS))]
    return _.html(
        "studio.html",
        examples=names,
        presets=core.preset_names(),
        fonts=core.font_names(),
        dials=SLIDERS.values(),
        shapes=SHAPES,
        limits=limits,
    )


def view(tab: Tab, _: Wording) -> dict[str, Any]:
    studio = tab.studio
    revision, run, history = studio.revision, studio.run, studio.history  # in this order, so that no change is missed
    document = history.current
    picked = [block for number in tab.picked for block in document.blocks if block.number == number]
    streaming = bool(run and run.kind == "look")
    rendering = studio.renderer_for(document).render(document, painted=False)
    only = picked[0] if len(picked) == 1 else None
    frame = geometry.reading_frame(only.fate) if only and isinstance(only.fate, Write) else None
    return {
        "revision": revision,
        "running": run is not None,
        "photo": studio.sources[document.photo].token,
        "picture": studio.token_for(document),
        "streaming": streaming,
        "size": document.photo.size,
        "picked": [block.number for block in picked],
        "outlines": [
            {"number": block.number, "points": polygon.round(1).tolist()}
            for block in document.blocks
            for polygon in geometry.outlines(rendering, block)
        ],
        "handles": handles(frame) if frame else {},
        "notice": _.message(tab.notice),
        "focus": tab.focus,
        "controls": {
            "undo": {"disabled": not history.past},
            "redo": {"disabled": not history.future},
            "title": {"hidden": not document.title_width},
            "title-width": {"value": document.title_width or ""},
            "download-letters": {"disabled": not any(b.look or hasattr(b.fate, "text") for b in document.blocks)},
            **_blocks(tab, document, picked, _),
            **(_text(studio, document, only, _) if only else {}),
            **_look(tab, document, _),
            **_runs(studio, _),
        },
    }


def _blocks(tab: Tab, document: Document, picked: list[Block], _: Wording) -> Controls:
    chosen, chips, unread = tab.blocks(document), [], READ_AHEAD
    for block in document.blocks:
        unread -= len(block.lines)
        said = words_of(tab.studio, block) if unread >= 0 or block in picked else ""
        if not block.shows_text and unread >= 0:
            said = " ".join(tab.studio.renderer_for(document).old_rows(block))
        label = " ".join(said.split())[:40] or _("Text {}", block.number)
        chips.append(
            {"number": block.number, "label": label, "erased": not block.shows_text, "picked": block in picked}
        )
    return {
        "blocks": {"html": _.html("blocks.html", chips=chips, none_picked=not picked)},
        "pick-hint": {"hidden": bool(picked) or not chosen},
        "empty-hint": {"hidden": bool(chosen)},
        "text": {"hidden": len(picked) != 1},
        "erase": {
            "hidden": not any(block.shows_text for block in chosen),
            "text": _("Erase" if picked else "Erase all text"),
        },
        "restore": {"hidden": not any(block.lines and (block.fate != Keep() or block.look) for block in picked)},
        "join": {"hidden": not picked or len(document.blocks) < 2 or not all(block.lines for block in picked)},
        "split": {"hidden": len(picked) != 1 or len(picked[0].lines) < 2},
        "thickness": {"value": chosen[0].thickness if chosen else 0, "disabled": not chosen},
    }


def _text(studio: Studio, document: Document, block: Block, _: Wording) -> Controls:
    fate = block.fate
    font, colour = getattr(fate, "font", None), getattr(fate, "colour", None)
    controls: Controls = {
        "words": {"value": words_of(studio, block) if block.shows_text else ""},
        "unread": {"hidden": not texts.is_unread(studio.renderer_for(document), block)},
        "reads": {"value": block.reads or ""},
        "misread": {"hidden": not block.lines},
        "font": {"text": font.family if font else _("Match the photo" if block.lines else "Automatic")},
        "colour": {"value": "#" + bytes(parse_colour(colour or "gray")).hex()},
        "colour-code": {"value": colour or ""},
        "placing": {"hidden": not isinstance(fate, Write)},
    }
    if isinstance(fate, Write):
        frame = geometry.reading_frame(fate)
        controls |= {
            "direction": {"value": next(name for name, vertical in DIRECTIONS.items() if vertical is fate.vertical)},
            "place-size": {"value": round(100 * frame.box.height / max(document.photo.size), 1)},
            "place-turn": {"value": round(math.degrees(frame.box.angle))},
            "place-bend": {"value": round(math.degrees(frame.bend))},
        }
    return controls


def _look(tab: Tab, document: Document, _: Wording) -> Controls:
    studio, look, take = tab.studio, downloads.look_of(tab, document), downloads.take_of(tab, document)
    photo = studio.sources[document.photo].token
    takes = [each for each in studio.takes if isinstance(each.made, Look) or each.photo == photo]
    dials, tint = (look.style.dials, look.style.tint) if look else (Dials(), None)
    return {
        "takes": {"html": _.html("takes.html", takes=takes, current=take), "hidden": not takes},
        "dials": {"hidden": not look and not document.repainted},
        "look-name": {"text": (look.name if take else _(look.name)) if look else ""},
        "download-style": {"disabled": not look},
        "download-animation": {"disabled": not take},
        **{f"dial-{name}": {"value": getattr(dials, name), "disabled": not look} for name in SLIDERS},
        "shape": {"value": look.style.chosen_shape.name if look else "", "disabled": not look},
        "tint": {"value": "#{:02x}{:02x}{:02x}".format(*parse_colour(tint or "grey")), "disabled": not look},
        "tint-code": {"value": tint or "", "disabled": not look},
        **{
            f"preset-{name}": {"pressed": bool(look and not take and look.name == name.replace("-", " "))}
            for name in core.preset_names()
        },
        "reference": {"hidden": not studio.reference, "text": f"{studio.reference[0]} ✕" if studio.reference else ""},
    }


def _runs(studio: Studio, _: Wording) -> Controls:
    controls: Controls = {
        "own-fonts": {"html": _.html("fonts.html", fonts={token: font.family for token, font in studio.fonts.items()})},
        "design": {"hidden": not studio.design, "text": f"{studio.design[0]} ✕" if studio.design else ""},
        "like": {"disabled": bool(studio.design)},
        "sheet": {"html": _.html("sheet.html", token=studio.sheet[0]) if studio.sheet else ""},
        "font-made": {"hidden": not studio.made_font},
    }
    for kind in ("look", "font"):
        running = bool(studio.run and studio.run.kind == kind)
        controls |= {
            f"start-{kind}": {"disabled": studio.run is not None},
            f"stop-{kind}": {"hidden": not running},
            f"status-{kind}": {"html": status_html(studio.statuses.get(kind, Status()), _, running=running)},
        }
    return controls


def status_html(status: Status, _: Wording, *, running: bool = False) -> str:
    values = [_(value.words, *value.values) if isinstance(value, Status) else value for value in status.values]
    words = _.message(status.words) if status.failed else _(status.words, *values)
    losses = status.losses[:: len(status.losses) // 100 + 1] if running else ()
    low, high = min(losses, default=0), max(losses, default=0)
    curve = " ".join(f"{k / len(losses):.3f},{(high - loss) / (high - low or 1):.3f}" for k, loss in enumerate(losses))
    return _.html("status.html", words=words, status=status, running=running, curve=curve)
