"""A card network: it checks for fraud, finds the issuer, and covers for one that is silent."""

from collections import Counter

from ..core.units import DAY
from ..core.vocabulary import Authentication, Decision
from .actor import Actor, Context
from .back_office.card_file import CardFile
from .engine.link import WayBack
from .issuer import Issuer
from .messages.events import EventKind
from .messages.message import Message, MessageType, Request
from .messages.responses import APPROVED, Response
from .policies import ScreeningPolicy
from .settings import NetworkSettings

_STOPPED = {
    Decision.CHALLENGE: Response.AUTHENTICATION_NEEDED,
    Decision.DECLINE: Response.SUSPECTED_FRAUD,
}
_STEPPED_UP = Authentication.STEPPED_UP  # looked up for every payment, and quicker by this name


class Network(Actor):
    role = "network"

    def __init__(
        self,
        context: Context,
        name: str,
        settings: NetworkSettings,
        issuers: dict[str, Issuer],
        lodged: CardFile,
        policy: ScreeningPolicy,
    ) -> None:
        """Issuers lodge their card lists and keys with the network, but not their balances."""
        super().__init__(context, name, settings)
        self.settings, self.lodged, self.policy = settings, lodged, policy
        self.issuers = issuers  # by card range
        self._timeout = settings.timeout
        self._awaited: dict[int, WayBack] = {}  # by trace number
        self._stand_ins: Counter[tuple[int, float]] = Counter()  # by card and day
        self._stood_in_minor: Counter[tuple[int, float]] = Counter()
        self.authorizations = self.queued(self.on_authorization, "at_network")
        self.answers = self.unqueued(self.on_answer, "back_at_network", self._is_awaited)

    def configure(self, settings: NetworkSettings) -> None:
        super().configure(settings)
        self.settings, self._timeout = settings, settings.timeout

    def on_authorization(self, message: Message) -> None:
        request, trail = message.request, message.trail
        if (
            request.amount_minor
            and not request.is_background
            and request.authentication is not _STEPPED_UP  # it was screened a moment ago
            and request.card.number not in self.lodged.retired_numbers
        ):
            trail.fraud_score, decision = self.policy.screen(request, message.time)
            if decision in _STOPPED:
                trail.decision = decision
                self._decline(message, _STOPPED[decision])
                return
        self._awaited[request.trace] = message.way_back
        message.set_timer(message.time + (message.stay + self._timeout), self.on_timeout)
        self.link.send(message, self.issuers[request.card.range].authorizations, self.answers)

    def on_answer(self, message: Message) -> None:
        del self._awaited[message.request.trace]
        if message.response is APPROVED:
            self.link.send(message)
        elif message.response is Response.SYSTEM_OVERLOADED:
            self._stand_in(message)
        else:
            self._learn_of_decline(message.request)
            self.link.send(message)

    def on_timeout(self, original: Message) -> None:
        request = original.request
        if not (way_back := self._awaited.pop(request.trace, None)):
            return
        message = Message(request, self.env.now, way_back, original.trail)
        self.note(message, EventKind.TIMED_OUT)
        if not self._stand_in(message):
            # The issuer may yet approve what the customer has been told is declined.
            inbox = self.next_for(request).reversals
            self.store_and_forward(MessageType.REVERSAL, request, inbox, self.settings.repeat)

    def next_for(self, request: Request) -> Issuer:
        return self.issuers[request.card.range]

    def _is_awaited(self, message: Message) -> bool:
        if message.request.trace in self._awaited:
            return True
        self.note(message, EventKind.LATE)  # an advice or a reversal is already on its way
        return False

    def _stand_in(self, message: Message) -> bool:
        """Answer for the issuer. It is bound by an approval, and learns of it by an advice."""
        request, response = message.request, Response.ISSUER_UNAVAILABLE
        if self.settings.stand_in.enabled and not self.station.down:
            response = self.lodged.check(request) or self._within_limits(request)
        if response is not APPROVED:
            self._decline(message, response)
            return False
        message.trail.stand_in = True
        self.note(message, EventKind.STOOD_IN)
        inbox = self.next_for(request).advices
        self.store_and_forward(MessageType.ADVICE, request, inbox, self.settings.repeat)
        self.reply(message, APPROVED)
        return True

    def _within_limits(self, request: Request) -> Response:
        limits, amount_minor = self.settings.stand_in, request.amount_minor
        card = -1 if request.is_background else request.card.account
        today = card, self.env.now // DAY
        if (
            amount_minor > limits.limit_minor
            or self._stand_ins[today] >= limits.daily_count
            or self._stood_in_minor[today] + amount_minor > limits.daily_limit_minor
        ):
            return Response.ISSUER_UNAVAILABLE
        if not request.is_background:
            self._stand_ins[today] += 1
            self._stood_in_minor[today] += amount_minor
        return APPROVED

    def _decline(self, message: Message, response: Response) -> None:
        self._learn_of_decline(message.request)
        self.reply(message, response)

    def _learn_of_decline(self, request: Request) -> None:
        if not request.is_background:
            self.policy.on_decline(request)
