from datetime import datetime
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fourparty.core import units
from fourparty.core.errors import InputError
from fourparty.core.money import divide_half_up, format_money, major
from fourparty.core.settings import Settings
from fourparty.core.streams import KeyedDraws, stream
from fourparty.core.text import decode


class Typed(Settings):
    count: units.Count = 0
    duration: units.Duration = 0
    share: units.Share = 0
    rate_ppm: units.Rate = 0
    amount_minor: units.Cents = 0
    when: units.When = 0
    clock: units.TimeOfDay = 0


def read(key, text):
    return getattr(Typed.check({key.partition("_")[0]: text}), key)


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("count", "10,000", 10_000),
        ("count", "10 000", 10_000),
        ("count", "1.5M", 1_500_000),
        ("count", 1e4, 10_000),
        ("duration", "250ms", 0.25),
        ("duration", "30 Days", 2_592_000),
        ("duration", "1h 30min", 5_400),
        ("duration", "1,5 h", 5_400),
        ("share", "0.3%", 0.003),
        ("share", "2,5 %", 0.025),
        ("share", "1,250%", 0.0125),
        ("share", 0, 0),
        ("rate_ppm", "10 bp", 1_000),
        ("amount_minor", 8.29, 829),
        ("amount_minor", "19.99", 1_999),
        ("amount_minor", "$1,560.00", 156_000),
        ("amount_minor", "1.560,00", 156_000),
        ("amount_minor", "30c", 30),
        ("when", "2d 12h", 216_000),
        ("when", "2026 s", 2_026),
        ("when", "2026-11-27 14:30", datetime(2026, 11, 27, 14, 30)),
        ("when", "27 Nov 2026", datetime(2026, 11, 27)),
        ("when", "November 27, 2026", datetime(2026, 11, 27)),
        ("when", "2026/11/27", datetime(2026, 11, 27)),
        ("when", "27.11.2026", datetime(2026, 11, 27)),
        ("when", "11/27/2026", datetime(2026, 11, 27)),
        ("clock", "5 PM", 61_200),
        ("clock", "12:30am", 1_800),
    ],
)
def test_typed_quantities(key, text, value):
    assert read(key, text) == value


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("count", "10.000", "thousands or a fraction"),
        ("count", 2.5, "whole number"),
        ("duration", 30, "its unit"),
        ("duration", "3 dayz", 'Did you mean "day'),
        ("share", "120%", "between 0% and 100%"),
        ("amount_minor", "1.234", "too many decimal places"),
        ("amount_minor", "€5", "in dollars"),
        ("when", "01/02/2026", "day first or month first"),
        ("clock", "25:00", "time of day"),
    ],
)
def test_unclear_quantities_are_refused(key, text, cause):
    with pytest.raises(InputError, match=cause):
        read(key, text)


PIECES = [*"0159.,-+e %$:/", "ms", "d", "min", "bp", "k", "c", "2026", "nan", "inf", "May", "٣"]


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(
    st.sampled_from(list(Typed.keys_by_name())),
    st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
    | st.text()
    | st.floats()
    | st.integers(),
)
def test_any_value_is_refused_clearly_or_survives_being_written_out(key, value):
    try:
        typed = Typed.check({key: value})
    except InputError as error:
        assert str(error).startswith(f"{key}: ")
    else:
        assert Typed.check(typed.model_dump(mode="json")) == typed


@settings(derandomize=True)
@given(st.integers(-(10**15), 10**15), st.sampled_from([2, 7, 10_000, 1_000_000]))
def test_rounding_agrees_with_decimal(numerator, denominator):
    expected = (Decimal(numerator) / denominator).quantize(Decimal(1), "ROUND_HALF_UP")
    assert divide_half_up(numerator, denominator) == expected
    assert divide_half_up(np.array([numerator]), denominator)[0] == int(expected)


def test_ties_round_away_from_zero():
    assert [divide_half_up(n, 10) for n in (445, 444, -445)] == [45, 44, -45]


def test_money_is_spelled_in_its_currency():
    assert format_money(major(-123_450)) == "-$1,234.50"
    assert format_money(major(173, "JPY"), "JPY") == "¥173"


def test_keyed_draws_are_uniform_and_the_same_one_at_a_time():
    keys = np.arange(-50_000, 50_000)
    draws = KeyedDraws(1, "a").each(keys, 2)
    assert [KeyedDraws(1, "a").one(int(key), 2) for key in keys[::9999]] == list(draws[::9999])
    assert np.histogram(draws, 10, (0, 1))[0] == pytest.approx([10_000] * 10, rel=0.04)
    assert abs(np.corrcoef(draws, KeyedDraws(1, "b").each(keys, 2))[0, 1]) < 0.01


def test_streams_differ_by_name_alone():
    assert stream(1, "a").random() == stream(1, "a").random() != stream(1, "b").random()


def test_valid_utf8_is_never_taken_for_another_encoding():
    assert decode("Item,Amount\nLatte,−4.50\n".encode(), "file") == "Item,Amount\nLatte,−4.50\n"
