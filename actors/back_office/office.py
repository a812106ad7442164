"""The books of a run: each business day is priced, settled and paid out. Nothing flows back."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.units import DAY, MONTH
from .accruals import Accruals
from .books import Books
from .clearing import BusinessDay
from .ledger import CARDHOLDERS, Ledger, Lines, Reason, Step, Transfer
from .movements import Movements
from .pricing import Pricing


class Postings(NamedTuple):
    movements: list[Movements]
    lines: list[Lines]


class BackOffice:
    def __init__(self, pricing: Pricing, start: float, end: float) -> None:
        self.pricing, self.ledger = pricing, Ledger(pricing.chart)
        self.books = Books(self.ledger, pricing.settings)
        self.accruals = Accruals(self.ledger, pricing, start)
        self._billed_until, self._end = start, end

    def close(self, today: BusinessDay) -> Postings:
        day, movements = today.day, list[Movements]()
        cutoff, trading = day * DAY + self.pricing.settings.cutoff, self._billed_until < self._end
        if today.attempts is not None:
            movements.append(self.pricing.price(today.attempts, today.items))
        for until in self._billing_periods(cutoff) if trading else ():
            since, self._billed_until = self._billed_until, until
            movements.append(self.pricing.monthly_fees(day, since, until))
        for each in movements:
            self.books.add(each)

        if cleared := self.books.close(day):
            self.accruals.earn(cleared)
        if trading:
            self.accruals.accrue(min(cutoff, self._end), cutoff)
        if (paid := today.top_ups) is not None:
            cards = self.ledger.chart.card(paid.card)
            top_ups = Transfer(Reason.TOP_UP, CARDHOLDERS, cards, paid.amount_minor)
            self.ledger.post_net(cutoff, Step.ACCRUAL, [top_ups])
        return Postings(movements, self.ledger.drain())

    def _billing_periods(self, cutoff: float) -> Iterator[float]:
        """When each that is over ended: at a change of plan, after a month, or with the traffic."""
        changes = self.pricing.contracts.plan_changes
        yield from changes[(changes > self._billed_until) & (changes <= cutoff)].tolist()
        if cutoff >= min(self._billed_until + MONTH, self._end):
            yield min(cutoff, self._end)

    def wind_up(self) -> Iterator[Postings]:
        """Settle and pay out what is still due after the last business day."""
        while (day := self.books.next_day) is not None:
            yield self.close(BusinessDay(day))
