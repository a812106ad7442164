"""The POS's record of how each attempt ended."""

from dataclasses import dataclass

from ..core.columns import Array, Columns
from .log import Log
from .messages import ANONYMOUS, Payment

# The stops of an authorization, out and back, as `Payment` and the run's table name them.
HOPS = [
    "at_gateway",
    "at_processor",
    "at_network",
    "at_issuer",
    "back_at_network",
    "back_at_processor",
    "back_at_gateway",
]


@dataclass
class Outcomes(Columns):
    """All that is kept of background load."""

    time: Array
    finished: Array
    response: Array
    retried: Array


@dataclass
class Attempts(Outcomes):
    """The fields of `Payment` with the same names."""

    payment_id: Array
    purchase_id: Array
    card: Array
    merchant: Array
    amount_minor: Array
    channel: Array
    device: Array
    distance_km: Array
    attempt: Array
    authentication: Array
    after_sign_up: Array
    voided: Array
    via_backup: Array
    fraud_score: Array
    decision: Array
    stand_in: Array
    at_gateway: Array
    at_processor: Array
    at_network: Array
    at_issuer: Array
    back_at_network: Array
    back_at_processor: Array
    back_at_gateway: Array


class Journal:
    def __init__(self) -> None:
        self.background = Log(Outcomes, "ddb?")
        self._log = Log(Attempts, "ddb? qqqqqbqfhb???db? ddddddd")
        self._carried = self._log.drain()

    def add(self, payment: Payment, now: float) -> None:
        if payment.card == ANONYMOUS:
            assert payment.response is not None
            self.background.add(payment.time, now, payment.response, payment.retried)
            return
        self._log.buffer += self._log.pack(
            payment.time,
            now,
            payment.response,
            payment.retried,
            payment.payment_id,
            payment.purchase_id,
            payment.card,
            payment.merchant,
            payment.amount_minor,
            payment.channel,
            payment.device,
            payment.distance_km,
            payment.attempt,
            payment.authentication,
            payment.after_sign_up,
            payment.voided,
            payment.via_backup,
            payment.fraud_score,
            payment.decision,
            payment.stand_in,
            payment.at_gateway,
            payment.at_processor,
            payment.at_network,
            payment.at_issuer,
            payment.back_at_network,
            payment.back_at_processor,
            payment.back_at_gateway,
        )

    @property
    def empty(self) -> bool:
        return not (self._log.buffer or self.background.buffer or len(self._carried))

    def take(self, before: float) -> Attempts:
        """Hand over the attempts that started before a cut-off, in the order they started."""
        attempts = Attempts.concat([self._carried, self._log.drain()])
        order = attempts.payment_id.argsort(kind="stable")
        started = int((attempts.time < before).sum())
        self._carried = attempts.take(order[started:])
        return attempts.take(order[:started])
