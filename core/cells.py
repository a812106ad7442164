"""One column of a user's table, read as words, numbers or times as people really spell them."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute

from .columns import Array
from .errors import InputError
from .units import DAY, HOUR, MINUTE, parse_date, seconds_at

compute: Any = pyarrow.compute  # its functions are made at import, where no type checker sees them

_UNIT = r"(?:[A-Z]{3}|[A-Z]{0,2}\p{Sc}|(?i:usd|eur|gbp|kr\.?|zł|円|fr\.))?"
_NUMBER = rf"^\(?[-+]?{_UNIT}[-+(]?[\d.,]*\d[.,]?(?:[eE][-+]?\d\d?)?\)?{_UNIT}[-)]?$"
# Digits that can only be read with this decimal mark, and digits that either mark could explain.
_DECIMAL = {
    ".": r"^(\d*\.\d*(e[-+]?\d+)?|[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?)$",
    ",": r"^(\d*,\d*(e[-+]?\d+)?|[1-9]\d{0,2}(\.\d{3})+(,\d*)?)$",
}
_EITHER = r"^[1-9]\d{0,2}[.,]\d{3}$"
_CLOCK = (
    r"^(?P<day>.*?)(?:(?:T|,? +|,? at )(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[AaPp]\.?[Mm])?.*)?$"
)
_YEAR_LAST = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_SPREADSHEET_DAYS_TO_1970 = 25_569


class AmbiguousDatesError(InputError):
    """No date in the column tells whether the day or the month comes first."""


def key(text: str) -> str:
    """The one spelling in which names and words are compared: "Gebühr (EUR)" is "gebuhr eur"."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


@dataclass(frozen=True)
class Cells:
    """A column's values, with what it takes to name a bad one."""

    values: Any  # an Arrow array: text, unless the file has types of its own
    rows: Array  # as a spreadsheet numbers them
    name: str
    source: object
    usual_mark: str | None = None  # the decimal mark to assume where no cell shows it

    def __len__(self) -> int:
        return len(self.values)

    def take(self, mask: Array) -> Self:
        return replace(self, values=self.values.filter(mask), rows=self.rows[mask])

    @cached_property
    def text(self) -> Any:
        """Every cell as trimmed text. A blank is the empty string."""
        return compute.utf8_trim_whitespace(self.values.cast(pa.string()).fill_null(""))

    @property
    def blank(self) -> Array:
        return _array(compute.equal(self.text, ""))

    def codes(self) -> tuple[Array, Any]:
        """A number from 0 for each distinct text, and those texts as an Arrow array."""
        return _array(self._encoded.indices), self._encoded.dictionary

    def holds(self, pattern: str) -> Array:
        """Whether a regular expression is found in each cell's text."""
        return _matches(self.text, pattern)

    def says(self, pattern: str) -> Array:
        """Whether a regular expression is found in each cell's `key`."""
        return _matches(self._keys, pattern)[self.codes()[0]]

    def map(self, meaning: Callable[[str], Any], dtype: Any = None) -> Array:
        """What each cell means, asking once for each distinct text."""
        codes, texts = self.codes()
        return np.array([meaning(text) for text in texts.to_pylist()], dtype)[codes]

    def refuse(self, bad: Array, problem: str, error: type[InputError] = InputError) -> None:
        """Raise for the first cell that the mask marks, if there is one."""
        if bad.any():
            first = int(bad.argmax())
            others = f" (and {bad.sum() - 1:,} more)" if bad.sum() > 1 else ""
            place = f'row {self.rows[first]}{others}, column "{self.name}"'
            raise error(f'{place}: "{self.text[first].as_py()[:40]}" {problem}', source=self.source)

    def numbers(self, decimal_mark: str | None = None) -> Array:
        """Floats from "1,234.50", "1.234,50 €", "($3.45)" and the like. NaN for anything else.

        `decimal_mark` settles "1.234" where the column's other cells do not.
        """
        if pa.types.is_integer(self.values.type) or pa.types.is_floating(self.values.type):
            values = _array(self.values).astype(float)
            return np.where(np.isfinite(values), values, np.nan)
        codes, digits, negative = self._digits
        mark = self.decimal_mark() or decimal_mark or self.usual_mark
        either = _matches(digits, _EITHER)
        if mark is None:  # "1,200" is twelve hundred wherever amounts have two decimals
            self.refuse(
                (either & _matches(digits, r"\."))[codes],
                "could be thousands or a fraction. Write amounts with two decimals, as in 1200.00.",
            )
        point, comma = (_matches(digits, _DECIMAL[m]) for m in ".,")
        comma &= ~either | (mark == ",")
        plain = compute.if_else(
            comma,
            compute.replace_substring(compute.replace_substring(digits, ".", ""), ",", "."),
            compute.replace_substring(digits, ",", ""),
        )
        readable = point | comma | _matches(digits, r"^\d+(e[-+]?\d+)?$")
        values = _array(compute.if_else(readable, plain, "nan").cast(pa.float64()))
        return np.where(negative, -values, values)[codes]

    def decimal_mark(self) -> str | None:
        """The decimal mark, if the cells show one and only one."""
        digits = self._digits[1]
        telling = ~_matches(digits, _EITHER)
        marks = [m for m, form in _DECIMAL.items() if (_matches(digits, form) & telling).any()]
        return marks[0] if len(marks) == 1 else None

    def times(self, day_first: bool | None = None) -> Array:
        """Seconds since 1970 on the file's wall clock. NaN for a cell that is no date.

        Raises `AmbiguousDatesError` if only `day_first` could settle 01/02/2026 and it is None.
        """
        kind = self.values.type
        if pa.types.is_timestamp(kind) and kind.tz:
            return _seconds(compute.local_timestamp(self.values))
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            return _seconds(self.values)
        if not pa.types.is_string(kind) or _matches(self.text[:1000], r"^[\d.,]*$").all():
            dotted = pa.types.is_string(kind) and _matches(self.text[:1000], r"\..*\.").any()
            if not dotted and not self.blank[:1000].all():
                return _counted_times(self.numbers("."))
        text = compute.replace_substring_regex(self.text, r"(Z| UTC| ?[-+]\d\d:?[03]0)$", "")
        text = compute.if_else(self.blank, None, text)
        try:
            text[:100].cast(pa.timestamp("us"))  # failing on every row would be slow
            return _seconds(text.cast(pa.timestamp("us")))
        except pa.ArrowInvalid:
            return self._spelled_times(day_first)

    @cached_property
    def _encoded(self) -> Any:
        return self.text.dictionary_encode()

    @cached_property
    def _keys(self) -> Any:
        return pa.array(map(key, self.codes()[1].to_pylist()), pa.string())

    @cached_property
    def _digits(self) -> tuple[Array, Any, Array]:
        """For each distinct text: its digits and marks alone, and whether it is negative."""
        codes, texts = self.codes()
        if not compute.all(compute.string_is_ascii(texts)).as_py():
            texts = compute.utf8_normalize(texts, "NFKC")
            texts = compute.replace_substring_regex(texts, "[−–—]", "-")
        texts = compute.replace_substring_regex(texts, r"[\s'’\x22]", "")
        digits = compute.replace_substring_regex(texts, r"^(?i:\W?[kf]r\.)?[^\d.,]*|\D+$", "")
        digits = compute.if_else(_matches(texts, _NUMBER), compute.ascii_lower(digits), "")
        return codes, digits, _matches(texts, r"^\D*[-(]|-$")

    def _spelled_times(self, day_first: bool | None) -> Array:
        codes, texts = self.codes()
        parts = compute.extract_regex(compute.utf8_normalize(texts, "NFKC"), "(?s)" + _CLOCK)
        hour, minute, second = (
            _array(compute.utf8_lpad(parts.field(part), 1, "0").cast(pa.float64()))
            for part in ("hour", "minute", "second")
        )
        half = parts.field("half")
        hour = np.where(_matches(half, "."), hour % 12 + 12 * _matches(half, "^[Pp]"), hour)
        days = replace(self, values=parts.field("day").take(codes))
        day_first = days._day_first(day_first)
        clock = hour * HOUR + minute * MINUTE + second
        return days.map(lambda text: _midnight(text, day_first), float) + clock[codes]

    def _day_first(self, told: bool | None) -> bool:
        found = [m for text in self.codes()[1].to_pylist() if (m := _YEAR_LAST.fullmatch(text))]
        day_first, month_first = (any(int(m[part]) > 12 for m in found) for part in (1, 3))
        if day_first and month_first:
            self.refuse(
                self.holds(r"^\d\d?\D+(1[3-9]|[23]\d)\D"),
                "has the month first, but other rows have the day first. Write them one way.",
            )
        if day_first or month_first:
            return day_first
        if told is None and any(m[2] != "." and int(m[1]) != int(m[3]) for m in found):
            self.refuse(
                self.holds(r"^\d\d?[/-]"),
                "could be day first or month first. Write dates like 2026-11-27.",
                AmbiguousDatesError,
            )
        return told is not False


def _array(values: Any) -> Array:
    return values.to_numpy(zero_copy_only=False)


def _matches(texts: Any, pattern: str) -> Array:
    return _array(compute.match_substring_regex(texts, pattern))


def _seconds(moments: Any) -> Array:
    return _array(moments.cast(pa.timestamp("us"), safe=False).cast(pa.int64())) / 1e6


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
