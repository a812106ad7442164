"""The words of a story. They are data: a name in braces is replaced by a figure, and no more.

Words that are true of only some payments say which, by conditions. Each is a kind of step or a
circumstance, or "not" and one of those.
"""

import re
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import NamedTuple

from ...core.errors import suggest
from ...core.settings import read_toml, slug
from ...core.vocabulary import Category, Channel

_WORDS = read_toml(Path(__file__).with_name("narration.toml"))
_BLANK = re.compile(r"\$?\{([^{}]*)\}%?")  # a figure brings its own unit
_IF = re.compile(r"\s*\{\s*if\s([^{}]*)\}\s*", re.IGNORECASE)


class StepWords(NamedTuple):
    stage: str
    title: str
    text: str


KINDS = {
    kind: StepWords(stage, *words)
    for stage, kinds in _WORDS["steps"].items()
    for kind, words in kinds.items()
}
FIGURES: list[str] = _WORDS["figures"]
CIRCUMSTANCES: list[str] = _WORDS["circumstances"]
USUAL_QUESTIONS: list[dict[str, str]] = _WORDS["questions"]
GLOSSARY: dict[str, str] = _WORDS["glossary"]


def all_hold(conditions: Iterable[str], facts: Set[str]) -> bool:
    def holds(name: str) -> bool:
        is_denial = name.startswith("not-") and name not in KINDS
        return name.removeprefix("not-") not in facts if is_denial else name in facts

    return all(map(holds, conditions))


def usual_words(kind: str, facts: Set[str]) -> StepWords:
    for conditions, kinds in _WORDS["instead"].items():
        if kind in kinds and all_hold(_conditions(conditions), facts):
            return StepWords(KINDS[kind].stage, *kinds[kind])
    return KINDS[kind]


def if_true(template: str, facts: Set[str]) -> str:
    """The words after an opening `{if ...}`, or none if its conditions do not all hold."""
    if (opening := _IF.match(template)) is None:
        return template
    return template[opening.end() :] if all_hold(_conditions(opening[1]), facts) else ""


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


def check_narration(template: str) -> str:
    """A template that may open with conditions, which an extending file replaces with the words."""
    if (opening := _IF.match(template)) is None:
        return check_template(template)
    return (
        f"{{if {', '.join(_conditions(opening[1]))}}} {check_template(template[opening.end() :])}"
    )


def check_condition(typed: object) -> str:
    name, known = slug(typed), [*KINDS, *CIRCUMSTANCES, *Category.slugs(), *Channel.slugs()]
    if name not in known and name.removeprefix("not-") not in known:
        fix = suggest(name.removeprefix("not-"), known)
        raise ValueError(f'"{typed}" is not a kind of step or a circumstance. {fix}')
    return name


def check_kind(typed: object) -> str:
    if slug(typed) not in KINDS:
        raise ValueError(f'"{typed}" is not a kind of step. {suggest(slug(typed), KINDS)}')
    return slug(typed)


def _conditions(listed: str) -> list[str]:
    return [check_condition(name) for name in listed.split(",")]


def _name(typed: str) -> str:
    return slug(typed).replace("-", "_")
