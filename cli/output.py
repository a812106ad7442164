"""What every command shares: the console, common options and JSON output."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import rich.table
import typer
from rich.console import Console

if TYPE_CHECKING:
    from ..sim.report.tables import Table

_LONGEST_WORD = 24

# Markup is off so that users' text prints as typed.
console = Console(markup=False, highlight=False, emoji=False)
messages = Console(markup=False, highlight=False, emoji=False, stderr=True)

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
ScenarioArgument = Annotated[str, typer.Argument(help="A scenario file or a built-in name.")]
DayFirstOption = Annotated[
    bool | None, typer.Option("--day-first/--month-first", help="How to read 01/02/2026.")
]
ByOption = Annotated[
    str | None,
    typer.Option(metavar="KIND", help="Break down by merchant, category, plan, issuer or channel."),
]
OnlyOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Narrow --by to one group. A merchant's id will do."),
]
SeedOption = Annotated[int | None, typer.Option(help="Use this seed, not the scenario's.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, as in fraud.rate=1%."),
]


def option(help: str, metavar: str) -> typer.models.OptionInfo:
    return typer.Option(help=help, metavar=metavar)


def complain(*problems: str) -> None:
    for problem in problems:
        messages.print(f"Error: {problem}", soft_wrap=True)


def show(*blocks: "str | Table | list[str] | None") -> None:
    """Text as it is, a list of sentences with dashes, and a table under its title."""
    for block in blocks:
        if isinstance(block, str):
            console.print(block)
        elif isinstance(block, list):
            dashes = rich.table.Table.grid(padding=(0, 1))
            for sentence in block:
                dashes.add_row("-", sentence)
            console.print(dashes, end="")
        elif block and block.rows:
            if block.title:
                console.print(f"\n{block.title}", style="bold")
            console.print(grid(block), crop=False)
            if block.note:
                console.print(block.note, style="dim")


def grid(table: "Table") -> rich.table.Table:
    """It is wider than the terminal sooner than cut a figure short."""
    has_header = any(column.title for column in table.columns)
    drawn = rich.table.Table(box=None, pad_edge=False, show_header=has_header)
    cells = [
        [c.spell(cell) for c, cell in zip(table.columns, row, strict=True)] for row in table.rows
    ]
    for column, texts in zip(table.columns, zip(*cells, strict=True), strict=True):
        whole = [*column.title.split(), *(texts if column.alignment else " ".join(texts).split())]
        least = min(max(map(len, "\n".join(whole).split("\n"))), _LONGEST_WORD)
        justify = "right" if column.alignment else "left"
        drawn.add_column(column.title, justify=justify, min_width=least, overflow="fold")
    for row in cells:
        drawn.add_row(*row)
    return drawn


def print_json(document: Any) -> None:
    """Decimals, dates and paths print as strings."""
    print(json.dumps(document, indent=2, default=str, allow_nan=False))
