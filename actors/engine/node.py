"""A node of the network: messages queue on the way in, and cross a link on the way out."""

from collections.abc import Callable
from typing import Any, Generic

from ...core.streams import KeyedDraws, stream
from .clock import Agenda
from .link import Inbox, Link, Sent
from .meter import Intervals, Meter
from .settings import NodeSettings
from .station import Condition, QueueFullError, Station, TurnedAwayError

Guard = Callable[[Sent], bool]


class Node(Generic[Sent]):
    """Handlers run the moment that a message arrives. What they send leaves once it is served."""

    def __init__(
        self,
        settings: NodeSettings,
        agenda: Agenda,
        intervals: Intervals,
        conditions: list[Condition],
        seed: int,
        *names: str,
    ) -> None:
        self.env = agenda.env
        self.station = Station(settings, stream(seed, *names), Meter(intervals), conditions)
        self.link = Link(self.env, settings.link, KeyedDraws(seed, *names, "loss"), self.on_lost)
        for condition in conditions:
            agenda.add(condition.since, self._enter, condition)
        if settings.stalls:
            self.link.stall(agenda, stream(seed, *names, "stalls"), settings.stalls, intervals.end)

    def configure(self, settings: Any) -> None:
        """Take other settings from this moment on."""
        self.station.configure(settings)
        self.link.latency = self.link.usual_latency = settings.link

    def queued(
        self, handler: Callable[[Sent], None], stamp: str = "", admits: Guard[Sent] | None = None
    ) -> Inbox:
        """An inbox whose messages need a server.

        `stamp` names their arrival on the trail, and `admits` can stop one at the door.
        """
        serve = self.station.serve

        def receive(message: Sent) -> None:
            if admits and not admits(message):
                self.link.start_timers(message)
                return
            try:
                message.stay = serve(message.time)
            except TurnedAwayError as error:
                self.link.start_timers(message)
                self.on_turned_away(message, isinstance(error, QueueFullError))
                return
            if stamp:
                setattr(message.trail, stamp, message.time)
            handler(message)

        return [receive]

    def unqueued(
        self, handler: Callable[[Sent], None], stamp: str, admits: Guard[Sent] | None = None
    ) -> Inbox:
        """An inbox whose messages pass straight through."""

        def receive(message: Sent) -> None:
            if not admits or admits(message):
                setattr(message.trail, stamp, message.time)
                handler(message)
            else:
                self.link.start_timers(message)

        return [receive]

    def on_turned_away(self, message: Sent, queue_full: bool) -> None:
        raise NotImplementedError

    def on_lost(self, message: Sent) -> None:
        raise NotImplementedError

    def _enter(self, condition: Condition) -> None:
        self.station.down, self.link.loss = condition.down, condition.loss
