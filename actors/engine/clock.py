"""Timers that cost less than one SimPy event a payment."""

from collections import deque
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


class Alarm(simpy.Event):
    """An event that can be set again after it rings."""

    def __init__(self, env: simpy.Environment) -> None:
        super().__init__(env)
        self._ok, self._value = True, None
        self._handlers = [self.ring]

    def set(self, delay: float) -> None:
        self.callbacks = self._handlers
        self.env.schedule(self, NORMAL, delay)

    def ring(self, _: simpy.Event) -> None:
        raise NotImplementedError


class Timetable(Alarm, Generic[Item]):
    """Calls `handle(item)` for each `(time, item)` of a stream that is in time order."""

    def __init__(
        self,
        env: simpy.Environment,
        entries: Iterator[tuple[float, Item]],
        handle: Callable[[Item], None],
    ) -> None:
        super().__init__(env)
        self._entries, self._handle = entries, handle
        if first := next(entries, None):
            self._time, self._item = first
            self.set(self._time - env.now)

    def ring(self, _: simpy.Event) -> None:
        now = self._time
        self._handle(self._item)
        if entry := next(self._entries, None):
            self._time, self._item = entry
            self.set(self._time - now)


class Deadlines(Alarm, Generic[Item]):
    """Calls `expire(item)` for each item that is still `waiting` at its deadline.

    Nearly all deadlines come in order, so one alarm for the first of them serves for all.
    """

    def __init__(
        self,
        env: simpy.Environment,
        waiting: Callable[[Item], bool],
        expire: Callable[[Item], None],
    ) -> None:
        super().__init__(env)
        self._waiting, self._expire = waiting, expire
        self._due: deque[tuple[float, Item]] = deque()

    def add(self, item: Item, now: float, timeout: float) -> None:
        if not self._due:
            self.set(timeout)
        elif now + timeout < self._due[-1][0]:
            later(self.env, timeout, self._expire_if_waiting, item)
            return
        self._due.append((now + timeout, item))

    def _expire_if_waiting(self, item: Item) -> None:
        if self._waiting(item):
            self._expire(item)

    def ring(self, _: simpy.Event) -> None:
        while self._due:
            deadline, item = self._due[0]
            if self._waiting(item):
                if deadline > self.env.now:
                    self.set(deadline - self.env.now)
                    return
                self._expire(item)
            self._due.popleft()
