"""The log of what befalls messages, beyond an authorization's ordinary trip there and back."""

from ...core.vocabulary import Term
from ..engine.log import Log
from .message import Message, MessageType
from .responses import Response


class EventKind(Term):
    SENT = 0
    RECEIVED = 1
    LOST = 2
    REFUSED = 3
    DUPLICATE = 4
    TIMED_OUT = 5
    LATE = 6
    STOOD_IN = 7
    FAILED_OVER = 8
    APPLIED = 9
    IGNORED = 10


class EventLog(Log):
    def __init__(self) -> None:
        super().__init__(
            time=float,
            payment_id=int,
            actor=int,
            message=MessageType,
            response=Response,  # -1 for a request
            copy=int,
            happening=EventKind,
        )

    def note(self, actor: int, message: Message, kind: EventKind) -> None:
        request = message.request
        if not request.is_background:
            response = -1 if message.response is None else message.response
            self.add(message.time, request.trace, actor, message.type, response, message.copy, kind)
