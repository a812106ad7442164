"""Scenarios as flat lists of settings, to show them and to see where two differ."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Data = dict[str, Any]

# These name a run, or are stated beside its results.
_IDENTITY = ("format_version", "name", "description", "seed")


class Difference(NamedTuple):
    """A side that lacks the setting has None."""

    key: str
    a: str | None
    b: str | None


def flatten(data: Data) -> dict[str, str]:
    """Each setting's text by its dotted key, spelled as `--set` takes it."""
    return dict(_leaves(data, ""))


def differences(a: Data, b: Data) -> list[Difference]:
    first, second = flatten(a), flatten(b)
    pairs = (Difference(key, first.get(key), second.get(key)) for key in first | second)
    return [pair for pair in pairs if pair.a != pair.b and pair.key not in _IDENTITY]


def _leaves(value: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves(item, f"{key}.{name}" if key else name)
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for number, item in enumerate(value, 1):
            yield from _leaves(item, f"{key}[{number}]")
    elif value not in ([], ""):
        yield key, _spell(value)


def _spell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_spell, value))
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
