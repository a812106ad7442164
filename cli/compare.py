"""`fourparty compare`: how one scenario or run differs from another, and whether it is noise."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Column, Table

from .output import JsonOption, SeedOption, SetOption, console, print_json
from .studies import (
    ADD_RUNS,
    RunsOption,
    SchedulerOption,
    WorkersOption,
    fail_on,
    print_sentences,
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
    from ..sim.whatif import comparisons

    with supervised() as progress:
        result = comparisons.compare(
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
        print_json(result.as_json() | {"folder": result.folder})
    else:
        _print(result)
    fail_on([] if result.audit_passed else ["A run failed its audit."])


def _print(comparison: "Comparison") -> None:
    from ..sim.results import REPORT
    from ..sim.whatif import findings

    console.print(findings.sides(comparison), end="\n\n")
    console.print(_settings(comparison) if comparison.differences else "No setting differs.")
    if (measures := _measures(comparison)).rows:
        console.print("", measures)
    console.print(f"\n{findings.conclusion(comparison)}", style="bold")
    advice = [ADD_RUNS] if comparison.runs == 1 and measures.rows else []
    print_sentences(
        [*findings.comparison_findings(comparison), *findings.cautions(comparison), *advice]
    )
    console.print(f"\nReport: {comparison.folder / REPORT}", soft_wrap=True)


def _settings(comparison: "Comparison") -> Table:
    columns = (Column(title, overflow="fold") for title in ("Setting", "A", "B"))
    table = Table(*columns, box=None, pad_edge=False)
    for key, a, b in comparison.differences[:MOST_SETTINGS]:
        table.add_row(key, a or "not set", b or "not set")
    if (more := len(comparison.differences) - MOST_SETTINGS) > 0:
        table.add_row(f"and {more:,} more")
    return table


def _measures(comparison: "Comparison") -> Table:
    """Those that changed."""
    from ..sim.whatif.intervals import Verdict

    paired = comparison.runs > 1
    numbers = (Column(title, justify="right", no_wrap=True) for title in ("A", "B", "Change"))
    table = Table(Column("Measure", overflow="fold"), *numbers, box=None, pad_edge=False)
    if paired:
        table.add_column("95% interval", no_wrap=True)
    for change in comparison.changes.values():
        if change.verdict is Verdict.UNCHANGED:
            continue
        unit, estimate = change.measure.unit, change.estimate
        cells = [unit.spell(change.a), unit.spell(change.b), unit.spell_change(estimate.mean)]
        noise = change.verdict is Verdict.WITHIN_NOISE
        if paired and estimate.margin is not None:
            cells.append(f"± {unit.spell_size(estimate.margin)}{', noise' * noise}")
        elif paired and change.verdict is Verdict.UNTESTED:
            cells.append("more pairs needed")
        is_doubtful = paired and not change.verdict.is_clear
        table.add_row(change.measure.label, *cells, style="dim" if is_doubtful else None)
    return table
