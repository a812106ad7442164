"""A node's line to its neighbours: it takes time, and in an incident it loses messages."""

from collections.abc import Callable
from math import inf
from typing import Any, Generic, TypeVar

import numpy as np
import simpy
from simpy.events import NORMAL

from ...core.streams import KeyedDraws
from .clock import Agenda, later

_STALL_LASTS, _MEAN_STALL = 1.0, 15.0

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
    timers: tuple[tuple[float, Callable[[Any], None]], ...]  # those not yet started
    due: float  # when the first of them rings

    def set_timer(self, due: float, ring: Callable[[Any], None]) -> None:
        """Have `ring(message)` called at that time, unless the message ends its trip before.

        Nearly all do, so a timer becomes an event only once its message is late or lost.
        """
        self.timers += ((due, ring),)
        if due < self.due:
            self.due = due

    def draw_key(self) -> tuple[int, int]:
        """What makes a draw about this message its own, whatever else happens in the run."""
        raise NotImplementedError


Sent = TypeVar("Sent", bound=Envelope)


class Link(Generic[Sent]):
    def __init__(
        self,
        env: simpy.Environment,
        latency: float,
        draws: KeyedDraws,
        on_lost: Callable[[Sent], None],
    ) -> None:
        self.env, self.loss = env, 0.0
        self.latency = self.usual_latency = latency
        self._draws, self._on_lost = draws, on_lost

    def send(self, message: Sent, inbox: Inbox | None = None, answers: Inbox | None = None) -> None:
        """Send a request on to `inbox`, and have its answer come back to `answers`.

        With no inbox, the message is an answer, and goes back the way that it came.
        """
        if inbox is None:
            inbox, message.way_back = message.way_back
        elif answers:
            message.way_back = answers, message.way_back
        if self.loss and self._draws.one(*message.draw_key()) < self.loss:
            message.time += message.stay
            self.lose(message)
            return
        delay = message.stay + self.latency
        message.time += delay
        if message.time >= message.due:
            self.start_timers(message)
        message.stay, message.callbacks = 0.0, inbox
        self.env.schedule(message, NORMAL, delay)

    def stall(self, agenda: Agenda, random: np.random.Generator, share: float, end: float) -> None:
        """Hold up what is sent in the next of some brief moments, which are this share of all."""

        def begin() -> None:
            agenda.add(self.env.now + _STALL_LASTS, recover)
            self.latency += random.exponential(_MEAN_STALL)

        def recover() -> None:
            self.latency = self.usual_latency
            self.stall(agenda, random, share, end)

        if (time := self.env.now + random.exponential(_STALL_LASTS * (1 / share - 1))) < end:
            agenda.add(time, begin)

    def lose(self, message: Sent) -> None:
        self.start_timers(message)
        self._on_lost(message)

    def start_timers(self, message: Sent) -> None:
        for due, ring in message.timers:
            later(self.env, due - self.env.now, ring, message)
        message.timers, message.due = (), inf
