"""The gateway: the merchants' door to the card system. It holds no money."""

from dataclasses import replace
from functools import partial

from ..core.units import HOUR
from ..core.vocabulary import Authentication
from .actor import Actor, Context
from .engine.recent import Recent
from .messages.card_numbers import Details
from .messages.events import EventKind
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
        self._tokens: dict[tuple[str, float], Details] = {}  # by number and expiry date
        self._vault: dict[str, Details] = {}  # by token
        self._idempotency_keys = Recent(HOUR)
        self._awaited: dict[int, str] = {}  # by trace number: the processor that has it
        self.authorizations = self.queued(self.on_authorization, "at_gateway", self._is_new)
        self.answers = {  # each processor has a line of its own
            name: self.unqueued(partial(self.on_answer, name), "back_at_gateway")
            for name in self.processors
        }

    def configure(self, settings: GatewaySettings) -> None:
        super().configure(settings)
        self.settings = settings
        self.policy.configure(settings)

    def tokenize(self, card: Details) -> Details:
        """What a merchant may keep: a token that is worthless elsewhere, and the expiry date."""
        if (token := self._tokens.get(key := (card.number, card.expires))) is None:
            name = f"token-{len(self._vault) + 1}"
            token = self._tokens[key] = Details(name, card.expires, None)
            self._vault[name] = replace(card, security_code=None)
        return token

    def on_authorization(self, message: Message) -> None:
        request = message.request
        if request.card.security_code is None:
            request = self._with_number(request)
        if request.idempotency_key:
            self._idempotency_keys.remember(request.idempotency_key, message.time)

        if not request.card.passes_luhn:
            self.reply(message, Response.INVALID_NUMBER)
        elif request.authentication is _FAILED:
            self.reply(message, Response.NOT_AUTHENTICATED)
        elif not request.amount_minor and self.settings.card_check == "luhn":
            self.reply(message, Response.CARD_VERIFIED)
        else:
            processor = self._awaited[request.trace] = self.policy.route(request, message.time)
            message.request, message.trail.processor = request, self._places[processor]
            inbox = self.processors[processor].authorizations
            self.link.send(message, inbox, self.answers[processor])

    def on_answer(self, processor: str, message: Message) -> None:
        self._awaited.pop(message.request.trace, None)
        if message.responder == processor:  # which answers only to refuse
            self._count_failure(message, processor)
        else:
            self.policy.on_success(processor)
        self.pass_back(message)

    def on_reversal(self, message: Message) -> None:
        if (processor := self._awaited.pop(message.request.trace, None)) and not message.copy:
            self._count_failure(message, processor)  # the POS gave up, and no answer came this way
        if message.request.card.security_code is None:
            message.request = self._with_number(message.request)
        super().on_reversal(message)

    def pass_back(self, message: Message) -> None:
        """A merchant that sent a token never learns the number."""
        if (card := message.request.card).security_code is None:
            message.request = message.request._replace(card=self.tokenize(card))
        self.link.send(message)

    def next_for(self, request: Request) -> Processor:
        return self.processors[self.policy.route(request, self.env.now)]

    def _is_new(self, message: Message) -> bool:
        if message.request.idempotency_key in self._idempotency_keys:
            self.note(message, EventKind.DUPLICATE)
            return False
        return True

    def _with_number(self, request: Request) -> Request:
        return request._replace(card=self._vault[request.card.number])

    def _count_failure(self, message: Message, processor: str) -> None:
        if self.policy.on_failure(processor, message.time):
            self.note(message, EventKind.FAILED_OVER)
