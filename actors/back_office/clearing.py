"""The nightly batch: what becomes of each attempt, and what that does to the cards' funds.

No price is known here, so the books that follow can be made again under other fees.
"""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ...core.columns import Array, Rows
from ...core.units import DAY
from ...core.vocabulary import AUTHENTICATED, Term
from ...core.world import Merchants
from ..customers.victims import Victims
from ..messages.responses import IS_GOOD, Response
from .accounts import Accounts
from .calendar import day_of
from .disputes import DisputeOutcome, Disputes, raise_disputes
from .journal import Journal
from .lifecycle import Lifecycle
from .movements import Items, MovementKind
from .settings import DisputeSettings

_OF_A_SALE = (
    "purchase_id",
    "time",
    "amount_minor",
    "channel",
    "category",
    "fraud_type",
    "reported",
)


class Disposition(Term):
    DECLINED = 0
    VERIFIED = 1
    VOIDED = 2
    NEVER_CAPTURED = 3
    CLEARED = 4


@dataclass
class BusinessDay:
    """All that one cut-off hands to the books."""

    day: int
    attempts: Rows | None = None
    items: dict[MovementKind, Items] = field(default_factory=dict)  # all that will follow from them
    holds: Rows | None = None  # those that ended
    top_ups: Rows | None = None


class Clearing:
    """All that will follow from a sale is drawn on its first night, and dated."""

    def __init__(
        self,
        journal: Journal,
        victims: Victims,
        accounts: Accounts,
        merchants: Merchants,
        lifecycle: Lifecycle,
        disputes: DisputeSettings,
        cutoff: float,
        end: float,
    ) -> None:
        self.journal, self.victims, self.accounts = journal, victims, accounts
        self.merchants, self.lifecycle, self.disputes = merchants, lifecycle, disputes
        self._cutoff, self._end, self._trading = cutoff, end, True
        self._charges: defaultdict[int, list[Rows]] = defaultdict(list)  # by the day they clear

    @property
    def busy(self) -> bool:
        waiting = self._charges or self.accounts.has_holds or not self.journal.empty
        return self._trading or bool(waiting)

    def close(self, day: int) -> BusinessDay:
        today, now = BusinessDay(day), day * DAY + self._cutoff
        if self._trading or not self.journal.empty:
            today.attempts = self.journal.take(now)
            self.victims.reveal(today.attempts)
            today.items = self._clear(today.attempts, day)
            self._file_charges(today.attempts, today.items)

        sold_ids = np.empty(0, np.int64)
        if due := self._charges.pop(day, None):
            charges = Rows.concat(due)
            self.accounts.post(charges.card, charges.amount_minor)
            sold_ids = charges.sale_id
        if self._trading or self.accounts.has_holds:
            today.holds = self.accounts.close_holds(sold_ids, now)
        self._trading = now < self._end
        if self._trading:
            today.top_ups = self.accounts.top_up(day + 1)
        return today

    def _clear(self, attempts: Rows, day: int) -> dict[MovementKind, Items]:
        sales = self._capture(attempts)
        delivery_days, late_days = self.lifecycle.days_to_capture(sales)
        cleared_day = day + delivery_days + late_days
        refunded, refund_minor, refund_days = self.lifecycle.refunds(sales)
        disputes = raise_disputes(sales, refunded, self.disputes, self.lifecycle.seed)

        attempts.cleared_minor = attempts.spread(sales.row, sales.amount_minor)
        attempts.days_to_clear = attempts.spread(sales.row, late_days)
        attempts.refunded_minor = attempts.spread(sales.row[refunded], refund_minor)
        attempts.dispute = attempts.spread(sales.row[disputes.sale], disputes.outcome)
        attempts.address_checked = self.lifecycle.address_checked(
            attempts.purchase_id, attempts.channel
        )
        # An attempt that reached the network bears its fees, even if no money follows.
        unsold = np.flatnonzero(
            (attempts.fate != Disposition.CLEARED) & ~np.isnan(attempts.at_network)
        )
        refund_day = cleared_day[refunded] + refund_days
        return {
            MovementKind.SALE: Items.of(sales.row, cleared_day, sales.amount_minor),
            MovementKind.AUTHORIZATION: Items.of(unsold, day, 0),
            MovementKind.REFUND: Items.of(sales.row[refunded], refund_day, -refund_minor),
            **(self._resolve(disputes, sales, cleared_day) if len(disputes) else {}),
        }

    def _capture(self, attempts: Rows) -> Rows:
        """The approvals that become sales, at their final amounts."""
        approved = attempts.response == Response.APPROVED
        captured = approved & ~attempts.voided & self.lifecycle.captured(attempts.purchase_id)
        attempts.fate = np.select(
            [captured, attempts.voided, approved, IS_GOOD[attempts.response]],
            [
                Disposition.CLEARED,
                Disposition.VOIDED,
                Disposition.NEVER_CAPTURED,
                Disposition.VERIFIED,
            ],
            Disposition.DECLINED,
        )
        rows = np.flatnonzero(captured)
        sales = Rows(row=rows, **{name: getattr(attempts, name)[rows] for name in _OF_A_SALE})
        sales.authenticated = AUTHENTICATED[attempts.authentication[rows]]
        sales.has_chip_reader = self.merchants.has_chip_reader[attempts.merchant[rows]]
        sales.amount_minor = self.lifecycle.final_minor(sales)
        return sales

    def _resolve(
        self, disputes: Disputes, sales: Rows, cleared_day: Array
    ) -> dict[MovementKind, Items]:
        day = np.maximum(day_of(disputes.filed, self._cutoff), cleared_day[disputes.sale] + 1)
        returned = Items.of(sales.row[disputes.sale], day, -sales.amount_minor[disputes.sale])
        written_off, won = (
            disputes.outcome == DisputeOutcome.WRITTEN_OFF,
            disputes.outcome == DisputeOutcome.WON,
        )

        write_offs, wins = returned.take(written_off), returned.take(won)
        write_offs.amount_minor[:] = 0
        wins.day += max(1, int(self.disputes.decision // DAY))
        wins.amount_minor *= -1
        # A cardholder who did make the purchase is charged again. After a theft, the issuer pays.
        wins.card_minor = wins.amount_minor * ~disputes.by_thief[won]
        return {
            MovementKind.WRITE_OFF: write_offs,
            MovementKind.CHARGEBACK: returned.take(~written_off),
            MovementKind.REPRESENTMENT: wins,
        }

    def _file_charges(self, attempts: Rows, items: dict[MovementKind, Items]) -> None:
        every = Items.concat(list(items.values()))
        is_sale = np.arange(len(every)) < len(items[MovementKind.SALE])
        charges = Rows(
            day=every.day,
            card=attempts.card[every.row],
            amount_minor=every.card_minor,
            sale_id=np.where(is_sale, attempts.payment_id[every.row], -1),
        )
        for day, due in charges.grouped(charges.day):
            self._charges[day].append(due)
