"""Break text into rows where Unicode's rules allow, with ICU's dictionaries for scripts that have no spaces."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from icu4py.breakers import LineBreaker

# Japanese and Korean break between phrases, not inside words. Other scripts follow their own rules in any locale.
RULES = "ja@lb=strict;lw=phrase"


def unbroken_pieces(text: str) -> list[str]:
    """What lies between one place where a row may end and the next, with any space that follows it."""
    return list(LineBreaker(text, RULES))


def share_out(text: str, lengths: Sequence[float]) -> list[str]:
    """One paragraph as a row for each length, in about their proportions. Rows left over at the end are empty."""
    breaks = list(accumulate(map(len, unbroken_pieces(text))))[:-1]
    wanted = np.cumsum(lengths)[:-1] / np.sum(lengths) * len(text)
    cuts = {breaks[int(np.abs(np.subtract(breaks, place)).argmin())] for place in wanted} if breaks else set()
    rows = [text[start:end].strip() for start, end in pairwise([0, *sorted(cuts), len(text)])]
    return rows + [""] * (len(lengths) - len(rows))


def wrapped(text: str, count: int) -> str:
    """One paragraph in up to `count` rows of about one length."""
    return "\n".join(filter(None, share_out(text, [1] * max(count, 1))))
