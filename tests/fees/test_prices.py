import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fourparty.fees.prices import Price, parse_amount


@pytest.mark.parametrize(
    "typed",
    [
        "2.9% + $0.30",
        "2.9%+0.30",
        "2,9 % + 0,30",
        "30c + 2.9%",
        "2.9% plus 30 cents per transaction",
        "290bp + 30¢",
        "2.9 PERCENT and US$0.30",
        " 2.9%, $.30 ",
        "2.9% $0.30/txn",
    ],
)
def test_a_price_reads_the_same_however_it_is_typed(typed):
    price = Price.parse(typed)
    assert (price.rate_ppm, price.fixed_micro) == (29_000, 300_000)


@pytest.mark.parametrize(
    "typed", ["2% (min 4c, max $1.10)", "2%, capped at $1.10, minimum of $0.04"]
)
def test_bounds_are_read(typed):
    price = Price.parse(typed)
    assert (price.minimum_micro, price.cap_micro) == (40_000, 1_100_000)


@pytest.mark.parametrize(
    ("typed", "currency", "cause"),
    [
        ("2.75", "USD", "has no unit"),
        ("2.9% + 30", "USD", "could be cents"),
        ("2.9% + 1%", "USD", "not a price"),
        ("", "USD", "not a price"),
        ("290%", "USD", "more than the whole sale"),
        ("1%, min $2, cap $1", "USD", "minimum above its cap"),
        ("1% + €1, cap $2", "USD", "mixes currencies"),
        ("2.9% + $0.30", "EUR", "not in EUR"),
        ("2.9% + $0.30", "JPY", "not in JPY"),
        ("2.9% + 0.30", "JPY", "has cents"),
    ],
)
def test_an_unclear_price_is_refused_with_its_cause(typed, currency, cause):
    with pytest.raises(ValueError, match=cause):
        Price.parse(typed).check_currency(currency)


def test_amounts_never_pass_through_floats():
    assert [parse_amount(a, "USD") for a in ("8.29", 19.99, "$1.15")] == [829, 1999, 115]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    rate=st.integers(-(10**6), 10**6),
    fixed=st.integers(-(10**10), 10**10),
    cap=st.none() | st.integers(0, 10**10),
    symbol=st.sampled_from(["", "$", "€", "CHF"]),
)
def test_a_price_reads_back_from_its_own_spelling(rate, fixed, cap, symbol):
    price = Price(rate, fixed, None, cap, symbol if fixed or cap is not None else "")
    assert Price.parse(str(price)) == price


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"0123.,%$+-c ", "min", "cap", "bp", "eur"]), max_size=12))
def test_any_text_is_a_price_or_is_refused_in_words(pieces):
    try:
        price = Price.parse("".join(pieces))
    except ValueError as error:
        assert '"' in str(error)
    else:
        assert abs(price.rate_ppm) <= 10**6
