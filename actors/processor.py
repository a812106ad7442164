"""A processor: it carries the acquirer's messages to the right card network."""

from .actor import Actor, Context
from .messages.message import Message, Request
from .network import Network
from .settings import ProcessorSettings


class Processor(Actor):
    def __init__(
        self, context: Context, name: str, settings: ProcessorSettings, networks: dict[str, Network]
    ) -> None:
        self.role = name  # an incident at "processor" must spare its backup
        super().__init__(context, name, settings)
        self.networks = networks  # by card range
        self.authorizations = self.queued(self.on_authorization, "at_processor")
        self.answers = self.unqueued(self.link.send_back, "back_at_processor")

    def on_authorization(self, message: Message) -> None:
        self.link.forward(message, self.next_for(message.request).authorizations, self.answers)

    def next_for(self, request: Request) -> Network:
        return self.networks[request.card.range]
