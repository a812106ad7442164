"""The Compare page: two scenarios or runs, and whether their differences are more than noise."""

from functools import partial
from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, State, callback, dcc, no_update

from ...core.errors import InputError
from ...sim.report import formats
from ...sim.results import REPORT
from ...sim.scenario_files import load_scenario
from ...sim.whatif import findings
from ...sim.whatif.comparison_report import comparison_parts
from ...sim.whatif.comparisons import COMPARISON, COMPARISONS, Comparison
from .. import kit, progress, scenario_form
from ..visit import QUERY, Visit, address
from ..work import compare_scenarios
from ..workspace import workspace

RUNS = {"1": "1 (cannot tell noise)", "3": "3", "5": "5", "10": "10", "20": "20"}
MOST_LISTED = 30


def layout(visit: Visit) -> kit.Node:
    if name := visit.query.get("result"):
        return _result(name, visit)
    place = workspace()
    choices = place.scenario_choices()
    first = f"run:{visit.run_name}" if visit.run_name in place.runs() else "built-in:baseline"
    form = kit.card(
        "New comparison",
        kit.fields(
            kit.choice("compare-a", "A", choices, first, "What to start from"),
            kit.choice("compare-b", "B", choices, first, "What to set against it"),
            kit.choice(
                "compare-runs", "Pairs of runs", RUNS, "5", "More pairs, narrower intervals"
            ),
        ),
        kit.grid(
            scenario_form.settings_box(
                "compare-changes", "Change in B only", "fees.regulation = eu-caps"
            ),
            scenario_form.settings_box(
                "compare-both", "Change in both", "population.cardholders = 2,000"
            ),
        ),
        kit.row(dmc.Button("Compare", id="compare-start")),
        kit.slot("compare-outcome"),
        note="Each pair plays the same people and purchases through A and through B."
        " With one pair, earlier runs are compared as they are.",
    )
    lead = "Set one scenario or run against another, and see which differences are more than noise."
    return [kit.header("Compare", lead), form, _earlier(visit)]


@callback(
    Output("compare-outcome", "children"),
    Input("compare-start", "n_clicks"),
    State("compare-a", "value"),
    State("compare-b", "value"),
    State("compare-runs", "value"),
    State("compare-changes", "value"),
    State("compare-both", "value"),
    QUERY,
    prevent_initial_call=True,
)
@kit.shows_errors
def start(_: int, a: str, b: str, runs: str, only_b: str, both: str, search: str) -> kit.Node:
    changes, overrides = scenario_form.typed_changes(only_b), scenario_form.typed_changes(both)
    if runs not in RUNS:
        raise InputError("Choose the number of pairs from the list.")
    if a == b and not changes:
        raise InputError("A and B are the same. Choose another B, or type a change for B only.")
    sources = _source(a, overrides), _source(b, overrides | changes)
    work = partial(
        compare_scenarios, *sources, changes=changes, overrides=overrides, runs=int(runs)
    )
    names = [key.partition(":")[2] for key in (a, b)]
    name = f"{names[0]} vs {next(iter(changes)) if a == b else names[1]}"
    run = Visit(search).query.get("run")
    job = workspace().jobs.start(
        f"Comparing {name}",
        work,
        COMPARISONS.absolute(),
        name,
        lambda saved: address("/compare", run=run, result=saved),
    )
    return progress.watch(job)


@callback(
    Output("compare-download", "data"),
    Input("compare-report", "n_clicks"),
    QUERY,
    prevent_initial_call=True,
)
def download_report(clicks: int | None, search: str) -> Any:
    folder = _folder(Visit(search).query.get("result", ""))
    return dcc.send_file(folder / REPORT, f"{folder.name}.html") if clicks else no_update


def _source(key: str, changes: dict[str, Any]) -> Path:
    """The file or run folder that `key` names, once the changes to it have been checked."""
    file = workspace().scenario_file(key)
    scenario_form.changed(load_scenario(file), changes)
    return file.parent if key.startswith("run:") else file


def _saved() -> dict[str, Path]:
    """Each comparison's folder by its name, the newest first."""
    files = sorted(COMPARISONS.glob(f"[!.]*/{COMPARISON}"), key=lambda file: -file.stat().st_mtime)
    return {file.parent.name: file.parent for file in files}


def _folder(name: str) -> Path:
    if not (folder := _saved().get(name)):
        raise InputError(f'There is no comparison called "{name}". Make one on the Compare page.')
    return folder


def _result(name: str, visit: Visit) -> kit.Node:
    comparison = Comparison.open(_folder(name))
    actions = [
        kit.link_button("New comparison", visit.address("/compare")),
        dmc.Button("Download report", id="compare-report", variant="default"),
    ]
    return [
        kit.header("Compare", findings.sides(comparison), *actions),
        comparison_parts(comparison),
        dcc.Download(id="compare-download"),
    ]


def _earlier(visit: Visit) -> kit.Node:
    def link(name: str) -> kit.Node:
        return kit.link(name, visit.address("/compare", result=name))

    def describe(folder: Path) -> list[object]:
        try:
            comparison = Comparison.open(folder)
        except InputError:
            return ["Damaged", None, None]
        return [comparison.a.name, comparison.b.name, comparison.runs]

    columns = [
        kit.Column("Comparison", link, numeric=False),
        kit.Column("A"),
        kit.Column("B"),
        kit.Column("Pairs", formats.count),
    ]
    rows = [(name, *describe(folder)) for name, folder in list(_saved().items())[:MOST_LISTED]]
    note = f"Saved in {COMPARISONS.absolute()}"
    return kit.table("Earlier comparisons", columns, rows, note, nothing="There are none yet")
