"""A price as the trade writes it: "2.9% + $0.30", "1.15% + 25c, cap $1.10", "2.1%, min 4c"."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, PlainSerializer, PlainValidator

from ..core.money import MILLION, SYMBOLS, minor_digits
from ..core.units import format_percent, parse_number, parse_percent, whole

# An amount times a rate in parts per million still fits a 64-bit integer.
LARGEST_AMOUNT_MINOR = 10**12
_LARGEST_SUM = 10**10
_LARGEST_FEE_MICRO = 10**12
_LONGEST_TEXT = 120
_DOLLARS = {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"}

_MARK = r"us\$|[$€£¥]|[a-z]{3}"
_MONEY = re.compile(rf"([-+]?)\s*({_MARK})?\s*([-+]?[\d.,' ]+)(?:(c|¢|cents?|p|pence)|({_MARK}))?")
_PERCENT = re.compile(r"%|per ?cent|pct|bps?$|basis")
_BOUND = re.compile(r"[,;(\s]*\b(min|cap|max)(?:imum|ped)?\b\.?\s*(?:of|at|:)?")
_EACH = r"(?:\b(?:per|a|each)\s+|/\s*)"
_FILLER = re.compile(rf"{_EACH}(transaction|txn|sale|payment|item|charge|swipe|tap)\b|\bflat\b|\)")
_COSTS = r"(?:interchange|ic|costs?)"
_PLUS_COSTS = re.compile(
    rf"(?i)^\s*{_COSTS}[\s-]*(\++|plus|$)|(\+|plus|over|above|on top of)\s*{_COSTS}\s*$"
)
A_MONTH = re.compile(rf"{_EACH}mo(?:nth)?\b|\bmonthly$", re.IGNORECASE)


@dataclass(frozen=True)
class Price:
    """A share of the amount plus a fixed part, held between a minimum and a cap."""

    rate_ppm: int = 0
    fixed_micro: int = 0
    minimum_micro: int | None = None
    cap_micro: int | None = None
    symbol: str = ""  # the currency as typed, so that it is never applied in another
    could_be_cents: bool = field(default=False, compare=False, repr=False)

    @classmethod
    def parse(cls, value: object) -> Self:
        if isinstance(value, cls):
            return value
        text = " ".join(str(value).lower().replace("−", "-").split())
        if A_MONTH.search(text):
            raise ValueError(f'"{value}" is not a price for one sale. Give a monthly fee apart.')
        sum_text, *bounds = _BOUND.split(_FILLER.sub("", text[:_LONGEST_TEXT]))
        terms = re.split(r"[+&]|plus|and|(?=-)|(?<=%)[,;]?", sum_text)
        terms = [term.strip() for term in terms if term.strip()]
        rates = [term for term in terms if _PERCENT.search(term)]
        fixed = [term for term in terms if term not in rates and term != "0"]
        names = [name.replace("max", "cap") for name in bounds[::2]]
        limits = dict(zip(names, bounds[1::2], strict=True))
        repeats = max(len(rates), len(fixed)) > 1 or len(limits) < len(names)
        if repeats or not terms or len(text) > _LONGEST_TEXT:
            raise ValueError(f'"{value}" is not a price. Write it like "2.9% + $0.30".')
        if terms == fixed and re.fullmatch(r"[\d.,]+", fixed[0]) and parse_number(fixed[0]):
            raise ValueError(f'"{value}" has no unit. Did you mean "{fixed[0]}%" or "${fixed[0]}"?')
        amounts = {key: parse_money(part) for key, part in limits.items()}
        amounts["fixed"] = parse_money(fixed[0]) if fixed else cls()
        symbols = {amount.symbol for amount in amounts.values()} - {""}
        if len(symbols) > 1:
            raise ValueError(f'"{value}" mixes currencies. Write it in one.')
        micro = {key: amount.fixed_micro for key, amount in amounts.items()}
        rate_ppm = whole(parse_percent(rates[0]), 6, value) if rates else 0
        if abs(rate_ppm) > MILLION:
            raise ValueError(f'"{value}" is more than the whole sale. Keep the rate within 100%.')
        if max(map(abs, micro.values())) > _LARGEST_FEE_MICRO:
            raise ValueError(f'"{value}" is too large for a fee on one payment.')
        if micro.get("min", 0) > micro.get("cap", _LARGEST_FEE_MICRO):
            raise ValueError(f'"{value}" has a minimum above its cap. Swap them.')
        bare = bool(fixed) and fixed[0].isdigit() and int(fixed[0]) >= 5
        symbol = symbols.pop() if symbols else ""
        return cls(rate_ppm, micro["fixed"], micro.get("min"), micro.get("cap"), symbol, bare)

    def check_currency(self, currency: str) -> None:
        """Refuse a price that was written for another currency than the one it will be used in."""
        own = {"", currency, SYMBOLS.get(currency), "$" if currency in _DOLLARS else ""}
        if self.symbol not in own:
            raise ValueError(f'"{self}" is not in {currency}. Change the price or the currency.')
        if minor_digits(currency) == 0 and self.fixed_micro % MILLION:
            raise ValueError(f'"{self}" has cents, and {currency} has none. Use whole units.')
        if self.could_be_cents and minor_digits(currency):
            typed = self.fixed_micro // MILLION
            raise ValueError(
                f'"+ {typed}" could be cents or not. Write "{typed}c" or "{typed}.00".'
            )

    @property
    def is_negative(self) -> bool:
        return min(self.rate_ppm, self.fixed_micro, self.minimum_micro or 0) < 0

    def __neg__(self) -> "Price":
        """The same money, given back."""
        low, high = (None if b is None else -b for b in (self.cap_micro, self.minimum_micro))
        return Price(-self.rate_ppm, -self.fixed_micro, low, high, self.symbol)

    def percentage(self) -> "Price":
        """The price without its fixed part."""
        return replace(self, fixed_micro=0, minimum_micro=None)

    def minor(self, currency: str) -> int:
        """Its fixed part, in minor units."""
        return self.fixed_micro * 10 ** minor_digits(currency) // MILLION

    def money(self, amount_micro: int) -> str:
        exact = Decimal(abs(amount_micro)).scaleb(-6).normalize()
        places = 0 if self.symbol in ("¥", "JPY") else 2
        digits = f"{exact:,.{max(places, -int(exact.as_tuple().exponent))}f}"
        return f"{'-' * (amount_micro < 0)}{self.symbol}{' ' * self.symbol.isalpha()}{digits}"

    def __str__(self) -> str:
        parts = []
        if self.rate_ppm or not (self.fixed_micro and self.symbol):
            parts.append(format_percent(Decimal(self.rate_ppm).scaleb(-6)))
        if self.fixed_micro:
            parts.append(self.money(self.fixed_micro))
        bounds = {"min": self.minimum_micro, "cap": self.cap_micro}
        return " + ".join(parts).replace("+ -", "- ") + "".join(
            f", {name} {self.money(bound)}" for name, bound in bounds.items() if bound is not None
        )


def markup_in(price: object) -> str | None:
    """The "0.3%" of "interchange + 0.3%" or "0.3% over cost". None for an all-in price."""
    markup, passes_costs = _PLUS_COSTS.subn("", str(price)[: _LONGEST_TEXT * 2])
    return (markup.strip() or "0%") if passes_costs else None


def parse_money(value: object) -> Price:
    """A fixed sum in any currency, such as "$49", "30c", "0,25 €" or "CHF 12"."""
    if isinstance(value, Price):
        return value
    text = A_MONTH.sub("", _FILLER.sub("", str(value)[:_LONGEST_TEXT].lower())).strip().rstrip(",;")
    if not (match := _MONEY.fullmatch(re.sub(r"\s+", " ", text))):
        raise ValueError(f'"{value}" is not an amount of money. Write it like "$0.30" or "30c".')
    sign, before, number, cents, after = match.groups()
    amount = parse_number(sign + number).scaleb(-2 if cents else 0)
    symbol = before or after or ("£" if cents in ("p", "pence") else "")
    if abs(amount) > _LARGEST_SUM:
        raise ValueError(f'"{value}" is over the limit of {_LARGEST_SUM:,}.')
    amount_micro = int(amount) * MILLION + whole(amount % 1, 6, value)
    return Price(fixed_micro=amount_micro, symbol=symbol.replace("us$", "$").upper())


def parse_currency(value: object) -> str:
    code = {symbol: code for code, symbol in SYMBOLS.items()}.get(str(value), str(value))
    if not re.fullmatch("[A-Z]{3}", code := code.strip().upper()):
        raise ValueError(f'"{value}" is not a currency. Write its three letters, such as USD.')
    return code


def parse_amount(value: object, currency: str) -> int:
    """The amount of a sale in minor units."""
    money = parse_money(value)
    money.check_currency(currency)
    amount_minor = whole(Decimal(money.fixed_micro).scaleb(-6), minor_digits(currency), value)
    if abs(amount_minor) > LARGEST_AMOUNT_MINOR:
        raise ValueError(f'"{value}" is too large.')
    return amount_minor


def _parse_sum(value: Any) -> Price:
    if (money := parse_money(value)).is_negative:
        raise ValueError(f'"{value}" cannot be below zero.')
    return money


TypedPrice = Annotated[Price, PlainValidator(Price.parse), PlainSerializer(str)]
# A sum with no percentage, such as a monthly fee.
Sum = Annotated[
    Price, PlainValidator(_parse_sum), PlainSerializer(lambda sum_: sum_.money(sum_.fixed_micro))
]
Currency = Annotated[str, BeforeValidator(parse_currency)]
