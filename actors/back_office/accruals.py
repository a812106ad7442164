"""What comes with time, not with a payment: interest, fees, costs, defaults and redemptions.

These take years to play out, so they accrue at their expected rates while traffic lasts.
"""

import numpy as np

from ...core.columns import Array, total_by
from ...core.money import MICRO_PER_CENT, MILLION, divide_half_up
from ...core.units import DAY, YEAR
from .books import cents
from .ledger import CARDHOLDERS, SUPPLIERS, Ledger, Reason, Step, Transfer
from .movements import Movements
from .pricing import Pricing


class Accruals:
    """Works on one row for each pair of an issuer and a rewards programme."""

    def __init__(self, ledger: Ledger, pricing: Pricing, start: float) -> None:
        self.ledger, self.portfolio = ledger, pricing.portfolio
        self._start = self._until = start
        programme, accounts = pricing.cards.programme.astype(np.int64), ledger.chart.accounts
        _, sample, self._row_of, cards = np.unique(
            programme * len(accounts) + pricing.issuer_of, True, True, True
        )
        self._programme, self._issuer = programme[sample], pricing.issuer_of[sample]
        self._owed = ledger.chart.rewards_owed[self._issuer]

        yearly, issuer, partner = self.portfolio.yearly, self._issuer, pricing.partner_of[sample]
        self._yearly = [
            Transfer(Reason.ANNUAL_FEE, CARDHOLDERS, issuer, self._sum(yearly.annual_fee_minor)),
            Transfer(Reason.INTEREST, CARDHOLDERS, issuer, self._sum(yearly.interest_minor)),
            Transfer(Reason.CREDIT_LOSS, issuer, CARDHOLDERS, self._sum(yearly.credit_loss_minor)),
            Transfer(Reason.PARTNER_SHARE, issuer, partner, self._sum(yearly.partner_fee_minor)),
            Transfer(Reason.COST_OF_FUNDS, issuer, SUPPLIERS, self._sum(yearly.funding_minor)),
            Transfer(Reason.ACCOUNT_COST, issuer, SUPPLIERS, self._sum(yearly.account_cost_minor)),
        ]
        each_micro = (
            self.portfolio.opening_liability_micro[self._programme]
            // np.bincount(programme)[self._programme]
        )
        opening_minor = cents(each_micro * cards)
        self._liability_micro = opening_minor * MICRO_PER_CENT
        opening = Transfer(Reason.OPENING_BALANCE, CARDHOLDERS, self._owed, opening_minor)
        ledger.post_net(start, Step.ACCRUAL, [opening])

    def earn(self, cleared: Movements) -> None:
        rows = np.flatnonzero(cleared.rewards_micro)
        np.add.at(
            self._liability_micro, self._row_of[cleared.card[rows]], cleared.rewards_micro[rows]
        )

    def accrue(self, until: float, time: float) -> None:
        """Book the period since the last call."""
        since, self._until = self._until, until
        transfers = [
            yearly._replace(amount_minor=self._by(yearly, until) - self._by(yearly, since))
            for yearly in self._yearly
        ]
        days, liability_micro = (until - since) / DAY, np.maximum(self._liability_micro, 0)
        for reason, target, ppm_a_day in [
            (Reason.REDEMPTION, CARDHOLDERS, self.portfolio.redeemed_ppm_a_day),
            (Reason.BREAKAGE, self._issuer, self.portfolio.broken_ppm_a_day),
        ]:
            share_ppm = np.rint(ppm_a_day[self._programme] * days).astype(np.int64)
            amount_minor = divide_half_up(cents(liability_micro) * share_ppm, MILLION)
            self._liability_micro -= amount_minor * MICRO_PER_CENT
            transfers.append(Transfer(reason, self._owed, target, amount_minor))
        self.ledger.post_net(time, Step.ACCRUAL, transfers)

    def _by(self, yearly: Transfer, time: float) -> Array:
        """What has accrued since the start. Booking differences of this loses no cents."""
        return yearly.amount_minor * round(time - self._start) // round(YEAR)

    def _sum(self, by_card: Array) -> Array:
        return total_by(self._row_of, by_card, len(self._issuer))
