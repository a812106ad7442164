"""Every plan's all-in cost on one trade, cheapest first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from ...core import formats
from ...core.columns import Array
from ...core.errors import InputError, suggest
from ...core.money import format_money, major
from ...core.settings import slug
from ..plans import Plan, PlanKind
from ..rules import Status
from ..takings import UNKNOWN
from ..tariff import Tariff
from .bills import SALES_LINE, Bill, Versions, monthly_bills
from .businesses import presets
from .offers import Offer, offered_plans
from .price_lists import SIZE_STEP, price_shares
from .trade import Trade

EXAMPLES = (Status.ILLUSTRATION, Status.ASSUMED)

_LEVEL = Decimal("1.002")  # a cost within this multiple of the lowest is as good


@dataclass(frozen=True)
class PlanCost:
    """Money is in major units and for a month, unless its name says otherwise."""

    plan: Plan
    monthly: Decimal
    effective_rate: float
    interchange: Decimal
    network: Decimal
    provider: Decimal  # what is left to the provider, which is below zero if it makes a loss
    low: Decimal  # the range over mixes of cards, where the cards are not known
    high: Decimal
    lines: dict[str, Decimal]  # the bill, which adds up to `monthly`
    tiers: dict[str, float]  # on a tiered plan, the share of sales at each price
    period_fees_on_sales: Decimal  # for the whole period, to set beside the fees really paid
    available: bool

    def to_dict(self) -> dict[str, Any]:
        plan = self.plan
        about = {"plan": plan.name, "title": plan.label, "kind": plan.kind.slug}
        sourced = {key: plan.provenance[key] for key in ("as_of", "status", "source")}
        figures = {name: value for name, value in vars(self).items() if name != "plan"}
        return about | {"available": self.available} | sourced | figures


@dataclass(frozen=True)
class PlanComparison:
    """Every plan's cost on one trade."""

    trade: Trade
    tariff: Tariff
    costs: list[PlanCost]  # cheapest first, then the plans that are not available
    current: PlanCost | None
    winners: dict[str, Plan]  # with each extreme mix of cards; empty if the cards change nothing
    online_winner: Plan | None = None  # if nothing says where the sales were made

    @property
    def cheapest(self) -> PlanCost | None:
        return next((cost for cost in self.costs if cost.available), None)

    @property
    def has_rivals(self) -> bool:
        return sum(cost.available for cost in self.costs) > 1

    @property
    def is_split(self) -> bool:
        """Whether interchange and network fees are known, as they are only for the US."""
        return self.trade.currency == "USD"

    @property
    def paid_monthly(self) -> Decimal | None:
        if paid_minor := self.trade.takings.fees_paid_minor:
            return major(round(paid_minor / self.trade.months), self.trade.currency)
        return None

    @property
    def yardstick(self) -> tuple[str, Decimal] | None:
        """What the saving is measured from, in words, and its monthly cost."""
        if self.current and self.current is not self.cheapest:
            return f"{self.current.plan.label}, which you use now", self.current.monthly
        if self.paid_monthly and not self.current:
            return "you pay now", self.paid_monthly
        others = [cost for cost in self.costs[1:] if cost.available]
        dearer = next((cost for cost in others if not self._is_level(cost)), None)
        return dearer and (f"{dearer.plan.label}, the next cheapest", dearer.monthly)

    @property
    def yearly_saving(self) -> Decimal | None:
        if self.cheapest and self.yardstick:
            return (self.yardstick[1] - self.cheapest.monthly) * 12
        return None

    @property
    def answer(self) -> str:
        """The result in one sentence."""
        if not (best := self.cheapest):
            currency = self.trade.currency
            return f"No plan on file is priced in {currency}, so add your own quotes to compare."
        rate = formats.percent(best.effective_rate, 2)
        cost = f"{self.money(best.monthly)} a month ({rate} of sales)"
        if not self.yardstick or (saving := self.yearly_saving) is None:
            return f"{best.plan.label} would cost about {cost}."
        if saving <= 0:
            return (
                f"You already pay no more than on any plan here: {self.money(self.yardstick[1])} "
                f"a month, against {cost} on {best.plan.label}."
            )
        name = best.plan.label + ", which you use now," * (best is self.current)
        level = [
            other.plan.label
            for other in self.costs[1:]
            if self._is_level(other) and other is not self.current
        ]
        link = f"level with {', '.join(level)} and" if level else "which is"
        return (
            f"{name} is cheapest at about {cost}, {link} {self.money(saving)} a year less than "
            f"{self.yardstick[0]}."
        )

    @property
    def caveat(self) -> str | None:
        """Whether the winner is too good to be true, or depends on the assumed mix of cards."""
        if not (best := self.cheapest):
            return None
        if best.provider < 0 and best.plan not in self.tariff.plans:
            return (
                f"{best.plan.label} would lose {self.money(-best.provider)} a month at this price, "
                "so ask whether it has a fee for each sale, or others that are not in the quote."
            )
        if self.online_winner and self.online_winner is not best.plan:
            return (
                f"If your sales are online, {self.online_winner.label} is cheapest instead. The "
                "file does not say, so give your kind of business or your share of sales online."
            )
        if not self.winners:
            return None
        upsets = [
            f"with {cards}, {plan.label} would be cheapest"
            for cards, plan in self.winners.items()
            if plan is not best.plan
        ]
        if upsets:
            return f"The answer depends on your customers' cards: {'; '.join(upsets)}."
        cards = " or ".join(self.winners)
        return f"{best.plan.label} stays first whether your customers use {cards}."

    def _is_level(self, cost: PlanCost) -> bool:
        return cost.available and cost.monthly <= self.costs[0].monthly * _LEVEL

    def money(self, amount: Decimal) -> str:
        """Whole units once the cents stop mattering."""
        return format_money(amount, self.trade.currency, 0 if abs(amount) >= 100 else None)

    def to_dict(self) -> dict[str, Any]:
        trade = self.trade
        return {
            "currency": trade.currency,
            "answer": self.answer,
            "caveat": self.caveat,
            "cheapest": self.cheapest and self.cheapest.plan.name,
            "yearly_saving": self.yearly_saving,
            "monthly_volume": major(round(trade.volume_minor), trade.currency),
            "average_sale": major(round(trade.ticket_minor), trade.currency),
            "months": trade.months,
            "paid_monthly": self.paid_monthly,
            "category": trade.category.slug,
            "assumed_mix": trade.mix.model_dump(),
            "plans": [cost.to_dict() for cost in self.costs],
        }


def compare_plans(
    trade: Trade,
    quotes: Sequence[Offer] = (),
    *,
    current: str | None = None,
    tariff: Tariff | None = None,
) -> PlanComparison:
    """Price a trade under the user's quotes and every plan on file in its currency.

    A quote is a `Plan`, a plan's keys, or text such as "2.5% + $0.10; monthly_fee=$15".
    `current` names the plan that the saving is measured from.
    """
    tariff = tariff or Tariff()
    plans = [*offered_plans(quotes, [trade.currency], trade.sells_in_person), *tariff.plans]
    in_use = current and _named(plans, current)
    plans = [plan for plan in plans if plan.currency == trade.currency]
    extremes = presets().extremes if (trade.takings.sales.card == UNKNOWN).any() else {}
    as_it_is = Versions(np.array([trade.volume_minor]), np.array([trade.ticket_minor]))
    mixes = [trade.mix, *extremes.values()]
    bills = monthly_bills(tariff, plans, trade, as_it_is, mixes, SIZE_STEP)
    costs = [_cost(plan, bill, trade) for plan, bill in zip(plans, bills, strict=True)]
    costs.sort(key=lambda cost: (not cost.available, cost.monthly))
    rivals = [
        (np.rint(b.total[0]), p) for p, b in zip(plans, bills, strict=True) if _available(p, trade)
    ]
    varies = len(rivals) > 1 and any(cost.low < cost.high for cost in costs)
    winners = {
        cards: min(rivals, key=lambda pair: pair[0][column])[1]
        for column, cards in enumerate(extremes if varies else (), 1)
    }
    in_use_cost = next((cost for cost in costs if cost.plan is in_use), None)
    online_winner = _cheapest_online(tariff, [plan for _, plan in rivals], trade, as_it_is)
    return PlanComparison(trade, tariff, costs, in_use_cost, winners, online_winner)


def _cheapest_online(
    tariff: Tariff, plans: list[Plan], trade: Trade, as_is: Versions
) -> Plan | None:
    if not (plans and trade.is_channel_assumed):
        return None
    takings = replace(trade.takings, sales=trade.takings.sales.thinned())
    online = replace(trade, takings=takings, mix=trade.mix.changed({"online": "100%"}))
    bills = monthly_bills(tariff, plans, online, as_is, [online.mix], SIZE_STEP)
    return plans[np.argmin([bill.total[0, 0] for bill in bills])]


def _available(plan: Plan, trade: Trade) -> bool:
    """Only a price that a merchant can really get may win, which an example is not."""
    listed = trade.volume_minor <= plan.most_volume_minor
    return plan.on_sale and listed and plan.status not in EXAMPLES


def _named(plans: Sequence[Plan], name: str) -> Plan:
    known = {slug(plan.label): plan for plan in plans[::-1]} | {plan.name: plan for plan in plans}
    if slug(name) not in known:
        raise InputError(f'"{name}" is not a plan. {suggest(name, [plan.name for plan in plans])}')
    return known[slug(name)]


def _cost(plan: Plan, bill: Bill, trade: Trade) -> PlanCost:
    def money(minor: Array | float) -> Decimal:
        return major(round(float(minor)), trade.currency)

    lines = {name: money(line[0, 0]) for name, line in bill.lines.items() if money(line[0, 0])}
    monthly = sum(lines.values(), money(0))
    interchange, network = money(bill.interchange[0, 0]), money(bill.network[0, 0])
    shifts = bill.total[0] - bill.total[0, 0]
    return PlanCost(
        plan,
        monthly,
        round(float(bill.total[0, 0] / trade.volume_minor), 6),
        interchange,
        network,
        provider=monthly - interchange - network,
        low=monthly + money(shifts.min()),
        high=monthly + money(shifts.max()),
        lines=lines,
        tiers=price_shares(plan, trade) if plan.kind == PlanKind.TIERED else {},
        period_fees_on_sales=money(bill.lines[SALES_LINE][0, 0] * trade.months),
        available=_available(plan, trade),
    )
