"""Card numbers and the details printed beside them."""

from dataclasses import dataclass, replace
from sys import intern
from typing import Self

from ...core.units import DAY
from ...core.vocabulary import BadDetails, Brand

RANGE_DIGITS = 6
# The prefixes of the brands' published test numbers, with each brand's length.
_NUMBERING = {
    Brand.VISA: ("4000", 16),
    Brand.MASTERCARD: ("5555", 16),
    Brand.DISCOVER: ("6011", 16),
    Brand.AMEX: ("3782", 15),
}
_DOUBLED = str.maketrans("0123456789", "0246813579")


@dataclass(frozen=True, slots=True)
class Details:
    number: str  # or the token that a merchant keeps in its place
    expires: float
    security_code: int | None  # merchants may not store it
    # What anyone can read off the number's digits, and nobody off a token's.
    range: str = ""  # which names the network and the issuer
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


def card_range(brand: Brand, issuer: int) -> str:
    """The first digits, which name the network and the issuer."""
    return f"{_NUMBERING[brand][0]}{issuer % 100:02d}"


def issue(brand: Brand, issuer: int, card: int, expires: float) -> Details:
    serial = f"{card:0{_NUMBERING[brand][1] - RANGE_DIGITS - 1}d}"
    digits = card_range(brand, issuer) + serial
    return Details.of(digits + check_digit(digits), expires, card * 389 % 1000)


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
