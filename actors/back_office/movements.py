"""A movement is one item for the books: a sale, a refund or a chargeback, with all its fees."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from ...core.columns import Array, Columns, total_by
from ...core.vocabulary import Term
from .ledger import Reason


class MovementKind(Term):
    SALE = 0
    REFUND = 1
    CHARGEBACK = 2
    REPRESENTMENT = 3  # the merchant contested a chargeback and won
    WRITE_OFF = 4  # the issuer repaid the cardholder from its own pocket
    AUTHORIZATION = 5  # an attempt that never cleared, but still bore fees
    MONTHLY_FEE = 6


# The reasons under which each kind's amount, and its merchant's fee, are booked.
AMOUNT_REASON = np.array(
    [Reason.__members__.get(kind.name, Reason.SALE) for kind in MovementKind], np.int8
)
FEE_REASON = np.full(len(MovementKind), Reason.MERCHANT_FEE, np.int8)
FEE_REASON[[MovementKind.CHARGEBACK, MovementKind.MONTHLY_FEE]] = (
    Reason.DISPUTE_FEE,
    Reason.MONTHLY_FEE,
)


@dataclass
class Items(Columns):
    """Movements of one kind, before they are priced."""

    row: Array  # the attempt that each follows from, among its day's
    day: Array  # when it clears
    card_minor: Array
    amount_minor: Array

    @classmethod
    def of(cls, row: Array, day: Array | int, amount_minor: Array | int) -> Self:
        """Items in which the merchant gets what the card gives."""
        zeros = np.zeros(len(row), np.int64)
        return cls(row, zeros + day, zeros + amount_minor, zeros + amount_minor)


@dataclass
class Movements(Columns):
    payment_id: Array  # -1 for a monthly fee
    kind: Array
    day: Array  # when it clears
    card: Array
    merchant: Array

    # Accounts
    issuer: Array
    network: Array
    provider: Array  # who the merchant deals with: the acquirer, a facilitator or Amex
    partner: Array

    card_minor: Array  # charged to the card; below 0 for a credit
    amount_minor: Array  # owed to the merchant. The issuer bears any difference between the two
    merchant_fee_minor: Array
    interchange_micro: Array
    network_micro: Array
    gateway_micro: Array
    processor_micro: Array
    sponsor_micro: Array
    rewards_micro: Array
    partner_micro: Array

    def totals(self, key: Array) -> Self:
        """One row for each key, with its money added up and the rest from any one of its rows."""
        keys, group = np.unique(key, return_inverse=True)
        sample = np.empty(len(keys), np.int64)
        sample[group] = np.arange(len(key))
        return type(self)(
            **{
                name: total_by(group, column, len(keys)) if name in MONEY else column[sample]
                for name, column in vars(self).items()
            }
        )


MONEY = [field.name for field in fields(Movements) if field.name.endswith(("_minor", "_micro"))]
