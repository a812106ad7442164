"""What a merchant collects with a remote order, beyond the card and the amount."""

from math import nan
from typing import NamedTuple

from .vocabulary import Term

HOME = 0  # the country of the run's merchants
COUNTRIES = ["US", "CA", "MX", "GB", "DE", "FR", "NL", "BR", "IN", "CN", "JP", "AU"]

# Made up, under the name that is reserved for examples.
FREE_MAIL = ["postbox.example", "quickmail.example", "mailnest.example"]
PAID_MAIL = ["homenet.example", "workplace.example", "campus.example"]
THROWAWAY_MAIL = ["tempinbox.example", "onceonly.example"]
EMAIL_DOMAINS = [*FREE_MAIL, *PAID_MAIL, *THROWAWAY_MAIL]


class Check(Term):
    """Whether the billing address, or the security code, matches the issuer's."""

    PASS = 0
    FAIL = 1
    UNAVAILABLE = 2  # there is no such card, or its issuer is abroad and checks no address
    NOT_PROVIDED = 3


class Shipping(Term):
    """Where the goods go, against the billing address."""

    BILLING = 0
    ELSEWHERE = 1
    ABROAD = 2


class Order(NamedTuple):
    """A value that does not apply is -1, or NaN. At a till, none does."""

    ip_country: int = -1  # among COUNTRIES
    address_check: int = -1  # Check
    code_check: int = -1  # Check
    email_domain: int = -1  # among EMAIL_DOMAINS
    email_age_days: float = nan
    shipping: int = -1  # Shipping

    def retyped(self, is_foreign: bool) -> "Order":
        """Once its payer has given a card's right details."""
        was_unknown = self.address_check == Check.UNAVAILABLE and not is_foreign
        address = Check.PASS if was_unknown else self.address_check
        return self._replace(address_check=address, code_check=Check.PASS)

    def on_file(self) -> "Order":
        """When the merchant charges the card later, with its payer gone."""
        return self._replace(ip_country=-1, code_check=Check.NOT_PROVIDED, shipping=-1)


NO_ORDER = Order()
