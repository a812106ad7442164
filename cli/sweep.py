"""`fourparty sweep`: one scenario over a grid of settings."""

from pathlib import Path
from typing import Annotated

import typer

from .output import (
    ByOption,
    JsonOption,
    ScenarioArgument,
    SeedOption,
    SetOption,
    console,
    print_json,
    show,
)
from .studies import ADD_RUNS, RunsOption, SchedulerOption, WorkersOption, fail_on, supervised

MOST_ROWS = 40


def sweep(
    vary: Annotated[
        list[str],
        typer.Option(metavar="KEY=V1,V2,...", help="A setting and its values. Repeat for a grid."),
    ],
    out: Annotated[Path, typer.Option(help="The sweep's folder. Runs already in it are reused.")],
    scenario: ScenarioArgument = "baseline",
    overrides: SetOption = None,
    runs: RunsOption = 1,
    seed: SeedOption = None,
    measures: Annotated[
        list[str] | None,
        typer.Option(
            "--measure",
            metavar="NAME",
            help="A column of results.csv to lead with, such as fraud_cost.",
            show_default="those that move most",
        ),
    ] = None,
    by: ByOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run a scenario over a grid of settings, into one table and a report."""
    from ..sim import studies
    from ..sim.report.whatif import findings
    from ..sim.report.whatif.sweep import points_table
    from ..sim.store.reader import REPORT
    from ..sim.whatif.study import RESULTS

    with supervised() as progress:
        result = studies.sweep(
            scenario,
            vary,
            out,
            overrides=overrides or (),
            runs=runs,
            seed=seed,
            measures=measures or (),
            by=by,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        print_json(result.as_json() | {"findings": findings.sweep_findings(result)})
    elif result.rows:
        notes = {
            findings.extent(result): True,
            f"{result.study.reused:,} already done.": result.study.reused,
            findings.margins_note(result): result.runs > 1,
        }
        console.print(" ".join(note for note, applies in notes.items() if applies), end="\n\n")
        show(points_table(result, MOST_ROWS), "")
        advice = [ADD_RUNS] if result.runs == 1 and result.moved else []
        show([*findings.sweep_findings(result), *advice])
        files = f"Table: {result.folder / RESULTS}\nReport: {result.folder / REPORT}"
        files += f"\nBy group: {result.group_file}" if result.group_file else ""
        console.print(f"\n{files}", soft_wrap=True)
    fail_on(result.problems)
