"""The arithmetic behind a fee, written out."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Self

from ..core.money import format_money, major, minor_digits
from ..core.units import format_percent
from .costs import FeeLine
from .prices import Price
from .rules import Rule


@dataclass(frozen=True)
class WorkingStep:
    """A rule that matched, and what it came to before rounding."""

    rule: str
    price: str
    arithmetic: str
    amount: Decimal
    source: str | None
    as_of: date | None
    status: str | None

    @classmethod
    def of(cls, line: FeeLine, amount: Decimal, currency: str, sign: int = 1) -> Self:
        rule = line.rule
        exact = trim(Decimal(line.exact).scaleb(-6 - minor_digits(currency)), currency)
        if isinstance(rule, Rule):
            arithmetic = _arithmetic(rule.price or Price(), amount, currency)
        else:
            arithmetic = f"{rule.terms}, a change of {exact_money(exact, currency)}"
        return cls(rule.name, rule.terms, arithmetic, sign * exact, **rule.provenance)


def exact_money(amount: Decimal, currency: str = "USD") -> str:
    """Money with all of its places, for fees that run below the cent."""
    return format_money(amount, currency, -int(trim(amount, currency).as_tuple().exponent))


def trim(amount: Decimal, currency: str) -> Decimal:
    """Without the zeros that follow the currency's own places."""
    coins = amount.quantize(major(1, currency))
    return coins + 0 if coins == amount else amount.normalize()


def _arithmetic(price: Price, amount: Decimal, currency: str) -> str:
    def money(amount_micro: int) -> str:
        return exact_money(Decimal(amount_micro).scaleb(-6), currency)

    rate, fixed = Decimal(price.rate_ppm).scaleb(-6), Decimal(price.fixed_micro).scaleb(-6)
    total = amount * rate + fixed
    text = exact_money(total, currency)
    if rate:
        plus = f" + {money(price.fixed_micro)}".replace("+ -", "- ") if fixed else ""
        text = f"{format_money(amount, currency)} x {format_percent(rate)}{plus} = {text}"
    if price.cap_micro is not None and total.scaleb(6) > price.cap_micro:
        return f"{text}, capped at {money(price.cap_micro)}"
    if price.minimum_micro is not None and total.scaleb(6) < price.minimum_micro:
        return f"{text}, raised to the minimum of {money(price.minimum_micro)}"
    return text
