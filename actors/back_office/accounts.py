"""The issuers' card accounts: available funds, and the holds against them."""

from collections import deque

import numpy as np

from ...core.columns import Array, Rows
from ...core.units import DAY
from ...core.vocabulary import Brand, Category, Channel, Term
from ...core.world import Cards
from ..engine.clock import Agenda
from ..engine.log import Log
from ..messages.message import Request
from ..settings import IssuerSettings

LONGEST_HOLD = 30 * DAY
_SOON = 2 * DAY  # longer than from one cut-off to the next


def hold_validity(
    settings: IssuerSettings, brand: Brand, category: Category, channel: Channel
) -> float:
    """Mastercard's rule is published and Visa's second-hand. The others are assumed to be as
    Mastercard's."""
    if settings.hold_validity is not None:
        return settings.hold_validity
    if category is Category.HOTEL:
        return LONGEST_HOLD
    if brand is not Brand.VISA:
        return 7 * DAY
    return (5 if channel.card_present or channel is Channel.RECURRING else 10) * DAY


class HoldEnd(Term):
    POSTED = 0
    REVERSED = 1
    EXPIRED = 2


class Accounts:
    def __init__(self, cards: Cards, agenda: Agenda) -> None:
        self.cards, self.agenda = cards, agenda
        self.available_minor = cards.available_minor.astype(np.int64)
        self.available = self.available_minor.data  # the same memory, quicker one card at a time
        self._held: dict[int, tuple[int, int]] = {}  # by payment: its card and amount
        self._placed = Log(
            payment_id=int,
            card=int,
            amount_minor=int,
            left_minor=int,  # the funds still available once it was placed
            advised=bool,
            placed=float,
            expires=float,
        )
        self._released = Log(payment_id=int, time=float, end=HoldEnd)
        self._open = self._placed.drain()
        # Each night's time, when the last of its posted holds would expire, and their ids.
        self._posted: deque[tuple[float, float, Array]] = deque()

    def hold(
        self,
        payment_id: int,
        card: int,
        amount_minor: int,
        advised: bool,
        now: float,
        expires: float,
    ) -> None:
        self._held[payment_id] = card, amount_minor
        left_minor = self.available[card] = self.available[card] - amount_minor
        self._placed.buffer += self._placed.pack(
            payment_id, card, amount_minor, left_minor, advised, now, expires
        )
        if expires < now + _SOON:
            self._set_expiry(payment_id, expires)

    def has_held(self, request: Request) -> bool:
        """Whether the payment has a hold, or had one until it cleared."""
        posted = (ids for night, _, ids in self._posted if night >= request.time)
        return request.trace in self._held or any(request.trace in ids for ids in posted)

    def release(self, payment_id: int, now: float, end: HoldEnd = HoldEnd.REVERSED) -> bool:
        """Free the payment's hold, if it still has one."""
        if payment_id not in self._held:
            return False
        card, amount_minor = self._held.pop(payment_id)
        self.available[card] += amount_minor
        self._released.add(payment_id, now, end)
        return True

    def _set_expiry(self, payment_id: int, expires: float) -> None:
        """Nearly every hold clears long before, so one gets a timer only when its end is near."""
        self.agenda.add(expires, self.release, payment_id, expires, HoldEnd.EXPIRED)

    @property
    def has_holds(self) -> bool:
        return bool(len(self._open) or self._placed.buffer)

    def post(self, card: Array, amount_minor: Array) -> None:
        """Take cleared charges from the cards' funds. A negative charge is a credit."""
        np.subtract.at(self.available_minor, card, amount_minor)

    def close_holds(self, cleared_ids: Array, now: float) -> Rows:
        """End the holds whose sales have cleared. Returns them with those released today."""
        holds, releases = Rows.concat([self._open, self._placed.drain()]), self._released.drain()
        released = np.isin(holds.payment_id, releases.payment_id)
        posted = np.isin(holds.payment_id, cleared_ids) & ~released
        self.post(holds.card[posted], -holds.amount_minor[posted])
        for payment_id in holds.payment_id[posted].tolist():
            del self._held[payment_id]
        while self._posted and self._posted[0][1] < now:
            self._posted.popleft()
        self._posted.append((now, holds.expires[posted].max(initial=now), holds.payment_id[posted]))

        closed, end = np.maximum(holds.placed, now), np.full(len(holds), HoldEnd.POSTED)
        order = releases.payment_id.argsort()
        rows = order[releases.payment_id.searchsorted(holds.payment_id[released], sorter=order)]
        closed[released], end[released] = releases.time[rows], releases.end[rows]
        self._open = holds.take(~(released | posted))
        expiring = self._open.take(self._open.expires < now + _SOON)
        for hold in zip(expiring.payment_id.tolist(), expiring.expires.tolist(), strict=True):
            self._set_expiry(*hold)
        return Rows(**vars(holds), closed=closed, end=end).take(released | posted)

    def top_up(self, day: int) -> Rows:
        """Pay in the day's salaries and repayments."""
        cards = self.cards
        due = np.flatnonzero(day % cards.top_up_every_days == cards.top_up_day)
        room_minor = cards.limit_minor[due] - self.available_minor[due]
        amount_minor = np.clip(room_minor, 0, cards.top_up_minor[due])
        self.available_minor[due] += amount_minor
        return Rows(card=due, amount_minor=amount_minor)
