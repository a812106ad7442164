"""`fourparty scenarios`: list, start and check scenario files."""

from pathlib import Path
from typing import Annotated

import typer

from ..core.errors import InputError
from ..core.units import format_duration
from .output import JsonOption, ScenarioArgument, SetOption, console, print_json, show

app = typer.Typer(help="List, start and check scenario files.", no_args_is_help=True)


@app.command("list")
def list_built_in(as_json: JsonOption = False) -> None:
    """List the built-in scenarios and the question that each answers."""
    from ..sim.report.tables import Table
    from ..sim.scenario.files import built_in_scenarios

    scenarios = built_in_scenarios()
    if as_json:
        print_json({"scenarios": [{"name": n, "description": d} for n, d in scenarios.items()]})
        return
    show(Table.of_text(["", ""], [*scenarios.items()]))


@app.command()
def new(
    file: Annotated[Path, typer.Argument(help="The file to write.")], as_json: JsonOption = False
) -> None:
    """Write a commented scenario file to start from."""
    from ..sim.scenario.files import write_starter

    write_starter(file)
    if as_json:
        print_json({"file": file})
    else:
        console.print(f"Wrote {file}. Edit it, then: fourparty run {file}", soft_wrap=True)


@app.command()
def check(file: ScenarioArgument, overrides: SetOption = None, as_json: JsonOption = False) -> None:
    """Report every mistake in a scenario or a lesson, without running it."""
    from ..sim.lessons.files import is_lesson, load_lesson
    from ..sim.scenario.files import load_scenario, scenario_data

    load = load_lesson if is_lesson(file) else load_scenario
    try:
        scenario = load(file, overrides=overrides or ())
    except InputError as error:
        if as_json:
            print_json({"valid": False, "errors": error.problems})
        raise
    if as_json:
        print_json({"valid": True, "errors": [], "scenario": scenario_data(scenario)})
    elif load is load_lesson:
        console.print(f"{file} is a valid lesson. Next: fourparty trace {file}", soft_wrap=True)
    else:
        console.print(
            f"{file} is valid: {scenario.population.cardholders:,} cardholders for"
            f" {format_duration(scenario.duration)}, seed {scenario.seed}.",
            soft_wrap=True,
        )
