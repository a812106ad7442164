"""Starting and ending a scenario's failures."""

from collections.abc import Generator

import simpy

from ..core.units import resolve
from .actor import Stage
from .settings import Incident


def schedule_incidents(stage: Stage, incidents: list[Incident]) -> None:
    ongoing: list[Incident] = []

    def apply(changed: Incident) -> None:
        for actor in stage.actors:
            if changed.hits(actor.role, actor.name):
                actor.suffer([each for each in ongoing if each.hits(actor.role, actor.name)])

    def happen(incident: Incident) -> Generator[simpy.Event, None, None]:
        yield stage.env.timeout(resolve(incident.start, stage.intervals.start) - stage.env.now)
        ongoing.append(incident)
        apply(incident)
        yield stage.env.timeout(incident.duration)
        ongoing.remove(incident)
        apply(incident)

    for incident in incidents:
        stage.env.process(happen(incident))
