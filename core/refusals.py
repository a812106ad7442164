"""Why a setting's value is refused, with the value as it was typed and limits in its own units."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import PlainSerializer
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

LONGEST_ECHO = 60

_BOUNDS = {
    "less_than_equal": "{typed} is over the limit of {limit}.",
    "less_than": "must be less than {limit}, not {typed}.",
    "greater_than_equal": "must be at least {limit}, not {typed}.",
    "greater_than": "must be more than {limit}, not {typed}.",
}
# By the first word of pydantic's name for the error.
_KINDS = {
    "path": "the name of a file",
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "string": "text in quotes",
}


def refusal(error: ErrorDetails, place: str, field: FieldInfo | None) -> str:
    kind, value, rule = error["type"], error["input"], error.get("ctx", {})
    typed = _echo(value)
    match kind:
        case "missing":
            return "is missing. Add it."
        case "value_error":
            reason = str(rule["error"])
            return reason.replace(value, typed) if isinstance(value, str) and value else reason
        case "model_type" | "dict_type":
            table = re.sub(r"\[\d+]", "", place)
            heading = f"[[{table}]]" if place.endswith("]") else f"[{table}]"
            return f"is a table of settings. Write {heading} with its keys below."
        case "list_type" | "tuple_type":
            return f"is a list. Write its values in [brackets], or each table as [[{place}]]."
        case "too_short" | "string_too_short" if rule["min_length"] == 1:
            return "is empty. Fill it in or leave it out."
        case "too_long" | "string_too_long":
            size = f"{len(value):,} {'characters' if isinstance(value, str) else 'entries'}"
            return f"has {size}, which is over the limit of {rule['max_length']:,}."
        case _ if kind in _BOUNDS:
            (limit,) = rule.values()
            return _BOUNDS[kind].format(typed=typed, limit=_spell(limit, field))
        case _ if expected := _KINDS.get(kind.partition("_")[0]):
            return f"must be {expected}, not {typed}."
        case _:
            return re.sub(r"^\w+ should", "must", error["msg"]) + f", not {typed}."


def _echo(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f"{text[:LONGEST_ECHO]}…" if len(text) > LONGEST_ECHO else text or "empty"


def _spell(limit: Any, field: FieldInfo | None) -> str:
    """A limit is held as its value is, as in millionths. The field's type knows the spelling."""
    for mark in _marks(field.rebuild_annotation() if field else None):
        if isinstance(mark, PlainSerializer):
            return mark.func(limit)  # pyright: ignore[reportCallIssue]
    return f"{limit:,}".removesuffix(".0")


def _marks(annotation: Any) -> Iterator[Any]:
    for part in get_args(annotation):
        yield part
        yield from _marks(part)
