"""The point of sale: every till and checkout page. It starts a payment and waits."""

from collections.abc import Callable
from itertools import count

from ..core.streams import Luck
from ..core.units import HOUR
from .actor import Actor, Stage
from .clock import Deadlines, later
from .gateway import Gateway
from .journal import Journal
from .log import Happening
from .messages import ANONYMOUS, Message, MessageType, Payment
from .responses import SYSTEM_FAILURES, Response
from .settings import PosSettings
from .station import REFUSED

_DOUBLE_CLICK = 0.3


class Pos(Actor):
    role = "pos"

    def __init__(self, stage: Stage, settings: PosSettings, gateway: Gateway) -> None:
        super().__init__(stage, "pos", settings)
        self.settings, self.gateway = settings, gateway
        self.journal = Journal()
        self.tell_customer: Callable[[Payment], None] = lambda payment: None
        self._ids = count()
        self._jitter = Luck(stage.seed, "backoff")
        self._timer = Deadlines[Payment](self.env, lambda p: p.response is None, self.on_timeout)

    def start(self, payment: Payment, twice: bool = False) -> None:
        now = payment.time = self.env.now
        if payment.card != ANONYMOUS:
            payment.payment_id = next(self._ids)
        self._timer.add(payment, now, self.settings.timeout)
        stay = self.station.serve(now)
        if stay >= 0:
            inbox = self.gateway.authorizations
            self.link.send(Message(self.env, payment, now, [self.answers]), inbox, stay)
            if twice:
                double_click = Message(self.env, payment, now, [self.answers], copy=1)
                self.link.send(double_click, inbox, stay + _DOUBLE_CLICK)
        elif stay == REFUSED:
            self._finish(payment, Response.SYSTEM_OVERLOADED, now)

    def on_answer(self, message: Message) -> None:
        payment, response = message.payment, message.response
        assert response is not None
        if self.station.down:
            self.note(message, Happening.LOST)
        elif payment.response is None:
            self._finish(payment, response, message.time)
        else:
            self.note(message, Happening.LATE)
            if response is Response.APPROVED:
                self.reverse(payment)

    def on_timeout(self, payment: Payment) -> None:
        """The issuer may have approved for all that the POS knows, so it asks for a reversal."""
        self.note(Message(self.env, payment, self.env.now, []), Happening.TIMED_OUT)
        self.reverse(payment)
        self._finish(payment, Response.NO_ANSWER, self.env.now)

    def reverse(self, payment: Payment) -> None:
        if not payment.reversing:
            payment.reversing = True
            inbox, wait = self.gateway.reversals, self.settings.repeat
            self.env.process(self.insist(MessageType.REVERSAL, payment, inbox, wait))

    def _finish(self, payment: Payment, response: Response, now: float) -> None:
        payment.response = response
        if response in SYSTEM_FAILURES and payment.retries < self.settings.retries:
            self._retry(payment)
        self.tell_customer(payment)
        self.journal.add(payment, now)

    def _retry(self, payment: Payment) -> None:
        retry = payment.again()
        retry.retries = payment.retries + 1
        wait = self.settings.backoff * self.settings.backoff_growth**payment.retries
        jitter = 0.5 + self._jitter.one(payment.purchase_id, payment.attempt)
        later(self.env, min(wait, HOUR) * jitter, self.start, retry)
