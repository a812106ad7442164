"""An actor's load, queue and delay over time, kept in memory that does not grow with the run."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from ..core.columns import Array, Columns
from ..core.units import DAY, HOUR, MINUTE
from .log import Log

_MOST_INTERVALS = 750
_STEPS = [
    *(n * unit for unit in (1.0, MINUTE) for n in (1, 2, 5, 10, 15, 30)),
    *(n * HOUR for n in (1, 2, 3, 6, 12)),
    *(n * DAY for n in (1, 2, 7)),
]


class Intervals:
    """A period cut into round steps, few enough to draw."""

    def __init__(self, start: float, end: float) -> None:
        self.start, self.end = start, end
        self.step = next((s for s in _STEPS if end - start <= s * _MOST_INTERVALS), _STEPS[-1])
        self.count = ceil((end - start) / self.step)
        self.times = start + self.step * np.arange(self.count)
        self.lengths = np.minimum(self.step, end - self.times)

    def of(self, times: Array) -> Array:
        """The interval of each time. Whatever comes after the end counts in the last."""
        return np.minimum(((times - self.start) / self.step).astype(np.int64), self.count - 1)


class Histogram:
    """Delays in each interval, in buckets 4% wide, from which percentiles are read."""

    _SHORTEST, _PER_DOUBLING, _BUCKETS = 1e-4, 16, 432

    def __init__(self, intervals: int) -> None:
        self._counts = np.zeros((intervals, self._BUCKETS), np.int32)

    def add(self, interval: Array, seconds: Array) -> None:
        doublings = np.log2(np.maximum(seconds / self._SHORTEST, 1))
        bucket = np.minimum(doublings * self._PER_DOUBLING + 0.5, self._BUCKETS - 1)
        cell = interval * self._BUCKETS + bucket.astype(np.int64)
        np.add.at(self._counts.reshape(-1), cell, np.int32(1))

    def percentiles_ms(self, rows: Array | None = None) -> dict[str, Array]:
        """For each of the intervals in `rows`, or for the whole period. NaN where empty."""
        counts = self._counts.sum(axis=0, keepdims=True) if rows is None else self._counts[rows]
        running = counts.cumsum(axis=1)
        total = running[:, -1]
        return {
            f"p{rank}_ms": np.where(
                total, self._middle_ms((running * 100 >= rank * total[:, None]).argmax(1)), np.nan
            )
            for rank in (50, 95, 99)
        }

    def _middle_ms(self, bucket: Array) -> Array:
        return 1000 * self._SHORTEST * 2 ** (bucket / self._PER_DOUBLING)


@dataclass
class Visits(Columns):
    time: Array
    wait: Array  # NaN for a message that was turned away
    service: Array  # what it needed, even then
    servers: Array
    queue: Array


class Meter:
    def __init__(self, intervals: Intervals) -> None:
        self.intervals = intervals
        self.log = Log(Visits, "dffii")
        self.messages, self.turned_away, self.queue, self.work, self.wait = np.zeros(
            (5, intervals.count)
        )
        self.delays = Histogram(intervals.count)

    def update(self) -> None:
        """Fold the logged visits into the totals. Those after the period are left out."""
        visits = self.log.drain()
        if len(visits) and visits.time[-1] >= self.intervals.end:
            visits = visits.take(visits.time < self.intervals.end)
        interval = self.intervals.of(visits.time)
        np.add.at(self.messages, interval, 1.0)
        np.maximum.at(self.queue, interval, visits.queue.astype(float))
        np.add.at(self.work, interval, visits.service / visits.servers)
        if (unserved := np.isnan(visits.wait)).any():
            np.add.at(self.turned_away, interval[unserved], 1.0)
            visits, interval = visits.take(~unserved), interval[~unserved]
        np.add.at(self.wait, interval, visits.wait.astype(float))
        self.delays.add(interval, visits.wait + visits.service)
