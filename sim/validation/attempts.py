"""The figures that are means over a run's attempts, worked out a piece at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...actors.back_office.disputes import DisputeOutcome
from ...actors.messages.responses import IS_SYSTEM_FAILURE, Response
from ...core.columns import Array, Rows
from ...core.units import DAY, HOUR
from ...core.vocabulary import BY_THIEF, CARD_PRESENT, Category, Channel, FraudType, Funding
from ..store.run import Run
from ..store.totals.fraud_losses import Bearer, bearer

_COLUMNS = (
    *("time", "category", "channel", "funding", "attempt", "response_code", "approved"),
    *("fraud_type", "cleared_minor", "refunded_minor", "dispute"),
)
_LARGEST_TICKET_MINOR = 1_000_00  # above any percentile that is asked for


class Sample(Rows):
    """Some attempts, with the groups that several figures share."""

    def __init__(self, rows: Rows) -> None:
        super().__init__(**vars(rows))
        self.remote, self.is_fraud = ~CARD_PRESENT[rows.channel], rows.fraud_type != FraudType.NONE
        self.purchase = ~self.is_fraud & (rows.attempt == 1)
        self.sold, self.dollars = rows.cleared_minor > 0, rows.cleared_minor / 100
        self.debit = self.sold & (rows.funding != Funding.CREDIT)
        self.declined = ~rows.approved & ~IS_SYSTEM_FAILURE[rows.response_code]
        self.charged_back = rows.dispute > DisputeOutcome.WRITTEN_OFF

    def at(self, *categories: Category) -> Array:
        return np.isin(self.category, categories)

    def answered(self, *responses: Response) -> Array:
        return np.isin(self.response_code, responses)

    def refunded(self, among: Array) -> tuple[Array, Array]:
        return self.refunded_minor / np.maximum(self.cleared_minor, 1), self.dollars * among


_FOOD = Category.SUPERMARKET, Category.RESTAURANT, Category.FAST_FOOD
# Each is the mean of its first column, weighted by its second.
MEANS: dict[str, Callable[[Sample], tuple[Array, Array]]] = {
    "credit_share": lambda s: (s.funding == Funding.CREDIT, s.purchase),
    "remote_share": lambda s: (s.remote, s.purchase),
    "grocery_share": lambda s: (s.at(Category.SUPERMARKET), s.purchase),
    "fuel_share": lambda s: (s.at(Category.FUEL), s.purchase),
    "noon_share": lambda s: (s.time % DAY // HOUR == 12, s.purchase & ~s.remote),
    "debit_sale": lambda s: (s.dollars, s.debit),
    "credit_sale": lambda s: (s.dollars, s.sold & ~s.debit),
    "flight_sale": lambda s: (s.dollars, s.sold & s.at(Category.TRAVEL)),
    "credit_value_share": lambda s: (~s.debit, s.dollars),
    "remote_debit_value_share": lambda s: (s.remote, s.dollars * s.debit),
    "in_person_debit_sale": lambda s: (s.dollars, s.debit & ~s.remote),
    "in_person_approval": lambda s: (s.approved, ~s.is_fraud & ~s.remote),
    "remote_approval": lambda s: (s.approved, ~s.is_fraud & s.remote),
    "do_not_honor_share": lambda s: (s.answered(Response.DO_NOT_HONOR), s.declined & s.remote),
    "funds_share": lambda s: (s.answered(Response.INSUFFICIENT_FUNDS), s.declined & s.remote),
    "top_two_codes_share": lambda s: (
        s.answered(Response.DO_NOT_HONOR, Response.INSUFFICIENT_FUNDS),
        s.declined,
    ),
    "subscription_failures": lambda s: (~s.approved, s.purchase & (s.channel == Channel.RECURRING)),
    "online_retail_refunds": lambda s: s.refunded(
        s.at(Category.RETAIL) & (s.channel == Channel.ONLINE)
    ),
    "food_and_fuel_refunds": lambda s: s.refunded(s.at(*_FOOD, Category.FUEL)),
    "fraud_losses": lambda s: (s.is_fraud, s.dollars),
    "remote_theft_share": lambda s: (s.remote, s.dollars * BY_THIEF[s.fraud_type]),
    "debit_fraud_count": lambda s: (s.is_fraud, s.debit),
    "merchants_fraud_share": lambda s: (
        bearer(s.fraud_type, s.dispute) == Bearer.MERCHANT,
        s.dollars * (s.debit & s.is_fraud),
    ),
    "chargeback_count": lambda s: (s.charged_back, s.sold),
    "chargeback_value": lambda s: (s.charged_back, s.dollars),
}


@dataclass
class AttemptTotals:
    means: dict[str, float | None]
    purchases: int  # genuine ones
    tickets: Array  # how many sales were of each amount

    @classmethod
    def of(cls, run: Run) -> "AttemptTotals":
        sums, purchases = np.zeros((len(MEANS), 2)), 0
        tickets = np.zeros(_LARGEST_TICKET_MINOR + 1, np.int64)
        for sample in map(Sample, run.pieces("payments", *_COLUMNS)):
            pairs = (columns(sample) for columns in MEANS.values())
            sums += [((values * weights).sum(), weights.sum()) for values, weights in pairs]
            purchases += int(sample.purchase.sum())
            np.add.at(tickets, sample.cleared_minor[sample.sold].clip(max=_LARGEST_TICKET_MINOR), 1)
        means = (total / weight if weight else None for total, weight in sums.tolist())
        return cls(dict(zip(MEANS, means, strict=True)), purchases, tickets)

    def ticket_at(self, share: float) -> float | None:
        """The sale, in dollars, that this share of sales do not exceed."""
        running = self.tickets.cumsum()
        return int(running.searchsorted(share * running[-1])) / 100 if running[-1] else None
