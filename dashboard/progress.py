"""A background job on a page: its progress, a button to cancel it, and then its result."""

from functools import partial

import dash_mantine_components as dmc
from dash import MATCH, Input, Output, State, callback, dcc, no_update, set_props

from ..sim.report import formats
from ..sim.scenario import Scenario
from . import kit
from .jobs import Job
from .visit import address
from .work import run_scenario
from .workspace import Workspace, workspace

POLL_MS = 400


def start_run(place: Workspace, scenario: Scenario, page: str = "/") -> Job:
    """Run `scenario` in the background, to be shown on `page`."""
    work = partial(run_scenario, scenario)
    title = f"Run of {scenario.name}"
    return place.jobs.start(
        title, work, place.runs_folder, scenario.name, lambda name: address(page, run=name)
    )


def watch(job: Job, opens: bool = True) -> kit.Node:
    """Shows `job` as it goes. When it is done, `opens` goes to its result; else a link does."""
    status = kit.element(".stack.live", _status(job), id=_part("status", job.id, opens))
    cancel = dmc.Button("Cancel", id=_part("cancel", job.id, opens), variant="default", size="xs")
    timer = dcc.Interval(id=_part("timer", job.id, opens), interval=POLL_MS)
    return kit.card(job.title, status, timer, action=cancel)


def _part(part: str, job: object = MATCH, opens: object = MATCH) -> dict[str, object]:
    return {"part": part, "job": job, "opens": opens}


@callback(
    Output(_part("status"), "children"),
    Output(_part("timer"), "disabled"),
    Output(_part("cancel"), "display"),
    Input(_part("timer"), "n_intervals"),
    Input(_part("cancel"), "n_clicks"),
    State(_part("timer"), "id"),
)
def follow(
    _: int, cancels: int | None, watched: dict[str, object]
) -> tuple[kit.Node, bool, object]:
    job = workspace().jobs.get(watched["job"])
    if job is None:
        return kit.notice("The dashboard was restarted, so this was cancelled."), True, "none"
    if cancels:
        job.cancel()
    state = job.state  # read once, as the job's own thread may change it
    if state == "done" and watched["opens"]:
        set_props("redirect", {"data": job.result_address})
    return _status(job), state != "running", no_update if state == "running" else "none"


def _status(job: Job) -> kit.Node:
    if job.state == "failed":
        return kit.error(job.problems, "It could not finish")
    if job.state == "cancelled":
        return kit.notice("Cancelled. Nothing was saved.")
    if job.state == "done":
        return kit.notice("Finished. ", kit.link("See the result", job.result_address), tone="good")
    bar = kit.element("progress", value=str(job.share_done), aria_label=job.title)
    doing = f"{job.doing} · {formats.count(100 * job.share_done)}%"
    return [bar, kit.element("p.note", doing, " · " if job.warning else None, job.warning)]
