"""Settings files: TOML in, checked models out, with every mistake reported together."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self, get_args, get_origin
from unicodedata import normalize

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from .errors import InputError, suggest
from .refusals import refusal
from .text import decode, read_bytes

FILE_LIMIT_BYTES = 2_000_000
NESTING_LIMIT = 12
PROBLEM_LIMIT = 25


class Settings(BaseModel):
    """A table of settings. A field's docstring is its entry in the reference."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        validate_by_name=True,
        serialize_by_alias=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
        # The file says `amount = "$5"` where the code says `amount_minor`.
        alias_generator=lambda name: re.sub(r"_(minor|micro|ppm)$", "", name),
    )

    @classmethod
    def check(cls, data: Mapping[str, Any], source: object = None) -> Self:
        """The settings that `data` describes, or an `InputError` with all that is wrong."""
        try:
            return cls.model_validate(tidy(cls, data))
        except ValidationError as error:
            errors = error.errors()
        problems = [_explain(cls, error) for error in errors[:PROBLEM_LIMIT]]
        if len(errors) > PROBLEM_LIMIT:
            problems.append(f"and {len(errors) - PROBLEM_LIMIT:,} more. Mend these first.")
        raise InputError(*problems, source=source)

    @classmethod
    def keys_by_name(cls) -> dict[str, FieldInfo]:
        """Each key as it is spelled in a file, with its field."""
        return {field.alias or name: field for name, field in cls.model_fields.items()}


def slug(text: object) -> str:
    """A name in the one spelling that is compared: "Visa Signature" is "visa-signature"."""
    return re.sub(r"[\s_-]+", "-", normalize("NFKC", str(text)).strip().lower())


def one_of(*names: str) -> BeforeValidator:
    """For `Annotated[str, one_of(...)]`: accepts these names in any letter case."""

    def choose(value: object) -> str:
        if slug(value) not in names:
            raise ValueError(f'"{value}" is not known. {suggest(slug(value), names)}')
        return slug(value)

    return BeforeValidator(choose)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(decode(read_bytes(path, FILE_LIMIT_BYTES), path), path)


def parse_toml(text: str, source: object) -> dict[str, Any]:
    lines = re.split(r"\r\n?|\n", text.replace("\N{NO-BREAK SPACE}", " "))  # as from a web page
    try:
        data = tomllib.loads("\n".join(lines) + "\n")
        too_deep = _depth(data) > NESTING_LIMIT
    except RecursionError:
        data, too_deep = {}, True
    except ValueError as error:
        raise InputError(_explain_syntax(str(error), lines), source=source) from None
    if too_deep:
        raise InputError(f"is nested more than {NESTING_LIMIT} levels deep.", source=source)
    return data


def tidy(annotation: Any, value: Any) -> Any:
    """`value` with its keys respelled as the settings spell them, whatever case was typed."""
    model = table_of(annotation)
    if isinstance(value, list):
        return [tidy(annotation, item) for item in value]
    if model is None or not isinstance(value, Mapping):
        return value
    if get_origin(annotation) is dict:
        return {name: tidy(model, item) for name, item in value.items()}
    known = {slug(key): (key, field.annotation) for key, field in model.keys_by_name().items()}
    tidied = {}
    for typed, item in value.items():
        key, inner = known.get(slug(typed), (typed, None))
        if key in tidied:
            raise InputError(f'"{key}" is set twice, in two spellings. Remove one.')
        tidied[key] = tidy(inner, item)
    return tidied


def table_of(annotation: Any) -> type[Settings] | None:
    """The table of settings that a field holds, alone or in a list or a mapping."""
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        return annotation
    return next(filter(None, map(table_of, get_args(annotation))), None)


def all_keys(model: type[Settings], prefix: str = "") -> Iterator[str]:
    """The dotted key of every setting and table."""
    for key, field in model.keys_by_name().items():
        yield prefix + key
        if inner := table_of(field.annotation):
            yield from all_keys(inner, f"{prefix}{key}.")


def _depth(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _explain_syntax(error: str, lines: list[str]) -> str:
    place = re.search(r" \(at line (\d+), column \d+\)", error)
    if not place or int(place[1]) > len(lines):
        return f"is not valid TOML: {error}. Look for an unclosed quote or bracket."
    line = lines[int(place[1]) - 1].strip()[:120]
    if re.search("[“”‘’]", line):
        fix = 'Use straight quotes (") in place of curly ones.'
    elif "overwrite" in error or "twice" in error:
        fix = "It is already set above. Keep one of the two."
    elif "\\" in line:
        fix = "Write a path with / in place of \\."
    elif pair := re.fullmatch(r"([\w.-]+)\s*[=:]\s*([^\"'\[{#]+?)\s*(#.*)?", line):
        value = pair[2].lower() if pair[2].lower() in ("true", "false") else f'"{pair[2]}"'
        fix = f"Write it as {pair[1]} = {value}."
    else:
        fix = f'{error[: place.start()]}. A line is key = "value", [table] or a # comment.'
    return f"line {place[1]}: cannot read `{line}`. {fix}"


def _explain(root: type[Settings], error: ErrorDetails) -> str:
    path = [part for part in error["loc"] if part != "[key]"]
    place = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in path).lstrip(".")
    if error["type"] == "extra_forbidden":
        problem = f"unknown key. {_suggest_key(root, path)}"
    else:
        problem = refusal(error, place, _field_at(root, path))
    return f"{place}: {problem}" if place else problem


def _field_at(model: type[Settings], path: list[int | str]) -> FieldInfo | None:
    """The last field on `path`, which may also hold positions in lists and names in mappings."""
    found = None
    for part in path:
        if field := model.keys_by_name().get(str(part)):
            found, model = field, table_of(field.annotation) or model
    return found


def _suggest_key(root: type[Settings], path: list[int | str]) -> str:
    table = _field_at(root, path[:-1])
    model = (table and table_of(table.annotation)) or root
    typed = str(path[-1])
    if len(path) > 1 and typed.lower() in ("extends", *root.keys_by_name()):
        return f'Did you mean "{typed.lower()}"? In a file, it goes above the first [table].'
    if "." in typed:
        return "Write a dotted key without quotes."
    for key in sorted(all_keys(root), key=len):  # in the wrong table, or with "_" for its dot
        if slug(typed) in (slug(key.rpartition(".")[2]), slug(key.replace(".", "-"))):
            return f'Did you mean "{key}"?'
    return suggest(typed, model.keys_by_name())
