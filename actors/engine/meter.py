"""An actor's load, queue and delay over time, kept in memory that does not grow with the run."""

from array import array
from math import ceil

import numpy as np

from ...core.columns import Array
from ...core.units import DAY, HOUR, MINUTE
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
        """The interval of each time. Whatever comes after the end is in one more, `count`."""
        within = ((times - self.start) / self.step).astype(np.int64)
        return np.where(times < self.end, within, self.count)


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
        return {f"p{rank}_ms": self._percentile_ms(counts, rank) for rank in (50, 95, 99)}

    def _percentile_ms(self, counts: Array, rank: int) -> Array:
        """A bucket's delays are taken as evenly spread, so that a small shift still shows."""
        running, row = counts.cumsum(axis=1), np.arange(len(counts))
        total = running[:, -1]
        nth = np.ceil(rank * total / 100)
        bucket = (running >= nth[:, None]).argmax(axis=1)
        below_top = (running[row, bucket] - nth + 0.5) / np.maximum(counts[row, bucket], 1)
        doublings = (bucket + 0.5 - below_top) / self._PER_DOUBLING
        return np.where(total, 1000 * self._SHORTEST * 2**doublings, np.nan)


class Meter:
    """The station notes each message's arrival and the service that it needs, served or not."""

    def __init__(self, intervals: Intervals) -> None:
        self.intervals, self.servers = intervals, 1
        self.arrivals, self.services = array("d"), array("d")
        self._waits = Log(visit=int, wait=float, queue=float)  # no wait: it was turned away
        totals = np.zeros((5, intervals.count))
        self.messages, self.turned_away, self.queue, self.work, self.wait = totals
        self.delays = Histogram(intervals.count)

    def note_wait(self, wait: float, queue: int) -> None:
        """For the message that is about to be noted. Most never wait, and are spared this."""
        self._waits.add(len(self.arrivals), wait, queue)

    def update(self) -> None:
        """Fold the notes into the totals. Messages after the period are left out."""
        arrivals, stay, waits = (
            np.array(self.arrivals),
            np.array(self.services),
            self._waits.drain(),
        )
        del self.arrivals[:], self.services[:]
        within = int(arrivals.searchsorted(self.intervals.end))
        interval, stay = self.intervals.of(arrivals[:within]), stay[:within]
        self.messages += np.bincount(interval, minlength=self.intervals.count)
        self.work += np.bincount(interval, stay, self.intervals.count) / self.servers
        if len(waits := waits.take(waits.visit < within)):
            np.maximum.at(self.queue, interval[waits.visit], waits.queue)
            np.add.at(self.turned_away, interval[waits.visit], np.isnan(waits.wait).astype(float))
            np.add.at(self.wait, interval[waits.visit], np.nan_to_num(waits.wait))
            stay[waits.visit] += waits.wait
            interval, stay = interval[~np.isnan(stay)], stay[~np.isnan(stay)]
        self.delays.add(interval, stay)
