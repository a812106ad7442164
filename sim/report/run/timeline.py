"""A run's small tables as NumPy columns, and charts over its time with the incidents shaded."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import numpy as np

from ....core import formats
from ....core.columns import Array
from ....core.units import DAY, HOUR, MINUTE, seconds_at
from ...store.run import Run
from .. import charts
from ..charts import Axis, Figure, Series

_SPANS = {1.0: "a second", MINUTE: "a minute", HOUR: "an hour", DAY: "a day"}


def seconds_of(moment: str) -> float:
    """A time in the summary, as seconds since 1970."""
    return seconds_at(datetime.fromisoformat(moment))


def incident_periods(run: Run) -> list[tuple[float, float]]:
    return [(seconds_of(i["start"]), seconds_of(i["end"])) for i in run.summary["incidents"]]


def rate_unit(per_second: float) -> tuple[float, str]:
    """The shortest of a second, a minute, an hour and a day in which this rate brings twenty."""
    return next((span for span in _SPANS.items() if per_second * span[0] >= 20), (DAY, "a day"))


def peak_rate(throughput: Mapping[str, float]) -> tuple[str, str]:
    """A figure and its unit. A rate is never given for longer than it was measured over."""
    peak, step = throughput["peak_per_second"], throughput["interval_seconds"]
    span, per = rate_unit(peak)
    if span > step:
        span, per = step, f"in {formats.duration(step)}"
    figure, _, noun = formats.counted(round(peak * span), "attempt").partition(" ")
    return figure, f"{noun} {per}"


def ratio(part: Array, whole: Array) -> Array:
    return part / np.where(whole > 0, whole, np.nan)


class Timeline:
    def __init__(self, run: Run) -> None:
        self.columns = vars(run.read("timeline"))
        self.time = self.columns["time"]
        self.step: float = run.summary["throughput"]["interval_seconds"]
        self.incidents = incident_periods(run)
        self.changes = [seconds_of(change["start"]) for change in run.summary["changes"]]
        self.period = seconds_of(run.summary["start"]), seconds_of(run.summary["end"])

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def lines(self, series: Sequence[Series], axis: Axis, filled: bool = False) -> Figure:
        figure = charts.lines(self.time, series, axis, filled=filled)
        figure["layout"]["xaxis"]["range"] = charts.TIME.place(self.period)
        return charts.mark_times(charts.shade(figure, self.incidents), self.changes)

    def pooled(self, *columns: Array, enough: int = 2_000) -> tuple[str, list[Array]]:
        """A width of step, and the middle of each such step with each column's sum over it.

        A few payments are mostly noise, so steps widen until a usual one holds `enough` attempts,
        but never so far as to hide an incident or the shape of the run.
        """
        shortest = min((end - start for start, end in self.incidents), default=np.inf)
        widest = max(min(len(self.time) / 100, shortest / self.step / 4), 1)
        sizes = [size for size in (1, 2, 4, 6) if size <= widest]
        usual = (self["attempts"] + self["background"]).mean()
        size = next((size for size in sizes if size * usual >= enough), sizes[-1])
        starts = np.arange(0, len(self.time), size)
        sums = [np.add.reduceat(column, starts) for column in columns]
        middles = self.time[starts] + np.add.reduceat(self["seconds"], starts) / 2
        return formats.duration(size * self.step), [middles, *sums]
