"""The few columns of a run's payments that the review of fraud needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.columns import Array, Columns
from ...core.vocabulary import Decision, FraudType, Term
from ..results import Run

_COLUMNS = (
    "payment_id time card_id merchant_id amount_minor approved fraud_score decision fraud_type"
)


@dataclass
class Scored(Columns):
    payment_id: Array
    time: Array
    amount_minor: Array
    score: Array  # NaN where the attempt was not scored
    decision: Array  # Decision, or -1
    fraud_type: Array

    @property
    def is_fraud(self) -> Array:
        return self.fraud_type != int(FraudType.NONE)

    @property
    def is_flagged(self) -> Array:
        return self.decision > int(Decision.APPROVE)


@dataclass
class Attempts(Scored):
    card: Array
    merchant: Array
    approved: Array

    def scored(self) -> Scored:
        kept = Scored(**{name: getattr(self, name) for name in Scored.__dataclass_fields__})
        return kept.take(self.decision >= 0)


def read_attempts(run: Run) -> Attempts:
    return Attempts.concat([_attempts(part) for part in run.batches("payments", _COLUMNS.split())])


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
    )


def _terms(column: Any, kind: type[Term]) -> Array:
    words = column.combine_chunks()
    numbers = np.array([*map(kind.parse, words.dictionary.to_pylist()), -1], np.int8)
    return numbers[words.indices.fill_null(-1).to_numpy()]
