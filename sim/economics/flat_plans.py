"""One price for every card: which sales subsidise which, and when it undercuts Amex's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

import numpy as np
import pandas as pd

from ...core.columns import Array
from ...core.errors import InputError
from ...core.money import MILLION, divide_half_up
from ...core.vocabulary import CARD_PRESENT, Card, Category
from ...fees.batches import Fees, Sales
from ...fees.groups import members
from ...fees.matching import RuleTable
from ...fees.shares import shares_micro
from ...fees.tariff import Tariff
from ..store.run import Run
from .sales import dollars, read_sales

_CARDS = {
    "Regulated debit": ("regulated",),
    "Exempt debit and prepaid": ("exempt", "prepaid"),
    "Standard credit": ("standard",),
    "Premium credit": ("premium",),
    "Commercial": ("commercial",),
    "Amex": ("amex",),
}
_TICKETS = {"Up to $5": 500, "$5 to $15": 1_500, "$15 to $50": 5_000, "$50 to $200": 20_000}


@dataclass(frozen=True)
class Margin:
    """What the provider has left after interchange and network fees, before its own costs."""

    name: str
    count: int
    sales: Decimal
    fees: Decimal
    card_costs: Decimal
    margin: Decimal
    margin_rate: float
    losing_share: float  # of the sales, by count


@dataclass(frozen=True)
class AmexChoice:
    """Amex sales, priced under the plan and under the merchant's own contract with Amex."""

    name: str
    sales: Decimal
    plan_rate: float
    direct_rate: float
    saving: Decimal  # to merchants, from taking the plan
    provider_margin: Decimal


@dataclass(frozen=True)
class Margins:
    plan: str | None
    regulation: str
    sample_one_in: int  # the figures are for this sample of the run's payments
    total: Margin
    by_card: list[Margin]
    by_ticket: list[Margin]
    by_category: list[Margin]
    by_plan: list[Margin]  # empty when every sale is put on one
    amex: list[AmexChoice]


def payment_margins(run: Run, plan: str | None = None) -> pd.DataFrame:
    """The provider's margin on each sale under a flat or tiered plan."""
    tariff = run.scenario.tariff()
    sold = read_sales(run, tariff, most=None)
    rows, fees = _all_in(tariff, sold.sales, plan)
    columns = {
        "payment_id": sold.payment_id[rows],
        "cleared_minor": sold.sales.amount_minor[rows],
        "merchant_fee_minor": fees.merchant_fee_minor,
        "margin_micro": shares_micro(fees).providers,
    }
    return pd.DataFrame(columns)


def margins(run: Run, plan: str | None = None, regulation: str | None = None) -> Margins:
    """For the merchants on flat and tiered plans, or with every merchant on `plan`.

    With a `regulation`, the same sales are priced under it.
    """
    tariff = Tariff(run.scenario.fees.under(regulation)) if regulation else run.scenario.tariff()
    sold = read_sales(run, tariff)
    rows, fees = _all_in(tariff, sold.sales, plan)
    if not len(sales := sold.sales.take(rows)):
        cause = "on a flat or tiered plan. Name one to try, as in --plan square"
        cause = cause if len(sold.sales) and not plan else "to price. Use a longer run"
        raise InputError(f"has no sale {cause}.", source=run.folder)

    def by(names: Sequence[str], groups: Sequence[Array]) -> list[Margin]:
        pairs = zip(names, groups, strict=True)
        return [_margin(name, sales.take(g), fees.take(g)) for name, g in pairs if g.any()]

    ticket = np.searchsorted(list(_TICKETS.values()), sales.amount_minor)
    cards = [np.isin(sales.card, list(members(Card, names))) for names in _CARDS.values()]
    amex, plans = sales.card == Card.AMEX, [] if plan else tariff.plans
    return Margins(
        plan=tariff.plan(plan).label if plan else None,
        regulation=tariff.settings.regulation,
        sample_one_in=sold.one_in,
        total=_margin("All sales", sales, fees),
        by_card=by(list(_CARDS), cards),
        by_ticket=by([*_TICKETS, "Over $200"], [ticket == b for b in range(len(_TICKETS) + 1)]),
        by_category=by([c.label for c in Category], [sales.category == c for c in Category]),
        by_plan=by([p.label for p in plans], [sales.plan == p for p in range(len(plans))]),
        amex=_amex_choices(tariff, sales.take(amex), fees.take(amex)),
    )


def _all_in(tariff: Tariff, sales: Sales, name: str | None) -> tuple[Array, Fees]:
    """The sales whose card costs the provider bears, and their fees."""
    if name is None:
        fees = tariff.price_sales(sales)
        rows = ~np.array([plan.passes_costs for plan in tariff.plans])[sales.plan]
    elif (plan := tariff.plan(name)).passes_costs or plan.currency != "USD":
        raise InputError(
            f"{plan.label} is not a flat or tiered plan in US dollars. Choose one that is."
        )
    else:
        fees, rows = tariff.price_plan(plan, sales), True
    rows = rows & ~fees.direct
    return rows, fees.take(rows)


def _margin(name: str, sales: Sales, fees: Fees) -> Margin:
    each = shares_micro(fees).providers / MILLION
    sold, paid = sales.amount_minor.sum() / 100, fees.merchant_fee_minor.sum() / 100
    money = dollars(sold), dollars(paid), dollars(paid) - dollars(each.sum()), dollars(each.sum())
    return Margin(name, len(sales), *money, float(each.sum() / sold), float((each < 0).mean()))


def _amex_choices(tariff: Tariff, sales: Sales, fees: Fees) -> list[AmexChoice]:
    """A row for each of Amex's own prices, in person and remotely."""
    entries = tariff.book.amex_direct
    rule, exact = RuleTable(entries).price(vars(sales))
    columns = sales.amount_minor, fees.merchant_fee_minor, divide_half_up(exact, MILLION)
    present, margin_micro, choices = CARD_PRESENT[sales.channel], shares_micro(fees).providers, []
    for (position, entry), place in product(enumerate(entries), ("in person", "remote")):
        if (rows := (rule == position) & (present == (place == "in person"))).any():
            sold, paid, direct = (float(column[rows].sum()) / 100 for column in columns)
            gains = dollars(direct - paid), dollars(margin_micro[rows].sum() / MILLION)
            name = f"{entry.rule.name}, {place}"
            choices.append(AmexChoice(name, dollars(sold), paid / sold, direct / sold, *gains))
    return sorted(choices, key=lambda choice: choice.plan_rate - choice.direct_rate)
