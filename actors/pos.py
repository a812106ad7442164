"""The point of sale: every till and checkout page. It starts a payment and waits."""

from collections.abc import Callable
from itertools import count

from ..core.units import DAY
from ..core.vocabulary import Channel
from .actor import Actor, Context
from .back_office.journal import Journal
from .engine.clock import later
from .engine.recent import Recent
from .gateway import Gateway
from .messages.events import EventKind
from .messages.message import Message, MessageType, Request, Trail
from .messages.payment import ANONYMOUS, Payment
from .messages.responses import APPROVED, Response
from .policies import RetryPolicy
from .settings import PosSettings

_DOUBLE_CLICK = 0.3
_ONLINE = int(Channel.ONLINE)
_new_tuple = tuple.__new__  # a third of the cost of calling a named tuple


class Pos(Actor):
    role = "pos"

    def __init__(
        self, context: Context, settings: PosSettings, gateway: Gateway, policy: RetryPolicy
    ) -> None:
        super().__init__(context, "pos", settings)
        self.settings, self.gateway, self.policy = settings, gateway, policy
        self.journal, self._timeout = Journal(), settings.timeout
        self.tell_customer: Callable[[Payment, Request], None] = lambda payment, request: None
        self._traces, self._background_traces = count(), count(-1, -1)
        self._awaited: dict[int, tuple[Payment, Request, Trail]] = {}  # by trace number
        self._reversed = Recent(DAY)
        self._way_back = [self.on_answer], None
        [self._send_once], [self._send_twice] = map(self.queued, (self._send, self._double_click))

    def configure(self, settings: PosSettings) -> None:
        super().configure(settings)
        self.settings = self.policy.settings = settings
        self._timeout = settings.timeout

    def start(self, payment: Payment, twice: bool = False) -> None:
        now = payment.time = self.env.now
        is_background = payment.card == ANONYMOUS
        trace = next(self._background_traces if is_background else self._traces)
        payment.payment_id = trace
        request = _new_tuple(
            Request,
            (
                trace,
                now,
                payment.purchase_id,
                payment.attempt,
                (payment.purchase_id, payment.attempt) if payment.channel == _ONLINE else None,
                payment.details,
                payment.merchant,
                payment.category,
                payment.amount_minor,
                payment.channel,
                payment.device,
                payment.distance_km,
                payment.order,
                payment.authentication,
                is_background,
            ),
        )
        trail = Trail()
        self._awaited[trace] = payment, request, trail
        message = Message(request, now, self._way_back, trail)
        message.set_timer(now + self._timeout, self.on_timeout)
        (self._send_twice if twice else self._send_once)(message)

    def reverse(self, request: Request) -> None:
        if request.trace not in self._reversed:
            self._reversed.remember(request.trace, self.env.now)
            inbox, wait = self.gateway.reversals, self.settings.repeat
            self.store_and_forward(MessageType.REVERSAL, request, inbox, wait)

    def on_answer(self, message: Message) -> None:
        request, response = message.request, message.response
        assert response is not None
        if self.station.down:
            self.link.lose(message)
        elif request.trace in self._awaited:
            self._finish(request.trace, response, message.time)
        else:
            self.note(message, EventKind.LATE)
            if response is APPROVED:
                self.reverse(request)

    def on_timeout(self, original: Message) -> None:
        """The issuer may have approved for all that the POS knows, so it asks for a reversal."""
        if (trace := original.request.trace) in self._awaited:
            _, request, trail = self._awaited[trace]
            self.note(Message(request, self.env.now, self._way_back, trail), EventKind.TIMED_OUT)
            self.reverse(request)
            self._finish(trace, Response.NO_ANSWER, self.env.now)

    def on_turned_away(self, message: Message, queue_full: bool) -> None:
        if queue_full:
            self._finish(message.request.trace, Response.SYSTEM_OVERLOADED, message.time)

    def _send(self, message: Message) -> None:
        self.link.send(message, self.gateway.authorizations)

    def _double_click(self, message: Message) -> None:
        second = Message(message.request, message.time, message.way_back, message.trail, copy=1)
        second.stay = message.stay + _DOUBLE_CLICK
        self._send(message)
        self._send(second)

    def _finish(self, trace: int, response: Response, now: float) -> None:
        payment, request, trail = self._awaited.pop(trace)
        payment.response, trail.finished = response, now
        if response is not APPROVED:
            wait = self.policy.retry(request, response, payment.retries)
            if wait is not None:
                retry = payment.again()
                retry.retries = payment.retries + 1
                later(self.env, wait, self.start, retry)
        self.tell_customer(payment, request)
        self.journal.add(payment, trail)
