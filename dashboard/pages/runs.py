"""The Runs page: choose a scenario, change it, run it or save it, and open earlier runs."""

from datetime import datetime
from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, callback, ctx, dcc, no_update, set_props

from ...core import formats
from ...core.errors import InputError
from ...core.units import seconds_at
from ...sim.report.run.findings import verdict
from ...sim.report.tables import Column, Table
from ...sim.scenario.files import load_scenario, scenario_text
from ...sim.store.reader import SUMMARY
from ...sim.store.run import Run
from .. import kit, progress, scenario_form
from ..news import PULSE
from ..visit import QUERY, Visit, address
from ..workspace import workspace

EXAMPLES = """pos.timeout = 10s
incidents = [{actor = "issuer-1", start = "2d", duration = "30min", down = true}]"""
MORE = "Any other setting"


def layout(visit: Visit) -> kit.Node:
    place = workspace()
    key = visit.query.get("scenario", "built-in:baseline")
    buttons = kit.row(
        dmc.Button("Run", id="runs-start"),
        dmc.Button("Save scenario file", id="runs-save", variant="default"),
    )
    return [
        kit.header("Runs", "Choose a scenario, change it and run it, or open an earlier run."),
        kit.card(
            "New run",
            kit.fields(kit.choice("runs-scenario", "Scenario", place.scenario_choices(), key)),
            kit.element(".stack", _settings(key, visit.query), key=key),
            buttons,
            kit.slot("runs-problems"),
            dcc.Download(id="runs-download"),
        ),
        kit.slot("runs-jobs", progress.watch_all(place.jobs.running())),
        kit.slot("runs-earlier", _earlier_runs(visit)),
    ]


@kit.shows_errors
def _settings(key: str, typed: dict[str, str]) -> kit.Node:
    scenario = load_scenario(workspace().scenario_file(key))
    more = typed.get("more", "")
    return [
        kit.element("p", scenario.description),
        kit.fields(*scenario_form.controls(scenario, typed)),
        kit.element(
            "details.folded",
            kit.element("summary", "More settings"),
            scenario_form.settings_box("runs-more", MORE, EXAMPLES, more),
            open=bool(more),
        ),
    ]


kit.reveal("runs-problems", "runs-jobs")
for _key in scenario_form.MAIN_SETTINGS:
    kit.keep_in_address({"setting": _key}, _key)


@callback(Input("runs-scenario", "value"), QUERY, prevent_initial_call=True)
def choose_scenario(key: str, search: str) -> None:
    """At an address of its own, a scenario keeps nothing that was typed for the last one."""
    set_props("redirect", {"data": Visit(search).address("/runs", scenario=key)})


@callback(
    Output("runs-problems", "children"),
    Output("runs-jobs", "children"),
    Output("runs-download", "data"),
    Input("runs-start", "n_clicks"),
    Input("runs-save", "n_clicks"),
    State("runs-scenario", "value"),
    State({"setting": ALL}, "value"),
    State("runs-more", "value", allow_optional=True),
    prevent_initial_call=True,
)
def run_or_save(_: int, __: int, key: str, values: list[str], more: str | None) -> tuple[Any, ...]:
    place = workspace()
    try:
        fields = dict(zip(scenario_form.MAIN_SETTINGS, values, strict=False))
        chosen = load_scenario(place.scenario_file(key))
        scenario = scenario_form.changed(chosen, fields, {MORE: more})
        if ctx.triggered_id == "runs-start":
            job = progress.start_run(place, scenario)
            return None, progress.watch_all(place.jobs.running(), job), no_update
    except InputError as error:
        return kit.error(error.problems), no_update, no_update
    name = formats.file_name(scenario.name, "toml")
    return None, no_update, {"content": scenario_text(scenario), "filename": name}


@callback(
    Output("runs-earlier", "children"),
    Output("runs-scenario", "data"),
    PULSE,
    QUERY,
    prevent_initial_call=True,
)
def list_again(_: object, search: str) -> tuple[kit.Node, Any]:
    return _earlier_runs(Visit(search)), workspace().scenario_choices()


def _earlier_runs(visit: Visit) -> kit.Node:
    runs = workspace().runs()
    columns = [
        Column("Run", lambda name: kit.link(name, address("/", run=name)), numeric=False),
        Column("Made"),
        Column("Attempts", formats.count),
        Column("Approved", formats.percent),
        Column("Merchant fees", formats.round_money),
        Column("Fraud losses", formats.round_money),
        Column("Audit", verdict),
    ]
    return Table(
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
