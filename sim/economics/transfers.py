"""Who pays for rewards, by the accounting of Schuh, Shy and Stavins.

A shop has one shelf price, so every buyer pays for all payment costs in proportion to spending.
A group gains the costs that it causes, less what it pays in prices, plus its rewards.
"""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ...core.columns import Array
from ...core.vocabulary import FUNDING_OF, Funding, Term
from ...fees.settings import RewardsSettings
from .sales import dollars
from .segments import INCOME_BANDS, Segments

# Dollars a household a year.
BOSTON_FED = {
    "source": "Schuh, Shy and Stavins, Who Gains and Who Loses from Credit Card Payments?, "
    "Federal Reserve Bank of Boston, revised August 2010",
    "status": "published",
    "cash_and_debit": Decimal(-149),
    "credit": Decimal(1133),
    "lowest_income": Decimal(-21),
    "highest_income": Decimal(750),
}


class Way(Term):
    CASH = 0
    DEBIT_OR_PREPAID = 1
    PLAIN_CREDIT = 2
    REWARDS_CREDIT = 3


@dataclass(frozen=True)
class CrossSubsidy:
    """For one person in a year. A loss is below zero."""

    name: str
    spending: Decimal
    rewards: Decimal
    gain: Decimal
    gain_by_way: dict[str, Decimal]


@dataclass(frozen=True)
class Transfers:
    by_income: list[CrossSubsidy]
    # For a person of average spending who always pays in that way.
    by_way: list[CrossSubsidy]
    cash_and_debit: Decimal | None
    credit: Decimal | None


def transfers(
    segments: Segments, people: Array, redeemed: Array, years: float, settings: RewardsSettings
) -> Transfers:
    """`people` counts the cardholders in each income band. Each spends the same sum in cash."""
    credit = FUNDING_OF[segments.product] == Funding.CREDIT
    way = np.where(credit, Way.PLAIN_CREDIT + (segments.programme > 0), Way.DEBIT_OR_PREPAID)
    spent, caused, rewards = tables = np.zeros((3, len(INCOME_BANDS), len(Way)))
    paid_out = segments.rewards * redeemed[segments.programme]
    columns = segments.spending, segments.merchant_fees, paid_out
    for table, column in zip(tables, columns, strict=True):
        np.add.at(table, (segments.income_band, way), column / years)
    if spent.sum() <= 0:
        return Transfers([], [], None, None)

    cash = spent.sum() * settings.cash_share / (1 - settings.cash_share)
    spent[:, Way.CASH] = cash * people / people.sum()
    caused[:, Way.CASH] = spent[:, Way.CASH] * settings.cash_cost
    in_prices = spent * caused.sum() / spent.sum()
    gain = settings.price_pass_through * (caused - in_prices) + rewards

    def transfer(name: str, cells: Array, persons: float) -> CrossSubsidy:
        spending, earned, gained = (table * cells / persons for table in (spent, rewards, gain))
        by_way = dict(zip(Way.slugs(), map(dollars, gained.sum(axis=0)), strict=True))
        spending, earned, gained = (dollars(table.sum()) for table in (spending, earned, gained))
        return CrossSubsidy(name, spending, earned, gained, by_way)

    def paying(*ways: Way) -> CrossSubsidy | None:
        cells = np.isin(np.arange(len(Way)), ways)
        persons = people.sum() * spent[:, cells].sum() / spent.sum()
        return transfer(ways[0].label, cells, persons) if persons > 0 else None

    bands = np.arange(len(INCOME_BANDS))[:, None]
    plain, on_credit = paying(Way.CASH, Way.DEBIT_OR_PREPAID), paying(*list(Way)[2:])
    return Transfers(
        by_income=[transfer(_band_name(b), bands == b, n) for b, n in enumerate(people) if n],
        by_way=list(filter(None, map(paying, Way))),
        cash_and_debit=plain.gain if plain else None,
        credit=on_credit.gain if on_credit else None,
    )


def _band_name(band: int) -> str:
    low, *higher = (f"${edge // 1000}k" for edge in INCOME_BANDS[band:])
    if not higher:
        return f"{low} and over"
    return f"{low} to {higher[0]}" if band else f"Under {higher[0]}"
