"""What all five actors have in common: a queue, a link, and the ways in which both can fail."""

from collections.abc import Generator
from dataclasses import dataclass, field
from itertools import count

import simpy

from ..core.streams import Luck, stream
from ..core.units import HOUR
from .clock import Agenda
from .incidents import Condition, conditions
from .link import Link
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

    def __post_init__(self) -> None:
        self.agenda = Agenda(self.env)


class Actor:
    """Subclasses add one handler for each type of message that they have a view on."""

    role: str

    def __init__(self, stage: Stage, name: str, settings: ActorSettings) -> None:
        self.env, self.name = stage.env, name
        hits = [incident for incident in stage.incidents if incident.hits(self.role, name)]
        changes = conditions(hits, stage.intervals.start)
        for condition in changes:
            stage.agenda.add(condition.since, self._enter, condition)
        random = stream(stage.seed, self.role, name)
        self.station = Station(settings, random, Meter(stage.intervals), changes)
        self.authorizations: Inbox = [self.on_authorization]
        self.answers: Inbox = [self.on_answer]
        self.reversals: Inbox = [self.on_reversal]
        self._acknowledgements: Inbox = [self._on_acknowledgement]
        luck = Luck(stage.seed, self.role, name, "loss")
        self.link = Link(self.env, settings.link, luck, self.note)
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
        if (stay := self.station.serve(message.time)) < 0:
            self.turn_away(message, stay)
            return
        self.note(message, Happening.RECEIVED)
        message.way_back.append(self._acknowledgements)
        self.link.send(message, self.next_for(message.payment).reversals, stay)

    def _on_acknowledgement(self, message: Message) -> None:
        self.link.send(message, message.way_back.pop())

    def turn_away(self, message: Message, fate: float) -> None:
        """A full queue says so. An actor that is down, or out of patience, says nothing."""
        self.note(message, Happening.REFUSED if fate == REFUSED else Happening.LOST)
        if fate == REFUSED and message.type == MessageType.AUTHORIZATION:
            self.link.reply(message, Response.SYSTEM_OVERLOADED)

    def insist(
        self, type: MessageType, payment: Payment, inbox: Inbox, wait: float
    ) -> Generator[simpy.Event, None, None]:
        """Repeat a reversal or an advice, ever more slowly, until the issuer acknowledges it."""
        acknowledged: list[Message] = []
        for copy in count():
            message = Message(self.env, payment, self.env.now, [[acknowledged.append]], type, copy)
            self.note(message, Happening.SENT)
            self.link.send(message, inbox)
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
        self.station.down, self.link.loss = condition.down, condition.loss
