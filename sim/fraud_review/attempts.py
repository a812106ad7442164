"""The few columns of a run's payments that the review of fraud needs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...core.columns import Array, Columns, Rows
from ...core.vocabulary import Decision, FraudType
from ..store.run import Run

_COLUMNS = (
    "payment_id time card_id merchant_id amount_minor approved fraud_score decision fraud_type"
    " purchase_id attempt authenticated"
)


@dataclass
class Reviewed(Columns):
    """Attempts, as the review sees them."""

    payment_id: Array
    time: Array
    card: Array
    merchant: Array
    amount_minor: Array
    score: Array  # NaN where the attempt was not scored
    decision: Array  # Decision, or -1
    fraud_type: Array
    approved: Array
    passed_challenge: Array

    @property
    def is_fraud(self) -> Array:
        return self.fraud_type != int(FraudType.NONE)

    @property
    def is_flagged(self) -> Array:
        return self.decision > int(Decision.APPROVE)

    @property
    def is_stopped(self) -> Array:
        return self.is_flagged & ~self.passed_challenge

    def scored(self) -> Self:
        return self.take(self.decision >= 0)


def read_attempts(run: Run) -> Reviewed:
    parts, challenges, sequels = [], {}, set()
    for piece in run.pieces("payments", *_COLUMNS.split()):
        parts.append(_narrowed(piece))
        asked = piece.take(piece.decision == int(Decision.CHALLENGE))
        keys = zip(asked.purchase_id.tolist(), asked.attempt.tolist(), strict=True)
        challenges |= zip(asked.payment_id.tolist(), keys, strict=True)
        # Whoever passes a challenge tries again, authenticated, and is not scored a second time.
        again = piece.take(piece.authenticated & (piece.decision < 0))
        sequels.update(zip(again.purchase_id.tolist(), (again.attempt - 1).tolist(), strict=True))
    attempts = Reviewed.concat(parts)
    passed = [payment_id for payment_id, key in challenges.items() if key in sequels]
    attempts.passed_challenge = np.isin(attempts.payment_id, passed)
    return attempts


def _narrowed(rows: Rows) -> Reviewed:
    """In narrow types, as most of a large review's time goes on moving these columns."""
    return Reviewed(
        payment_id=rows.payment_id.astype(np.int32),
        time=rows.time.astype(np.uint32),
        amount_minor=rows.amount_minor,
        score=rows.fraud_score.astype(np.float32),
        decision=rows.decision,
        fraud_type=rows.fraud_type,
        card=rows.card_id.astype(np.int32),
        merchant=rows.merchant_id.astype(np.int32),
        approved=rows.approved,
        passed_challenge=np.zeros(len(rows), bool),
    )
