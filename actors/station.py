"""Servers with one bounded, first-come queue in front of them."""

from collections import deque
from collections.abc import Iterator
from heapq import heappush, heapreplace
from itertools import chain
from math import inf, nan

import numpy as np

from .meter import Meter
from .settings import ActorSettings, Incident

# What `Station.serve` returns in place of a length of time.
REFUSED = -1.0
DROPPED = -2.0

_BLOCK = 4096


class Station:
    """First come, first served means that a message's turn is known the moment it arrives.

    So the queue is no more than the times at which the servers next fall free.
    """

    def __init__(self, settings: ActorSettings, random: np.random.Generator, meter: Meter) -> None:
        self.settings, self.meter = settings, meter
        self._log = meter.log
        self._draw = chain.from_iterable(self._service_times(random)).__next__
        self._free_at = [-inf]  # a heap, grown only as far as servers are needed
        self._waiting: deque[float] = deque()  # when each waiting message leaves the queue
        self._patience = inf if settings.patience is None else settings.patience
        self.suffer([])

    def serve(self, now: float) -> float:
        """Take in a message. Returns the time until it is done, or REFUSED or DROPPED."""
        if self.down:
            return self._turn_away(now, DROPPED)
        free_at = self._free_at
        if free_at[0] > now:
            if len(free_at) >= self.servers:
                return self._queue(now)
            heappush(free_at, now)
        service = self._draw() * self.slow
        heapreplace(free_at, now + service)
        self._log.buffer += self._log.pack(now, 0.0, service, self.servers, 0)
        return service

    def suffer(self, incidents: list[Incident]) -> None:
        """Work as these incidents allow. Messages already taken in keep their times."""
        capacity = np.prod([incident.capacity for incident in incidents])
        self.down = any(incident.down for incident in incidents)
        self.slow = float(np.prod([incident.slow for incident in incidents]))
        self.servers = max(1, round(self.settings.servers * float(capacity)))
        # The servers that remain inherit the backlog, so those that fall free first are cut.
        self._free_at = sorted(self._free_at)[-self.servers :]

    def _queue(self, now: float) -> float:
        waiting, start = self._waiting, self._free_at[0]
        while waiting and waiting[0] <= now:
            waiting.popleft()
        if len(waiting) >= self.settings.queue:
            return self._turn_away(now, REFUSED, len(waiting))
        if start - now > self._patience:
            waiting.append(now + self._patience)
            return self._turn_away(now, DROPPED, len(waiting))
        waiting.append(start)
        service = self._draw() * self.slow
        heapreplace(self._free_at, start + service)
        self._log.add(now, start - now, service, self.servers, len(waiting))
        return start + service - now

    def _turn_away(self, now: float, fate: float, queue: int = 0) -> float:
        work = 0.0 if self.down else self.settings.service * self.slow
        self._log.add(now, nan, work, self.servers, queue)
        return fate

    def _service_times(self, random: np.random.Generator) -> Iterator[list[float]]:
        mean, sigma = self.settings.service, self.settings.spread
        while True:
            match self.settings.distribution:
                case "lognormal":
                    yield (mean * random.lognormal(-(sigma**2) / 2, sigma, _BLOCK)).tolist()
                case "exponential":
                    yield random.exponential(mean, _BLOCK).tolist()
                case _:
                    yield [mean] * _BLOCK
            self.meter.update()
