"""The processor: it carries the acquirer's messages to the right card network."""

from .actor import Actor, Stage
from .credentials import RANGE_DIGITS
from .messages import Message, Payment
from .network import Network
from .settings import ProcessorSettings


class Processor(Actor):
    def __init__(
        self, stage: Stage, name: str, settings: ProcessorSettings, networks: dict[str, Network]
    ) -> None:
        self.role = name  # an incident at "processor" must spare its backup
        super().__init__(stage, name, settings)
        self.networks = networks  # by card range

    def on_authorization(self, message: Message) -> None:
        if (stay := self.station.serve(message.time)) < 0:
            self.turn_away(message, stay)
            return
        message.payment.at_processor = message.time
        message.way_back.append(self.answers)
        self.link.send(message, self.next_for(message.payment).authorizations, stay)

    def on_answer(self, message: Message) -> None:
        message.payment.back_at_processor = message.time
        self.link.send(message, message.way_back.pop())

    def next_for(self, payment: Payment) -> Network:
        return self.networks[payment.details.number[:RANGE_DIGITS]]
