"""`fourparty fees economics`, `margins` and `statement`: the fees of a saved run."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table

from .output import JsonOption, console, print_json

if TYPE_CHECKING:
    from ..sim.report.sheets import Sheet

RunArgument = Annotated[Path, typer.Argument(metavar="RUN_DIR", help="The folder of a run.")]
OtherRegulation = Annotated[
    str | None, typer.Option(help="Price the same payments under this regulation.")
]

_WIDEST_TABLE = 112


def economics(
    folder: RunArgument,
    regulation: OtherRegulation = None,
    earn_scale: Annotated[
        str | None, typer.Option(help='Multiply every earn rate, as in "150%".')
    ] = None,
    adjusted: Annotated[
        bool,
        typer.Option("--adjusted", help="Assume that flat prices and rewards follow the change."),
    ] = False,
    json: JsonOption = False,
) -> None:
    """Follow a run's fees to the rewards: issuers' profit, break-even spending and who pays."""
    from ..sim.economics import overview
    from ..sim.report import economics as report
    from ..sim.results import Run

    result = overview.economics(Run(folder), regulation, earn_scale, adjusted)
    if json:
        print_json(result.to_json())
    elif not result.per_hundred:
        console.print(report.follow_the_money(result))
    else:
        caveats = report.sampling(result.sample_one_in), report.yearly_caveat(result)
        sentences = [report.follow_the_money(result), report.basis(result), *caveats]
        _print(sentences, report.economics_sheets(result))


def margins(
    folder: RunArgument,
    plan: Annotated[
        str | None, typer.Option(help="Put every sale on this flat or tiered plan.")
    ] = None,
    regulation: OtherRegulation = None,
    json: JsonOption = False,
) -> None:
    """Show which sales subsidise which under one price, and when it undercuts Amex's own."""
    from ..sim.economics import flat_plans
    from ..sim.report import merchant_fees as report
    from ..sim.results import Run

    result = flat_plans.margins(Run(folder), plan, regulation)
    if json:
        print_json(asdict(result))
    else:
        _print(report.margin_sentences(result), report.margin_sheets(result))


def statement(
    folder: RunArgument,
    merchant_id: Annotated[int, typer.Argument(help="A row of the run's merchants.parquet.")],
    json: JsonOption = False,
) -> None:
    """Print a simulated merchant's monthly statements."""
    from ..sim.economics import statements
    from ..sim.report import merchant_fees as report
    from ..sim.results import Run

    result = statements(Run(folder), merchant_id)
    if json:
        print_json(asdict(result))
    else:
        _print(report.statement_sentences(result), report.statement_sheets(result))


def _print(sentences: Iterable[str | None], sheets: Iterable["Sheet"]) -> None:
    console.print("\n".join(filter(None, sentences)))
    console.width = max(console.width, _WIDEST_TABLE)  # a figure is never cut short
    for sheet in (sheet for sheet in sheets if sheet.rows):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
        for column in sheet.columns:
            title = column.title.replace(" ", "\n", 1) if column.alignment else column.title
            table.add_column(title, justify="right" if column.alignment else "left")
        for row in sheet.rows:
            table.add_row(*(c.spell(cell) for c, cell in zip(sheet.columns, row, strict=True)))
        console.print(f"\n{sheet.title}", style="bold")
        console.print(table)
        if sheet.note:
            console.print(sheet.note, style="dim")
