"""The payers: they bring purchases to the POS, and decide what to do when one fails."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from math import inf
from typing import NamedTuple

import numpy as np

from ...core.errors import InputError
from ...core.orders import HOME, NO_ORDER, Check, Order
from ...core.streams import KeyedDraws
from ...core.vocabulary import CARD_PRESENT, Authentication, BadDetails, Channel, FraudType
from ...core.world import Population, Purchases
from ...fraud.attacks.fraudsters import Fraudsters
from ..actor import Context
from ..back_office.card_file import CardFile
from ..back_office.lifecycle import Lifecycle
from ..engine.clock import Timetable, later
from ..messages.card_numbers import with_error
from ..messages.message import Request
from ..messages.payment import ANONYMOUS, NO_DETAILS, Payment
from ..messages.responses import APPROVED, RETIRED, WRONG_DETAILS, Response
from ..pos import Pos
from ..settings import CustomerSettings
from .three_d_secure import ThreeDSecure
from .victims import Victims

_ROWS_AT_ONCE = 2_048
_VOID_AFTER = 120.0


class Intent(NamedTuple):
    """What only the payer knows about a purchase. Most have nothing to tell, and no intent."""

    amount_minor: int
    flaw: int
    details_age: float
    charge_delay: float
    fraud_type: int
    episode: int
    report_delay: float
    sent_twice: bool
    voided: bool
    uses_3ds: bool

    @property
    def by_thief(self) -> bool:
        return self.fraud_type not in (FraudType.NONE, FraudType.FIRST_PARTY)


_ORDINARY = Intent(0, BadDetails.NONE, 0.0, 0.0, FraudType.NONE, -1, inf, False, False, False)


class Customers:
    def __init__(
        self,
        context: Context,
        settings: CustomerSettings,
        population: Population,
        pos: Pos,
        cards: CardFile,
        fraudsters: Fraudsters,
        victims: Victims,
        three_d_secure: ThreeDSecure,
        lifecycle: Lifecycle,
    ) -> None:
        self.env, self.agenda, self.settings = context.agenda.env, context.agenda, settings
        self.population, self.pos, self.cards = population, pos, cards
        self.fraudsters, self.victims = fraudsters, victims
        self.three_d_secure, self.lifecycle = three_d_secure, lifecycle
        self._choices, self._challenges, self._clicks, self._voids = (
            KeyedDraws(context.seed, name)
            for name in ("customers", "challenges", "double clicks", "voids")
        )
        self._intents: dict[int, Intent] = {}
        self._updated: dict[tuple[int, int], float] = {}  # when a card was last saved at a merchant
        pos.tell_customer = self.react

    def shop(self, batches: Iterable[Purchases]) -> None:
        entries = (
            self._entries(batch.take(slice(row, row + _ROWS_AT_ONCE)))
            for batch in _in_time_order(batches, self.env.now)
            for row in range(0, len(batch), _ROWS_AT_ONCE)
        )
        Timetable(self.env, chain.from_iterable(entries), self.begin)

    def begin(self, payment: Payment) -> None:
        intent = self._intents.get(payment.purchase_id)
        if intent is None:
            payment.details = self.cards.details[payment.card]
            self.pos.start(payment)
            return
        if intent.by_thief and payment.amount_minor:
            payment.amount_minor = self.fraudsters.amount(intent.episode, payment.amount_minor)
            if not payment.amount_minor:
                del self._intents[payment.purchase_id]
                return
        if intent.charge_delay:
            payment.amount_minor = 0  # for now, only a check of the card
        copied = payment.time - intent.details_age
        if not intent.by_thief:
            copied = max(copied, self._updated.get((payment.card, payment.merchant), copied))
        details = self.cards.details_at(payment.card, copied)
        payment.details = with_error(details, intent.flaw, payment.time)
        if payment.channel == Channel.RECURRING:  # the card was put on file some time ago
            payment.details = self.pos.gateway.tokenize(payment.details)
        self._check_out(payment, intent.sent_twice)

    def _check_out(self, payment: Payment, twice: bool = False) -> None:
        """At a merchant that uses 3-D Secure, nothing is sent until that is over."""
        intent = self._intents.get(payment.purchase_id, _ORDINARY)
        if intent.uses_3ds and payment.channel == Channel.ONLINE and not payment.authentication:
            payment.authentication = self.three_d_secure.ask(payment)
            if payment.authentication is Authentication.CHALLENGED:
                chance = self._passes_challenge(intent)
                if self._challenges.one(payment.purchase_id, payment.attempt) >= chance:
                    payment.authentication = Authentication.FAILED
                later(self.env, self.settings.pause, self.pos.start, payment, twice)
                return
        self.pos.start(payment, twice)

    def react(self, payment: Payment, request: Request) -> None:
        intent = self._intents.get(payment.purchase_id, _ORDINARY)
        if (intent is _ORDINARY and payment.response is APPROVED) or payment.card == ANONYMOUS:
            return
        if intent.episode >= 0:
            self.victims.suffer(payment, intent.fraud_type, intent.episode, intent.report_delay)
        elif intent.report_delay < inf and payment.response is APPROVED and not intent.voided:
            self.victims.mistake(payment, intent.report_delay)
        if payment.response is APPROVED and intent.voided:
            payment.voided = True
            later(self.env, _VOID_AFTER, self.pos.reverse, request)
        elif payment.response is not APPROVED and not payment.retried:
            self._follow_up(payment, intent)
        if not payment.retried:
            self._intents.pop(payment.purchase_id, None)
            if intent.by_thief:
                blocked = payment.response in RETIRED.values()
                self.fraudsters.learn(intent.episode, payment.response is APPROVED, blocked)

    def _follow_up(self, payment: Payment, intent: Intent) -> None:
        settings, response = self.settings, payment.response
        if response is Response.CARD_VERIFIED:
            if not intent.charge_delay:
                return
            charge = self._try_again(payment, intent.charge_delay)
            charge.amount_minor, charge.channel = intent.amount_minor, Channel.RECURRING
            charge.device, charge.distance_km, charge.after_sign_up = -1, np.nan, True
            charge.order = payment.order.on_file()
            charge.details = self.pos.gateway.tokenize(payment.details)
            charge.authentication = Authentication.NONE  # the customer is not there
        elif response is Response.AUTHENTICATION_NEEDED:
            if self._happens(payment, self._passes_challenge(intent)):
                self._try_again(payment, settings.pause).authentication = Authentication.STEPPED_UP
        elif (
            intent.episode >= 0
            or response is Response.NOT_AUTHENTICATED
            or payment.channel == Channel.RECURRING  # nobody is there to try again
            or payment.attempt >= settings.attempts
        ):
            return
        elif self._can_correct(payment):
            if self._happens(payment, settings.retype):
                if intent.details_age:
                    self._updated[payment.card, payment.merchant] = self.env.now
                self._use_card(payment, payment.card)
        elif self._happens(payment, settings.other_card):
            self._use_card(payment, int(self.population.cards.backup[payment.card]))

    def _can_correct(self, payment: Payment) -> bool:
        """Not if the card in hand has itself expired, nor in a log, which has its own retries."""
        in_hand = self.cards.details[payment.card]
        if in_hand.expires < self.env.now or len(self.population.logged_answers):
            return False
        if payment.response is Response.EXPIRED_CARD:
            return not CARD_PRESENT[payment.channel]
        return payment.response in WRONG_DETAILS or payment.response in RETIRED.values()

    def _use_card(self, payment: Payment, card: int) -> None:
        if card >= 0:  # not everyone has another
            attempt = self._try_again(payment, self.settings.pause)
            if card != payment.card:
                attempt.authentication = Authentication.NONE
            attempt.card, attempt.details = card, self.cards.details[card]
            if payment.order is not NO_ORDER:
                attempt.order = payment.order.retyped(self.population.cards.country[card] != HOME)

    def _try_again(self, payment: Payment, delay: float) -> Payment:
        attempt = payment.again()
        self.agenda.add(self.env.now + delay, self._check_out, attempt)
        return attempt

    def _passes_challenge(self, intent: Intent) -> float:
        if intent.fraud_type == FraudType.ACCOUNT_TAKEOVER:
            return self.settings.takeover_passes_challenge
        if intent.by_thief:
            return self.settings.thief_passes_challenge
        return 1 - self.settings.abandon_challenge

    def _happens(self, payment: Payment, chance: float) -> bool:
        return self._choices.one(payment.purchase_id, payment.attempt) < chance

    def _entries(self, purchases: Purchases) -> Iterator[tuple[float, Payment]]:
        category = self.population.merchants.category[purchases.merchant]
        tip_minor = self.lifecycle.tips_up_front(purchases, category)
        purchases.amount_minor = purchases.amount_minor + tip_minor
        self._note_intents(purchases)
        times = purchases.time.tolist()
        payments = map(
            Payment,
            purchases.purchase_id.tolist(),
            times,
            purchases.card.tolist(),
            purchases.merchant.tolist(),
            category.tolist(),
            purchases.amount_minor.tolist(),
            purchases.channel.tolist(),
            purchases.device.tolist(),
            purchases.distance_km.tolist(),
            repeat(NO_DETAILS),
            self._orders(purchases),
        )
        return zip(times, payments, strict=True)

    def _orders(self, purchases: Purchases) -> list[Order]:
        orders, rows = [NO_ORDER] * len(purchases), np.flatnonzero(purchases.address_check >= 0)
        columns = {name: getattr(purchases, name)[rows] for name in Order._fields}
        sent = self.lifecycle.address_checked(purchases.purchase_id[rows], purchases.channel[rows])
        columns["address_check"][~sent] = Check.NOT_PROVIDED
        for row, *fields in zip(
            rows.tolist(), *(c.tolist() for c in columns.values()), strict=True
        ):
            orders[row] = Order._make(fields)
        return orders

    def _note_intents(self, purchases: Purchases) -> None:
        ids, genuine = purchases.purchase_id, purchases.episode < 0
        twice = self._clicks.each(ids) < self.pos.settings.duplicates
        online = purchases.channel == Channel.ONLINE
        columns = vars(purchases) | {
            "sent_twice": twice & online,
            "uses_3ds": online & self.population.merchants.uses_3ds[purchases.merchant],
            "voided": genuine & (self._voids.each(ids) < self.lifecycle.settings.voids),
        }
        rows = np.flatnonzero(
            ~genuine
            | (purchases.flaw != BadDetails.NONE)
            | (purchases.details_age > 0)
            | (purchases.report_delay < inf)
            | (purchases.charge_delay > 0)
            | columns["sent_twice"]
            | columns["voided"]
            | columns["uses_3ds"]
            | (purchases.channel == Channel.RECURRING)
        )
        intents = map(Intent, *(columns[name][rows].tolist() for name in Intent._fields))
        self._intents.update(zip(ids[rows].tolist(), intents, strict=True))


def _in_time_order(batches: Iterable[Purchases], since: float) -> Iterator[Purchases]:
    """A step back would make the clock run backwards."""
    for batch in batches:
        in_order = np.diff(batch.time, prepend=since) >= 0
        if not in_order.all():
            raise InputError(
                f"Purchase {batch.purchase_id[in_order.argmin()]} comes before the purchase ahead"
                " of it, or before the run's start. Sort the purchases by time."
            )
        since = batch.time.max(initial=since)
        yield batch
