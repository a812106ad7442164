"""How long a time an export covers, which decides its monthly volume and monthly fees."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np

from ...core.errors import InputError
from ...core.tables.cells import Cells
from ...core.tables.times import AmbiguousDatesError, read_times
from ...core.units import DAY, moment_at

DAYS_A_MONTH = 365.25 / 12
QUIET_DAYS = 10  # a file this near to whole months is whole months with quiet days at its ends
_PLAUSIBLE_SECONDS = (20 * 365 * DAY, 130 * 365 * DAY)


@dataclass(frozen=True)
class Period:
    first_day: date | None = None
    last_day: date | None = None
    months: float = 1.0

    @classmethod
    def of(cls, dates: Cells | None, day_first: bool | None, notes: list[str]) -> Self:
        """The period of these dates. Whatever had to be assumed is added to `notes`."""
        if dates is None:
            notes.append("The file has no date column, so it is taken as one month of sales.")
            return cls()
        try:
            period = cls._spanning(dates, day_first)
        except AmbiguousDatesError:
            day_first = cls._spanning(dates, True).days < cls._spanning(dates, False).days
            period = cls._spanning(dates, day_first)
            notes.append(
                "The dates could be day first or month first. They were read "
                f"{'day' if day_first else 'month'} first, which keeps them closest together."
            )
        except InputError as error:
            notes.append(f"{error} Until then the file is taken as one month of sales.")
            return cls()
        if period.first_day is None:
            notes.append(f'"{dates.name}" holds no dates, so the file is taken as one month.')
        elif period.months < 1:
            notes.append("The file covers under a month, so monthly figures are scaled up from it.")
        return period

    @property
    def days(self) -> int:
        return (self.last_day - self.first_day).days + 1 if self.first_day and self.last_day else 0

    @classmethod
    def _spanning(cls, dates: Cells, day_first: bool | None) -> Self:
        times = read_times(dates, day_first)
        times = times[(times > _PLAUSIBLE_SECONDS[0]) & (times < _PLAUSIBLE_SECONDS[1])]
        if not len(times):
            return cls()
        first, last = (moment_at(float(time)).date() for time in (np.min(times), np.max(times)))
        months = cls(first, last).days / DAYS_A_MONTH
        whole = max(1, round(months))
        is_whole = -2 <= (whole - months) * DAYS_A_MONTH <= QUIET_DAYS
        return cls(first, last, float(whole) if is_whole else months)
