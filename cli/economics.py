"""`fourparty fees economics`, `margins` and `statement`: the fees of a saved run."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .output import JsonOption, console, print_json, show

RunArgument = Annotated[Path, typer.Argument(metavar="RUN_DIR", help="The folder of a run.")]
OtherRegulation = Annotated[
    str | None, typer.Option(help="Price the same payments under this regulation.")
]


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
    from ..sim.report.fees import economics as report
    from ..sim.store.run import Run

    result = overview.economics(Run(folder), regulation, earn_scale, adjusted)
    if json:
        print_json(result.to_json())
    elif not result.per_hundred:
        console.print(report.follow_the_money(result))
    else:
        caveats = report.sampling(result.sample_one_in), report.yearly_caveat(result)
        sentences = [report.follow_the_money(result), report.basis(result), *caveats]
        show(*sentences, *report.economics_tables(result))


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
    from ..sim.report.fees import merchant_fees as report
    from ..sim.store.run import Run

    result = flat_plans.margins(Run(folder), plan, regulation)
    if json:
        print_json(asdict(result))
    else:
        show(*report.margin_sentences(result), *report.margin_tables(result))


def statement(
    folder: RunArgument,
    merchant_id: Annotated[int, typer.Argument(help="A row of the run's merchants.parquet.")],
    json: JsonOption = False,
) -> None:
    """Print a simulated merchant's monthly statements."""
    from ..sim.economics import statements
    from ..sim.report.fees import merchant_fees as report
    from ..sim.store.run import Run

    result = statements(Run(folder), merchant_id)
    if json:
        print_json(asdict(result))
    else:
        show(*report.statement_sentences(result), *report.statement_tables(result))
