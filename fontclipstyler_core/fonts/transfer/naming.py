"""A made font's names and notices. It derives from its sources, and the Open Font License sets terms for that."""

import hashlib
import re
from collections.abc import Sequence

import uharfbuzz as hb

from fontclipstyler_core.fonts.font import Font
from fontclipstyler_core.fonts.library import MINCHO

NAME = hb.OTNameIdPredefined
RESERVATION = re.compile(r"Reserved\s+Font\s+Names?\s*:?\s*([^\n]*?)(?:\.(?:\s|$)|\n|$)", re.IGNORECASE)
OFL_ADDRESS = "https://openfontlicense.org"
LONGEST = 22  # characters of the user's name, so that the family fits the 31 that older programs allow


def name_table(wanted: str, sources: Sequence[Font], outlines: bytes) -> dict[str, str]:
    """fontTools' names for a font that the user calls `wanted`.

    The family ends in a code made from that name and the outlines, so that any two fonts can be installed together.
    """
    code = hashlib.sha256(wanted.encode(errors="replace") + outlines).hexdigest()[:6].upper()
    own = _without_reserved(wanted, sources)[:LONGEST].strip() or "Lettering"
    postscript = f"{re.sub('[^A-Za-z0-9]', '', own) or 'Lettering'}{code}-Regular"
    return {
        "familyName": f"{own} {code}",
        "styleName": "Regular",
        "fullName": f"{own} {code}",
        "psName": postscript,
        "uniqueFontIdentifier": postscript,
        "version": "Version 1.000",
        "description": f"A modified version of {' and '.join(font.family for font in sources)}.",
        "copyright": "\n".join(_entries(sources, NAME.COPYRIGHT)),
        **_licence(sources),
    }


def _entries(sources: Sequence[Font], *names: hb.OTNameIdPredefined) -> list[str]:
    return list(dict.fromkeys(filter(None, (font.face.get_name(name) for font in sources for name in names))))


def _without_reserved(wanted: str, sources: Sequence[Font]) -> str:
    """Not every font's file says which names it reserves, so the sources' own are always left out."""
    notices = "\n".join(_entries(sources, NAME.COPYRIGHT, NAME.LICENSE))
    listed = [name for names in RESERVATION.findall(notices) for name in re.split(r",|\band\b", names)]
    families = [font.family for font in sources]
    names = [re.findall(r"[^\W_]+", name) for name in (*listed, *families, *(family.split()[0] for family in families))]
    for words in sorted(filter(None, names), key=len, reverse=True):
        pattern = r"[\W_]*".join(words)
        wanted = re.sub(pattern if len(pattern) > 3 else rf"\b{pattern}\b", " ", wanted, flags=re.IGNORECASE)
    wanted = " ".join(re.findall(r"[^\W_]+", wanted))
    return "" if wanted.lower() == "jp" else wanted


def _licence(sources: Sequence[Font]) -> dict[str, str]:
    """The sources' own terms and, if one is under the OFL, its whole text, which must travel with every copy."""
    terms, addresses = _entries(sources, NAME.LICENSE), _entries(sources, NAME.LICENSE_URL)
    if not any("open font licen" in text.lower() for text in terms):
        return {"licenseDescription": "\n\n".join(terms), "licenseInfoURL": " ".join(addresses)}
    text = (MINCHO / "OFL.md").read_text("utf-8")
    whole = text[text.index("This Font Software is licensed") :]
    others = [each for each in terms if not each.startswith("This Font Software is licensed under the SIL")]
    return {
        "licenseDescription": "\n\n".join([whole, *(each[:8000] for each in others)]),
        "licenseInfoURL": OFL_ADDRESS,
    }
