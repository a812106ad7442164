"""Timers that cost less than one SimPy event a payment."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Generic, TypeVar

import simpy
from simpy.events import NORMAL

Item = TypeVar("Item")


def later(
    env: simpy.Environment, delay: float, action: Callable[..., object], *args: object
) -> None:
    def ring(_: simpy.Event) -> None:
        action(*args)

    env.timeout(delay).callbacks.append(ring)


class Agenda:
    """Things to do days from now. Kept in SimPy's own queue, they would slow every message."""

    def __init__(self, env: simpy.Environment) -> None:
        self.env = env
        self._items: list[tuple[float, int, Callable[..., object], tuple[object, ...]]] = []
        self._order = count()
        self._alarms = [inf]  # those that are set, the soonest last

    def add(self, time: float, action: Callable[..., object], *args: object) -> None:
        heappush(self._items, (time, next(self._order), action, args))
        self._set_alarm()

    def _set_alarm(self) -> None:
        if self._items and (first := self._items[0][0]) < self._alarms[-1]:
            self._alarms.append(first)
            later(self.env, first - self.env.now, self._wake)

    def _wake(self) -> None:
        while self._items and self._items[0][0] <= self._alarms[-1]:
            _, _, action, args = heappop(self._items)
            action(*args)
        self._alarms.pop()
        self._set_alarm()


class Timetable(simpy.Event, Generic[Item]):
    """Calls `handle(item)` for each `(time, item)` of a stream that is in time order.

    It is one event, scheduled again for each.
    """

    def __init__(
        self,
        env: simpy.Environment,
        entries: Iterator[tuple[float, Item]],
        handle: Callable[[Item], None],
    ) -> None:
        super().__init__(env)
        self._ok, self._value = True, None
        self._entries, self._handle, self._rings = entries, handle, [self._ring]
        self._time, self._item = env.now, None
        self._ring(self)

    def _ring(self, _: simpy.Event) -> None:
        if self._item is not None:
            self._handle(self._item)
        if entry := next(self._entries, None):
            self.env.schedule(self, NORMAL, entry[0] - self._time)
            (self._time, self._item), self.callbacks = entry, self._rings
