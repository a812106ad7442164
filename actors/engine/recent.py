"""A set that forgets, so that an actor's memory does not grow with the run."""

from collections import deque
from collections.abc import Hashable


class Recent(set[Hashable]):
    """Keeps each key for at least `lifetime` seconds."""

    def __init__(self, lifetime: float) -> None:
        self._lifetime = lifetime
        self._ends: deque[tuple[float, Hashable]] = deque()

    def remember(self, key: Hashable, now: float) -> None:
        while self._ends and self._ends[0][0] < now:
            self.discard(self._ends.popleft()[1])
        self.add(key)
        self._ends.append((now + self._lifetime, key))
