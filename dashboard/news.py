"""What every page says of the jobs that have no card on it: those under way, and how each ended."""

import dash_mantine_components as dmc
from dash import ALL, Input, Output, State, callback, ctx

from . import kit, progress
from .jobs import Job
from .visit import Visit
from .workspace import workspace

# Add this to a callback's inputs to run it when a job starts or ends, or a run is saved.
PULSE = Input("pulse", "data")


def pulse() -> list[str]:
    """Changes whenever there is news. assets/pulse.js asks for it."""
    place = workspace()
    return [*(f"{job.id} {job.state}" for job in place.jobs), *place.runs()]


@callback(
    Output("under-way", "children"),
    Output("news", "children"),
    PULSE,
    Input("arrived", "data"),
    Input({"dismiss": ALL}, "n_clicks"),
    State(progress.part("timer", ALL, ALL), "id"),
    State("address", "pathname"),
    State("address", "search"),
    prevent_initial_call=True,
)
def tell(
    _: object, __: object, ___: object, cards: list[dict[str, str]], path: str, search: str
) -> tuple[kit.Node, kit.Node]:
    dismissed = [button["id"]["dismiss"] for button in ctx.inputs_list[2] if button.get("value")]
    watched = [card["job"] for card in cards]
    for job in workspace().jobs:
        job.end_shown |= job.id in dismissed or job.result_address == path + search
    jobs = [job for job in workspace().jobs if not job.end_shown and job.id not in watched]
    runs = Visit(search).address("/runs")
    return (
        [_under_way(job, runs) for job in jobs if job.state == "running"],
        [_ended(job) for job in jobs if job.state in ("done", "failed")],
    )


def _under_way(job: Job, runs: str) -> kit.Node:
    return kit.element("p.note.as-left", kit.link(job.title, runs), " is under way")


def _ended(job: Job) -> kit.Node:
    dismiss = dmc.Button("Dismiss", id={"dismiss": job.id}, variant="default", size="xs")
    return kit.element("div", kit.card(job.title, progress.status(job), action=dismiss), key=job.id)
