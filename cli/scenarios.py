"""`fourparty scenarios`: list, start, check and fit scenario files."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.errors import InputError
from ..core.units import format_duration
from .output import JsonOption, ScenarioArgument, SetOption, console, option, print_json, show
from .progress import progress_bar

app = typer.Typer(help="List, start, check and fit scenario files.", no_args_is_help=True)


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
        read = _read_log(scenario)
    except InputError as error:
        if as_json:
            print_json({"valid": False, "errors": error.problems})
        raise
    if as_json:
        print_json({"valid": True, "errors": [], "scenario": scenario_data(scenario), "log": read})
    elif load is load_lesson:
        console.print(f"{file} is a valid lesson. Next: fourparty trace {file}", soft_wrap=True)
    else:
        who = f"{scenario.population.cardholders:,} cardholders"
        if scenario.merchants:
            who = f"about {scenario.purchases_a_day:,.0f} purchases a day"
        span = f"for {format_duration(scenario.duration)}, seed {scenario.seed}"
        console.print(f"{file} is valid: {'a replay' if read else who} {span}.", soft_wrap=True)
        if read:
            from ..sim.report.run import log

            show(log.sentences(read))


@app.command()
def fit(
    log: Annotated[Path, typer.Argument(help="An export, a table of attempts or labelled data.")],
    out: Annotated[Path, typer.Option(help="The scenario file to write.")],
    column: Annotated[
        list[str] | None, option("The column for a role, as in amount=gross.", "ROLE=NAME")
    ] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A key of [traffic] for reading the log."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Turn a log into a short scenario that names nobody, and set the two side by side."""
    from ..sim.fitting import fit_scenario
    from ..sim.report import fit as report
    from ..sim.scenario.files import parse_overrides

    with progress_bar() as progress:
        columns = dict(parse_overrides(column or ()))
        result = fit_scenario(
            log, out, columns=columns, overrides=overrides or (), progress=progress
        )
    if as_json:
        print_json(result.as_json())
    else:
        show(report.sentences(result), report.beside(result), "", report.verdict(result))
        console.print(
            f"Wrote {out}. Next: fourparty run {out} --set traffic.scale=10", soft_wrap=True
        )


def _read_log(scenario: Any) -> dict[str, Any] | None:
    if not scenario.traffic.file:
        return None
    from ..sim.world import ReplayedWorld

    return ReplayedWorld(scenario).account
