"""Who took part in a run, and which incident and actor its trouble centred on."""

from typing import NamedTuple

import numpy as np

from ...actors.incidents import Incident
from ...core.settings import slug
from ...core.units import resolve
from .run import Run
from .totals.load import ActorRow


class Disruption(NamedTuple):
    """An incident, and how many attempts failed or needed a stand-in while it lasted."""

    incident: Incident
    start: float
    troubled: int


def cards_used(run: Run) -> int:
    used = np.zeros(run.summary["cards"], bool)
    for attempts in run.pieces("payments", "card_id"):
        used[attempts.card_id] = True
    return int(used.sum())


def merchants_that_sold(run: Run) -> int:
    return int(np.count_nonzero(run.read("merchants", "sales").sales))


def worst_disruption(run: Run) -> Disruption | None:
    """Of incidents that tie, the one whose actors turned most away, and then the first."""
    if not run.summary["incidents"]:
        return None
    timeline, run_start = run.read("timeline"), run.scenario.start_time
    troubled, seconds = (
        timeline.failed + timeline.background_failed + timeline.stand_ins,
        timeline.seconds,
    )
    ends = run_start + seconds.cumsum()

    def disruption(incident: Incident) -> Disruption:
        start = resolve(incident.start, run_start)
        during = (ends > start) & (ends - seconds < start + incident.duration)
        reached = bool(actors_hit(run, incident))
        return Disruption(incident, start, int(troubled[during].sum()) * reached)

    def harm(each: Disruption) -> tuple[int, int]:
        return each.troubled, sum(row["turned_away"] for row in actors_hit(run, each.incident))

    return max(map(disruption, run.scenario.incidents), key=harm)


def actors_hit(run: Run, incident: Incident) -> list[ActorRow]:
    """Those of them that any message reached."""
    return [
        row
        for row in run.summary["actors"]
        if incident.hits(row["role"], slug(row["actor"]).removesuffix(f"-{row['role']}"))
    ]


def main_actor(run: Run) -> ActorRow | None:
    """The one to look at first: hit by the worst incident, or else the hardest pressed."""
    rows, worst = run.summary["actors"], worst_disruption(run)
    if worst and (worst.troubled or not run.summary["bottleneck"]):
        rows = actors_hit(run, worst.incident) or rows
    return max(rows, key=lambda row: (row["turned_away"], row["peak_load"]), default=None)
