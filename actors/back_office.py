"""The work that waits for the cut-off: clearing, settlement, payouts, holds and pay days."""

from dataclasses import dataclass, field

import numpy as np

from ..core.units import DAY, MONTH
from .accounts import Accounts, ClosedHolds
from .accruals import Accruals
from .books import Books
from .clearing import Clearing, Records
from .journal import Journal
from .ledger import CARDHOLDERS, Ledger, Lines, Reason, Step, Transfer
from .movements import Kind, Movements
from .victims import Victims


@dataclass
class Night:
    """What one cut-off adds to the run's tables."""

    payments: list[Records] = field(default_factory=list)
    movements: list[Movements] = field(default_factory=list)
    holds: list[ClosedHolds] = field(default_factory=list)
    lines: list[Lines] = field(default_factory=list)


class BackOffice:
    def __init__(
        self,
        clearing: Clearing,
        journal: Journal,
        victims: Victims,
        accounts: Accounts,
        start: float,
        end: float,
    ) -> None:
        self.clearing, self.journal, self.victims = clearing, journal, victims
        self.accounts, self.pricing = accounts, clearing.pricing
        self.ledger = Ledger(self.pricing.chart)
        self.books = Books(self.ledger, self.pricing.settings)
        self.accruals = Accruals(self.ledger, self.pricing, start)
        self._billed_until, self._end = start, end

    @property
    def busy(self) -> bool:
        return (
            self._billed_until < self._end
            or self.books.next_day is not None
            or self.accounts.has_holds
            or not self.journal.empty
        )

    def close(self, day: int) -> Night:
        night, cutoff = Night(), day * DAY + self.pricing.settings.cutoff
        trading = self._billed_until < self._end
        if trading or not self.journal.empty:
            attempts = self.journal.take(cutoff)
            truths = self.victims.truths(attempts.payment_id)
            records, movements = self.clearing.clear(attempts, truths, day)
            night.payments.append(records)
            night.movements.append(movements)
        if trading and cutoff >= min(self._billed_until + MONTH, self._end):
            since, self._billed_until = self._billed_until, min(cutoff, self._end)
            night.movements.append(self.pricing.monthly_fees(day, self._billed_until - since))
        for movements in night.movements:
            self.books.add(movements)

        sold_ids = np.empty(0, np.int64)
        if cleared := self.books.close(day):
            self.accounts.post(cleared.card, cleared.card_minor)
            self.accruals.earn(cleared)
            sold_ids = cleared.payment_id[cleared.kind == Kind.SALE]
        if trading or self.accounts.has_holds:
            night.holds.append(self.accounts.close_holds(sold_ids, cutoff))
        if trading:
            self.accruals.accrue(min(cutoff, self._end), cutoff)
        if cutoff < self._end:
            self._top_up(day + 1, cutoff)
        night.lines = self.ledger.drain()
        return night

    def _top_up(self, day: int, time: float) -> None:
        cards, amount_minor = self.accounts.top_up(day)
        top_ups = Transfer(Reason.TOP_UP, CARDHOLDERS, self.ledger.chart.card(cards), amount_minor)
        self.ledger.post_net(time, Step.ACCRUAL, [top_ups])
