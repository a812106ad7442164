"""What a credit card makes for its issuer, and the spending at which its rewards pay their way."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from ...core.columns import Array
from ...fees.programmes import Programme
from .sales import dollars
from .segments import Segments

# A month's purchases are paid off about a month after the statement, so the limit has to hold
# two months of them (assumed).
MONTHS_OUTSTANDING = 2


@dataclass(frozen=True)
class Profit:
    """For one card in a year, before the cost of funds and of running the account."""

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
    profit: Decimal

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
        ]
        figures = [a_card(group.spending), *income, *costs, Decimal(sum(income) - sum(costs))]
        return cls(name, int(group.cards.sum()), *figures)


@dataclass(frozen=True)
class BreakEven:
    """For a holder who pays in full, and so brings no interest."""

    name: str
    margin: float  # of each dollar spent: interchange less rewards, partner's share and fraud
    yearly_cost: Decimal  # of the account and the partner, less the annual fee
    yearly_spending: Decimal | None  # None where each dollar spent loses money
    credit_limit: Decimal | None  # the least that allows that spending

    @classmethod
    def of(cls, programme: Programme, group: Segments, credit: Segments) -> Self:
        """Fraud is taken at its rate on all `credit`, as one product's is mostly luck."""
        paid_out = group.rewards * (1 - programme.breakage) + group.partner_shares
        kept = (group.shares.issuers - paid_out).sum() / group.spending.sum()
        margin = float(kept - credit.fraud_losses.sum() / credit.sales.sum())
        cost_minor = programme.account_cost_minor + programme.partner_fee_minor
        cost = (cost_minor - programme.annual_fee_minor) / 100
        if margin <= 0:
            return cls(programme.label, margin, dollars(cost), None, None)
        spending = max(cost, 0) / margin
        limit = spending * MONTHS_OUTSTANDING / 12
        return cls(programme.label, margin, dollars(cost), dollars(spending), dollars(limit))
