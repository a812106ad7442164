"""`fourparty compare`: how one scenario or run differs from another, and whether it is noise."""

from pathlib import Path
from typing import Annotated

import typer

from .output import (
    ByOption,
    JsonOption,
    OnlyOption,
    SeedOption,
    SetOption,
    console,
    print_json,
    show,
)
from .studies import ADD_RUNS, RunsOption, SchedulerOption, WorkersOption, fail_on, supervised

MOST_SETTINGS, MOST_GROUPS = 20, 12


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
    by: ByOption = None,
    only: OnlyOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare two scenarios or runs on the same purchases. --set changes both sides."""
    from ..sim import studies
    from ..sim.breakdowns.kinds import check_choice
    from ..sim.report.breakdown.changes import change_blocks
    from ..sim.report.whatif import findings
    from ..sim.report.whatif.comparison import changes_table, comparison_json, settings_table
    from ..sim.store.reader import REPORT

    check_choice(by, only)
    with supervised() as progress:
        result = studies.compare(
            a,
            b,
            changes=changes or (),
            overrides=overrides or (),
            runs=runs,
            seed=seed,
            out=out,
            by=by,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        document = comparison_json(result) | {"folder": result.folder}
        if by:
            groups = result.breakdown(by)
            document["breakdown"] = (groups if only is None else groups.find(only)).as_json()
        print_json(document)
    else:
        settings, changed = settings_table(result, MOST_SETTINGS), changes_table(result)
        show(findings.sides(result), "", settings if settings.rows else "No setting differs.")
        show(*("", changed) * bool(changed.rows))
        console.print(f"\n{findings.conclusion(result)}", style="bold")
        advice = [ADD_RUNS] if result.runs == 1 and changed.rows else []
        show([*findings.comparison_findings(result), *findings.cautions(result), *advice])
        try:
            if by:
                show("", *change_blocks(result.breakdown(by), only, MOST_GROUPS))
        finally:  # a mistyped name does not lose the comparison
            console.print(f"\nReport: {result.folder / REPORT}", soft_wrap=True)
    fail_on([] if result.audit_passed else ["A run failed its audit."])
