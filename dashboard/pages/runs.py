"""The Runs page: choose a scenario, change it, run it or save it, and open earlier runs."""

from datetime import datetime
from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, callback, ctx, dcc, no_update

from ...core.errors import InputError
from ...core.units import seconds_at
from ...sim.report import formats
from ...sim.report.findings import verdict
from ...sim.results import SUMMARY, Run
from ...sim.scenario_files import load_scenario, scenario_text
from .. import kit, progress, scenario_form
from ..visit import Visit, address
from ..workspace import workspace

EXAMPLES = """pos.timeout = 10s
incidents = [{actor = "issuer-1", start = "2d", duration = "30min", down = true}]"""


def layout(visit: Visit) -> kit.Node:
    place = workspace()
    first = visit.query.get("scenario", "built-in:baseline")
    more = scenario_form.settings_box("runs-more", "Any other setting", EXAMPLES)
    buttons = kit.row(
        dmc.Button("Run", id="runs-start"),
        dmc.Button("Save scenario file", id="runs-save", variant="default"),
    )
    return [
        kit.header("Runs", "Choose a scenario, change it and run it, or open an earlier run."),
        [progress.watch(job, opens=False) for job in place.jobs.running()],
        kit.card(
            "New run",
            kit.fields(kit.choice("runs-scenario", "Scenario", place.scenario_choices(), first)),
            kit.slot("runs-settings", _settings(first)),
            kit.folded("More settings", more),
            buttons,
            kit.slot("runs-outcome"),
            dcc.Download(id="runs-download"),
        ),
        _earlier_runs(visit),
    ]


@callback(
    Output("runs-settings", "children"), Input("runs-scenario", "value"), prevent_initial_call=True
)
@kit.shows_errors
def _settings(key: str) -> kit.Node:
    scenario = load_scenario(workspace().scenario_file(key))
    return [kit.element("p", scenario.description), kit.fields(*scenario_form.controls(scenario))]


@callback(
    Output("runs-outcome", "children"),
    Output("runs-download", "data"),
    Input("runs-start", "n_clicks"),
    Input("runs-save", "n_clicks"),
    State("runs-scenario", "value"),
    State({"setting": ALL}, "value"),
    State("runs-more", "value"),
    prevent_initial_call=True,
)
def run_or_save(_: int, __: int, key: str, values: list[str], more: str) -> tuple[kit.Node, Any]:
    place = workspace()
    try:
        changes = dict(zip(scenario_form.MAIN_SETTINGS, values, strict=False))
        changes |= scenario_form.typed_changes(more)
        scenario = scenario_form.changed(load_scenario(place.scenario_file(key)), changes)
        if ctx.triggered_id == "runs-start":
            return progress.watch(progress.start_run(place, scenario)), no_update
    except InputError as error:
        return kit.error(error.problems), no_update
    name = formats.file_name(scenario.name, "toml")
    return no_update, {"content": scenario_text(scenario), "filename": name}


def _earlier_runs(visit: Visit) -> kit.Node:
    runs = workspace().runs()
    columns = [
        kit.Column("Run", lambda name: kit.link(name, address("/", run=name)), numeric=False),
        kit.Column("Made"),
        kit.Column("Attempts", formats.count),
        kit.Column("Approved", formats.percent),
        kit.Column("Merchant fees", formats.round_money),
        kit.Column("Fraud losses", formats.round_money),
        kit.Column("Audit", verdict),
    ]
    return kit.table(
        "Earlier runs",
        columns,
        [(name, *_figures(folder)) for name, folder in runs.items()],
        f"Saved in {workspace().runs_folder}",
        nothing="There is no finished run yet",
        highlight=list(runs).index(visit.run_name) if visit.run_name in runs else None,
    )


def _figures(folder: Path) -> list[object]:
    try:
        run = Run(folder)
        with run.reading(SUMMARY):
            made = datetime.fromtimestamp((folder / SUMMARY).stat().st_mtime)
            return [
                formats.moment(seconds_at(made)),
                run.summary["payments"],
                run.summary["approval_rate"],
                run.summary["fees"]["merchant_fees"],
                run.summary["fraud"]["losses"]["total"],
                "Passed" if run.summary["audit"]["passed"] else "Failed",
            ]
    except InputError:
        return [*[None] * 5, "Damaged"]
