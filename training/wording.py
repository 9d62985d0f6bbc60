"""Made-up words in many scripts. MaskNet needs the shapes of writing, not its meaning."""

from dataclasses import dataclass

from numpy.random import Generator


def span(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


def common_characters(encoding: str, first_row: int, last_row: int) -> str:
    """Rows of a national standard, which list a language's everyday characters together."""
    cells = (bytes([row, cell]) for row in range(first_row, last_row + 1) for cell in range(0xA1, 0xFF))
    return "".join(cell.decode(encoding, "ignore") for cell in cells)


@dataclass(frozen=True)
class Script:
    language: str  # as fontconfig names it
    share: float  # of the training strips
    letters: str  # repeated in proportion to their use
    marks: str = ""  # vowel signs and tones, which follow a letter
    joined: bool = False  # needs shaping, so it cannot be spaced out or stacked
    square: bool = False  # often written downwards


HIRAGANA = span(0x3041, 0x3093)
KANA = HIRAGANA + span(0x30A1, 0x30F4) + "ーーー・!"
SCRIPTS = {
    "Latin": Script("en", 40, "eeeeeaaaattttooooiiiinnnsssrrrhhllddccuummffppggwwyybbvkxjqz" * 3 + "éèüöäñçå"),
    "Japanese": Script("ja", 19, KANA * 16 + common_characters("euc_jp", 0xB0, 0xCE), square=True),
    "Chinese": Script("zh-cn", 7, common_characters("gb2312", 0xB0, 0xD6), square=True),
    "Korean": Script("ko", 7, common_characters("euc_kr", 0xB0, 0xC8), square=True),
    "Cyrillic": Script("ru", 4, span(0x430, 0x44F) + "оеаинтё"),
    "Greek": Script("el", 1, span(0x3B1, 0x3C9) + "άέήό"),
    "Arabic": Script("ar", 11, span(0x627, 0x63A) + span(0x641, 0x64A) + "اااللموي", joined=True),
    "Hebrew": Script("he", 1, span(0x5D0, 0x5EA), joined=True),
    "Devanagari": Script("hi", 6, span(0x915, 0x928) + span(0x92A, 0x930) + "लवशसह", "ाािीुूेैों्", joined=True),
    "Bengali": Script("bn", 1, span(0x995, 0x9A8) + span(0x9AA, 0x9B0), "ািীুে্", joined=True),
    "Kannada": Script("kn", 1.5, span(0xC95, 0xCA8) + span(0xCAA, 0xCB0), "ಾಿುೆೊಂ್", joined=True),
    "Tamil": Script("ta", 0.5, "கஙசஞடணதநபமயரலவழளறன", "ாிீுெை்", joined=True),
    "Thai": Script("th", 6, span(0xE01, 0xE23) + "ลวสหอาาเแโไ", "ัิีึุู่้", joined=True),
}


def make_up_text(script: Script, length: int, rng: Generator) -> str:
    """About `length` letters, broken into words, with the case and punctuation of a sign."""

    def pick(characters: str) -> str:
        return characters[rng.integers(len(characters))]

    letters = "0123456789" if script.language == "en" and rng.random() < 0.1 else script.letters
    text = ""
    for position in range(length):
        text += pick(letters)
        if script.marks and rng.random() < 0.5:
            text += pick(script.marks)
        if position < length - 1 and rng.random() < (0.03 if script.square else 0.13):
            text += pick(".,:-'&!?/") if script.language == "en" and rng.random() < 0.3 else " "
    return (text.upper(), text.upper(), text.title(), text.title(), text)[rng.integers(5)]
