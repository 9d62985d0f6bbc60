"""Cut the EDICT dictionary down to the glossary that Japanese prompts are read with.

python -m training.make_glossary /usr/share/edict/edict
"""

import argparse
import lzma
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from fontclipstyler_core.styling.prompts.japanese import GLOSSARY, LONGEST_WORD, Kind

# A word keeps one meaning, its commonest. But 金 is money before it is gold, and letters are made of the second.
MATERIALS = re.compile(
    "gold|silver|copper|iron|steel|wood|stone|rock|glass|paper|cloth|silk|fur|leather|skin|feather|rose|leaf|"
    "leopard|tiger|bread|sugar|candy|ice|snow|fire|sand|clay|rust|rubber|thread|rope|vine|fluffy|shell|bark"
)
UNWANTED = re.compile(r"\((arch|obs|obsc|ok|oK|ik|iK|vulg|X|derog|sl|shogi)\)")


def read_entry(line: str) -> Iterator[tuple[str, Kind, str, int]]:
    """Each spelling, without the ending that inflects, with a meaning and its rank."""
    head, _, body = line.partition(" /")
    spelling, _, reading = head.rstrip("]").partition(" [")
    parts = set(re.split("[(), ]+", " ".join(re.findall(r"\([a-z0-9,-]+\)", body.split("/")[0]))))
    if any(part.startswith(("v1", "v5")) for part in parts):
        kind = Kind.VERB
    elif "adj-i" in parts:
        kind = Kind.ADJECTIVE
    elif parts & {"n", "adj-no", "adj-na", "adv", "adv-to"}:
        kind = Kind.NOUN
    else:
        return
    senses = [gloss for k, gloss in enumerate(body.split("/")) if k == 0 or "(2)" in gloss]
    for rank, sense in enumerate(senses):
        meaning = " ".join(re.sub(r"\([^()]*(\([^()]*\)[^()]*)*\)", " ", sense).lower().split())
        meaning = meaning.removeprefix("to ") if kind is Kind.VERB else meaning
        if UNWANTED.search(sense) or not re.fullmatch(r"[a-z'-]+( [a-z'-]+){0,2}", meaning):
            continue
        common = "(P)" in body
        in_kana = "(uk)" in body  # "usually kana", and then as often in katakana
        katakana = "".join(chr(ord(letter) + 0x60) for letter in reading if "ぁ" <= letter <= "ゖ")
        for written in (spelling, reading * (common or in_kana), katakana * in_kana):
            stem = written if kind is Kind.NOUN else written[:-1]
            if 0 < len(stem) <= LONGEST_WORD:
                yield stem, kind, meaning, rank + 2 * (not common) + (written != spelling and not in_kana)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("edict", type=Path, help="from Debian's edict package")
    meanings = defaultdict(list)
    for line in parser.parse_args().edict.read_text("euc_jp", "ignore").splitlines()[1:]:
        for stem, kind, meaning, rank in read_entry(line):
            meanings[kind + stem].append((rank, meaning))
    rows = []
    for word, ranked in sorted(meanings.items()):
        _, meaning = min(ranked, key=lambda pair: pair[0] - 2.5 * bool(MATERIALS.fullmatch(pair[1])))
        rows.append(f"{word}\t{meaning}")
    GLOSSARY.write_bytes(lzma.compress("\n".join(rows).encode()))


if __name__ == "__main__":
    main()
