"""A background job on a page: its progress, a button to cancel it, and then its result."""

from functools import partial

import dash_mantine_components as dmc
from dash import MATCH, Input, Output, callback, ctx, dcc, no_update, set_props

from ..sim.report import formats
from ..sim.scenario import Scenario
from . import kit
from .jobs import Job
from .visit import address
from .work import run_scenario
from .workspace import Workspace, workspace

POLL_MS = 400


def start_run(place: Workspace, scenario: Scenario) -> Job:
    work = partial(run_scenario, scenario)
    title = f"Running {scenario.name}"
    return place.jobs.start(
        title, work, place.runs_folder, scenario.name, lambda name: address("/", run=name)
    )


def watch(job: Job) -> kit.Node:
    """Shows `job` as it goes, and opens its result when it is done."""
    status = kit.element(".stack.live", _status(job), id={"job": job.id, "part": "status"})
    cancel = dmc.Button("Cancel", id={"job": job.id, "part": "cancel"}, variant="default")
    timer = dcc.Interval(id={"job": job.id, "part": "timer"}, interval=POLL_MS)
    return kit.card(job.title, status, timer, action=cancel)


@callback(
    Output({"job": MATCH, "part": "status"}, "children"),
    Output({"job": MATCH, "part": "timer"}, "disabled"),
    Output({"job": MATCH, "part": "cancel"}, "display"),
    Input({"job": MATCH, "part": "timer"}, "n_intervals"),
    Input({"job": MATCH, "part": "cancel"}, "n_clicks"),
)
def follow(_: int, cancels: int | None) -> tuple[kit.Node, bool, object]:
    job = workspace().jobs.get(ctx.outputs_list[0]["id"]["job"])
    if job is None:
        return kit.notice("The dashboard was restarted, so this was cancelled."), True, "none"
    if cancels:
        job.cancel()
    if job.state == "done":
        set_props("redirect", {"data": job.result_address})
    running = job.state == "running"
    return _status(job), not running, no_update if running else "none"


def _status(job: Job) -> kit.Node:
    if job.state == "failed":
        return kit.error(job.problems, "It could not finish")
    if job.state == "cancelled":
        return kit.notice("Cancelled. Nothing was saved.")
    bar = kit.element("progress", value=str(job.share_done), aria_label=job.title)
    doing = f"{job.doing} · {formats.count(100 * job.share_done)}%"
    return [bar, kit.element("p.note", doing)]
