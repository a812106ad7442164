"""A card network: it checks for fraud, finds the issuer, and covers for one that is silent."""

from collections import Counter
from math import isnan
from operator import attrgetter

from ..core.units import DAY
from ..core.vocabulary import Authentication, Channel, Decision
from ..fraud.detector import Detector
from .actor import Actor, Stage
from .clock import Deadlines
from .credentials import RANGE_DIGITS
from .issuer import Issuer
from .log import Happening
from .messages import ANONYMOUS, Inbox, Message, MessageType, Payment
from .responses import APPROVED, Response
from .settings import NetworkSettings

_STOPPED = {
    Decision.CHALLENGE: Response.AUTHENTICATION_NEEDED,
    Decision.DECLINE: Response.SUSPECTED_FRAUD,
}


class Network(Actor):
    role = "network"

    def __init__(
        self,
        stage: Stage,
        name: str,
        settings: NetworkSettings,
        issuers: dict[str, Issuer],
        detector: Detector,
        blocked_numbers: set[str],
    ) -> None:
        super().__init__(stage, name, settings)
        self.settings, self.detector, self.blocked_numbers = settings, detector, blocked_numbers
        self.issuers = issuers  # by card range
        self._timer = Deadlines[Payment](self.env, attrgetter("issuer_owes"), self.on_timeout)
        self._stand_ins: Counter[tuple[int, float]] = Counter()  # by card and day
        self._stood_in_minor: Counter[tuple[int, float]] = Counter()

    def on_authorization(self, message: Message) -> None:
        if (stay := self.station.serve(message.time)) < 0:
            self.turn_away(message, stay)
            return
        payment = message.payment
        payment.at_network = message.time
        if self._stops(payment):
            self._learn_of_decline(payment)
            self.link.reply(message, _STOPPED[payment.decision], stay)
            return
        payment.issuer_owes = message.way_back.copy()
        self._timer.add(payment, message.time, stay + self.settings.timeout)
        message.way_back.append(self.answers)
        self.link.send(message, self.next_for(payment).authorizations, stay)

    def on_answer(self, message: Message) -> None:
        payment = message.payment
        if not payment.issuer_owes:
            self.note(message, Happening.LATE)  # an advice or a reversal is already on its way
            return
        payment.issuer_owes = None
        payment.back_at_network = message.time
        if message.response is APPROVED:
            self.link.send(message, message.way_back.pop())
        elif message.response is Response.SYSTEM_OVERLOADED:
            self._stand_in(message)
        else:
            self._learn_of_decline(payment)
            self.link.send(message, message.way_back.pop())

    def on_timeout(self, payment: Payment) -> None:
        message = Message(self.env, payment, self.env.now, payment.issuer_owes or [])
        payment.issuer_owes = None
        self.note(message, Happening.TIMED_OUT)
        if self._stand_in(message) is not APPROVED:
            # The issuer may yet approve what the customer has been told is declined.
            self._follow_up(MessageType.REVERSAL, payment, self.next_for(payment).reversals)

    def next_for(self, payment: Payment) -> Issuer:
        return self.issuers[payment.details.number[:RANGE_DIGITS]]

    def _stops(self, payment: Payment) -> bool:
        """Score the payment for fraud, and say whether it is challenged or declined."""
        if (
            payment.card == ANONYMOUS
            or payment.authentication is Authentication.STEPPED_UP  # scored a moment ago
            or not payment.amount_minor
            or payment.details.number in self.blocked_numbers
        ):
            return False
        score = payment.fraud_score = self.detector.score(
            payment.payment_id,
            payment.at_network,
            payment.card,
            payment.merchant,
            payment.amount_minor,
            payment.channel,
            payment.device,
            payment.distance_km,
        )
        if not score >= self.detector.approve_below:  # also when there is no score
            return False
        can_challenge = payment.channel == Channel.ONLINE
        decision = self.detector.decide(score, payment.amount_minor, can_challenge)
        if decision != Decision.CHALLENGE or payment.authentication != Authentication.CHALLENGED:
            payment.decision = decision  # nobody is challenged twice
        return payment.decision != Decision.APPROVE

    def _stand_in(self, message: Message) -> Response:
        """Answer for the issuer, which is bound by the answer and learns of it by an advice."""
        payment = message.payment
        issuer = self.next_for(payment)
        response = Response.ISSUER_UNAVAILABLE
        if self.settings.stand_in.enabled and not self.station.down:
            # Issuers lodge their card lists and keys with the network, but not their balances.
            response = issuer.check_card(payment) or self._within_limits(payment)
        if response is APPROVED:
            payment.stand_in = True
            self.note(message, Happening.STOOD_IN)
            self._follow_up(MessageType.ADVICE, payment, issuer.advices)
        else:
            self._learn_of_decline(payment)
        self.link.reply(message, response)
        return response

    def _within_limits(self, payment: Payment) -> Response:
        limits, today = self.settings.stand_in, (payment.card, self.env.now // DAY)
        if (
            payment.amount_minor > limits.limit_minor
            or self._stand_ins[today] >= limits.daily_count
            or self._stood_in_minor[today] + payment.amount_minor > limits.daily_limit_minor
        ):
            return Response.ISSUER_UNAVAILABLE
        if payment.card != ANONYMOUS:
            self._stand_ins[today] += 1
            self._stood_in_minor[today] += payment.amount_minor
        return APPROVED

    def _learn_of_decline(self, payment: Payment) -> None:
        """Nobody reports a declined attempt, so the model must not take silence as innocence."""
        if not isnan(payment.fraud_score):
            self.detector.note_decline(payment.payment_id)

    def _follow_up(self, type: MessageType, payment: Payment, inbox: Inbox) -> None:
        self.env.process(self.insist(type, payment, inbox, self.settings.repeat))
