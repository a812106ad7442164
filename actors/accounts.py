"""The issuers' card accounts: details on file, available funds, and the holds against them."""

from dataclasses import dataclass

import numpy as np

from ..core.columns import Array, Columns
from ..core.vocabulary import BRAND_OF, Brand, Term
from ..core.world import Cards
from .credentials import Details, issue, renumber
from .log import Log
from .messages import ANONYMOUS, Payment


class HoldEnd(Term):
    POSTED = 0
    REVERSED = 1
    EXPIRED = 2


@dataclass
class Holds(Columns):
    payment_id: Array
    card: Array
    amount_minor: Array
    left_minor: Array  # the funds still available once it was placed
    advised: Array
    time: Array
    expires: Array


@dataclass
class ClosedHolds(Holds):
    closed: Array
    end: Array  # HoldEnd


@dataclass
class Releases(Columns):
    payment_id: Array
    time: Array


class Accounts:
    def __init__(self, cards: Cards, hold_validity: float, cards_expire: float) -> None:
        self.cards, self.hold_validity = cards, hold_validity
        brands = list(Brand)
        self.details = [
            issue(brands[brand], issuer, card, cards_expire)
            for card, (brand, issuer) in enumerate(
                zip(BRAND_OF[cards.product].tolist(), cards.issuer.tolist(), strict=True)
            )
        ]
        self.blocked_numbers: set[str] = set()
        self.replaced: dict[int, list[tuple[float, Details]]] = {}
        self.available_minor = cards.available_minor.astype(np.int64)
        self._available = self.available_minor.data  # the same memory, quicker one card at a time
        self._placed = Log(Holds, "qqqq?dd")
        self._released = Log(Releases, "qd")
        self._open = self._placed.drain()

    def covers(self, payment: Payment) -> bool:
        return payment.card == ANONYMOUS or payment.amount_minor <= self._available[payment.card]

    def hold(self, payment: Payment, now: float, advised: bool = False) -> bool:
        """Set the amount aside, unless that has been done or undone already."""
        card, amount_minor = payment.card, payment.amount_minor
        expires = payment.time + self.hold_validity
        if payment.held or payment.reversed or card == ANONYMOUS or now >= expires:
            return False
        payment.held = True
        left_minor = self._available[card] = self._available[card] - amount_minor
        self._placed.buffer += self._placed.pack(
            payment.payment_id, card, amount_minor, left_minor, advised, now, expires
        )
        return True

    def release(self, payment: Payment, now: float) -> bool:
        """Free the payment's hold, if it has one that has not run out."""
        if not payment.held or now >= payment.time + self.hold_validity:
            return False
        payment.held = False
        self._available[payment.card] += payment.amount_minor
        self._released.add(payment.payment_id, now)
        return True

    def reissue(self, card: int, now: float) -> None:
        """Block the card's number and give its holder a new one."""
        old = self.details[card]
        self.details[card] = renumber(old)
        self.blocked_numbers.add(old.number)
        self.blocked_numbers.discard(self.details[card].number)
        self.replaced.setdefault(card, []).append((now, old))

    def details_at(self, card: int, time: float) -> Details:
        """What was printed on the card at that time."""
        earlier = (details for until, details in self.replaced.get(card, ()) if time < until)
        return next(earlier, self.details[card])

    @property
    def has_holds(self) -> bool:
        return bool(len(self._open) or self._placed.buffer)

    def post(self, card: Array, amount_minor: Array) -> None:
        """Take cleared charges from the cards' funds. A negative charge is a credit."""
        np.subtract.at(self.available_minor, card, amount_minor)

    def close_holds(self, cleared_ids: Array, now: float) -> ClosedHolds:
        """End the holds that were reversed today, whose sales have cleared, or that ran out."""
        holds, releases = Holds.concat([self._open, self._placed.drain()]), self._released.drain()
        reversed = np.isin(holds.payment_id, releases.payment_id)
        posted = np.isin(holds.payment_id, cleared_ids)
        ended = reversed | posted | (holds.expires <= now)
        freed = ended & ~reversed  # a reversal freed its funds when it came
        self.post(holds.card[freed], -holds.amount_minor[freed])

        closed = np.maximum(holds.time, now)
        order = releases.payment_id.argsort()
        rows = order[releases.payment_id.searchsorted(holds.payment_id[reversed], sorter=order)]
        closed[reversed] = releases.time[rows]
        end = np.select([reversed, posted], [HoldEnd.REVERSED, HoldEnd.POSTED], HoldEnd.EXPIRED)
        self._open = holds.take(~ended)
        return ClosedHolds(**vars(holds), closed=closed, end=end).take(ended)

    def top_up(self, day: int) -> tuple[Array, Array]:
        """Pay in the day's salaries and repayments. Returns the cards and what each got."""
        cards = self.cards
        due = np.flatnonzero(day % cards.top_up_every_days == cards.top_up_day)
        room_minor = cards.limit_minor[due] - self.available_minor[due]
        amount_minor = np.clip(room_minor, 0, cards.top_up_minor[due])
        self.available_minor[due] += amount_minor
        return due, amount_minor
