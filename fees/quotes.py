"""One payment's fees, with the rules and the arithmetic behind them."""

from dataclasses import asdict, dataclass
from decimal import ROUND_FLOOR, Decimal
from typing import Any

import numpy as np

from ..core.errors import InputError
from ..core.money import format_money, major
from ..core.settings import Settings
from ..core.units import Count, Moment, seconds_at
from ..core.vocabulary import Card, Category, Channel
from .batches import UNDATED, Sales
from .costs import FeeLine
from .plans import OnRefund, Plan
from .prices import (
    LARGEST_AMOUNT_MINOR,
    Price,
    Sum,
    markup_in,
    parse_amount,
    parse_currency,
    parse_money,
)
from .rules import Event
from .shares import shares_micro
from .tariff import Tariff
from .working import WorkingStep, trim

_MOST_ROUNDS = 500
_SEARCH_BELOW = 50_000


class Circumstances(Settings):
    """All that a fee depends on but the amount and the plan."""

    card: Card = Card.VISA_SIGNATURE
    category: Category = Category.RETAIL
    channel: Channel = Channel.CHIP
    volume: Sum | None = None
    foreign: bool = False
    partial: bool = False  # a refund of only part of a sale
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
            partial=self.partial,
            monthly_volume_minor=plan.minor(self.volume),
        )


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
    working: dict[str, list[WorkingStep]]  # for the merchant fee, interchange and network fees
    fee_kept: Decimal | None  # of a full refund: what the sale and the refund cost together
    notes: list[str]

    @property
    def rounded_shares(self) -> dict[str, Decimal]:
        """In whole coins, which still add up to the fee: the largest remainders round up."""
        coin = major(1, self.currency)
        coins = {party: share.quantize(coin, ROUND_FLOOR) for party, share in self.shares.items()}
        short = int((self.merchant_fee - sum(coins.values())) / coin)
        up = sorted(coins, key=lambda party: coins[party] - self.shares[party])[:short]
        return {party: share + coin * (party in up) for party, share in coins.items()}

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
    on_refund: str | None = None,
    tariff: Tariff | None = None,
    **circumstances: object,
) -> Quote:
    """Price one sale under a plan or a typed `rate`. A negative amount is a refund.

    With `net`, price the smallest charge that leaves the merchant `amount`. `on_refund` is a typed
    rate's policy, as in a plan: left out, the provider keeps its fee.
    `circumstances` are the fields of `Circumstances`: card="visa-signature", channel="online".
    """
    tariff, facts = tariff or Tariff(), Circumstances.check(circumstances)
    if (plan is None) == (rate is None):
        raise InputError('Give either a plan, such as square, or a rate, such as "2.9% + 0.30".')
    if plan is not None and on_refund:
        raise InputError("A plan has its own policy on refunds. Give one only with a rate.")
    try:
        currency = parse_currency(currency) if currency else None
        if plan is None:
            plan = _plan_for(str(rate), currency, parse_money(amount), on_refund)
        elif isinstance(plan, str):
            plan = tariff.plan(plan)
        if currency not in (None, plan.currency):
            raise ValueError(
                f"{plan.label} prices only {plan.currency}. For {currency}, give a rate."
            )
        amount_minor = parse_amount(amount, plan.currency)
    except ValueError as error:
        raise InputError(*str(error).splitlines()) from None
    if facts.partial and amount_minor >= 0:
        raise InputError("Only a refund can be partial. Give its amount with a minus sign.")
    if net:
        amount_minor = _gross_up(tariff, plan, facts, amount_minor)
    return _quote(tariff, plan, facts, amount_minor)


def _plan_for(rate: str, currency: str | None, amount: Price, on_refund: str | None) -> Plan:
    """A typed rate as a plan."""
    markup = markup_in(rate)
    kind, price = "interchange-plus" if markup else "flat", Price.parse(markup or rate)
    currency = currency or parse_currency(price.symbol or amount.symbol or "USD")
    typed = {"name": "rate", "title": rate.strip(), "kind": kind, "currency": currency}
    plan = Plan.check(typed | {"price": price} | ({"on_refund": on_refund} if on_refund else {}))
    if plan.on_refund == OnRefund.RETURN_INTERCHANGE and not plan.passes_costs:
        raise ValueError('Only a rate such as "interchange + 0.3%" has interchange to return.')
    return plan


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
        return trim(Decimal(np.asarray(micro).item()).scaleb(-6), currency)

    if not known:
        shares = {"provider": fee}
    elif fees.direct[0]:
        shares = {"amex": exact(split.direct_fees)}
    else:
        shares = {"issuer": exact(split.interchange), "network": exact(split.network_fees)}
        shares |= {"gateway": exact(split.processing)} if split.processing.any() else {}
        shares["provider"] = exact(split.providers)

    sale_fee_minor = tariff.price_plan(plan, sale).merchant_fee_minor[0]

    def steps(lines: list[FeeLine], sign: int = 1) -> list[WorkingStep]:
        return [WorkingStep.of(line, abs(amount), currency, sign) for line in lines]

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
        fee_kept=fee + major(sale_fee_minor, currency) if sign < 0 and not facts.partial else None,
        notes=_notes(plan, facts),
    )


def _notes(plan: Plan, facts: Circumstances) -> list[str]:
    """What the fee on one payment does not show."""
    notes = []
    if plan.monthly_fee or plan.statement_fee or plan.other_monthly_fees or plan.monthly_minimum:
        notes.append("The plan also has monthly charges, which are not in this fee.")
    if plan.minor(facts.volume) > plan.most_volume_minor:
        most = format_money(major(plan.minor(plan.priced_up_to), plan.currency), plan.currency, 0)
        notes.append(f"These prices hold only up to {most} a month. Above that, ask for a quote.")
    if facts.date:
        notes.append("A date picks only rules that start on one. The prices are those on file.")
    return notes
