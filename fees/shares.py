"""Who keeps a merchant's fee. A quote, a statement and a run's totals all ask here."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ..core.columns import Array
from ..core.money import MICRO_PER_CENT
from .batches import Fees

Money = TypeVar("Money", bound=Any)  # a Decimal or an array


@dataclass(frozen=True)
class Shares(Generic[Money]):
    """For one payment, a column of them or a total, in any one unit."""

    merchant_fees: Money  # all that the merchant pays
    interchange: Money
    direct_fees: Money  # paid to Amex itself, which keeps all of it and pays no interchange
    network_fees: Money
    processing: Money  # what providers pass on to processors and gateways

    @property
    def issuers(self) -> Money:
        """Amex issues its own cards, so what it collects is an issuer's."""
        return self.interchange + self.direct_fees

    @property
    def markup(self) -> Money:
        """What the acquirer or facilitator charges on top of the card's costs."""
        return self.merchant_fees - self.issuers - self.network_fees

    @property
    def providers(self) -> Money:
        """What they have left of it."""
        return self.markup - self.processing


def shares_micro(fees: Fees) -> Shares[Array]:
    """Of each payment in US dollars. A price list shows no processing but a separate gateway's."""
    paid_micro = fees.merchant_fee_minor * MICRO_PER_CENT
    return Shares(
        merchant_fees=paid_micro,
        interchange=fees.interchange_micro,
        direct_fees=paid_micro * fees.direct,
        network_fees=fees.network_micro,
        processing=fees.gateway_minor * MICRO_PER_CENT,
    )
