"""The gateway: the merchants' door to the card system. It holds no money."""

from math import inf, isnan

from ..core.vocabulary import Authentication
from .actor import Actor, Stage
from .credentials import passes_luhn
from .log import Happening
from .messages import Message, Payment
from .processor import Processor
from .responses import Response
from .settings import GatewaySettings


class Gateway(Actor):
    role = "gateway"

    def __init__(
        self, stage: Stage, settings: GatewaySettings, processor: Processor, backup: Processor
    ) -> None:
        super().__init__(stage, "gateway", settings)
        self.settings, self.processor, self.backup = settings, processor, backup
        self._vault: dict[str, int] = {}
        self._failures = 0
        self._on_backup_until = -inf

    def on_authorization(self, message: Message) -> None:
        payment = message.payment
        if not isnan(payment.at_gateway):  # another copy has been here
            self.note(message, Happening.DUPLICATE)
            return
        if (stay := self.station.serve(message.time)) < 0:
            self.turn_away(message, stay)
            return
        payment.at_gateway = message.time
        payment.token = self._vault.get(payment.details.number) or self._tokenize(payment)
        if payment.token is None:
            self.link.reply(message, Response.INVALID_NUMBER, stay)
        elif payment.authentication is Authentication.FAILED:
            self.link.reply(message, Response.NOT_AUTHENTICATED, stay)
        elif not payment.amount_minor and self.settings.card_check == "luhn":
            self.link.reply(message, Response.CARD_VERIFIED, stay)
        else:
            payment.via_backup = message.time < self._on_backup_until
            message.way_back.append(self.answers)
            processor = self.backup if payment.via_backup else self.processor
            self.link.send(message, processor.authorizations, stay)

    def on_answer(self, message: Message) -> None:
        payment = message.payment
        payment.back_at_gateway = message.time
        if isnan(payment.at_processor):
            self._count_failure(message)  # the processor itself refused it
        elif not payment.via_backup:
            self._failures = 0
        self.link.send(message, message.way_back.pop())

    def on_reversal(self, message: Message) -> None:
        if isnan(message.payment.back_at_gateway) and not message.copy:
            self._count_failure(message)  # the POS gave up, and no answer ever came this way
        super().on_reversal(message)

    def next_for(self, payment: Payment) -> Processor:
        return self.backup if self.env.now < self._on_backup_until else self.processor

    def _tokenize(self, payment: Payment) -> int | None:
        """A stand-in for the number that merchants may keep, if the number can be real."""
        number = payment.details.number
        return self._vault.setdefault(number, len(self._vault) + 1) if passes_luhn(number) else None

    def _count_failure(self, message: Message) -> None:
        payment = message.payment
        if payment.token is None or payment.via_backup or message.time < self._on_backup_until:
            return
        self._failures += 1
        if self.settings.failover and self._failures >= self.settings.failover_after:
            self._on_backup_until = message.time + self.settings.failback
            self.note(message, Happening.FAILED_OVER)
