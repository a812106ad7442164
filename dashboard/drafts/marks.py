"""The line of a scenario's text that each of its problems is about."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ...core.errors import InputError
from ...core.settings import slug
from .editing import parsed
from .entries import KeyPath, KeySpan, entries, is_within

_KEY = r"[a-z_]+(?:\.\w+|\[\d+])*"


@dataclass(frozen=True)
class Mark:
    line: int | None  # from 1, unless it is about no one line
    problem: str


def marks(text: str, problems: Iterable[str]) -> list[Mark]:
    """From the top of the text down."""
    try:
        parsed(text)
    except InputError:
        return [_of_syntax(text, problem) for problem in problems]
    found = entries(text)
    # The checks that span tables come as one problem, in which each begins with its key.
    apart = (each for problem in problems for each in re.split(rf"(?<=[.?]) (?={_KEY}: )", problem))
    placed = [Mark(_line(text, found, problem), problem) for problem in apart]
    return sorted(placed, key=lambda mark: mark.line or 0)


def _of_syntax(text: str, problem: str) -> Mark:
    if place := re.match(r"line (\d+): c", problem):
        return Mark(int(place[1]), f"C{problem[place.end() :]}")
    if problem.startswith("is not valid"):  # the text ended inside a quote or a bracket
        return Mark(text.rstrip().count("\n") + 1, f"This {problem}")
    return Mark(None, problem)


def _line(text: str, found: list[KeySpan], problem: str) -> int | None:
    place, _, rest = problem.partition(": ")
    path = _path(place)
    if number := re.match(r"number (\d+) ", rest):
        path += (number[1], "start")
    elif inner := re.match(rf"({_KEY}): ", rest):
        path += _path(inner[1])
    quoted = [slug(word) for word in re.findall(r'"([^"]+)"', problem)[:1]]

    def holds_the_word(entry: KeySpan) -> bool:
        return slug(text[entry.value_start : entry.end].strip("\"'")) in quoted

    # Failing its own key, the table that lacks the key, or else a key that it speaks of.
    mentioned = [_path(key) for key in re.findall(_KEY, problem)]
    tables = [path[:depth] for depth in range(len(path), 0, -1)]
    choices = [[entry for entry in found if is_within(entry.path, table)] for table in tables]
    choices += [[entry for entry in found if entry.path == key] for key in mentioned]
    choices += [[*filter(holds_the_word, found)]]
    if not (near := next(filter(None, choices), None)):
        return None
    return text.count("\n", 0, next(filter(holds_the_word, near), near[0]).start) + 1


def _path(key: str) -> KeyPath:
    return tuple(map(slug, re.findall(r"[^.\[\]]+", key)))
