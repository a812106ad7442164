"""The issuers' card accounts: details on file, available funds, and the holds against them."""

from dataclasses import dataclass

import numpy as np

from ..core.columns import Array, Columns
from ..core.units import DAY
from ..core.vocabulary import BRAND_OF, Brand, Category, Channel, Term
from ..core.world import Population
from .clock import Agenda
from .credentials import Details, issue, renumber
from .log import Log
from .messages import ANONYMOUS, Payment
from .settings import IssuerSettings

_SOON = 2 * DAY  # longer than from one cut-off to the next


def hold_validity(
    settings: IssuerSettings, brand: Brand, category: Category, channel: Channel
) -> float:
    """Mastercard's rule is published and Visa's second-hand. The others are assumed to be as
    Mastercard's."""
    if settings.hold_validity is not None:
        return settings.hold_validity
    if category is Category.HOTEL:
        return 30 * DAY
    if brand is not Brand.VISA:
        return 7 * DAY
    return (5 if channel.card_present or channel is Channel.RECURRING else 10) * DAY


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
    end: Array


class Accounts:
    def __init__(
        self, population: Population, settings: IssuerSettings, agenda: Agenda, cards_expire: float
    ) -> None:
        self.cards, self.agenda = (cards := population.cards), agenda
        by_brand = [
            [[hold_validity(settings, brand, kind, way) for way in Channel] for kind in Category]
            for brand in Brand
        ]
        self._validity = [by_brand[brand] for brand in BRAND_OF[cards.product].tolist()]
        self._category: list[int] = population.merchants.category.tolist()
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
        self._released = Log(Releases, "qdb")
        self._held: dict[int, tuple[int, int]] = {}  # by payment: its card and amount
        self._open = self._placed.drain()

    def covers(self, payment: Payment) -> bool:
        return payment.card == ANONYMOUS or payment.amount_minor <= self._available[payment.card]

    def hold(self, payment: Payment, now: float, advised: bool = False) -> bool:
        """Set the amount aside, unless that has been done or undone already."""
        card, amount_minor = payment.card, payment.amount_minor
        if payment.held or payment.reversed or card == ANONYMOUS:
            return False
        validity = self._validity[card][self._category[payment.merchant]][payment.channel]
        if now >= (expires := payment.time + validity):
            return False
        payment.held = True
        self._held[payment.payment_id] = card, amount_minor
        left_minor = self._available[card] = self._available[card] - amount_minor
        self._placed.buffer += self._placed.pack(
            payment.payment_id, card, amount_minor, left_minor, advised, now, expires
        )
        if expires < now + _SOON:
            self._set_expiry(payment.payment_id, expires)
        return True

    def release(self, payment_id: int, now: float, end: HoldEnd = HoldEnd.REVERSED) -> bool:
        """Free the payment's hold, if it still has one."""
        if payment_id not in self._held:
            return False
        card, amount_minor = self._held.pop(payment_id)
        self._available[card] += amount_minor
        self._released.add(payment_id, now, end)
        return True

    def _set_expiry(self, payment_id: int, expires: float) -> None:
        """Nearly every hold clears long before, so one gets a timer only when its end is near."""
        self.agenda.add(expires, self.release, payment_id, expires, HoldEnd.EXPIRED)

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
        """End the holds whose sales have cleared. Returns them with those released today."""
        holds, releases = Holds.concat([self._open, self._placed.drain()]), self._released.drain()
        released = np.isin(holds.payment_id, releases.payment_id)
        posted = np.isin(holds.payment_id, cleared_ids) & ~released
        self.post(holds.card[posted], -holds.amount_minor[posted])
        for payment_id in holds.payment_id[posted].tolist():
            del self._held[payment_id]

        closed, end = np.maximum(holds.time, now), np.full(len(holds), HoldEnd.POSTED)
        order = releases.payment_id.argsort()
        rows = order[releases.payment_id.searchsorted(holds.payment_id[released], sorter=order)]
        closed[released], end[released] = releases.time[rows], releases.end[rows]
        self._open = holds.take(~(released | posted))
        expiring = self._open.take(self._open.expires < now + _SOON)
        for hold in zip(expiring.payment_id.tolist(), expiring.expires.tolist(), strict=True):
            self._set_expiry(*hold)
        return ClosedHolds(**vars(holds), closed=closed, end=end).take(released | posted)

    def top_up(self, day: int) -> tuple[Array, Array]:
        """Pay in the day's salaries and repayments. Returns the cards and what each got."""
        cards = self.cards
        due = np.flatnonzero(day % cards.top_up_every_days == cards.top_up_day)
        room_minor = cards.limit_minor[due] - self.available_minor[due]
        amount_minor = np.clip(room_minor, 0, cards.top_up_minor[due])
        self.available_minor[due] += amount_minor
        return due, amount_minor
