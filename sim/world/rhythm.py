"""The daily and weekly rhythm of shopping."""

from typing import Self

import numpy as np

from ...core.columns import Array
from ...core.units import DAY, HOUR, WEEK
from .spending import SPENDING, WEEKDAYS_FROM_MONDAY

_HOURS_OF_WEEK = np.arange(7 * 24 + 1) * HOUR


class Rhythm:
    """Converts between the clock and shopping done, which is counted in average days."""

    def __init__(self, hours: Array, by_category: Array, weekdays: Array) -> None:
        week = np.outer(np.roll(weekdays, -3), hours)  # 1970 began on a Thursday
        self._done = np.append(0, week.cumsum()) * 7 / week.sum()
        self._done_by_category = np.append(0, by_category.cumsum())
        self._hour_edges = np.arange(by_category.size + 1) * HOUR

    @classmethod
    def of(cls, hours: Array, weekdays: Array = WEEKDAYS_FROM_MONDAY) -> Self:
        """The same for every category."""
        return cls(hours, np.tile(hours / hours.sum(), (len(SPENDING), 1)), weekdays)

    @classmethod
    def leaning(cls, hours: Array, category_shares: Array) -> Self:
        """Each category leans to its busy hour, and together they still add up to `hours`."""
        table = busy_hours()
        for _ in range(6):  # iterative proportional fitting
            table *= hours / (category_shares @ table)
            table /= table.sum(axis=1, keepdims=True)
        return cls(hours, table, WEEKDAYS_FROM_MONDAY)

    def between(self, start: float, end: float) -> float:
        """How many average days' worth of shopping a period holds."""
        return self.done_by(end) - self.done_by(start)

    def moments(self, position: Array, start: float, end: float) -> Array:
        """The times by which these shares of the period's shopping are done."""
        weeks, done = np.divmod(self.done_by(start) + position * self.between(start, end), 7)
        time = weeks * WEEK + np.interp(done, self._done, _HOURS_OF_WEEK)
        return time.clip(start, np.nextafter(end, start))

    def time_of_day(self, category: Array, uniform: Array) -> Array:
        into_table = np.interp(category + uniform, self._done_by_category, self._hour_edges)
        return into_table - category * DAY

    def done_by(self, time: float) -> float:
        """The average days' worth of shopping since 1970."""
        weeks, rest = divmod(time, WEEK)
        return 7 * weeks + float(np.interp(rest, _HOURS_OF_WEEK, self._done))


def busy_hours() -> Array:
    """By category and hour, how much busier its tills are than others."""
    return np.exp(np.cos((np.arange(24) - SPENDING.busy_hour[:, None]) * np.pi / 12))
