"""Write the reference pages that come from the code: `python docs/make_reference.py`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_origin

from typer.main import get_command

from fourparty.cli.main import app
from fourparty.core.settings import Settings, table_of
from fourparty.sim import Scenario

DOCS = Path(__file__).parent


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
    tables = {n: table_of(field.annotation) for n, field in model.model_fields.items()}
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


def pages() -> dict[Path, str]:
    return {
        DOCS / "settings.md": "\n".join(settings_page()),
        DOCS / "commands.md": "\n".join(commands_page()),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
