"""A column of a user's table, read as times as people really spell them."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa

from ..columns import Array
from ..errors import InputError
from ..units import DAY, HOUR, MINUTE, parse_date, seconds_at
from .cells import Cells, as_array, compute, matches

_CLOCK = (
    r"^(?P<day>.*?)(?:(?:T|,? +|,? (?:at|@|-) )(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[AaPp]\.?[Mm])?.*)?$"
)
_YEAR_LAST = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_COMPACT = (
    r"^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)[T _-]?([0-2]\d)([0-5]\d)(?:([0-5]\d)(?:\.?\d+)?)?"
    r"( ?[-+A-Z].*)?$"
)
_SPREADSHEET_DAYS_TO_1970 = 25_569


class AmbiguousDatesError(InputError):
    """No date in the column tells whether the day or the month comes first."""


def read_times(cells: Cells, day_first: bool | None = None) -> Array:
    """Seconds since 1970 on the file's wall clock. NaN for a cell that is no date.

    Raises `AmbiguousDatesError` if only `day_first` could settle 01/02/2026 and it is None.
    """
    cells = spelled_out(cells)
    kind = cells.values.type
    if pa.types.is_timestamp(kind) and kind.tz:
        return in_seconds(compute.local_timestamp(cells.values))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return in_seconds(cells.values)
    if not pa.types.is_string(kind) or matches(cells.text[:1000], r"^[\d.,]*$").all():
        dotted = pa.types.is_string(kind) and matches(cells.text[:1000], r"\..*\.").any()
        if not dotted and not cells.blank[:1000].all():
            return _counted_times(cells.numbers("."))
    text = compute.replace_substring_regex(cells.text, r"(Z| UTC| ?[-+]\d\d:?[03]0)$", "")
    text = compute.if_else(cells.blank, None, text)
    try:
        text[:100].cast(pa.timestamp("us"))  # failing on every row would be slow
        return in_seconds(text.cast(pa.timestamp("us")))
    except pa.ArrowInvalid:
        return _spelled_times(cells, day_first)


def spelled_out(cells: Cells) -> Cells:
    """The column with each compact stamp, such as 20261127143000, in ISO 8601's long form."""
    values = cells.values
    if pa.types.is_floating(values.type):  # as a blank among whole numbers makes them
        values = values.cast(pa.int64(), safe=False)
    head = replace(cells, values=values[:1000])
    if head.holds(_COMPACT).sum() <= (~head.blank).sum() / 2:
        return cells
    text = replace(cells, values=values).text
    text = compute.replace_substring_regex(text, _COMPACT, r"\1-\2-\3 \4:\5:\6\7")
    return replace(cells, values=compute.replace_substring_regex(text, r":(\D|$)", r"\1"))


def read_clock(cells: Cells) -> Array | None:
    """Seconds since midnight, from 14:30, 2:30 PM, 143000, 1430 or 14. None if it holds no such."""
    if matches(cells.text[:1000], r"^\d\d?:\d\d").mean() > 0.5:
        codes, texts = cells.codes()
        _, clock = _day_and_clock(compute.binary_join_element_wise("day", texts, " "))
        return np.where(matches(texts, r"^\d\d?:\d\d") & (clock <= DAY), clock, np.nan)[codes]
    if matches(cells.text[:1000], r"^\d{1,6}([.,]\d+)?$").mean() <= 0.5:
        return None
    numbers = cells.numbers(".")
    known = numbers[~np.isnan(numbers)]
    if (most := known.max()) < 1:  # a spreadsheet's part of a day
        return np.round(numbers * DAY)
    if most <= 24:
        return numbers * HOUR
    # Counts of seconds or minutes soon show a 60 or more where a clock's digits never do.
    if (known % 100 < 60).all() and (known // 100 % 100 < 60).all() and most <= 24_00_00:
        digits = numbers * 100 if most <= 24_00 else numbers
        return digits // 10_000 * HOUR + digits // 100 % 100 * MINUTE + digits % 100
    return None if most > DAY else numbers * (MINUTE if most <= DAY / MINUTE else 1)


def read_days(year: Cells, *within: Cells) -> Array:
    """Midnights, from a year with a month and a day, or with a day of the year."""
    years = compute.replace_substring_regex(year.text, r"^(\d\d)$", r"20\1")
    joined = compute.binary_join_element_wise(years, *(part.text for part in within), " ")
    dates = replace(within[-1], values=compute.replace_substring_regex(joined, r"\.0+\b", ""))

    def midnight(text: str) -> float:
        for layout in ("%Y %m %d", "%Y %b %d", "%Y %B %d") if within[1:] else ("%Y %j",):
            with suppress(ValueError):
                return seconds_at(datetime.strptime(text, layout))
        return np.nan

    days = dates.map(midnight, float)
    dates.refuse(np.isnan(days), "is no day of the calendar. Correct it.")
    return days


def _spelled_times(cells: Cells, day_first: bool | None) -> Array:
    codes, texts = cells.codes()
    day, clock = _day_and_clock(texts)
    days = replace(cells, values=day.take(codes))
    day_first = _day_first(days, day_first)
    return days.map(lambda text: _midnight(text, day_first), float) + clock[codes]


def _day_and_clock(texts: Any) -> tuple[Any, Array]:
    """Each text's day, still as text, and its seconds since midnight."""
    parts = compute.extract_regex(compute.utf8_normalize(texts, "NFKC"), "(?s)" + _CLOCK)
    hour, minute, second = (
        as_array(compute.utf8_lpad(parts.field(part), 1, "0").cast(pa.float64()))
        for part in ("hour", "minute", "second")
    )
    half = parts.field("half")
    hour = np.where(matches(half, "."), hour % 12 + 12 * matches(half, "^[Pp]"), hour)
    return parts.field("day"), hour * HOUR + minute * MINUTE + second


def _day_first(cells: Cells, told: bool | None) -> bool:
    found = [m for text in cells.codes()[1].to_pylist() if (m := _YEAR_LAST.fullmatch(text))]
    day_first, month_first = (any(int(m[part]) > 12 for m in found) for part in (1, 3))
    if day_first and month_first:
        cells.refuse(
            cells.holds(r"^\d\d?\D+(1[3-9]|[23]\d)\D"),
            "has the month first, but other rows have the day first. Write them one way.",
        )
    if day_first or month_first:
        return day_first
    if told is None and any(m[2] != "." and int(m[1]) != int(m[3]) for m in found):
        cells.refuse(
            cells.holds(r"^\d\d?[/-]"),
            "could be day first or month first. Write dates like 2026-11-27.",
            AmbiguousDatesError,
        )
    return told is not False


def in_seconds(moments: Any) -> Array:
    return as_array(moments.cast(pa.timestamp("us"), safe=False).cast(pa.int64())) / 1e6


def _counted_times(numbers: Array) -> Array:
    """Times written as numbers: spreadsheet days, 20261127, or seconds or finer since 1970."""
    known = numbers[~np.isnan(numbers)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    if low >= _SPREADSHEET_DAYS_TO_1970 and high < 73_000:
        return np.round((numbers - _SPREADSHEET_DAYS_TO_1970) * DAY)
    if low >= 1970_01_01 and high <= 2099_12_31:
        days, codes = np.unique(numbers, return_inverse=True)
        return np.array([_midnight(f"{day:.0f}", False) for day in days])[codes]
    return numbers / next((10.0**power for power in (9, 6, 3) if high > 10 ** (power + 8)), 1)


def _midnight(text: str, day_first: bool) -> float:
    if short := _YEAR_LAST.fullmatch(text):
        day, month = (short[1], short[3]) if day_first else (short[3], short[1])
        text = f"{('20' + short[4])[-4:]}-{month}-{day}"
    elif named := re.fullmatch(r"(\d\d?[- ][A-Za-z]+[- ])(\d\d)", text):
        text = f"{named[1]}20{named[2]}"
    elif re.fullmatch(r"\d{8}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    try:
        return seconds_at(parse_date(text))
    except ValueError:
        return np.nan
