"""What a credit card makes for its issuer, and the spending at which its rewards pay their way."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

import numpy as np

from ...core.columns import Array
from ...fees.programmes import Programme
from ..store.totals.fees import ratio
from .bonus_caps import CappedBonus
from .sales import dollars
from .segments import Segments

# A month's purchases are paid off about a month after the statement, so the limit has to hold
# two months of them (assumed).
MONTHS_OUTSTANDING = 2
_Z = 1.96  # standard errors in half of a 95% interval


@dataclass(frozen=True)
class Profit:
    """For one card in a year, before tax."""

    name: str
    cards: int
    spending: Decimal
    interchange: Decimal  # with the fees that Amex collects itself
    annual_fees: Decimal
    interest: Decimal
    rewards: Decimal  # less breakage
    partner_payments: Decimal
    fraud_losses: Decimal
    credit_losses: Decimal
    cost_of_funds: Decimal
    account_costs: Decimal
    profit: Decimal
    return_on_balances: float | None

    @classmethod
    def of(cls, name: str, group: Segments, redeemed: Array, years: float) -> Self:
        """`redeemed` is the share of rewards that is ever paid out, by programme."""

        def a_card(column: Array) -> Decimal:
            return dollars(column.sum() / group.cards.sum() / years)

        income = [a_card(c) for c in (group.shares.issuers, group.annual_fees, group.interest)]
        costs = [
            a_card(group.rewards * redeemed[group.programme]),
            a_card(group.partner_shares + group.partner_fees),
            a_card(group.fraud_losses),
            a_card(group.credit_losses),
            a_card(group.funding),
            a_card(group.account_costs),
        ]
        cards, profit = int(group.cards.sum()), Decimal(sum(income) - sum(costs))
        earned = ratio(np.array(float(profit) * cards), group.balances)
        figures: list[Any] = [a_card(group.spending), *income, *costs, profit, earned]
        return cls(name, cards, *figures)


@dataclass(frozen=True)
class BreakEven:
    """For a holder who pays in full, and so brings no interest."""

    name: str
    margin: float  # of each dollar at that spending: interchange less rewards, partner and fraud
    yearly_cost: Decimal  # of the account and the partner, less the annual fee
    yearly_spending: Decimal | None  # None where no spending is enough
    credit_limit: Decimal | None  # the least that allows that spending
    too_close: bool  # whether any is enough hangs on how much fraud this run happened to have

    @classmethod
    def of(
        cls,
        programme: Programme,
        group: Segments,
        credit: Segments,
        bonus: CappedBonus | None = None,
    ) -> Self:
        """Fraud is taken at its rate on all `credit`, as one product's is mostly luck."""
        bonus, spent, sold = bonus or CappedBonus(), group.spending.sum(), credit.sales.sum()
        rewards = group.rewards.sum() * (1 - programme.breakage) / spent
        kept = (group.shares.issuers - group.partner_shares).sum() / spent
        # What a dollar leaves once the cap is used up, and what the bonus takes from it until then.
        late = kept - rewards * (1 - bonus.share_of_rewards) - credit.fraud_losses.sum() / sold
        extra = rewards * bonus.share_of_rewards / bonus.under_cap
        cost_minor = programme.account_cost_minor + programme.partner_fee_minor
        cost = (cost_minor - programme.annual_fee_minor) / 100
        if cost <= 0:
            none = dollars(0)
            return cls(programme.label, float(late - extra), dollars(cost), none, none, False)
        too_close = bool(abs(late) < _Z * np.sqrt(credit.fraud_squares.sum()) / sold)
        if late > extra and cost / (late - extra) <= bonus.capped_at:
            spending = cost / (late - extra)
        elif late > 0:
            spending = (cost + extra * bonus.capped_at) / late
        else:
            return cls(programme.label, float(late), dollars(cost), None, None, too_close)
        needed, limit = dollars(spending), dollars(spending * MONTHS_OUTSTANDING / 12)
        return cls(programme.label, float(cost / spending), dollars(cost), needed, limit, too_close)
