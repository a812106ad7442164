"""An issuer: the cardholder's bank. It has the last word on a payment, and holds the funds."""

from ..core.units import DAY
from ..core.vocabulary import Brand, Category, Channel
from .actor import Actor, Context
from .back_office.accounts import LONGEST_HOLD, Accounts, hold_validity
from .back_office.card_file import CardFile
from .engine.recent import Recent
from .messages.card_numbers import brand_digit
from .messages.events import EventKind
from .messages.message import Message, Request
from .messages.responses import APPROVED, Response
from .policies import AuthorizationPolicy
from .settings import IssuerSettings


class Issuer(Actor):
    role = "issuer"

    def __init__(
        self,
        context: Context,
        name: str,
        settings: IssuerSettings,
        cards: CardFile,
        accounts: Accounts,
        policy: AuthorizationPolicy,
    ) -> None:
        super().__init__(context, name, settings)
        self.cards, self.accounts, self.policy = cards, accounts, policy
        self._validity = _validities(settings)
        # These trace numbers must get no new hold, for as long as one could be valid.
        self._reversed = Recent(max(settings.hold_validity or 0, LONGEST_HOLD))
        self._advised = Recent(DAY)  # an advice can overtake the request that it is about
        self.authorizations = self.queued(self.on_authorization, "at_issuer")
        self.advices = self.queued(self.on_advice)

    def configure(self, settings: IssuerSettings) -> None:
        super().configure(settings)
        self._validity = _validities(settings)
        self.policy.configure(settings.risk)

    def on_authorization(self, message: Message) -> None:
        request = message.request
        self.reply(message, self.cards.check(request) or self._authorize(request, message.time))

    def on_advice(self, message: Message) -> None:
        """The network approved in the issuer's place. That stands, even if it overdraws."""
        request = message.request
        is_new = not (request.trace in self._reversed or self.accounts.has_held(request))
        card = request.card.account
        self._advised.remember(request.trace, message.time)
        self._acknowledge(message, is_new and self._hold(request, card, message.time, advised=True))

    def on_reversal(self, message: Message) -> None:
        """Free the hold. A repeat finds none, and an original that comes later gets none."""
        trace = message.request.trace
        self._reversed.remember(trace, message.time)
        self._acknowledge(message, self.accounts.release(trace, message.time))

    def _authorize(self, request: Request, now: float) -> Response:
        if request.trace in self._reversed:
            return Response.ALREADY_REVERSED
        if request.is_background or request.trace in self._advised:
            return APPROVED
        card = request.card.account
        response = self.policy.authorize(request, self.accounts.available[card])
        if response is APPROVED:
            self._hold(request, card, now)
        return response

    def _hold(self, request: Request, card: int, now: float, advised: bool = False) -> bool:
        validity = self._validity[request.card.range[0]][request.category][request.channel]
        expires = request.time + validity
        if now >= expires or request.is_background:
            return False
        self.accounts.hold(request.trace, card, request.amount_minor, advised, now, expires)
        return True

    def _acknowledge(self, message: Message, applied: bool) -> None:
        self.note(message, EventKind.APPLIED if applied else EventKind.IGNORED)
        self.reply(message, APPROVED)


def _validities(settings: IssuerSettings) -> dict[str, list[list[float]]]:
    """Of a hold: by the first digit of a number, and then by category and channel."""
    return {
        brand_digit(brand): [
            [hold_validity(settings, brand, category, channel) for channel in Channel]
            for category in Category
        ]
        for brand in Brand
    }
