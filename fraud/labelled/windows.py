"""A labelled file cut into a time to train, a wait for labels, and a time to test."""

from dataclasses import dataclass
from datetime import date, datetime
from math import ceil

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError
from ...core.units import DAY, HOUR, MINUTE, format_duration, moment_at
from . import Labelled


@dataclass
class Window:
    first_day: date
    last_day: date
    rows: int
    frauds: int
    start: datetime
    end: datetime  # the first moment after it

    def __str__(self) -> str:
        if self.start.time() == self.end.time() == datetime.min.time():
            return f"{self.first_day} to {self.last_day}"
        return f"{self.start:%Y-%m-%d %H:%M} to {self.end:%Y-%m-%d %H:%M}"


@dataclass
class LeftOut:
    """The rows that are neither trained nor tested on, though later features build on them."""

    before_training: int
    in_delay: int
    blocked: int  # in the test, on a card with a fraud already known
    after_test: int


@dataclass
class Split:
    train: Window
    test: Window
    left_out: LeftOut
    train_rows: slice
    test_rows: slice
    is_tested: Array
    test_day: Array  # of each tested row, from 0


def split(data: Labelled, start: float | None, lengths: Array) -> Split:
    """With no `start`, the test ends with the file: with its last day, if all are whole days."""
    attempts, times = data.attempts, data.attempts["time"]
    if start is None:
        grain = next((unit for unit in (DAY, HOUR, MINUTE) if not (lengths % unit).any()), 1)
        first, last = times[[0, -1]] // grain * grain
        start = max(first, last + grain - lengths.sum())
    edges = start + np.append(0, lengths.cumsum())
    train_from, train_to, test_from, test_to = times.searchsorted(edges).tolist()
    is_tested = np.zeros(len(attempts), bool)
    is_tested[test_from:test_to] = True
    if "card" in data.columns:
        is_tested[train_from:] &= ~_is_blocked(attempts[train_from:], edges[2], lengths[1])
    tested = attempts[is_tested]
    left_out = LeftOut(
        train_from, test_from - train_to, test_to - test_from - len(tested), len(times) - test_to
    )
    train, test = _window(attempts[train_from:train_to], *edges[:2]), _window(tested, *edges[2:])
    if left_out.blocked and not test.rows:
        raise _all_blocked(data, left_out.blocked)
    for name, period in ("train", train), ("test", test):
        if not period.rows:
            raise _no_rows(data, name, period)
    rows = slice(train_from, train_to), slice(test_from, test_to)
    return Split(train, test, left_out, *rows, is_tested, (tested["time"] - edges[2]) // DAY)


def _is_blocked(attempts: Array, test_start: float, delay: float) -> Array:
    """Whether a fraud on the card was known before that day of the test began."""
    time, card, is_fraud = attempts["time"], attempts["card"], attempts["is_reported"]
    first_fraud = np.full(card.max(initial=0) + 1, np.inf)
    np.minimum.at(first_fraud, card[is_fraud], time[is_fraud])
    return first_fraud[card] + delay < test_start + (time - test_start) // DAY * DAY


def _window(attempts: Array, start: float, end: float) -> Window:
    days = moment_at(start).date(), moment_at(end - 1).date()
    frauds = int(attempts["is_reported"].sum())
    return Window(*days, len(attempts), frauds, moment_at(start), moment_at(end))


def _all_blocked(data: Labelled, rows: int) -> InputError:
    return InputError(
        f"has no rows to test on: all {rows:,} are on cards that had a known fraud, and would have"
        f' been blocked. The column "{data.columns["card"]}" gives'
        f" {data.attempts['card'].max() + 1:,} cards. If it does not tell cards apart, name another"
        " with --column card=NAME, or go without with --column card=",
        source=data.source,
    )


def _no_rows(data: Labelled, name: str, period: Window) -> InputError:
    first, last = data.attempts["time"][[0, -1]]
    days = moment_at(first).date(), moment_at(last).date()
    counted = " Times that are plain numbers count from 1970; --time-unit says what 1 is."
    unit = next((unit for unit in (DAY, HOUR, MINUTE) if last - first >= 3 * unit), 1)
    half = format_duration(ceil((last // unit - first // unit + 1) / 2) * unit)
    return InputError(
        f"has no rows to {name} on from {period}. It runs from {days[0]} to {days[1]}."
        f"{counted * (days[0].year == 1970)} Change --train-start or the lengths: --train-days"
        f" {half} --delay-days 0 --test-days {half} would cover it.",
        source=data.source,
    )
