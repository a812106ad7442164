"""A column of a user's table, read as times as people really spell them."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from ..columns import Array
from ..errors import InputError
from ..units import DAY, HOUR, MINUTE, parse_date, seconds_at
from .cells import Cells, as_array, compute, matches

_CLOCK = (
    r"^(?P<day>.*?)(?:(?:T|,? +|,? at )(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[AaPp]\.?[Mm])?.*)?$"
)
_YEAR_LAST = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_SPREADSHEET_DAYS_TO_1970 = 25_569


class AmbiguousDatesError(InputError):
    """No date in the column tells whether the day or the month comes first."""


def read_times(cells: Cells, day_first: bool | None = None) -> Array:
    """Seconds since 1970 on the file's wall clock. NaN for a cell that is no date.

    Raises `AmbiguousDatesError` if only `day_first` could settle 01/02/2026 and it is None.
    """
    kind = cells.values.type
    if pa.types.is_timestamp(kind) and kind.tz:
        return _seconds(compute.local_timestamp(cells.values))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return _seconds(cells.values)
    if not pa.types.is_string(kind) or matches(cells.text[:1000], r"^[\d.,]*$").all():
        dotted = pa.types.is_string(kind) and matches(cells.text[:1000], r"\..*\.").any()
        if not dotted and not cells.blank[:1000].all():
            return _counted_times(cells.numbers("."))
    text = compute.replace_substring_regex(cells.text, r"(Z| UTC| ?[-+]\d\d:?[03]0)$", "")
    text = compute.if_else(cells.blank, None, text)
    try:
        text[:100].cast(pa.timestamp("us"))  # failing on every row would be slow
        return _seconds(text.cast(pa.timestamp("us")))
    except pa.ArrowInvalid:
        return _spelled_times(cells, day_first)


def _spelled_times(cells: Cells, day_first: bool | None) -> Array:
    codes, texts = cells.codes()
    parts = compute.extract_regex(compute.utf8_normalize(texts, "NFKC"), "(?s)" + _CLOCK)
    hour, minute, second = (
        as_array(compute.utf8_lpad(parts.field(part), 1, "0").cast(pa.float64()))
        for part in ("hour", "minute", "second")
    )
    half = parts.field("half")
    hour = np.where(matches(half, "."), hour % 12 + 12 * matches(half, "^[Pp]"), hour)
    days = replace(cells, values=parts.field("day").take(codes))
    day_first = _day_first(days, day_first)
    clock = hour * HOUR + minute * MINUTE + second
    return days.map(lambda text: _midnight(text, day_first), float) + clock[codes]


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


def _seconds(moments: Any) -> Array:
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
