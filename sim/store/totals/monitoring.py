"""Visa's monitoring of merchants with many disputes, judged from a sample of their customers.

It counts fraud reports and chargebacks on Visa cards that were not present, over such sales.
"""

from dataclasses import dataclass

import numpy as np

from ....actors.back_office.disputes import DisputeOutcome
from ....actors.back_office.settings import DisputeSettings
from ....core.columns import Array, Columns, Rows, total_by
from ....core.units import MONTH
from ....core.vocabulary import BRAND_OF, CARD_PRESENT, Brand, Term
from ..reader import RunFolder

_HALF_Z = 0.98  # a 95% Poisson interval is this far either side of the count's square root
_MOST_CASES = 2  # on one payment: its fraud report and its chargeback


class Standing(Term):
    UNDER = 0
    TOO_FEW_CASES = 1  # the sample cannot tell
    OVER = 2


@dataclass
class Standings(Columns):
    """A row a merchant, counting only the sales that are monitored."""

    sales: Array
    cases: Array
    ratio: Array
    monthly_cases: Array  # at the merchant's true volume
    standing: Array

    def summary(self) -> dict[str, int]:
        return {"merchants_over_threshold": int((self.standing == Standing.OVER).sum())}


class CaseTally:
    def __init__(self, merchants: int) -> None:
        self._totals = np.zeros((3, merchants), np.int64)

    def add(self, merchant: Array, card: Array, attempts: Rows) -> None:
        """Attempts, with the merchant and the kind of card of each."""
        remote_visa = (BRAND_OF[card] == Brand.VISA) & ~CARD_PRESENT[attempts.channel]
        rows = np.flatnonzero(remote_visa & (attempts.cleared_minor > 0))
        dispute, as_fraud = attempts.dispute[rows], np.isfinite(attempts.reported[rows])
        disputed = dispute != DisputeOutcome.NONE
        charged_back = disputed & (dispute != DisputeOutcome.WRITTEN_OFF)
        cases = (disputed & as_fraud).astype(np.int64) + charged_back
        columns, size = (np.ones_like(cases), cases, cases**2), self._totals.shape[1]
        self._totals += [total_by(merchant[rows], column, size) for column in columns]

    def standings(self, sampled_share: Array, duration: float, rules: DisputeSettings) -> Standings:
        """Over or under only where the whole 95% interval of the count is."""
        sales, cases, squares = self._totals
        months = sampled_share * duration / MONTH
        a_month = np.divide(1, months, out=np.zeros(len(sales)), where=months > 0)
        # What the run saw of a whole month's trade is no estimate.
        doubt = np.sqrt(np.maximum(1 - sampled_share * min(1, duration / MONTH), 0))
        low, high = (cases + doubt * (end - cases) for end in case_interval(cases, squares))

        def reaches(count: Array) -> Array:
            enough = (count >= rules.threshold * sales) & (count * a_month >= rules.threshold_count)
            return enough & (count > 0)

        standing = np.select(
            [reaches(low), reaches(high)], [Standing.OVER, Standing.TOO_FEW_CASES], Standing.UNDER
        )
        return Standings(sales, cases, cases / np.maximum(sales, 1), cases * a_month, standing)


def dispute_standings(run: RunFolder) -> Standings:
    """Where each merchant of a saved run stands against the network's threshold."""
    sampled_share = run.read("merchants", "sampled_share").sampled_share
    tally, columns = (
        CaseTally(len(sampled_share)),
        ("channel", "reported", "dispute", "cleared_minor"),
    )
    for attempts in run.pieces("payments", "merchant_id", "card", *columns):
        tally.add(attempts.merchant_id, attempts.card, attempts)
    return tally.standings(sampled_share, run.scenario.duration, run.scenario.disputes)


def case_interval(cases: Array, squares: Array) -> tuple[Array, Array]:
    """A payment's cases come together, so they are a weighted Poisson count (Fay and Feuer).

    `squares` adds up the square of each payment's cases.
    """

    def end(total: Array, variance: Array, side: int) -> Array:
        weight = np.maximum(variance, 1) / np.maximum(total, 1)
        return weight * np.maximum(np.sqrt(total / weight) + side * _HALF_Z, 0) ** 2

    return end(cases, squares, -1), end(cases + _MOST_CASES, squares + _MOST_CASES**2, +1)
