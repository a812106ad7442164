"""What every command shares: the console, common options and JSON output."""

import json
from typing import Annotated, Any

import typer
from rich.console import Console

# Markup is off so that users' text prints as typed.
console = Console(markup=False, highlight=False, emoji=False)
messages = Console(markup=False, highlight=False, emoji=False, stderr=True)

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
ScenarioArgument = Annotated[str, typer.Argument(help="A scenario file or a built-in name.")]
SeedOption = Annotated[int | None, typer.Option(help="Use this seed, not the scenario's.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, as in fraud.rate=1%."),
]


def print_json(document: Any) -> None:
    """Decimals, dates and paths print as strings."""
    print(json.dumps(document, indent=2, default=str, allow_nan=False))
