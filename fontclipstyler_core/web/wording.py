"""The page's words, in English or in Japanese. The English is in the code and the template; `ja.json` has the rest."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2

BROWSER_FILES = Path(__file__).with_name("browser")


@cache
def japanese() -> dict[str, str]:
    return json.loads(Path(__file__).with_name("ja.json").read_bytes())


@cache
def pattern_of(phrase: str) -> re.Pattern[str]:
    """Matches the phrase with a value in the place of each {}."""
    return re.compile("(.+?)".join(map(re.escape, phrase.split("{}"))))


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(loader=jinja2.FileSystemLoader(BROWSER_FILES), autoescape=True, trim_blocks=True)


@dataclass(frozen=True)
class Wording:
    language: str  # the browser's, such as "ja-JP"

    @property
    def is_japanese(self) -> bool:
        return self.language.lower().split("-")[0] == "ja"

    def __call__(self, english: str, *values: object) -> str:
        """A phrase, with a value for each {} in it."""
        words = japanese().get(english, english) if self.is_japanese else english
        return words.format(*values) if values else words

    def message(self, english: str) -> str:
        """An error's line, whose values are in it already. One that has no translation stays in English."""
        for phrase in sorted(japanese(), key=len, reverse=True) if self.is_japanese else ():
            if found := pattern_of(phrase).fullmatch(english[:1000]):
                return self(phrase, *found.groups())
        return english

    def html(self, template: str, **values: object) -> str:
        return _templates().get_template(template).render(_=self, **values)
