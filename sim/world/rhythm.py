"""The daily and weekly rhythm of shopping."""

import numpy as np

from ...core.columns import Array
from ...core.units import DAY, HOUR, WEEK
from .spending import SPENDING, WEEKDAYS_FROM_MONDAY

_WEEKDAYS = np.roll(WEEKDAYS_FROM_MONDAY, -3)  # 1970 began on a Thursday
_HOURS_OF_WEEK = np.arange(7 * 24 + 1) * HOUR


class Rhythm:
    """Converts between the clock and shopping done, which is counted in average days."""

    def __init__(self, hours: Array, category_shares: Array, contrast: float) -> None:
        week = np.outer(_WEEKDAYS, hours)
        self._done = np.append(0, week.cumsum()) * 7 / week.sum()
        by_category = _hours_by_category(hours, category_shares, contrast)
        self._done_by_category = np.append(0, by_category.cumsum())
        self._hour_edges = np.arange(by_category.size + 1) * HOUR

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


def _hours_by_category(hours: Array, category_shares: Array, contrast: float) -> Array:
    """Each category leans to its busy hour, and together they still add up to `hours`."""
    from_busy_hour = np.arange(24) - SPENDING.busy_hour[:, None]
    table = np.exp(contrast * np.cos(from_busy_hour * np.pi / 12))
    for _ in range(6):  # iterative proportional fitting
        table *= hours / (category_shares @ table)
        table /= table.sum(axis=1, keepdims=True)
    return table
