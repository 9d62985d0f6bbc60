"""Cut Noto Serif CJK down to everyday Japanese, for the product to ship.

python -m training.make_mincho
"""

from fontTools import subset
from fontTools.ttLib import TTFont

from fontclipstyler_core.fonts.library import MINCHO
from training.typefaces import installed
from training.wording import common_characters, span

# JIS X 0208's symbols, kana and first level, and the everyday kanji that it leaves to the second.
CHARACTERS = span(0x20, 0x7E) + common_characters("euc_jp", 0xA1, 0xA5) + common_characters("euc_jp", 0xB0, 0xCF)
CHARACTERS += "曖彙鬱楷諧毀嗅惧憬錮傲刹拉恣摯羞箋踪緻嘲貪丼訃璧哺喩瘍辣籠珈琲饅餃～"


def main() -> None:
    for style in ("Regular", "Bold"):
        (typeface,) = installed(f"Noto Serif CJK JP:fullname=Noto Serif CJK JP{' Bold' * (style == 'Bold')}")
        font = TTFont(typeface.path, fontNumber=typeface.index, recalcTimestamp=False)
        cutter = subset.Subsetter(subset.Options(layout_features=["kern", "vert"], name_IDs=["*"], hinting=False))
        cutter.populate(text=CHARACTERS)
        cutter.subset(font)
        for record in font["name"].names:  # so that it is not taken for the whole font
            if record.nameID in (1, 3, 4, 6, 16):
                record.string = str(record).replace("CJK JP", "JP Everyday").replace("CJKjp", "JPEveryday")
        font.save(MINCHO / f"NotoSerifJP-{style}.otf")


if __name__ == "__main__":
    main()
