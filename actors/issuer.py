"""An issuer: the cardholder's bank. It has the last word on a payment, and holds the funds."""

from ..core.vocabulary import Channel
from .accounts import Accounts
from .actor import Actor, Stage
from .log import Happening
from .messages import ANONYMOUS, Inbox, Message, Payment
from .responses import APPROVED, Response
from .settings import IssuerSettings


class Issuer(Actor):
    role = "issuer"

    def __init__(
        self, stage: Stage, name: str, settings: IssuerSettings, accounts: Accounts
    ) -> None:
        super().__init__(stage, name, settings)
        self.accounts = accounts
        self.advices: Inbox = [self.on_advice]

    def on_authorization(self, message: Message) -> None:
        if (stay := self.station.serve(message.time)) < 0:
            self.turn_away(message, stay)
            return
        payment = message.payment
        payment.at_issuer = message.time
        self.link.reply(message, self.check_card(payment) or self._hold_funds(payment), stay)

    def on_advice(self, message: Message) -> None:
        """The network approved in the issuer's place. That stands, even if it overdraws."""
        if (stay := self.station.serve(message.time)) < 0:
            self.turn_away(message, stay)
            return
        held = self.accounts.hold(message.payment, message.time, advised=True)
        self._acknowledge(message, held, stay)

    def on_reversal(self, message: Message) -> None:
        """Free the hold. A repeat finds none, and an original that comes later gets none."""
        if (stay := self.station.serve(message.time)) < 0:
            self.turn_away(message, stay)
            return
        message.payment.reversed = True
        released = self.accounts.release(message.payment.payment_id, message.time)
        self._acknowledge(message, released, stay)

    def check_card(self, payment: Payment) -> Response | None:
        """The answer that the card alone decides, or None if it comes down to funds."""
        if payment.card == ANONYMOUS:
            return None
        shown, on_file = payment.details, self.accounts.details[payment.card]
        if shown.number != on_file.number:
            was_blocked = shown.number in self.accounts.blocked_numbers
            return Response.BLOCKED_CARD if was_blocked else Response.INVALID_NUMBER
        if shown.expires < payment.time:
            return Response.EXPIRED_CARD
        # Merchants may not store the code, so a charge to a card on file comes without it.
        if shown.security_code != on_file.security_code and payment.channel != Channel.RECURRING:
            return Response.WRONG_SECURITY_CODE
        return None if payment.amount_minor else Response.CARD_VERIFIED

    def _hold_funds(self, payment: Payment) -> Response:
        if payment.reversed:
            return Response.ALREADY_REVERSED
        if not self.accounts.covers(payment):
            return Response.INSUFFICIENT_FUNDS
        self.accounts.hold(payment, payment.at_issuer)
        return APPROVED

    def _acknowledge(self, message: Message, applied: bool, stay: float) -> None:
        self.note(message, Happening.APPLIED if applied else Happening.IGNORED)
        self.link.reply(message, APPROVED, stay)
