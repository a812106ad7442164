"""Quantities as people type them ("30d", "250 ms", "2,5 %", "$50"), as pydantic field types.

Time is in seconds. A moment is seconds since 1970 on one wall clock, with no time zones.
"""

import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainSerializer

from .errors import suggest
from .money import format_money, major

MINUTE = 60.0
HOUR = 3_600.0
DAY = 86_400.0
WEEK = 7 * DAY
MONTH = 30 * DAY
YEAR = 365 * DAY
EPOCH = datetime(1970, 1, 1)

_SECONDS = {
    name: Decimal(seconds)
    for seconds, names in [
        ("0.001", "ms msec millisecond milliseconds"),
        (1, "s sec secs second seconds"),
        (60, "m min mins minute minutes"),
        (3_600, "h hr hrs hour hours"),
        (86_400, "d day days"),
        (604_800, "w wk week weeks"),
        (2_592_000, "mo month months"),
        (31_536_000, "y yr year years"),
    ]
    for name in names.split()
}
_LONGEST_TEXT = 60


def parse_number(value: object) -> Decimal:
    """A typed number. A comma groups thousands in "1,500" and is a decimal point in "2,5"."""
    # A space groups thousands in "1 500", but "8 16" is two numbers.
    text = re.sub(r"(?<![\d\s])\s+|\s(?=\d{3}(?!\d))|[_']", "", str(value).strip())
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[-+]?[1-9]\d{0,2}(\.\d{3})+,\d+", text):
        text = text.replace(".", "")
    text = text.replace(",", ".")
    if len(text) > _LONGEST_TEXT or not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?", text):
        raise ValueError(f'"{value}" is not a number. Write it like 1500 or 2.5.')
    return Decimal(text)


def parse_count(value: object) -> int:
    """A whole number, such as 10000, "10,000" or "10k"."""
    text = str(value).strip().lower()
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", text):
        raise ValueError(f'"{value}" could be thousands or a fraction. Leave the point out.')
    scale = {"k": 1_000, "m": 1_000_000}.get(text[-1:], 1)
    number = parse_number(text[:-1] if scale > 1 else value) * scale
    if number != number.to_integral_value():
        raise ValueError(f"{value} is not a whole number.")
    if abs(number) >= 2**63:
        raise ValueError(f"{value} is too large.")
    return int(number)


def parse_duration(value: object) -> float:
    """Seconds in "30d", "30 days", "250ms" or "1h 30m"."""
    text = re.sub(r",? and |, ", " ", str(value).strip().lower())
    if text in ("0", "0.0"):
        return 0.0
    part = r"([\d.,]+)\s*([a-z]+)\s*"
    if len(text) > _LONGEST_TEXT or not re.fullmatch(f"(?:{part})+", text):
        raise ValueError(
            f'"{value}" is not a length of time. Give a number and its unit, '
            'as in "250ms", "10s", "5min", "2h" or "30d".'
        )
    seconds = Decimal(0)
    for number, unit in re.findall(part, text):
        if unit not in _SECONDS:
            raise ValueError(f'"{unit}" is not a unit of time. {suggest(unit, _SECONDS)}')
        seconds += parse_number(number) * _SECONDS[unit]
    return float(seconds)


def format_duration(seconds: float) -> str:
    """The exact spelling in the largest unit that divides it."""
    exact = Decimal(repr(float(seconds)))
    unit = next((u for u in ("d", "h", "min") if exact and exact % _SECONDS[u] == 0), None)
    unit = unit or ("ms" if 0 < exact < 1 else "s")
    return f"{(exact / _SECONDS[unit]).normalize():f}{unit}"


def parse_percent(value: object) -> Decimal:
    """The fraction in "0.3%" or "30bp". A bare number could be either, so only 0 may be bare."""
    text = str(value).strip().lower()
    if match := re.fullmatch(r"(.{1,60}?)\s*(%|percent|per cent|pct|bps?|basis points?)", text):
        # No rate runs to thousands, so a comma is a decimal point.
        return parse_number(match[1].replace(",", ".")).scaleb(-4 if match[2][0] == "b" else -2)
    try:
        number = parse_number(text)
    except ValueError:
        raise ValueError(f'"{value}" is not a percentage. Write it like "2.5%".') from None
    if number:
        fraction = f' or "{format_percent(number)}"' if abs(number) <= 1 else ""
        raise ValueError(f'{value} needs a percent sign. Did you mean "{number}%"{fraction}?')
    return number


def format_percent(fraction: float | Decimal) -> str:
    return f"{Decimal(str(fraction)).scaleb(2).normalize():f}%"


def parse_dollars(value: object) -> Decimal:
    """Dollars in "$1,250.50", "30c" or 12.5."""
    text = re.sub(r"us\$|usd|\$|dollars?", "", str(value).strip().lower())
    cents = re.fullmatch(r"(.{1,60}?)\s*(c|¢|cents?)", text)
    try:
        return parse_number(cents[1]).scaleb(-2) if cents else parse_number(text)
    except ValueError:
        raise ValueError(
            f'"{value}" is not an amount in dollars. Write it like "$12.50".'
        ) from None


def parse_date(value: object) -> datetime:
    """A date, with a time or without, in any spelling that has only one reading."""
    from dateutil.parser import parse

    text = re.sub(
        r"[\s,]+", " ", value.isoformat() if isinstance(value, date) else str(value)
    ).strip()
    unclear = ValueError(
        f'"{value}" is not a date. Write it like 2026-11-27 or "2026-11-27 14:30".'
    )
    if len(text) > _LONGEST_TEXT or not re.search(r"(?<!\d)\d{4}(?!\d)", text):
        raise unclear
    orders = [False] if re.match(r"\d{4}", text) else [False, True]
    try:
        readings = {parse(text, default=EPOCH, ignoretz=True, dayfirst=order) for order in orders}
    except (ValueError, ArithmeticError):
        raise unclear from None
    if len(readings) > 1:
        raise ValueError(f'"{value}" could be day first or month first. Write it like 2026-11-27.')
    return readings.pop()


def seconds_at(moment: datetime) -> float:
    return (moment - EPOCH).total_seconds()


def moment_at(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=seconds)


def resolve(when: float | datetime, start: float) -> float:
    """The moment that a `When` names, in a run that begins at `start`."""
    return seconds_at(when) if isinstance(when, datetime) else start + when


def _parse_when(value: object) -> float | datetime:
    is_date = re.search(r"(?<![\d.])\d{4}(?!\s*[a-z\d.])|\d[/-]\d|\d\.\d+\.\d", str(value).lower())
    return parse_date(value) if is_date else parse_duration(value)


def _format_when(when: float | datetime) -> str:
    return str(when) if isinstance(when, datetime) else format_duration(when)


def _parse_share(value: object) -> float:
    if not 0 <= (share := parse_percent(value)) <= 1:
        raise ValueError(f'"{value}" must be between 0% and 100%.')
    return float(share)


def _parse_time_of_day(value: object) -> float:
    clock = r"(\d{1,2})(?:[:.](\d\d))?(?::\d\d)?\s*(am|pm|h)?"
    if match := re.fullmatch(clock, str(value).strip().lower()):
        hour, minute = int(match[1]), int(match[2] or 0)
        if match[3] in ("am", "pm") and hour <= 12:
            hour = hour % 12 + (12 if match[3] == "pm" else 0)
        if hour < 24 and minute < 60:
            return hour * HOUR + minute * MINUTE
    raise ValueError(f'"{value}" is not a time of day. Write it like "22:00" or "10pm".')


def at_most(limit: float) -> Any:
    return Field(le=limit)


def whole(number: Decimal, places: int, value: object) -> int:
    """`number` scaled to an integer, refusing digits that the integer cannot hold."""
    scaled = number.scaleb(places)
    if scaled != scaled.to_integral_value():
        raise ValueError(f'"{value}" has too many decimal places.')
    if abs(scaled) > 10**15:
        raise ValueError(f'"{value}" is too large.')
    return int(scaled)


# Each type reads what people type and writes a spelling that reads back to the same value.
Count = Annotated[int, BeforeValidator(parse_count)]
Number = Annotated[float, BeforeValidator(lambda value: float(parse_number(value)))]
Duration = Annotated[
    float, BeforeValidator(parse_duration), PlainSerializer(format_duration), Field(ge=0)
]
Moment = Annotated[datetime, BeforeValidator(parse_date), PlainSerializer(str)]
TimeOfDay = Annotated[
    float,
    BeforeValidator(_parse_time_of_day),
    PlainSerializer(lambda seconds: f"{moment_at(seconds):%H:%M}"),
]
# A date, or a time after the start of the run.
When = Annotated[float | datetime, BeforeValidator(_parse_when), PlainSerializer(_format_when)]
# A fraction from 0 to 1, typed as a percentage.
Share = Annotated[float, BeforeValidator(_parse_share), PlainSerializer(format_percent)]
# An exact rate in parts per million, typed as a percentage.
Rate = Annotated[
    int,
    BeforeValidator(lambda value: whole(parse_percent(value), 6, value)),
    PlainSerializer(lambda rate_ppm: format_percent(Decimal(rate_ppm).scaleb(-6))),
]
# Dollars, held in cents.
Cents = Annotated[
    int,
    BeforeValidator(lambda value: whole(parse_dollars(value), 2, value)),
    PlainSerializer(lambda amount_minor: format_money(major(amount_minor))),
    Field(ge=0),
]
# Dollars, held in millionths.
Micros = Annotated[
    int,
    BeforeValidator(lambda value: whole(parse_dollars(value), 6, value)),
    PlainSerializer(lambda amount_micro: f"${Decimal(amount_micro).scaleb(-6).normalize():f}"),
]
