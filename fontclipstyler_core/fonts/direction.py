"""The order in which text of mixed direction is seen, by Unicode's bidirectional algorithm."""

import unicodedata
from collections.abc import Sequence

import regex
from bidi import get_display

# python-bidi gives reordered text, and no levels. So each cluster is tagged with its number, as two characters that
# the algorithm ignores. A tag moves with its letter, and is reversed if that runs leftwards.
BASE = 48
HIGH, LOW = 0xE0020, 0xE0020 + BASE
TAG = regex.compile(f"[{chr(HIGH)}-{chr(LOW + BASE - 1)}]{{2}}")
MARK = "\ufe00"  # ends the line, where a tag would otherwise be treated as trailing space


def visual_order(clusters: Sequence[str]) -> list[tuple[int, bool]]:
    """From the left: the index of each cluster of one line, and whether it is in a run from right to left."""
    tagged = "".join(
        _representative(cluster) + chr(HIGH + index // BASE) + chr(LOW + index % BASE)
        for index, cluster in enumerate(clusters)
    )
    order = []
    for tag in TAG.findall(get_display(tagged + MARK).replace(MARK, "")):
        high, low = sorted(map(ord, tag))
        order.append(((high - HIGH) * BASE + low - LOW, tag[0] > tag[1]))
    return order


def _representative(cluster: str) -> str:
    """The character that gives a cluster its direction. A lone mark counts as punctuation."""
    return "!" if unicodedata.bidirectional(cluster[0]) in ("NSM", "BN", "B", "S") else cluster[0]
