"""`fourparty compare`: how one scenario or run differs from another, and whether it is noise."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .output import JsonOption, SeedOption, SetOption, console, print_json, show
from .studies import (
    ADD_RUNS,
    RunsOption,
    SchedulerOption,
    WorkersOption,
    fail_on,
    supervised,
)

if TYPE_CHECKING:
    from ..sim.whatif.comparisons import Comparison

MOST_SETTINGS = 20


def compare(
    a: Annotated[str, typer.Argument(help="A scenario file, a built-in name or a run folder.")],
    b: Annotated[
        str | None, typer.Argument(help="What to compare with it.", show_default="A again")
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--change", metavar="KEY=VALUE", help="Change a setting in B only."),
    ] = None,
    overrides: SetOption = None,
    runs: RunsOption = 1,
    seed: SeedOption = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The folder for the report.", show_default="a new one in comparisons"),
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare two scenarios or runs on the same purchases. --set changes both sides."""
    from ..sim import studies
    from ..sim.report.whatif.comparison import comparison_json

    with supervised() as progress:
        result = studies.compare(
            a,
            b,
            changes=changes or (),
            overrides=overrides or (),
            runs=runs,
            seed=seed,
            out=out,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        print_json(comparison_json(result) | {"folder": result.folder})
    else:
        _print(result)
    fail_on([] if result.audit_passed else ["A run failed its audit."])


def _print(comparison: "Comparison") -> None:
    from ..sim.report.whatif import findings
    from ..sim.report.whatif.comparison import changes_table, settings_table
    from ..sim.store.reader import REPORT

    settings, changes = settings_table(comparison, MOST_SETTINGS), changes_table(comparison)
    show(findings.sides(comparison), "", settings if settings.rows else "No setting differs.")
    show(*("", changes) * bool(changes.rows))
    console.print(f"\n{findings.conclusion(comparison)}", style="bold")
    advice = [ADD_RUNS] if comparison.runs == 1 and changes.rows else []
    show([*findings.comparison_findings(comparison), *findings.cautions(comparison), *advice])
    console.print(f"\nReport: {comparison.folder / REPORT}", soft_wrap=True)
