"""The gateway: the merchants' door to the card system. It holds no money."""

from functools import cache

from ..core.units import HOUR
from ..core.vocabulary import Authentication
from .actor import Actor, Context
from .engine.recent import Recent
from .messages.card_numbers import passes_luhn
from .messages.events import Happening
from .messages.message import Message, Request
from .messages.responses import Response
from .policies import RoutingPolicy
from .processor import Processor
from .settings import GatewaySettings

_FAILED = Authentication.FAILED  # looked up for every payment, and quicker by this name


class Gateway(Actor):
    role = "gateway"

    def __init__(
        self,
        context: Context,
        settings: GatewaySettings,
        processors: list[Processor],
        policy: RoutingPolicy,
    ) -> None:
        super().__init__(context, "gateway", settings)
        self.settings, self.policy = settings, policy
        self.processors = {processor.name: processor for processor in processors}
        self._places = {name: place for place, name in enumerate(self.processors)}
        self._tokens: dict[str, str] = {}  # by number
        self._numbers: dict[str, str] = {}  # by token
        self._passes_luhn = cache(passes_luhn)
        self._idempotency_keys = Recent(HOUR)
        self._awaited: dict[int, str] = {}  # by trace number: the processor that has it
        self.authorizations = self.guarded(
            self.queued(self.on_authorization, "at_gateway"), self._is_new
        )
        self.answers = self.unqueued(self.on_answer, "back_at_gateway")

    def tokenize(self, number: str) -> str:
        """A stand-in for the number, which is worthless outside this gateway."""
        token = self._tokens.setdefault(number, f"token-{len(self._tokens) + 1}")
        self._numbers[token] = number
        return token

    def on_authorization(self, message: Message) -> None:
        request = message.request
        if request.card.number in self._numbers:
            request = message.request = _renumbered(request, self._numbers)
        if request.idempotency_key:
            self._idempotency_keys.remember(request.idempotency_key, message.time)

        if not self._passes_luhn(request.card.number):
            self.reply(message, Response.INVALID_NUMBER)
        elif request.authentication is _FAILED:
            self.reply(message, Response.NOT_AUTHENTICATED)
        elif not request.amount_minor and self.settings.card_check == "luhn":
            self.reply(message, Response.CARD_VERIFIED)
        else:
            processor = self._awaited[request.trace] = self.policy.route(request, message.time)
            message.trail.processor = self._places[processor]
            self.forward(message, self.processors[processor].authorizations, self.answers)

    def on_answer(self, message: Message) -> None:
        if processor := self._awaited.pop(message.request.trace, None):
            if message.responder == processor:  # which answers only to refuse
                self._count_failure(message, processor)
            else:
                self.policy.on_success(processor)
        self.send_back(message)

    def on_reversal(self, message: Message) -> None:
        if processor := self._awaited.pop(message.request.trace, None):
            self._count_failure(message, processor)  # the POS gave up, and no answer came this way
        message.request = _renumbered(message.request, self._numbers)
        super().on_reversal(message)

    def send_back(self, message: Message) -> None:
        """A merchant that sent a token never learns the number."""
        if message.request.card.security_code is None:
            message.request = _renumbered(message.request, self._tokens)
        super().send_back(message)

    def next_for(self, request: Request) -> Processor:
        return self.processors[self.policy.route(request, self.env.now)]

    def _is_new(self, message: Message) -> bool:
        if message.request.idempotency_key in self._idempotency_keys:
            self.note(message, Happening.DUPLICATE)
            return False
        return True

    def _count_failure(self, message: Message, processor: str) -> None:
        if self.policy.on_failure(processor, message.time):
            self.note(message, Happening.FAILED_OVER)


def _renumbered(request: Request, vault: dict[str, str]) -> Request:
    number = vault.get(request.card.number, request.card.number)
    return request._replace(card=request.card._replace(number=number))
