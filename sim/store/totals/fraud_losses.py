"""Fraud losses: the fraudulent payments that cleared, by who paid for them in the end."""

from decimal import Decimal
from typing import Any

import numpy as np

from ....actors.back_office.disputes import DisputeOutcome
from ....core.columns import Array, Rows, total_by
from ....core.money import major
from ....core.vocabulary import BY_THIEF, FraudType, Term
from ..reader import RunFolder


class Bearer(Term):
    MERCHANT = 0
    ISSUER = 1
    VICTIM = 2  # who never reported the theft
    CLAIMANT = 3  # who made the purchase, and whose false claim failed


def bearer(fraud_type: Array | int, dispute: Array | int) -> Array:
    """For each fraudulent or disputed sale, given how its dispute ended."""
    theft = BY_THIEF[fraud_type]
    return np.select(
        [
            (dispute == DisputeOutcome.ACCEPTED) | (dispute == DisputeOutcome.LOST),
            (dispute == DisputeOutcome.WRITTEN_OFF) | (dispute == DisputeOutcome.WON) & theft,
            theft,
        ],
        [Bearer.MERCHANT, Bearer.ISSUER, Bearer.VICTIM],
        Bearer.CLAIMANT,
    )


def cleared_fraud(run: RunFolder) -> Rows:
    wanted = [("is_fraud", "==", True), ("cleared_minor", ">", 0)]
    return run.read("payments", "card_id", "fraud_type", "dispute", "cleared_minor", filters=wanted)


class LossTally:
    def __init__(self) -> None:
        self._borne_minor, self._theft_minor = np.zeros(len(Bearer), np.int64), 0

    def add(self, attempts: Rows) -> None:
        rows = np.flatnonzero(attempts.fraud_type != FraudType.NONE)
        kind, lost_minor = attempts.fraud_type[rows], attempts.cleared_minor[rows]
        self._borne_minor += total_by(bearer(kind, attempts.dispute[rows]), lost_minor, len(Bearer))
        self._theft_minor += int(lost_minor[BY_THIEF[kind]].sum())

    def summary(self, sales: Decimal) -> dict[str, Any]:
        """Merchants, issuers and cardholders add up to the total."""
        borne, total = self._borne_minor, int(self._borne_minor.sum())
        return {
            "total": major(total),
            "third_party": major(self._theft_minor),
            "merchants": major(borne[Bearer.MERCHANT]),
            "issuers": major(borne[Bearer.ISSUER]),
            "cardholders": major(borne[Bearer.VICTIM] + borne[Bearer.CLAIMANT]),
            "failed_claims": major(borne[Bearer.CLAIMANT]),  # a part of the cardholders'
            "share_of_sales": float(major(total) / sales) if sales else None,
        }
