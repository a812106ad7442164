"""Money as integers.

`_minor` is a currency's smallest coin. `_micro` is a millionth of its major unit, for fees that
are carried below the cent. `_ppm` is a rate in parts per million, so 2.9% is 29,000.
"""

from decimal import Decimal
from typing import Any, TypeVar

from .columns import Array

MILLION = 1_000_000
MICRO_PER_CENT = 10_000

_DIGITS = {
    **dict.fromkeys(["CLP", "ISK", "JPY", "KRW", "PYG", "UGX", "VND", "XAF", "XOF", "XPF"], 0),
    **dict.fromkeys(["BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"], 3),
}
SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}

Integers = TypeVar("Integers", int, Array)


def minor_digits(currency: str) -> int:
    """Decimal places of the currency, by ISO 4217."""
    return _DIGITS.get(currency, 2)


def divide_half_up(numerator: Integers, denominator: int) -> Integers:
    """The nearest integer to the quotient, with ties away from zero."""
    sign: Any = 1 - 2 * (numerator < 0)
    return sign * ((abs(numerator) + denominator // 2) // denominator)


def major(amount_minor: int, currency: str = "USD") -> Decimal:
    """An amount in major units. Its `str` is how JSON and CSV spell money."""
    return Decimal(int(amount_minor)).scaleb(-minor_digits(currency))


def format_money(amount: Decimal | str, currency: str = "USD", places: int | None = None) -> str:
    """Major units for people to read: `-$1,234.50`, `CHF 12.00`."""
    step = Decimal(1).scaleb(-(minor_digits(currency) if places is None else places))
    rounded = Decimal(amount).quantize(step, "ROUND_HALF_UP")
    return f"{'-' if rounded < 0 else ''}{SYMBOLS.get(currency, currency + ' ')}{abs(rounded):,f}"
