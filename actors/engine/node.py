"""A node of the network: messages queue on the way in, and cross a link on the way out."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import simpy
from simpy.events import NORMAL

from ...core.streams import Luck, stream
from .clock import Agenda
from .meter import Intervals, Meter
from .settings import NodeSettings
from .station import Condition, QueueFullError, Station, TurnedAwayError

# The callbacks that SimPy runs when a message arrives.
Inbox = list[Callable[[Any], None]]
# The inbox of the nearest node that awaits an answer, and the way on from there.
WayBack = tuple[Inbox, Any]


class Envelope(simpy.Event):
    """A message is its own SimPy event, scheduled again for each hop: half the cost of timeouts."""

    _ok, _value = True, None
    time: float  # when it reached the node that has it now
    stay: float  # how long that node takes over it, waiting included
    way_back: WayBack
    trail: Any  # takes its time stamps

    def draw_key(self) -> tuple[int, int]:
        """What makes a draw about this message its own, whatever else happens in the run."""
        raise NotImplementedError


Sent = TypeVar("Sent", bound=Envelope)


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
        self._latency, self._loss = settings.link, 0.0
        self._loss_draws = Luck(seed, *names, "loss")
        for condition in conditions:
            agenda.add(condition.since, self._enter, condition)

    def queued(self, handler: Callable[[Sent], None], stamp: str | None = None) -> Inbox:
        """An inbox whose messages need a server. `stamp` names their arrival in the trail."""
        serve = self.station.serve

        def receive(message: Sent) -> None:
            try:
                message.stay = serve(message.time)
            except TurnedAwayError as error:
                self.on_turned_away(message, isinstance(error, QueueFullError))
                return
            if stamp:
                setattr(message.trail, stamp, message.time)
            handler(message)

        return [receive]

    def unqueued(self, handler: Callable[[Sent], None], stamp: str) -> Inbox:
        """An inbox whose messages pass straight through."""

        def receive(message: Sent) -> None:
            setattr(message.trail, stamp, message.time)
            handler(message)

        return [receive]

    def guarded(self, inbox: Inbox, admits: Callable[[Sent], bool]) -> Inbox:
        """The same inbox, but for the messages that are stopped at the door."""
        [receive] = inbox
        return [lambda message: receive(message) if admits(message) else None]

    def send(self, message: Sent, inbox: Inbox) -> None:
        if self._loss and self._loss_draws.one(*message.draw_key()) < self._loss:
            message.time += message.stay
            self.on_lost(message)
            return
        delay = message.stay + self._latency
        message.time += delay
        message.stay, message.callbacks = 0.0, inbox
        self.env.schedule(message, NORMAL, delay)

    def forward(self, message: Sent, inbox: Inbox, answers: Inbox) -> None:
        """Send a request on, and have its answer come back to `answers`."""
        message.way_back = answers, message.way_back
        self.send(message, inbox)

    def send_back(self, message: Sent) -> None:
        inbox, message.way_back = message.way_back
        self.send(message, inbox)

    def on_turned_away(self, message: Sent, queue_full: bool) -> None:
        raise NotImplementedError

    def on_lost(self, message: Sent) -> None:
        raise NotImplementedError

    def _enter(self, condition: Condition) -> None:
        self.station.down, self._loss = condition.down, condition.loss
