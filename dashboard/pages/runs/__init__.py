"""The Runs page: choose a scenario, change it, run it or save it, and open earlier runs."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, callback, ctx, dcc, no_update, set_props

from ....core import formats
from ....core.errors import InputError
from ....sim.scenario.files import scenario_text
from ... import kit, progress
from ...news import PULSE
from ...visit import QUERY, Visit
from ...workspace import workspace
from . import editor, log_actions  # noqa: F401 (importing registers its callback)
from .earlier import earlier_runs


def layout(visit: Visit) -> kit.Node:
    place = workspace()
    key = visit.query.get("scenario", "built-in:baseline")
    return [
        kit.header("Runs", "Choose a scenario, change it and run it, or open an earlier run."),
        kit.card(
            "New run",
            kit.fields(kit.choice("runs-scenario", "Scenario", place.scenario_choices(), key)),
            kit.element(".stack", _form(key, visit.query), key=key),
            kit.slot("runs-problems"),
            dcc.Download(id="runs-download"),
        ),
        kit.slot("runs-jobs", progress.watch_all(place.jobs.running())),
        kit.slot("runs-earlier", earlier_runs(visit)),
    ]


@kit.shows_errors
def _form(key: str, query: dict[str, str]) -> kit.Node:
    buttons = kit.row(
        dmc.Button("Run", id="runs-start"),
        dmc.Button("Save scenario file", id="runs-save", variant="default"),
    )
    return [editor.layout(key, query), buttons]


kit.reveal("runs-problems", "runs-jobs")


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
    *editor.DRAFT,
    prevent_initial_call=True,
)
def run_or_save(*_: Any) -> tuple[Any, ...]:
    if not any(trigger["value"] for trigger in ctx.triggered):  # the buttons were only drawn
        return no_update, no_update, no_update
    place, draft = workspace(), editor.current_draft()
    if not (scenario := draft.scenario):
        set_props("runs-marks", {"children": editor.marked(draft)})
        return kit.notice("Nothing was started or saved. Mend the above."), no_update, no_update
    try:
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
    return earlier_runs(Visit(search)), workspace().scenario_choices()
