"""Write the reference pages that come from the code: `python docs/make_reference.py`."""

import inspect
import json
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any, get_origin

from typer.main import get_command

from fourparty.cli.main import app
from fourparty.core.settings import Settings, table_of
from fourparty.sim import Scenario
from fourparty.sim.store.schema import Words
from fourparty.sim.store.tables import TABLES

DOCS = Path(__file__).parent
_MANUAL = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
EXAMPLES = "".join(re.findall(r"```python(.*?)```", _MANUAL, re.DOTALL))
PUBLIC = ("sim", "sim.economics", "sim.lessons", "sim.report", "fees", "fraud")


def cell(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", r"\|")


def meaning(model: type[Settings], name: str) -> str:
    """A setting that only changes its parent's default keeps its parent's description."""
    fields = (getattr(kind, "model_fields", {}).get(name) for kind in model.__mro__)
    return cell(next((field.description for field in fields if field and field.description), ""))


def default(model: type[Settings], name: str, key: str) -> str:
    if model.model_fields[name].is_required():
        return "required"
    value = model.model_construct().model_dump(mode="json", include={name})[key]
    return "" if value in (None, "", [], {}) else f"`{json.dumps(value, ensure_ascii=False)}`"


def settings_tables(
    model: type[Settings], path: str, about: str, seen: dict[type, str], heading: str = ""
) -> Iterator[str]:
    yield from (f"## {heading or 'Top level'}", "")
    if about:
        yield from (about, "")
    if model in seen:
        yield from (f"It takes the keys of {seen[model]}.", "")
        return
    seen[model] = heading
    keys = dict(zip(model.model_fields, model.keys_by_name(), strict=True))
    if (parent := model.__base__) in seen and not vars(model)["__annotations__"].keys() & {
        *parent.model_fields
    }:
        yield from (f"It takes the keys of {seen[parent]}, and these.", "")
        keys = {name: key for name, key in keys.items() if name not in parent.model_fields}
    tables = {name: table_of(model.model_fields[name].annotation) for name in keys}
    yield from ("| Key | Default | Meaning |", "|---|---|---|")
    for name, key in keys.items():
        if not tables[name]:
            yield f"| `{key}` | {default(model, name, key)} | {meaning(model, name)} |"
    yield ""
    for name, inner in tables.items():
        if inner:
            holder = get_origin(model.model_fields[name].annotation)
            key = path + keys[name] + (".NAME" if holder is dict else "")
            title = f"`[[{key}]]`" if holder in (list, tuple) else f"`[{key}]`"
            yield from settings_tables(inner, f"{key}.", meaning(model, name), seen, title)


def settings_page() -> Iterator[str]:
    yield from ("# Scenario settings", "")
    yield "Every key of a [scenario file](scenarios.md), generated from the schema. A default is an"
    yield from ("assumption unless it is marked otherwise.", "")
    yield from settings_tables(Scenario, "", "", {})


def command_sections(command: Any, name: str) -> Iterator[str]:
    if inner := getattr(command, "commands", None):
        for word, each in inner.items():
            yield from command_sections(each, f"{name} {word}")
        return
    yield from (f"## {name}", "", cell(command.help), "")
    yield from ("| Takes | Default | Meaning |", "|---|---|---|")
    for param in command.params:
        word = param.opts[0] if param.param_type_name == "option" else param.name.upper()
        given = "" if param.default in (None, False) else f"`{param.default}`"
        yield f"| `{word}` | {'required' if param.required else given} | {cell(param.help)} |"
    yield ""


def commands_page() -> Iterator[str]:
    yield "# Commands\n"
    yield "Generated from the command line's own help. The exit status is 0 when done, 1 for a"
    yield "failed run or audit, and 2 for bad input. With `--json`, standard output holds one JSON"
    yield "document and nothing else, and money in it is a decimal string in major units.\n"
    yield from command_sections(get_command(app), "fourparty")


def tables_page() -> Iterator[str]:
    yield "# A run's tables\n"
    yield "Every column in a [run folder](run-folder.md), generated from the schema.\n"
    for name, schema in TABLES.items():
        yield from (f"## {name}.parquet", "", f"A row is {schema.row}.", "")
        yield from ("| Column | Meaning |", "|---|---|")
        for key, column in schema.columns.items():
            choices = column.type.choices if isinstance(column.type, Words) else ()
            listed = ", ".join(f"`{choice}`" for choice in choices) if len(choices) < 9 else ""
            yield f"| `{key}` | {column.meaning}{f': {listed}' if listed else ''} |"
        yield ""


def usage(name: str, thing: Any) -> str:
    """How it is called or, for a result, its fields."""
    if isinstance(thing, type) and issubclass(thing, Enum | Settings | Exception):
        return name
    if is_dataclass(thing):
        return f"{name}: {', '.join(field.name for field in fields(thing))}"
    if not inspect.isfunction(thing) and not isinstance(thing, type | MethodType):
        return name

    def shown(each: inspect.Parameter) -> inspect.Parameter:
        plain = each.default is each.empty or type(each.default) in (str, int, bool, type(None))
        default = each.default if plain or each.default == () else ...
        return each.replace(annotation=each.empty, default=default)

    taken = [shown(p) for p in inspect.signature(thing).parameters.values() if p.name != "self"]
    return f"{name}{inspect.Signature(taken)}".replace("Ellipsis", "…")


def entries(name: str, thing: Any) -> Iterator[str]:
    """A name, and then those of its members that the manual's examples use."""
    yield f"| `{usage(name, thing)}` | {cell(thing.__doc__) if callable(thing) else 'A list'} |"
    for member, found in vars(thing).items() if isinstance(thing, type) else ():
        is_code = isinstance(found, FunctionType | classmethod | property | cached_property)
        if is_code and found.__doc__ and re.search(rf"\.{member}\b", EXAMPLES):
            called = usage(f"{name}.{member}", getattr(thing, member))
            yield f"| `{called}` | {cell(found.__doc__)} |"


def python_page() -> Iterator[str]:
    yield "# Python names\n"
    yield "The public names, generated from the code. Any other may change between releases."
    yield "Bad input raises `fourparty.core.errors.InputError`.\n"
    for package in map(import_module, (f"fourparty.{name}" for name in PUBLIC)):
        yield from (f"## {package.__name__}", "", "| Name | Meaning |", "|---|---|")
        for name in package.__all__:
            yield from entries(name, getattr(package, name))
        yield ""


def pages() -> dict[Path, str]:
    return {
        DOCS / "settings.md": "\n".join(settings_page()),
        DOCS / "commands.md": "\n".join(commands_page()),
        DOCS / "tables.md": "\n".join(tables_page()),
        DOCS / "python.md": "\n".join(python_page()),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
