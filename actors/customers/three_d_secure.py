"""3-D Secure: before an online payment is authorized, the issuer checks who is paying."""

from ...core.streams import KeyedDraws
from ...core.vocabulary import Authentication
from ...core.world import Population
from ..back_office.card_file import CardFile
from ..messages.payment import Payment
from ..settings import ThreeDSecureSettings


class ThreeDSecure:
    """The issuers' access control servers. They are outside the authorization chain's queues."""

    def __init__(
        self,
        by_issuer: list[ThreeDSecureSettings],
        seed: int,
        cards: CardFile,
        population: Population,
    ) -> None:
        self.by_issuer, self._cards, self._population = by_issuer, cards, population
        self._draws = KeyedDraws(seed, "3-D Secure")

    def ask(self, payment: Payment) -> Authentication:
        """NONE if the number is no open account, CHALLENGED if the payer must show who they are."""
        if not self._cards.is_open(payment.details):
            return Authentication.NONE
        settings = self.by_issuer[self._population.cards.issuer[payment.card]]
        if (
            payment.amount_minor > settings.challenge_above_minor
            or payment.distance_km > settings.challenge_beyond_km
            or self._draws.one(payment.purchase_id, payment.card) < settings.challenge_others
        ):
            return Authentication.CHALLENGED
        return Authentication.FRICTIONLESS
