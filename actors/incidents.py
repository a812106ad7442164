"""What a scenario's failures do to one actor over time."""

from math import inf, prod
from typing import NamedTuple

from ..core.units import resolve
from .settings import SLOWEST, Incident


class Condition(NamedTuple):
    since: float
    down: bool = False
    slow: float = 1.0
    capacity: float = 1.0
    loss: float = 0.0


HEALTHY = Condition(-inf)


def conditions(incidents: list[Incident], run_start: float) -> list[Condition]:
    """Each change in an actor's condition, in order. Incidents that overlap compound."""
    starts = [resolve(incident.start, run_start) for incident in incidents]
    periods = [(at, at + each.duration, each) for at, each in zip(starts, incidents, strict=True)]
    changes = sorted({time for start, end, _ in periods for time in (start, end)})
    return [
        _compound(time, [incident for start, end, incident in periods if start <= time < end])
        for time in changes
    ]


def _compound(since: float, incidents: list[Incident]) -> Condition:
    down = any(each.down for each in incidents)
    return Condition(
        since,
        down,
        slow=min(prod(each.slow for each in incidents), SLOWEST),
        capacity=prod(each.capacity for each in incidents),
        loss=1.0 if down else 1 - prod(1 - each.loss for each in incidents),
    )
