"""A processor: it carries the acquirer's messages to the right card network."""

from .actor import Actor, Context
from .messages.message import Message, Request
from .network import Network
from .settings import ProcessorSettings


class Processor(Actor):
    def __init__(
        self,
        context: Context,
        name: str,
        role: str,
        settings: ProcessorSettings,
        networks: dict[str, Network],
    ) -> None:
        self.role = role  # an incident at "processor" must spare the backups
        super().__init__(context, name, settings)
        self.networks = networks  # by card range
        self.authorizations = self.queued(self.on_authorization, "at_processor")
        self.answers = self.unqueued(self.link.send, "back_at_processor")

    def on_authorization(self, message: Message) -> None:
        network = self.networks[message.request.card.range]
        self.link.send(message, network.authorizations, self.answers)

    def next_for(self, request: Request) -> Network:
        return self.networks[request.card.range]
