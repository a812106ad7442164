"""The words of a story. They are data: a name in braces is replaced by a figure, and no more."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ...core.errors import suggest
from ...core.settings import read_toml, slug

_WORDS = read_toml(Path(__file__).with_name("narration.toml"))
_BLANK = re.compile(r"\$?\{([^{}]*)\}%?")  # a figure brings its own unit


class Script(NamedTuple):
    stage: str
    title: str
    text: str


KINDS = {
    kind: Script(stage, *words)
    for stage, kinds in _WORDS["steps"].items()
    for kind, words in kinds.items()
}
FIGURES: list[str] = _WORDS["figures"]
USUAL_QUESTIONS: list[dict[str, str]] = _WORDS["questions"]
GLOSSARY: dict[str, str] = _WORDS["glossary"]


def fill(template: str, figures: Mapping[str, str]) -> str:
    def figure(blank: re.Match[str]) -> str:
        text, before = figures[_name(blank[1])], template[: blank.start()].rstrip()
        return text[:1].upper() + text[1:] if before[-1:] in ("", ".", "?") else text

    return _BLANK.sub(figure, template)


def check_template(template: str) -> str:
    for typed in _BLANK.findall(template):
        if _name(typed) not in FIGURES:
            raise ValueError(f"{{{typed}}} is not a figure. {suggest(_name(typed), FIGURES)}")
    if re.search("[{}]", _BLANK.sub("", template)):
        raise ValueError("has a brace with no partner. Write a figure like {amount}.")
    return " ".join(template.split())


def check_kind(typed: object) -> str:
    if slug(typed) not in KINDS:
        raise ValueError(f'"{typed}" is not a kind of step. {suggest(slug(typed), KINDS)}')
    return slug(typed)


def _name(typed: str) -> str:
    return slug(typed).replace("-", "_")
