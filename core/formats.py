"""Numbers as people read them, the same in the terminal, the dashboard and the report.

A value that is undefined (None or NaN) is a dash.
"""

import datetime
import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from .money import format_money
from .units import DAY, HOUR, MINUTE, moment_at

DASH = "–"
Options = ParamSpec("Options")
Format = Callable[[Any], str]


def is_missing(value: object) -> bool:
    return value is None or value != value


def _or_dash(
    spell: Callable[Concatenate[Any, Options], str],
) -> Callable[Concatenate[Any, Options], str]:
    @wraps(spell)
    def checked(value: Any, /, *args: Options.args, **options: Options.kwargs) -> str:
        return DASH if is_missing(value) else spell(value, *args, **options)

    return checked


@_or_dash
def text(value: object) -> str:
    return str(value)


@_or_dash
def words(key: str) -> str:
    """A key or a slug as a label: `card_testing` is "Card testing"."""
    spaced = key.replace("_", " ").replace("-", " ")
    return spaced[:1].upper() + spaced[1:]


@_or_dash
def count(value: float) -> str:
    return f"{value:z,.0f}"


@_or_dash
def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, never in scientific notation."""
    size = math.floor(math.log10(abs(value))) if value and math.isfinite(value) else digits
    return f"{value:z,.{max(digits - 1 - size, 0)}f}"


@_or_dash
def fixed(value: float, places: int = 3) -> str:
    return f"{value:z,.{places}f}"


@_or_dash
def percent(fraction: float, places: int = 1) -> str:
    """With more places where rounding would say none or all of something that is neither."""
    while places < 4 and fraction not in (0, 1) and round(fraction * 100, places) in (0, 100):
        places += 1
    if fraction > 0 and not round(fraction * 100, places):
        return f"<{10**-places:.{places}f}%"
    return f"{fraction * 100:z,.{places}f}%"


@_or_dash
def money(amount: Decimal | str | float, currency: str = "USD", places: int | None = None) -> str:
    """An amount in major units."""
    return format_money(str(amount), currency, places)


@_or_dash
def round_money(amount: Decimal | str | float, currency: str = "USD") -> str:
    """For headlines and sentences: `$12.34`, `$1,234`, `$12.3M`."""
    exact = Decimal(str(amount))
    for suffix, scale in (("B", 9), ("M", 6)):
        if abs(scaled := exact.scaleb(-scale)) >= 1:
            return format_money(scaled, currency, 2 if abs(scaled) < 10 else 1) + suffix
    return format_money(exact, currency, None if 0 < abs(exact) < 100 else 0)


@_or_dash
def duration(seconds: float) -> str:
    """In the unit that suits it: "250 ms", "1.5 s", "45 min", "30 days"."""
    units = (("days", DAY, 2), ("h", HOUR, 1), ("min", MINUTE, 2), ("s", 1, 1))
    unit, size = next(((u, s) for u, s, least in units if abs(seconds) >= s * least), ("ms", 1e-3))
    spelled = number(seconds / size)
    return f"{spelled.rstrip('0').rstrip('.') if '.' in spelled else spelled} {unit}"


@_or_dash
def milliseconds(value_ms: float) -> str:
    return duration(value_ms / 1_000)


@_or_dash
def day(when: datetime.date) -> str:
    return f"{when.day} {when:%b %Y}"


@_or_dash
def date(seconds: float) -> str:
    return day(moment_at(seconds))


@_or_dash
def moment(seconds: float) -> str:
    return f"{date(seconds)}, {moment_at(seconds):%H:%M}"


def file_name(title: str, suffix: str) -> str:
    stem = re.sub(r"\W+", "-", title.lower()).strip("-")
    return f"{stem or 'fourparty'}.{suffix}"


def counted(value: float, noun: str) -> str:
    """A count with its noun: "1 sale", "1,200 sales"."""
    return f"{count(value)} {noun}{'' if round(value) == 1 else 's'}"
