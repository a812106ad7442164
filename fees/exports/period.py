"""How long a time an export covers, which decides its monthly volume and monthly fees."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError
from ...core.tables.cells import Cells, compute
from ...core.tables.questions import Interview, Place, Question
from ...core.tables.survey import PLAUSIBLE_SECONDS
from ...core.tables.times import AmbiguousDatesError, read_times
from ...core.units import DAY, moment_at

DAYS_A_MONTH = 365.25 / 12
QUIET_DAYS = 10  # the most that a file may lack at its ends and still be whole months
_STRAY_DAYS = 90  # a few dates further than this from all the others are doubted
_YEARLESS = r"^(\d\d?/\d\d?|\d\d?[- ]\pL{3,9}|\pL{3,9} \d\d?)$"


@dataclass(frozen=True)
class Period:
    first_day: date | None = None
    last_day: date | None = None
    months: float = 1.0

    @classmethod
    def of(cls, times: Array | None) -> Self:
        if times is None:
            return cls()
        days = np.unique(times[~np.isnan(times)] // DAY)
        first, last = (moment_at(float(day * DAY)).date() for day in days[[0, -1]])
        months = cls(first, last).days / DAYS_A_MONTH
        whole = max(1, round(months))
        # Each end may be as quiet as the longest lull within, and February is short.
        quiet_days = min(QUIET_DAYS, 2 * (np.diff(days).max(initial=1) - 1) + 2.5)
        is_whole = -2 <= (whole - months) * DAYS_A_MONTH <= quiet_days
        return cls(first, last, float(whole) if is_whole else months)

    @property
    def days(self) -> int:
        return (self.last_day - self.first_day).days + 1 if self.first_day and self.last_day else 0


def times_of(dates: Cells | None, day_first: bool | None, notes: list[str]) -> Array | None:
    """Each row's time, or None if no row has one. What had to be assumed is added to `notes`."""
    if dates is None:
        notes.append("The file has no date column, so it is taken as one month of sales.")
        return None
    try:
        times = _plausible(dates, day_first)
    except AmbiguousDatesError:
        readings = {"month": _plausible(dates, False), "day": _plausible(dates, True)}
        order = min(readings, key=lambda order: Period.of(readings[order]).days)
        times = readings[order]
        notes.append(
            f"The dates could be day first or month first. They were read {order} first, which "
            "keeps them closest together."
        )
    except InputError as error:
        notes.append(f"{error} Until then the file is taken as one month of sales.")
        return None
    if times is None:
        notes.append(f'"{dates.name}" holds no dates, so the file is taken as one month.')
    return times


def lacks_years(dates: Cells) -> bool:
    return dates.holds(_YEARLESS).sum() * 2 > (~dates.blank).sum()


def without_strays(times: Array, dates: Cells, interview: Interview) -> Array:
    """One mistyped year would spread a month's sales over decades."""
    ordered = np.sort(times[~np.isnan(times)])
    few = max(min(3, len(ordered) // 4), len(ordered) // 100)
    if not few:
        return times
    gaps = np.diff(ordered)
    usual_gap = (ordered[-few - 1] - ordered[few]) / max(1, len(ordered) - 2 * few - 1)
    wide = np.flatnonzero(gaps > max(_STRAY_DAYS * DAY, 10 * usual_gap))
    start = max(wide[wide < few] + 1, default=0)
    end = min(wide[wide >= len(gaps) - few], default=len(gaps))
    stray = (times < ordered[start]) | (times > ordered[end])
    if not stray.any():
        return times
    example = dates.text[int(stray.argmax())].as_py()
    question = Question(
        "stray-dates",
        f'The date "{example}" is far from all the others. Is it a slip?',
        {
            "ignore": "Yes: count the row, but not its date",
            "keep": "No: the file covers all that time",
        },
        "ignore",
        Place.of(dates.rows[stray]),
    )
    return np.where(stray, np.nan, times) if interview.ask(question) == "ignore" else times


def _plausible(dates: Cells, day_first: bool | None) -> Array | None:
    times = _within_a_year(dates, day_first) if lacks_years(dates) else read_times(dates, day_first)
    plausible = (times > PLAUSIBLE_SECONDS[0]) & (times < PLAUSIBLE_SECONDS[1])
    return np.where(plausible, times, np.nan) if plausible.any() else None


def _within_a_year(dates: Cells, day_first: bool | None) -> Array:
    """Dates such as "3 Jan", in a leap year that starts after their longest lull."""
    text = compute.replace_substring_regex(dates.text, r"^(\w+)([-/ ])(\w+)$", r"\1\2\3\22000")
    times = read_times(replace(dates, values=text), day_first)
    if not len(days := np.unique(times[~np.isnan(times)])):
        return times
    last = days[np.diff(days, append=days[0] + 366 * DAY).argmax()]
    return np.where(times <= last, times + 366 * DAY, times)
