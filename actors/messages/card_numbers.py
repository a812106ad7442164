"""Card numbers and the details printed beside them."""

from dataclasses import dataclass, replace
from sys import intern
from typing import Self

import numpy as np

from ...core.columns import Array
from ...core.orders import HOME
from ...core.units import DAY
from ...core.vocabulary import BRAND_OF, FUNDING_OF, BadDetails, Brand, Funding
from ...core.world import Cards

RANGE_DIGITS = 6
# The first digits of published test numbers, by `Brand`: credit, debit, prepaid, and any foreign.
_PREFIXES = np.array([[4000, 4111, 4012, 4242], [5555, 5200, 5105, 5454], [6011] * 4, [3782] * 4])
_AMEX_DIGITS, _USUAL_DIGITS = 15, 16
_DOUBLED = str.maketrans("0123456789", "0246813579")


@dataclass(frozen=True, slots=True)
class Details:
    number: str  # or the token that a merchant keeps in its place
    expires: float
    security_code: int | None  # merchants may not store it
    # What anyone can read off the number's digits, and nobody off a token's.
    range: str = ""  # its BIN
    account: int = -1  # the card that it was, or would be, issued for. A reissue keeps it
    passes_luhn: bool = False

    @classmethod
    def of(cls, number: str, expires: float, security_code: int | None) -> Self:
        first, account = intern(number[:RANGE_DIGITS]), int(number[RANGE_DIGITS + 1 : -1])
        return cls(number, expires, security_code, first, account, passes_luhn(number))


def passes_luhn(number: str) -> bool:
    return check_digit(number[:-1]) == number[-1]


def check_digit(digits: str) -> str:
    """Luhn's digit: double every second digit from the right, and round the sum up to a ten."""
    summed = (digits[::-2].translate(_DOUBLED) + digits[-2::-2]).encode()
    return str((ord("0") * len(summed) - sum(summed)) % 10)


def mask(number: str) -> str:
    return number[:RANGE_DIGITS] + "*" * (len(number) - RANGE_DIGITS - 4) + number[-4:]


def card_ranges(cards: Cards) -> tuple[Array, list[str]]:
    """Each card's place among the ranges, or BINs, which name network, funding and issuer."""
    funding, is_foreign = FUNDING_OF[cards.product], cards.country != HOME
    prefix = _PREFIXES[BRAND_OF[cards.product], np.where(is_foreign, len(Funding), funding)]
    bank = np.where(is_foreign, cards.country * len(Funding) + funding, cards.issuer % 100)
    ranges, place = np.unique(prefix * 100 + bank, return_inverse=True)
    return place, [*map(str, ranges)]


def brand_digit(brand: Brand) -> str:
    """The first of all its numbers."""
    return str(_PREFIXES[brand, 0])[0]


def issue(range: str, card: int, expires: float) -> Details:
    length = _AMEX_DIGITS if range.startswith("3") else _USUAL_DIGITS
    digits = f"{range}{card:0{length - RANGE_DIGITS - 1}d}"
    return Details(digits + check_digit(digits), expires, card * 389 % 1000, range, card, True)


def renumber(details: Details) -> Details:
    """Another valid number in the same range. Card ids leave the first serial digit free."""
    number = details.number
    edition = (int(number[RANGE_DIGITS]) + 1) % 10
    digits = f"{number[:RANGE_DIGITS]}{edition}{number[RANGE_DIGITS + 1 : -1]}"
    return replace(details, number=digits + check_digit(digits))


def with_error(details: Details, flaw: int, now: float) -> Details:
    """The details as someone presents them who has one thing wrong."""
    match flaw:
        case BadDetails.MISTYPED_NUMBER:
            last = (int(details.number[-1]) + 1) % 10
            return Details.of(
                f"{details.number[:-1]}{last}", details.expires, details.security_code
            )
        case BadDetails.UNKNOWN_NUMBER:
            return renumber(details)
        case BadDetails.EXPIRED:
            return replace(details, expires=now - 45 * DAY)
        case BadDetails.WRONG_CODE:
            return replace(details, security_code=((details.security_code or 0) + 1) % 1000)
        case _:
            return details
