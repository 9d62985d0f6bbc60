"""All that the page can say is in `web/ja.json`, so that a Japanese visitor meets no English."""

import ast
import re
from pathlib import Path

import jinja2

from fontclipstyler_core.web import view
from fontclipstyler_core.web.wording import BROWSER_FILES, Wording, japanese, pattern_of

PACKAGE = Path(__file__).parents[1] / "fontclipstyler_core"
SPEAKERS = ("_", "Status", "UserError")  # each takes a phrase first


def phrases_in(node):
    """With a {} for each value."""
    match node:
        case ast.Constant(str(phrase)) if phrase:
            yield phrase
        case ast.JoinedStr(parts):
            yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)
        case ast.IfExp(_, first, second):
            yield from (*phrases_in(first), *phrases_in(second))


def spoken_by_python():
    for path in set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("cli/*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name(speaker), [words, *_]) if speaker in SPEAKERS:
                    yield from phrases_in(words)
                case ast.Assign([ast.Attribute(attr="notice")], words):
                    yield from phrases_in(words)


def spoken_by_templates():
    phrases = []

    class Listener(Wording):
        def __call__(self, english, *values):
            phrases.append(english)
            return english

    view.skeleton(Listener("en"))  # which names the presets, the tools and the dials
    for path in BROWSER_FILES.glob("*.html"):
        for call in jinja2.Environment().parse(path.read_text("utf-8")).find_all(jinja2.nodes.Call):
            match call:
                case jinja2.nodes.Call(node=jinja2.nodes.Name(name="_"), args=[jinja2.nodes.Const(value=words), *_]):
                    phrases.append(words)
    return phrases


def test_every_phrase_has_its_japanese_and_none_is_left_over():
    spoken = {*spoken_by_python(), *spoken_by_templates()}
    assert sorted(spoken - japanese().keys()) == []
    # An entry may also be a spoken phrase with one of its values written out.
    assert [key for key in japanese().keys() - spoken if not any(pattern_of(p).fullmatch(key) for p in spoken)] == []


def test_each_translation_is_japanese_and_holds_all_its_values():
    for english, words in japanese().items():
        values = [f"<{k}>" for k in range(english.count("{}"))]
        assert sorted(re.findall(r"<\d>", words.format(*values))) == values, english
        assert re.search("[ぁ-ヿ一-鿿]", words), english


def test_an_error_is_translated_round_its_values_by_the_closest_phrase():
    _ = Wording("ja-JP")
    assert _.message("Cannot read {a}.png: the file is damaged or incomplete.") == (
        "{a}.png を読み込めません。ファイルが壊れているか、途中で切れています。"
    )
    assert _.message("Quota exceeded") == "Quota exceeded"
    assert Wording("fr")("Text {}", 3) == "Text 3"
