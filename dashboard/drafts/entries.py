"""Where each key stands in a TOML text, which `tomllib` does not tell."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from ...core.settings import slug

# A key's parts, as `slug` spells them. The items of a list count from "1".
KeyPath = tuple[str, ...]

_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:\\.|[^"\\])*"'
    r"|'[^']*'|#[^\n]*|[\[\]{}=,\n]|[^\s\[\]{}=,#\"']+",
    re.DOTALL,
)


@dataclass(frozen=True)
class KeySpan:
    """A [heading], a `key = value` line, or what is inside a list or an inline table."""

    kind: Literal["heading", "line", "inner"]
    path: KeyPath
    start: int
    value_start: int
    end: int


def entries(text: str) -> list[KeySpan]:
    """Of valid TOML, in the order in which they are written."""
    return sorted(_Scanner(text).scan(), key=lambda entry: entry.start)


def is_within(path: KeyPath, table: KeyPath) -> bool:
    return path[: len(table)] == table


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        tokens = [token for token in _TOKEN.finditer(text + "\n") if token[0][0] != "#"]
        self._tokens = tokens[::-1]
        self._found: list[KeySpan] = []
        self._lengths: Counter[KeyPath] = Counter()  # of each list of [[tables]] so far

    def scan(self) -> list[KeySpan]:
        table: KeyPath = ()
        while self._skip("\n"):
            if self._tokens[-1][0] == "[":
                table = self._heading()
            else:
                self._pair("line", table)
        return self._found

    def _skip(self, marks: str) -> str:
        """The next token that is none of these, if any is left."""
        while self._tokens and self._tokens[-1][0] in marks:
            self._tokens.pop()
        return self._tokens[-1][0] if self._tokens else ""

    def _take_until(self, marks: str) -> tuple[int, int]:
        start = end = self._tokens[-1].start()
        while self._tokens[-1][0] not in marks:
            end = self._tokens.pop().end()
        return start, end

    def _heading(self) -> KeyPath:
        start, end = self._take_until("\n")
        written = self._text[start:end]
        *outer, last = _parts(written.strip("[]"))
        path: KeyPath = ()
        for part in outer:
            path += (part,)
            path += (str(self._lengths[path]),) if self._lengths[path] else ()
        path += (last,)
        if written.startswith("[["):
            self._lengths[path] += 1
            path += (str(self._lengths[path]),)
        self._found.append(KeySpan("heading", path, start, end, end))
        return path

    def _pair(self, kind: Literal["line", "inner"], table: KeyPath) -> None:
        start, end = self._take_until("=")
        self._tokens.pop()
        path = table + _parts(self._text[start:end])
        self._found.append(KeySpan(kind, path, start, *self._value(path)))

    def _value(self, path: KeyPath) -> tuple[int, int]:
        if self._tokens[-1][0] not in "[{":
            return self._take_until("\n,]}")
        opening, number = self._tokens.pop(), 0
        while self._skip("\n,") not in "]}":
            if opening[0] == "{":
                self._pair("inner", path)
            else:
                item = (*path, str(number := number + 1))
                start, end = self._value(item)
                self._found.append(KeySpan("inner", item, start, start, end))
        return opening.start(), self._tokens.pop().end()


def _parts(key: str) -> KeyPath:
    parts, table = [], tomllib.loads(f"{key} = 0")
    while isinstance(table, dict):
        ((part, table),) = table.items()
        parts.append(slug(part))
    return tuple(parts)
