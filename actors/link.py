"""An actor's line to its neighbours: it takes time, and in an incident it loses messages."""

from collections.abc import Callable

import simpy
from simpy.events import NORMAL

from ..core.streams import Luck
from .log import Happening
from .messages import Inbox, Message
from .responses import Response


class Link:
    def __init__(
        self,
        env: simpy.Environment,
        latency: float,
        luck: Luck,
        note: Callable[[Message, Happening, float], None],
    ) -> None:
        self.env, self.latency, self.loss = env, latency, 0.0
        self._luck, self._note = luck, note

    def send(self, message: Message, inbox: Inbox, stay: float = 0.0) -> None:
        """Deliver a message, once it has spent `stay` with the sender."""
        if self.loss and self._loses(message):
            self._note(message, Happening.LOST, stay)
            return
        delay = stay + self.latency
        message.time += delay
        message.callbacks = inbox
        self.env.schedule(message, NORMAL, delay)

    def reply(self, message: Message, response: Response, stay: float = 0.0) -> None:
        message.response = response
        self.send(message, message.way_back.pop(), stay)

    def _loses(self, message: Message) -> bool:
        payment, is_answer = message.payment, message.response is not None
        # Each message of each attempt has its own draw, whatever else happens in the run.
        which = message.copy << 16 | payment.attempt << 3 | message.type << 1 | is_answer
        return self._luck.one(payment.purchase_id, which) < self.loss
