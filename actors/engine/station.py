"""Servers with one bounded, first-come queue in front of them."""

from collections import deque
from collections.abc import Iterable, Iterator
from heapq import heappush, heapreplace
from itertools import chain
from math import inf, nan
from typing import NamedTuple, NoReturn

import numpy as np

from .meter import Meter
from .settings import NodeSettings

_BLOCK = 4096
_SERVICE_KEYS = "service", "distribution", "spread"


class TurnedAwayError(Exception):
    """A message will never be served."""


class QueueFullError(TurnedAwayError):
    """It is refused at once, so its sender can be told."""


class DroppedError(TurnedAwayError):
    """The station is down, or the message would wait too long. Nobody is told."""


class Condition(NamedTuple):
    since: float
    down: bool = False
    slow: float = 1.0
    capacity: float = 1.0
    loss: float = 0.0


HEALTHY = Condition(-inf)


class Station:
    """First come, first served means that a message's turn is known the moment it arrives.

    So the queue is no more than the times at which the servers next fall free. A message is
    served in the condition that holds when its turn comes, which is why `conditions` come ahead.
    """

    def __init__(
        self,
        settings: NodeSettings,
        random: np.random.Generator,
        meter: Meter,
        conditions: Iterable[Condition] = (),
    ) -> None:
        self.settings, self.meter, self._random = settings, meter, random
        self.down = False  # at this moment, whatever the condition at the next free turn
        self._draw = chain.from_iterable(self._service_times()).__next__
        self._free_at = [-inf]  # a heap, grown only as far as servers are needed
        self._waiting: deque[float] = deque()  # when each waiting message leaves the queue
        self._patience = inf if settings.patience is None else settings.patience
        self._ahead = deque([HEALTHY, *conditions, Condition(inf)])
        self._enter_next_condition()

    def configure(self, settings: NodeSettings) -> None:
        """For messages that arrive from now on. Those that wait keep their turns."""
        old, self.settings = self.settings, settings
        self._patience = inf if settings.patience is None else settings.patience
        if any(getattr(old, key) != getattr(settings, key) for key in _SERVICE_KEYS):
            self._draw = chain.from_iterable(self._service_times()).__next__
        self._staff()

    def serve(self, now: float) -> float:
        """Take in a message. Returns the time until it is done, or raises `TurnedAwayError`."""
        start, meter = now, self.meter
        if self._free_at[0] > now or now >= self._steady_until:
            start = now if self.down else self._next_turn(now)
            self._join_queue(now, start)
        service = self._draw() * self._slow
        if start > now:
            meter.note_wait(start - now, len(self._waiting))
        heapreplace(self._free_at, start + service)
        meter.arrivals.append(now)
        meter.services.append(service)
        return start - now + service

    def _next_turn(self, now: float) -> float:
        while True:
            if self._free_at[0] > now and len(self._free_at) < self._servers:
                heappush(self._free_at, self._condition.since)
            if (start := max(now, self._free_at[0])) < self._ahead[0].since:
                return start
            self._enter_next_condition()

    def _join_queue(self, now: float, start: float) -> None:
        waiting = self._waiting
        while waiting and waiting[0] <= now:
            waiting.popleft()
        if start > now:
            if len(waiting) >= self.settings.queue:
                self._turn_away(now, QueueFullError)
            waiting.append(min(start, now + self._patience))
        if self.down or self._condition.down or start - now > self._patience:
            self._turn_away(now, DroppedError)

    def _turn_away(self, now: float, error: type[TurnedAwayError]) -> NoReturn:
        working = not (self.down or self._condition.down)
        self.meter.note_wait(nan, len(self._waiting) * working)
        self.meter.arrivals.append(now)
        self.meter.services.append(self.settings.service * self._slow * working)
        raise error

    def _enter_next_condition(self) -> None:
        condition = self._condition = self._ahead.popleft()
        self._slow = condition.slow
        self._steady_until = -inf if condition.down else self._ahead[0].since
        self._staff()

    def _staff(self) -> None:
        if self.meter.arrivals:
            self.meter.update()  # their load is a share of the servers that there were
        working = round(self.settings.servers * self._condition.capacity)
        self._servers = self.meter.servers = max(1, working)
        self._free_at = sorted(self._free_at)[-self._servers :]

    def _service_times(self) -> Iterator[Iterable[float]]:
        random, mean, sigma = self._random, self.settings.service, self.settings.spread
        while True:
            match self.settings.distribution:
                case "lognormal":
                    yield (mean * random.lognormal(-(sigma**2) / 2, sigma, _BLOCK)).data
                case "exponential":
                    yield random.exponential(mean, _BLOCK).data
                case _:
                    yield [mean] * _BLOCK
            self.meter.update()
