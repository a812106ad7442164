"""What all five actors have in common: answering, passing reversals on, and repeating them."""

from collections.abc import Generator
from dataclasses import dataclass, field
from itertools import count

import simpy

from ..core.units import HOUR
from .engine.clock import Agenda
from .engine.link import Inbox
from .engine.meter import Intervals
from .engine.node import Node
from .engine.settings import NodeSettings
from .incidents import Incident, conditions
from .messages.events import EventKind, EventLog
from .messages.message import Message, MessageType, Request, Trail
from .messages.responses import Response

_UNSEEN = Trail()  # only an authorization leaves a trail


@dataclass
class Context:
    """What the actors of one run share. None of it tells one about another."""

    agenda: Agenda
    seed: int
    intervals: Intervals
    incidents: list[Incident]
    actors: list["Actor"] = field(default_factory=list)
    events: EventLog = field(default_factory=EventLog)


class Actor(Node[Message]):
    """An actor has a handler for each kind of message, and decides from that and its own state."""

    role: str

    def __init__(self, context: Context, name: str, settings: NodeSettings) -> None:
        hits = [incident for incident in context.incidents if incident.hits(self.role, name)]
        changes = conditions(hits, context.intervals.start)
        super().__init__(
            settings, context.agenda, context.intervals, changes, context.seed, self.role, name
        )
        self.name, self._events, self._number = name, context.events, len(context.actors)
        context.actors.append(self)
        self.reversals, self._acknowledgements = self.queued(self.on_reversal), [self.pass_back]

    def next_for(self, request: Request) -> "Actor":
        """The neighbour on the way to this card's issuer."""
        raise NotImplementedError

    def on_reversal(self, message: Message) -> None:
        self.note(message, EventKind.RECEIVED)
        inbox = self.next_for(message.request).reversals
        self.link.send(message, inbox, self._acknowledgements)

    def pass_back(self, message: Message) -> None:
        self.link.send(message)

    def on_turned_away(self, message: Message, queue_full: bool) -> None:
        """A full queue says so. An actor that is down, or out of patience, says nothing."""
        self.note(message, EventKind.REFUSED if queue_full else EventKind.LOST)
        if queue_full and message.type == MessageType.AUTHORIZATION:
            self.reply(message, Response.SYSTEM_OVERLOADED)

    def on_lost(self, message: Message) -> None:
        self.note(message, EventKind.LOST)

    def reply(self, message: Message, response: Response) -> None:
        message.response, message.responder = response, self.name
        self.link.send(message)

    def store_and_forward(
        self, type: MessageType, request: Request, inbox: Inbox, wait: float
    ) -> None:
        """Repeat a reversal or an advice, ever more slowly, until the issuer acknowledges it."""
        self.env.process(self._repeat(type, request, inbox, wait))

    def _repeat(
        self, type: MessageType, request: Request, inbox: Inbox, wait: float
    ) -> Generator[simpy.Event, None, None]:
        acknowledged: list[Message] = []
        way_back = [acknowledged.append], None
        for copy in count():
            message = Message(request, self.env.now, way_back, _UNSEEN, type, copy)
            self.note(message, EventKind.SENT)
            self.link.send(message, inbox)
            yield self.env.timeout(wait)
            if acknowledged:
                self.note(acknowledged[0], EventKind.RECEIVED)
                return
            wait = min(2 * wait, HOUR)

    def note(self, message: Message, kind: EventKind) -> None:
        self._events.note(self._number, message, kind)
