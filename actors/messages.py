"""What travels between the actors."""

from collections.abc import Callable
from dataclasses import dataclass
from math import nan
from typing import Any

import simpy

from ..core.vocabulary import Authentication, Decision, Term
from .credentials import Details
from .responses import Response

# The handlers that SimPy calls when a message arrives.
Inbox = list[Callable[[Any], None]]

ANONYMOUS = -1  # the card, merchant and id of background load
NO_DETAILS = Details("", 0.0, 0)


@dataclass(slots=True)
class Payment:
    """One attempt to pay. All messages about it share this record; each actor fills in its part."""

    purchase_id: int
    time: float
    card: int
    merchant: int
    amount_minor: int
    channel: int
    device: int = -1
    distance_km: float = nan
    details: Details = NO_DETAILS
    attempt: int = 1
    retries: int = 0  # attempts in a row that the POS has made by itself
    authentication: Authentication = Authentication.NONE
    after_sign_up: bool = False  # a charge to a card that was checked and put on file earlier

    # The POS
    payment_id: int = ANONYMOUS
    response: Response | None = None
    retried: bool = False
    voided: bool = False
    reversing: bool = False
    # The gateway
    token: int | None = None
    via_backup: bool = False
    # The network
    fraud_score: float = nan
    decision: Decision = Decision.APPROVE
    issuer_owes: list[Inbox] | None = None  # the way back for an answer that is still awaited
    stand_in: bool = False
    # The issuer
    held: bool = False
    reversed: bool = False

    # When the request, and then the answer, reached each actor.
    at_gateway: float = nan
    at_processor: float = nan
    at_network: float = nan
    at_issuer: float = nan
    back_at_network: float = nan
    back_at_processor: float = nan
    back_at_gateway: float = nan

    def again(self) -> "Payment":
        """The next attempt at the same purchase."""
        self.retried = True
        return Payment(
            self.purchase_id,
            self.time,
            self.card,
            self.merchant,
            self.amount_minor,
            self.channel,
            self.device,
            self.distance_km,
            self.details,
            self.attempt + 1,
            authentication=self.authentication,
            after_sign_up=self.after_sign_up,
        )


class MessageType(Term):
    AUTHORIZATION = 0
    REVERSAL = 1
    ADVICE = 2


class Message(simpy.Event):
    """A request on its way out or, once it has a response, the answer on its way back.

    It is its own SimPy event, scheduled again for each hop: half the cost of a timeout a hop.
    """

    def __init__(
        self,
        env: simpy.Environment,
        payment: Payment,
        time: float,
        way_back: list[Inbox],
        type: MessageType = MessageType.AUTHORIZATION,
        copy: int = 0,
    ) -> None:
        self.env = env
        self._ok = True
        self._value = self.payment = payment
        self.time = time  # when it reached the actor that has it now
        self.type = type
        self.copy = copy  # above 0 for a duplicate or a repeat
        self.response: Response | None = None
        self.way_back = way_back  # the inbox of each actor that awaits the answer, the nearest last
