"""3-D Secure: before an online payment is authorized, the issuer checks who is paying."""

from ..core.columns import Array
from ..core.streams import Luck
from ..core.vocabulary import Authentication, Channel
from .accounts import Accounts
from .messages import Payment
from .settings import ThreeDSecureSettings


class ThreeDSecure:
    """The issuers' access control servers. They are outside the authorization chain's queues."""

    def __init__(
        self, settings: ThreeDSecureSettings, seed: int, accounts: Accounts, used_by: Array
    ) -> None:
        self.settings, self.accounts, self.used_by = settings, accounts, used_by
        self._luck = Luck(seed, "3-D Secure")

    def is_used(self, merchant: Array | int, channel: Array | int) -> Array:
        return self.used_by[merchant] & (channel == Channel.ONLINE)

    def ask(self, payment: Payment) -> Authentication:
        """NONE if the number is no open account, CHALLENGED if the payer must show who they are."""
        settings = self.settings
        if payment.details.number != self.accounts.details[payment.card].number:
            return Authentication.NONE
        if (
            payment.amount_minor > settings.challenge_above_minor
            or payment.distance_km > settings.challenge_beyond_km
            or self._luck.one(payment.purchase_id, payment.card) < settings.challenge_others
        ):
            return Authentication.CHALLENGED
        return Authentication.FRICTIONLESS
