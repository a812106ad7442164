"""The few columns of a run's payments that the review of fraud needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.columns import Array, Columns
from ...core.vocabulary import Decision, FraudType, Term
from ..results import Run

_COLUMNS = (
    "payment_id time card_id merchant_id amount_minor approved fraud_score decision fraud_type"
    " purchase_id attempt authenticated"
)


@dataclass
class Scored(Columns):
    payment_id: Array
    time: Array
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


@dataclass
class Attempts(Scored):
    card: Array
    merchant: Array

    def scored(self) -> Scored:
        kept = Scored(**{name: getattr(self, name) for name in Scored.__dataclass_fields__})
        return kept.take(self.decision >= 0)


def read_attempts(run: Run) -> Attempts:
    parts, challenges, sequels = [], {}, set()
    for table in run.batches("payments", _COLUMNS.split()):
        parts.append(part := _attempts(table))
        purchase, attempt = table["purchase_id"].to_numpy(), table["attempt"].to_numpy()
        rows = part.decision == int(Decision.CHALLENGE)
        keys = zip(purchase[rows].tolist(), attempt[rows].tolist(), strict=True)
        challenges |= zip(part.payment_id[rows].tolist(), keys, strict=True)
        # Whoever passes a challenge tries again, authenticated, and is not scored a second time.
        rows = table["authenticated"].to_numpy() & (part.decision < 0)
        sequels.update(zip(purchase[rows].tolist(), (attempt[rows] - 1).tolist(), strict=True))
    attempts = Attempts.concat(parts)
    passed = [payment_id for payment_id, key in challenges.items() if key in sequels]
    attempts.passed_challenge = np.isin(attempts.payment_id, passed)
    return attempts


def _attempts(table: Any) -> Attempts:
    """In narrow types, as most of a large review's time goes on moving these columns."""
    return Attempts(
        payment_id=table["payment_id"].to_numpy().astype(np.int32),
        time=(table["time"].to_numpy().view(np.int64) // 1_000_000).astype(np.uint32),
        amount_minor=table["amount_minor"].to_numpy(),
        score=table["fraud_score"].to_numpy().astype(np.float32),
        decision=_terms(table["decision"], Decision),
        fraud_type=_terms(table["fraud_type"], FraudType),
        card=table["card_id"].to_numpy().astype(np.int32),
        merchant=table["merchant_id"].to_numpy().astype(np.int32),
        approved=table["approved"].to_numpy(),
        passed_challenge=np.zeros(len(table), bool),
    )


def _terms(column: Any, kind: type[Term]) -> Array:
    words = column.combine_chunks()
    numbers = np.array([*map(kind.parse, words.dictionary.to_pylist()), -1], np.int8)
    return numbers[words.indices.fill_null(-1).to_numpy()]
