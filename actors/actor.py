"""What all five actors have in common: a queue, a link, and the ways in which both can fail."""

from collections.abc import Generator
from dataclasses import dataclass, field
from itertools import count

import simpy
from simpy.events import NORMAL

from ..core.streams import Luck, stream
from ..core.units import HOUR
from .clock import later
from .incidents import Condition, conditions
from .log import Events, Happening, Log
from .messages import ANONYMOUS, Inbox, Message, MessageType, Payment
from .meter import Intervals, Meter
from .responses import Response
from .settings import ActorSettings, Incident
from .station import REFUSED, Station


@dataclass
class Stage:
    """What the actors of one run share."""

    env: simpy.Environment
    seed: int
    intervals: Intervals
    incidents: list[Incident]
    actors: list["Actor"] = field(default_factory=list)
    events: Log[Events] = field(default_factory=lambda: Log(Events, "dqhbbib"))


class Actor:
    """Subclasses add one handler for each type of message that they have a view on."""

    role: str

    def __init__(self, stage: Stage, name: str, settings: ActorSettings) -> None:
        self.env, self.name = stage.env, name
        hits = [incident for incident in stage.incidents if incident.hits(self.role, name)]
        changes = conditions(hits, stage.intervals.start)
        for condition in changes:
            later(self.env, condition.since - self.env.now, self._enter, condition)
        random = stream(stage.seed, self.role, name)
        self.station = Station(settings, random, Meter(stage.intervals), changes)
        self.authorizations: Inbox = [self.on_authorization]
        self.answers: Inbox = [self.on_answer]
        self.reversals: Inbox = [self.on_reversal]
        self._acknowledgements: Inbox = [self._on_acknowledgement]
        self._link, self._loss = settings.link, 0.0
        self._luck = Luck(stage.seed, self.role, name, "loss")
        self._events, self._number = stage.events, len(stage.actors)
        stage.actors.append(self)

    def on_authorization(self, message: Message) -> None:
        raise NotImplementedError

    def on_answer(self, message: Message) -> None:
        raise NotImplementedError

    def next_for(self, payment: Payment) -> "Actor":
        """The neighbour on the way to this payment's issuer."""
        raise NotImplementedError

    def on_reversal(self, message: Message) -> None:
        if (stay := self.serve(message)) >= 0:
            self.note(message, Happening.RECEIVED)
            message.way_back.append(self._acknowledgements)
            self.send(message, self.next_for(message.payment).reversals, stay)

    def _on_acknowledgement(self, message: Message) -> None:
        self.send(message, message.way_back.pop())

    def serve(self, message: Message) -> float:
        """Queue a message, and return how long it stays here: below 0 if it was turned away."""
        stay = self.station.serve(message.time)
        if stay < 0:
            self.note(message, Happening.REFUSED if stay == REFUSED else Happening.LOST)
            if stay == REFUSED and message.type == MessageType.AUTHORIZATION:
                self.reply(message, Response.SYSTEM_OVERLOADED)
        return stay

    def send(self, message: Message, inbox: Inbox, stay: float = 0.0) -> None:
        if self._loss and self._loses(message):
            self.note(message, Happening.LOST, stay)
            return
        delay = stay + self._link
        message.time += delay
        message.callbacks = inbox
        self.env.schedule(message, NORMAL, delay)

    def reply(self, message: Message, response: Response, stay: float = 0.0) -> None:
        message.response = response
        self.send(message, message.way_back.pop(), stay)

    def insist(
        self, type: MessageType, payment: Payment, inbox: Inbox, wait: float
    ) -> Generator[simpy.Event, None, None]:
        """Repeat a reversal or an advice, ever more slowly, until the issuer acknowledges it."""
        acknowledged: list[Message] = []
        for copy in count():
            message = Message(self.env, payment, self.env.now, type, copy)
            message.way_back.append([acknowledged.append])
            self.note(message, Happening.SENT)
            self.send(message, inbox)
            yield self.env.timeout(wait)
            if acknowledged:
                self.note(acknowledged[0], Happening.RECEIVED)
                return
            wait = min(2 * wait, HOUR)

    def note(self, message: Message, happening: Happening, stay: float = 0.0) -> None:
        if (payment_id := message.payment.payment_id) != ANONYMOUS:
            response = -1 if message.response is None else message.response
            self._events.add(
                message.time + stay,
                payment_id,
                self._number,
                message.type,
                response,
                message.copy,
                happening,
            )

    def _enter(self, condition: Condition) -> None:
        self.station.down, self._loss = condition.down, condition.loss

    def _loses(self, message: Message) -> bool:
        payment = message.payment
        is_answer = message.response is not None
        # Each message of each attempt has its own draw, whatever else happens in the run.
        which = message.copy << 16 | payment.attempt << 3 | message.type << 1 | is_answer
        return self._luck.one(payment.purchase_id, which) < self._loss
