"""A background job on a page: its progress, a button to cancel it, and then its result."""

from functools import partial

import dash_mantine_components as dmc
from dash import MATCH, Input, Output, State, callback, dcc, no_update, set_props

from ..core import formats
from ..sim.scenario.schema import Scenario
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
    shown = kit.element(".stack", status(job), id=part("status", job.id, opens))
    cancel = dmc.Button("Cancel", id=part("cancel", job.id, opens), variant="default", size="xs")
    timer = dcc.Interval(id=part("timer", job.id, opens), interval=POLL_MS, max_intervals=1)
    card = kit.card(job.title, shown, timer, action=cancel)
    return kit.element(".live", card, key=job.id)


def watch_all(jobs: list[Job], started: Job | None = None) -> kit.Node:
    """Only the one that was just `started` takes the user away to its result."""
    others = [watch(job, opens=False) for job in jobs if job is not started]
    return [watch(started), *others] if started else others


def part(name: str, job: object = MATCH, opens: object = MATCH) -> dict[str, object]:
    """The id of one part of a job's card."""
    return {"part": name, "job": job, "opens": opens}


@callback(
    Output(part("status"), "children"),
    Output(part("timer"), "max_intervals"),
    Output(part("cancel"), "display"),
    Input(part("timer"), "n_intervals"),
    Input(part("cancel"), "n_clicks"),
    State(part("timer"), "id"),
)
def follow(
    ticks: int | None, cancels: int | None, watched: dict[str, object]
) -> tuple[kit.Node, int, object]:
    """Each answer allows one more tick, so that a busy server is not asked again meanwhile."""
    job = workspace().jobs.get(watched["job"])
    if job is None:
        lost = "The dashboard was restarted. Unless this had finished by then, nothing was saved."
        return kit.notice(lost), 0, "none"
    if cancels:
        job.cancelled.set()
    if job.state == "running":
        return status(job), (ticks or 0) + 1, "none" if job.cancelled.is_set() else no_update
    job.end_shown = True
    if job.state == "done" and watched["opens"] and not job.cancelled.is_set():
        set_props("redirect", {"data": job.result_address})
    return status(job), 0, "none"


def status(job: Job) -> kit.Node:
    is_unwanted = job.cancelled.is_set()
    if job.state == "failed":
        return kit.error(job.problems, "It could not finish")
    if job.state == "cancelled":
        return kit.notice("Cancelled. Nothing was saved.")
    if job.state == "done":
        words = "Too late to cancel: it finished and was saved. " if is_unwanted else "Finished. "
        return kit.notice(words, kit.link("See the result", job.result_address), tone="good")
    bar = kit.element("progress", value=str(job.share_done), aria_label=job.title)
    doing = "Cancelling" if is_unwanted else f"{job.doing} · {formats.count(100 * job.share_done)}%"
    return [bar, kit.element("p.note", doing, " · " if job.warning else None, job.warning)]
