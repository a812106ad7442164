"""What goes into the fee engine and what comes out, a column at a time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..core.columns import Array, Columns
from ..core.errors import InputError
from ..core.vocabulary import Card, Category, Channel, Term
from .prices import LARGEST_AMOUNT_MINOR

# Later than any date on which a rule starts, so that undated sales get the newest rates.
UNDATED = 1e12


@dataclass
class Sales(Columns):
    """A batch to be priced, a column at a time."""

    amount_minor: Array  # positive, on a refund too
    card: Array  # Card
    category: Array  # Category
    channel: Array  # Channel
    time: Array  # seconds since 1970
    days_to_clear: Array  # whole days from the authorization
    address_checked: Array
    foreign: Array  # the card was issued abroad
    partial: Array  # a refund of only part of its sale
    monthly_volume_minor: Array  # the merchant's card sales; 0 if unknown, which earns no tier
    plan: Array  # position in the tariff's plans

    @classmethod
    def of(
        cls,
        amount_minor: ArrayLike,
        *,
        card: ArrayLike = Card.VISA_TRADITIONAL,
        category: ArrayLike = Category.RETAIL,
        channel: ArrayLike = Channel.CHIP,
        time: ArrayLike = UNDATED,
        days_to_clear: ArrayLike = 1,
        address_checked: ArrayLike = True,
        foreign: ArrayLike = False,
        partial: ArrayLike = False,
        monthly_volume_minor: ArrayLike = 0,
        plan: ArrayLike = 0,
    ) -> Self:
        """Sales from columns and single values. What is left out is an ordinary shop sale.

        Cards, categories and channels may be terms or their names.
        """
        typed = np.atleast_1d(amount_minor)
        if (
            not ((typed >= 0) & (typed <= LARGEST_AMOUNT_MINOR)).all()
            or ((amounts := typed.astype(np.int64, copy=False)) != typed).any()
        ):
            raise InputError("amount_minor must be whole minor units from 0 up, so $8.29 is 829.")
        others = [_terms(Card, card), _terms(Category, category), _terms(Channel, channel)]
        others += [time, days_to_clear, address_checked, foreign, partial]
        return cls(*np.broadcast_arrays(amounts, *others, monthly_volume_minor, plan))


def _terms(kind: type[Term], values: ArrayLike) -> ArrayLike:
    if (column := np.asarray(values)).dtype.kind not in "OU":
        return column
    names, which = np.unique(column.astype(str), return_inverse=True)
    return np.array([kind.parse(name) for name in names], np.int8)[which]


@dataclass
class Costs(Columns):
    """What an acquirer pays for a payment, whatever it charges the merchant."""

    interchange_micro: Array  # to the issuer; negative on a refund
    network_micro: Array
    rule: Array  # position in the tariff's rules, or -1


@dataclass
class Fees(Costs):
    merchant_fee_minor: Array  # all that the merchant pays
    gateway_minor: Array  # the part of it that goes to a separate gateway
    direct: Array  # the merchant deals with Amex itself, which keeps the whole fee
