"""One payment's fees, with the rules and the arithmetic behind them."""

from dataclasses import asdict, dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Self

import numpy as np

from ..core.errors import InputError
from ..core.money import format_money, major, minor_digits
from ..core.settings import Settings
from ..core.units import Count, Moment, format_percent, seconds_at
from ..core.vocabulary import Card, Category, Channel
from .batches import UNDATED, Sales
from .costs import Line
from .plans import Plan
from .prices import (
    LARGEST_AMOUNT_MINOR,
    Price,
    Sum,
    markup_in,
    parse_amount,
    parse_currency,
    parse_money,
)
from .rules import Event, Rule
from .shares import shares_micro
from .tariff import Tariff

_MOST_ROUNDS = 500
_SEARCH_BELOW = 50_000


class Circumstances(Settings):
    """All that a fee depends on but the amount and the plan."""

    card: Card = Card.VISA_SIGNATURE
    category: Category = Category.RETAIL
    channel: Channel = Channel.CHIP
    volume: Sum | None = None
    foreign: bool = False
    address_checked: bool = True
    days_to_clear: Count = 1
    date: Moment | None = None

    def sales(self, plan: Plan, amount_minor: Any) -> Sales:
        return Sales.of(
            amount_minor,
            card=self.card,
            category=self.category,
            channel=self.channel,
            time=seconds_at(self.date) if self.date else UNDATED,
            days_to_clear=min(self.days_to_clear, 10_000),
            address_checked=self.address_checked,
            foreign=self.foreign,
            monthly_volume_minor=plan.minor(self.volume),
        )


@dataclass(frozen=True)
class Step:
    """A rule that matched, and what it came to before rounding."""

    rule: str
    price: str
    arithmetic: str
    amount: Decimal
    source: str | None
    as_of: date | None
    status: str | None

    @classmethod
    def of(cls, line: Line, amount: Decimal, currency: str, sign: int = 1) -> Self:
        rule, exact = (
            line.rule,
            _trim(Decimal(line.exact).scaleb(-6 - minor_digits(currency)), currency),
        )
        if isinstance(rule, Rule):
            price, arithmetic = (
                str(rule.price),
                _arithmetic(rule.price or Price(), amount, currency),
            )
        else:
            price = rule.terms
            arithmetic = f"{price}, a change of {exact_money(exact, currency)}"
        status = None if rule.status is None else rule.status.slug
        return cls(rule.name, price, arithmetic, sign * exact, rule.source, rule.as_of, status)


@dataclass(frozen=True)
class Quote:
    """Money is in major units. Interchange and network fees are known only in US dollars."""

    plan: str
    currency: str
    card: str
    category: str
    channel: str
    amount: Decimal  # negative for a refund
    merchant_fee: Decimal
    net: Decimal
    interchange: Decimal | None
    network_fees: Decimal | None
    costs_passed_on: Decimal  # the part of those two that the plan adds to its own prices
    shares: dict[str, Decimal]  # who keeps the merchant's fee; they add up to it exactly
    working: dict[str, list[Step]]  # for the merchant fee, interchange and network fees

    def to_json(self) -> dict[str, Any]:
        """Money stays as `Decimal`, whose `str` is its spelling in JSON."""
        return asdict(self)


def quote(
    amount: object,
    plan: str | Plan | None = None,
    *,
    rate: str | None = None,
    currency: str | None = None,
    net: bool = False,
    tariff: Tariff | None = None,
    **circumstances: object,
) -> Quote:
    """Price one sale under a plan or a typed `rate`. A negative amount is a refund.

    With `net`, price the smallest charge that leaves the merchant `amount`.
    `circumstances` are the fields of `Circumstances`: card="visa-signature", channel="online".
    """
    tariff, facts = tariff or Tariff(), Circumstances.check(circumstances)
    if (plan is None) == (rate is None):
        raise InputError('Give either a plan, such as square, or a rate, such as "2.9% + 0.30".')
    try:
        currency = parse_currency(currency) if currency else None
        if plan is None:
            plan = _plan_for(str(rate), currency, parse_money(amount))
        elif isinstance(plan, str):
            plan = tariff.plan(plan)
        if currency not in (None, plan.currency):
            raise ValueError(
                f"{plan.label} prices only {plan.currency}. For {currency}, give a rate."
            )
        amount_minor = parse_amount(amount, plan.currency)
    except ValueError as error:
        raise InputError(*str(error).splitlines()) from None
    if net:
        amount_minor = _gross_up(tariff, plan, facts, amount_minor)
    return _quote(tariff, plan, facts, amount_minor)


def _plan_for(rate: str, currency: str | None, amount: Price) -> Plan:
    """A typed rate as a plan. It says nothing of refunds, so one shows the fee given back."""
    markup = markup_in(rate)
    kind, price = "interchange-plus" if markup else "flat", Price.parse(markup or rate)
    if amount.is_negative:
        price = replace(price, fixed_micro=abs(price.fixed_micro))
    currency = currency or parse_currency(price.symbol or amount.symbol or "USD")
    typed = {"name": "rate", "title": rate.strip(), "kind": kind, "currency": currency}
    return Plan.check(typed | {"price": price, "on_refund": "return-fee"})


def _gross_up(tariff: Tariff, plan: Plan, facts: Circumstances, net_minor: int) -> int:
    if net_minor <= 0:
        raise InputError("The amount to net must be above zero.")

    def shortfall(charges: Any) -> Any:
        fees = tariff.price_plan(plan, facts.sales(plan, charges))
        return net_minor - (charges - fees.merchant_fee_minor)

    charge = net_minor
    for _ in range(_MOST_ROUNDS):
        if (short := int(shortfall(charge)[0])) <= 0:
            # A fee can fall at a threshold, so a smaller charge may do as well.
            charges = np.arange(max(1, charge - _SEARCH_BELOW), charge + 1)
            return int(charges[np.argmax(shortfall(charges) <= 0)])
        if (charge := charge + short) > LARGEST_AMOUNT_MINOR:
            break
    raise InputError("The fee takes nearly all of every charge, so none nets that. Lower the rate.")


def _quote(tariff: Tariff, plan: Plan, facts: Circumstances, amount_minor: int) -> Quote:
    currency, sale = plan.currency, facts.sales(plan, abs(amount_minor))
    event, sign = (Event.REFUND, -1) if amount_minor < 0 else (Event.SALE, 1)
    fees, working = tariff.price_plan(plan, sale, event=event), tariff.explain(plan, sale, event)
    amount, fee = (major(int(m), currency) for m in (amount_minor, fees.merchant_fee_minor[0]))
    known, split = currency == "USD", shares_micro(fees)

    def exact(micro: Any) -> Decimal:
        return _trim(Decimal(np.asarray(micro).item()).scaleb(-6), currency)

    if not known:
        shares = {"provider": fee}
    elif fees.direct[0]:
        shares = {"amex": exact(split.direct_fees)}
    else:
        shares = {"issuer": exact(split.interchange), "network": exact(split.network_fees)}
        shares |= {"gateway": exact(split.processing)} if split.processing.any() else {}
        shares["provider"] = exact(split.providers)

    def steps(lines: list[Line], sign: int = 1) -> list[Step]:
        return [Step.of(line, abs(amount), currency, sign) for line in lines]

    return Quote(
        plan=plan.label,
        currency=currency,
        card=facts.card.slug,
        category=facts.category.slug,
        channel=facts.channel.slug,
        amount=amount,
        merchant_fee=fee,
        net=amount - fee,
        interchange=exact(split.interchange) if known else None,
        network_fees=exact(split.network_fees) if known else None,
        costs_passed_on=exact(working.passed_micro),
        shares=shares,
        working={
            "merchant_fee": steps(working.plan),
            "interchange": steps(working.interchange, sign),
            "network_fees": steps(working.network),
        },
    )


def exact_money(amount: Decimal, currency: str = "USD") -> str:
    """Money with all of its places, for fees that run below the cent."""
    return format_money(amount, currency, -int(_trim(amount, currency).as_tuple().exponent))


def _trim(amount: Decimal, currency: str) -> Decimal:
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
