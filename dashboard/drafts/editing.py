"""Setting and removing keys in a TOML text, and leaving the rest as its author wrote it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import tomlkit

from ...core.errors import InputError
from ...core.settings import parse_toml, slug
from ...sim.scenario.differences import Data
from .entries import KeyPath, KeySpan, entries, is_within

LONGEST_TEXT = 50_000


def plain(text: str) -> str:
    """With the line ends and spaces that `parse_toml` reads it with."""
    return re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")


def parsed(text: str) -> Data:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"That is over {LONGEST_TEXT:,} characters. Use a scenario file.")
    return parse_toml(text, None)


def value_at(data: Any, key: str) -> Any:
    """Under any spelling of the dotted key."""
    for part in key.split("."):
        table = data if isinstance(data, dict) else {}
        data = next((value for name, value in table.items() if slug(name) == slug(part)), None)
    return data


def edited(text: str, changes: Mapping[str, Any]) -> str:
    """`text` with each dotted key set, or removed if its value is None."""
    for key, value in changes.items():
        text = _with(plain(text), key.split("."), value)
    return text


def spelled(value: Any) -> str:
    if not isinstance(value, dict):
        return tomlkit.item(value).as_string()
    pairs = (f"{tomlkit.key(key).as_string()} = {spelled(item)}" for key, item in value.items())
    return f"{{ {', '.join(pairs)} }}"


def _with(text: str, parts: list[str], value: Any) -> str:
    wanted = _changed(parsed(text), parts, value)
    with suppress(InputError):
        patched = _patched(text, parts, value)
        if _filled(parsed(patched)) == _filled(wanted):
            return patched
    return tomlkit.dumps(wanted)  # no line can be added to an inline table, nor taken from one


def _patched(text: str, parts: list[str], value: Any) -> str:
    path, found = tuple(map(slug, parts)), entries(text)
    own = [entry for entry in found if is_within(entry.path, path)]
    if value is not None and own and own[0].path == path and own[0].kind != "heading":
        return text[: own[0].value_start] + spelled(value) + text[own[0].end :]
    for entry in reversed([entry for entry in own if entry.kind != "inner"]):
        text = text[: text.rfind("\n", 0, entry.start) + 1] + text[_next_line(text, entry) :]
    return text if value is None else _added(text, parts, value)


def _added(text: str, parts: list[str], value: Any) -> str:
    """Below the last line of the nearest table that it belongs in."""
    text += "\n" if text and not text.endswith("\n") else ""
    path, table = tuple(map(slug, parts)), ()
    ends: dict[KeyPath, int] = {table: 0}
    for entry in entries(text):
        table = entry.path if entry.kind == "heading" else table
        if entry.kind != "inner":
            ends[table] = _next_line(text, entry)
    nearest = max((table for table in ends if is_within(path, table)), key=len)
    line = f"{'.'.join(parts[len(nearest) :])} = {spelled(value)}\n"
    return text[: ends[nearest]] + line + text[ends[nearest] :]


def _next_line(text: str, entry: KeySpan) -> int:
    return text.find("\n", entry.end) + 1 or len(text)


def _changed(data: Data, parts: list[str], value: Any) -> Data:
    name = next((name for name in data if slug(name) == slug(parts[0])), parts[0])
    if parts[1:]:
        inner = data.get(name)
        if value is None and not isinstance(inner, dict):
            return data
        value = _changed(inner if isinstance(inner, dict) else {}, parts[1:], value)
    return {key: item for key, item in (data | {name: value}).items() if item is not None}


def _filled(data: Data) -> Data:
    """An empty table says nothing."""
    inner = {key: _filled(item) if isinstance(item, dict) else item for key, item in data.items()}
    return {key: item for key, item in inner.items() if item != {}}
