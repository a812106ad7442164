"""A scenario's failures, and what they do to one actor over time."""

from math import prod
from typing import Annotated, Self

from pydantic import Field, model_validator

from ..core.settings import Settings, slug
from ..core.units import Number, Share, When, resolve
from .engine.station import Condition
from .settings import Period, actor_label

SLOWEST = 10_000


class Incident(Settings):
    actor: Annotated[str, Field(min_length=1)]
    """Who is hit: pos, gateway, processor, backup-processor, network (all), visa, mastercard,
    discover, amex, issuer (all) or one issuer, such as issuer-1 or foreign-banks; or a
    named processor or issuer."""
    start: When = 0.0
    """When it begins: a date, or a time after the start."""
    duration: Period
    """How long it lasts."""
    down: bool = False
    """It takes in and sends nothing."""
    slow: Annotated[Number, Field(ge=1, le=SLOWEST)] = 1.0
    """Its work takes this many times longer."""
    capacity: Share = 1.0
    """The share of its servers that still work. At least one does."""
    loss: Share = 0.0
    """The share of the messages that it sends which never arrive."""

    @model_validator(mode="after")
    def _has_an_effect(self) -> Self:
        if not (self.down or self.slow > 1 or self.capacity < 1 or self.loss):
            raise ValueError('does nothing. Add down = true, slow = 10, capacity or loss = "20%".')
        return self

    def hits(self, role: str, name: str) -> bool:
        return slug(self.actor) in (role, slug(name))

    @property
    def label(self) -> str:
        effects = [
            "down" if self.down else "",
            f"{self.slow:g} times slower" if self.slow > 1 else "",
            f"at {self.capacity:.0%} capacity" if self.capacity < 1 else "",
            f"losing {self.loss:.0%} of messages" if self.loss else "",
        ]
        return f"{actor_label(slug(self.actor))} {', '.join(filter(None, effects))}"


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
