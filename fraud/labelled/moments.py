"""When each row happened, from one column or from several that each hold a part."""

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError
from ...core.tables.cells import Cells, key
from ...core.tables.times import AmbiguousDatesError, read_clock, read_days, read_times
from ...core.tables.zones import offsets
from ...core.units import DAY, HOUR, MINUTE, YEAR
from .roles import ROUNDED
from .values import numbers

_CLOCK_PARTS = {"hour": (HOUR, 24), "minute": (MINUTE, 59), "second": (1, 60)}
_LATEST = 230 * YEAR


def read_moments(
    roles: dict[str, Cells], day_first: bool | None, unit: float | None, notes: list[str]
) -> tuple[Array, dict[str, Cells]]:
    """Seconds since 1970 on one clock, and the columns that gave them, by role."""
    try:
        times, used = _counted(roles, unit) if unit else _dated(roles, day_first)
    except AmbiguousDatesError as error:
        raise InputError(f"{error} Or say which with --day-first or --month-first.") from None
    cells = next(iter(used.values()))
    cells.refuse(~(abs(times) < _LATEST), "is not a time. Write it like 2026-11-27 14:30:00.")
    if "time" in used and (ahead := offsets(used["time"])) is not None:
        notes.append("The rows are in several time zones, so days and hours are those of UTC.")
        times = times - ahead
    return times, used


def _counted(roles: dict[str, Cells], unit: float) -> tuple[Array, dict[str, Cells]]:
    cells = next(roles[role] for role in ("time", "step", "date", "year") if role in roles)
    return numbers(cells) * unit, {"time": cells}


def _dated(roles: dict[str, Cells], day_first: bool | None) -> tuple[Array, dict[str, Cells]]:
    time = roles.get("time")
    if time is not None and key(time.name) == "step":
        raise _no_day({"step": time})
    days, used = _days(roles, day_first)
    if time is not None:
        if days is None or (clock := read_clock(time)) is None:  # it holds whole times
            return _times(time, day_first), {"time": time}
        time.refuse(np.isnan(clock), "is not a time of day. Write it like 14:30:00.")
        # A date may bring its own time, which a bare hour beside it would only blur.
        if (days % DAY > 0).any() and not (clock % HOUR).any():
            return days, {"time": used["date"]}
        return days // DAY * DAY + clock, used | {"time": time}
    if days is None:
        raise _no_day(roles)
    if "date" in used and (days % DAY > 0).any():
        return days, {"time": used["date"]}
    for part, (seconds, most) in _CLOCK_PARTS.items():
        if part not in roles:
            break
        counts = numbers(cells := roles[part])
        cells.refuse(~((counts >= 0) & (counts <= most)), f"is not from 0 to {most}. Correct it.")
        days, used = days + counts * seconds, used | {part: cells}
    return days, {"time": used["date"]} if list(used) == ["date"] else used


def _times(cells: Cells, day_first: bool | None) -> Array:
    head = cells.take(np.arange(len(cells)) < 1_000)
    head.refuse(head.holds(ROUNDED), "was rounded by a spreadsheet. Export the column as text.")
    head.refuse(head.holds(r"^\d\d?:\d\d"), "has no day. Name its column with --column date=NAME.")
    return read_times(cells, day_first)


def _days(roles: dict[str, Cells], day_first: bool | None) -> tuple[Array | None, dict[str, Cells]]:
    """The date, or the date and time, where columns other than the time give it."""
    time = roles.get("time")
    if time is not None and read_clock(time.take(np.arange(len(time)) < 1_000)) is None:
        return None, {}
    if "date" in roles:
        days = _times(roles["date"], day_first)
        # Plain small numbers count days, as in files whose dates are hidden.
        return days * DAY if (abs(days) < 10_000).all() else days, {"date": roles["date"]}
    for parts in ("year", "month", "day"), ("year", "day-of-year"):
        if roles.keys() >= set(parts):
            return read_days(*(roles[part] for part in parts)), {p: roles[p] for p in parts}
    return None, {}


def _no_day(roles: dict[str, Cells]) -> InputError:
    if step := roles.get("step"):
        return InputError(
            f'counts time in steps, in the column "{step.name}". Say how long one is, as in'
            " --time-unit 1h.",
            source=step.source,
        )
    return InputError(
        "has a year but no day. Name the columns with --column month=NAME --column day=NAME, or"
        " name the whole time with --column time=NAME.",
        source=roles["year"].source,
    )
