"""Compare an old text with a new one, letter by letter."""

from collections.abc import Container
from dataclasses import dataclass
from difflib import SequenceMatcher

import regex
from more_itertools import split_before

from fontclipstyler_core.fonts.shaping import UNSPACED

# Where words are not spaced, each character is one.
WORD = regex.compile(rf"[{UNSPACED}ー]|[^\s{UNSPACED}ー]+")
Word = list[int]  # the indices of its characters


@dataclass(frozen=True)
class Differences:
    """Both go from an index in the new text to one in the old. Spaces are in neither."""

    kept: dict[int, int]  # the letters that have not changed
    models: dict[int, int]  # for every letter, the one whose colour, size and baseline it takes


def compare(old: str, new: str, breaks: Container[int] = ()) -> Differences:
    """`breaks` are where the old text changes colour, which may show a space that was not read."""
    before, after = ([list(range(*word.span())) for word in WORD.finditer(text)] for text in (old, new))
    found = Differences({}, {})
    matcher = SequenceMatcher(None, WORD.findall(old), WORD.findall(new), autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes() if before else ():
        was, now = before[start:end], after[new_start:new_end]
        if not was:  # added words are like the letter before them
            model = before[start - 1][-1] if start else before[0][0]
            found.models.update((index, model) for word in now for index in word)
            continue
        parts = [part for word in was for part in split_before(word, lambda index: index in breaks)]
        was = parts if len(was) != len(now) == len(parts) else was
        for number, word in enumerate(now):
            found.models.update(_models(old, new, was[number * len(was) // len(now)], word))
        pairs = zip(was, now, strict=True) if len(was) == len(now) else [(sum(was, []), sum(now, []))]
        for old_word, word in pairs:
            found.kept.update(_kept(old, new, old_word, word))
    return found


def _models(old: str, new: str, was: Word, now: Word) -> dict[int, int]:
    """Letters are paired from the start of the word, and digits from its end, as cents and units are."""
    models = {index: was[min(place, len(was) - 1)] for place, index in enumerate(now)}
    if digits := [index for index in was[::-1] if old[index].isdigit()]:
        new_digits = [index for index in now[::-1] if new[index].isdigit()]
        others = {old[index]: index for index in was if not old[index].isdigit()}
        models |= {index: others[new[index]] for index in now if new[index] in others}
        models |= {index: digits[min(place, len(digits) - 1)] for place, index in enumerate(new_digits)}
    return models


def _kept(old: str, new: str, was: Word, now: Word) -> dict[int, int]:
    """What is the same at either end, in the same place, or for three letters together. The rest is chance."""
    first, second = "".join(old[index] for index in was), "".join(new[index] for index in now)
    if len(first) == len(second):
        in_place = {j: i for i, j in zip(was, now, strict=True) if old[i] == new[j]}
        if 2 * len(in_place) >= len(first):
            return in_place
    most = min(len(first), len(second))
    head = next((k for k in range(most) if first[k] != second[k]), most)
    tail = next((k for k in range(most - head) if first[~k] != second[~k]), most - head)
    middle = SequenceMatcher(None, first[head : len(first) - tail], second[head : len(second) - tail], autojunk=False)
    blocks = [(head + i, head + j, size) for i, j, size in middle.get_matching_blocks() if size >= 3]
    blocks += [(0, 0, head), (len(first) - tail, len(second) - tail, tail)]
    return {now[j + k]: was[i + k] for i, j, size in blocks for k in range(size)}
