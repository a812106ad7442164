"""A request, the message that carries it, and the trail that it leaves."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import inf, nan
from typing import NamedTuple

from ...core.orders import Order
from ...core.vocabulary import Authentication, Decision, Term
from ..engine.link import Envelope, WayBack
from .card_numbers import Details
from .responses import Response


class Request(NamedTuple):
    """All that an actor or a policy is told about a payment. Nobody can change it."""

    trace: int  # the POS's number for this attempt, by which a reversal or an advice names it
    time: float  # when it was sent
    purchase_id: int  # the merchant's order number
    attempt: int
    idempotency_key: Hashable  # sent with an online payment, which a double click could repeat
    card: Details
    merchant: int
    category: int
    amount_minor: int
    channel: int
    device: int
    distance_km: float
    order: Order
    authentication: Authentication
    is_background: bool  # anonymous load, which moves no money


@dataclass(slots=True)
class Trail:
    """What an observer sees of one attempt, for the run's tables. No actor ever reads it."""

    # When the request, and then the answer, reached each actor.
    at_gateway: float = nan
    at_processor: float = nan
    at_network: float = nan
    at_issuer: float = nan
    back_at_network: float = nan
    back_at_processor: float = nan
    back_at_gateway: float = nan
    finished: float = nan

    processor: int = -1  # its place in the gateway's list
    fraud_score: float = nan
    decision: Decision = Decision.APPROVE
    stand_in: bool = False


HOPS = [name for name in Trail.__slots__ if name.startswith(("at_", "back_at_"))]


class MessageType(Term):
    AUTHORIZATION = 0
    REVERSAL = 1
    ADVICE = 2


class Message(Envelope):
    """A request on its way out or, once it has a response, the answer on its way back."""

    trail: Trail

    def __init__(
        self,
        request: Request,
        time: float,
        way_back: WayBack,
        trail: Trail,
        type: MessageType = MessageType.AUTHORIZATION,
        copy: int = 0,
    ) -> None:
        self.request, self.time, self.way_back, self.trail = request, time, way_back, trail
        self.type, self.stay = type, 0.0
        self.timers, self.due = (), inf
        self.copy = copy  # above 0 for a duplicate or a repeat
        self.response: Response | None = None
        self.responder = ""  # the name of the actor that gave the response

    def draw_key(self) -> tuple[int, int]:
        request, is_answer = self.request, self.response is not None
        which = self.copy << 16 | request.attempt << 3 | self.type << 1 | is_answer
        return request.purchase_id, which
