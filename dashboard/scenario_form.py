"""Changes to a scenario that are typed in a box, one a line as `--set` takes them."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

import dash_mantine_components as dmc

from ..core.errors import InputError
from ..core.settings import parse_toml, slug
from ..sim.scenario.files import load_scenario, override, parse_overrides
from ..sim.scenario.schema import Scenario
from . import kit
from .drafts.editing import value_at
from .drafts.loading import FILE_KEYS

LONGEST_TEXT = 20_000


def settings_box(name: str, label: str, example: str, text: str = "") -> kit.Node:
    """For any settings, which `typed_changes` reads."""
    return dmc.Textarea(
        id=name,
        label=label,
        description="One setting a line, or tables from a scenario file",
        placeholder=example,
        value=text,
        autosize=True,
        minRows=2,
        spellCheck=False,
    )


def typed_changes(text: str | None) -> dict[str, Any]:
    """Lines of `key = value` as `--set` takes them, and then any tables as a file has them."""
    if len(text := text or "") > LONGEST_TEXT:
        raise InputError(f"That is over {LONGEST_TEXT:,} characters. Use a scenario file.")
    lines = [line.strip() for line in text.splitlines()]
    loose = list(takewhile(lambda line: not line.startswith("["), lines))
    tables = parse_toml("\n" * len(loose) + "\n".join(lines[len(loose) :]), None)
    pairs = parse_overrides(line for line in loose if line and not line.startswith("#"))
    return dict([*pairs, *_dotted(tables)])


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def changed(scenario: Scenario, boxes: Mapping[str, str | None]) -> Scenario:
    """`scenario` with each box's text, by the box's label, with which its problems then begin."""
    changes, tables = {}, {}
    for label, text in boxes.items():
        typed = _read_box(label, text)
        changes |= typed
        tables |= {_table_of(key): label for key in typed}
    try:
        return load_scenario(scenario, overrides=changes)
    except InputError as error:
        problems = [problem.partition(" changed: ")[2] or problem for problem in error.problems]
    raise InputError(
        *(f"{tables[_table_of(p)]}: {p}" if _table_of(p) in tables else p for p in problems)
    )


def _read_box(label: str, text: str | None) -> dict[str, Any]:
    """No change from a browser may name a file for the server to open."""
    try:
        changes = typed_changes(text)
        tables = [override({}, key, value) for key, value in changes.items()]
        for key, instead in FILE_KEYS.items():
            if any(value_at(table, key) is not None for table in tables):
                raise InputError(f"{key}: cannot be set here. {instead}")
    except InputError as error:
        raise error.within(label) from None
    return changes


def _table_of(place: str) -> str:
    return slug(re.split(r"[.\[:]", place)[0])
