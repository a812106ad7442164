"""The merchant's own record of an attempt. It never leaves the POS."""

from dataclasses import dataclass, replace
from math import nan

from ...core.orders import NO_ORDER, Order
from ...core.vocabulary import Authentication, Category, Channel
from .card_numbers import Details
from .responses import Response

ANONYMOUS = -1  # the card and merchant of background load
NO_DETAILS = Details("", 0.0, None)


@dataclass(slots=True)
class Payment:
    purchase_id: int
    time: float
    card: int
    merchant: int
    category: Category
    amount_minor: int
    channel: Channel
    device: int = -1
    distance_km: float = nan
    details: Details = NO_DETAILS
    order: Order = NO_ORDER
    attempt: int = 1
    retries: int = 0  # attempts in a row that the POS has made by itself
    authentication: Authentication = Authentication.NONE
    after_sign_up: bool = False  # a charge to a card that was checked and put on file earlier

    payment_id: int = -1  # its trace number
    response: Response | None = None
    retried: bool = False
    voided: bool = False

    def again(self) -> "Payment":
        """The next attempt at the same purchase."""
        attempt = replace(self, attempt=self.attempt + 1, retries=0, response=None)
        self.retried = True
        return attempt
