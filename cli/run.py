"""`fourparty run`: simulate a scenario and save its run folder."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from ..core.errors import InputError
from .breakdown import breakdown_json, show_breakdown
from .output import (
    ByOption,
    JsonOption,
    OnlyOption,
    ScenarioArgument,
    SeedOption,
    SetOption,
    console,
    print_json,
    show,
)
from .progress import progress_bar


def run(
    scenario: ScenarioArgument = "baseline",
    out: Annotated[
        Path | None,
        typer.Option(
            help="The run folder, replacing any run there.", show_default="a new one in runs"
        ),
    ] = None,
    seed: SeedOption = None,
    overrides: SetOption = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="FILE.py:NAME", help="Score with your own scikit-learn estimator."),
    ] = None,
    by: ByOption = None,
    only: OnlyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Simulate a scenario, save the run and print its summary."""
    from ..sim.lessons.files import is_lesson
    from ..sim.scenario.files import load_scenario

    if is_lesson(scenario):
        raise InputError(
            f"is a lesson. Follow it with: fourparty trace {scenario}", source=scenario
        )
    settings = load_scenario(scenario, seed, overrides or ())  # mistakes show before slow imports

    if by is not None or only is not None:
        from ..sim.breakdowns.kinds import check_choice

        check_choice(by, only)

    from ..fraud.models.own_model import load_model
    from ..sim import running
    from ..sim.report.run import log, summary

    with redirect_stdout(sys.stderr), progress_bar() as progress:  # a user's model may print
        estimator = load_model(model) if model else None
        result = running.run(settings, out, estimator=estimator, progress=progress)
    if as_json:
        groups = {"breakdown": breakdown_json(result, by, only)} if by else {}
        print_json(result.summary | {"folder": result.folder} | groups)
    else:
        show(summary.heading(result), "", summary.summary_table(result))
        if read := result.summary["log"]:
            show("", log.sentences(read))
        try:
            if by:
                show_breakdown(result, by, only)
        finally:  # a mistyped name does not lose the run
            saved = f"Saved in {result.folder}. Next: fourparty dashboard {result.folder}"
            console.print(f"\n{saved}", soft_wrap=True)
    if not result.summary["audit"]["passed"]:
        raise typer.Exit(1)
