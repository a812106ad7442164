"""Why one payment of a saved run scored as it did."""

from dataclasses import dataclass
from typing import Any

from ...core.errors import InputError
from ...core.vocabulary import Decision, FraudType
from ...fraud.features import FEATURES, POSITIONS, REASONS
from ..results import Run

_COLUMNS = ["amount_minor", "category", "channel", "fraud_score", "decision", "fraud_type"]


@dataclass
class Reason:
    label: str
    value: str
    share: float  # of all that moved the score: positive raised it, negative lowered it

    def __str__(self) -> str:
        return f"{self.label}: {self.value} ({'raised' if self.share > 0 else 'lowered'} the score)"


@dataclass
class Explanation:
    payment_id: int
    amount_minor: int
    category: str
    channel: str
    fraud_type: FraudType
    score: float | None  # None if the payment was not scored
    decision: Decision | None
    reasons: list[Reason]  # the strongest first
    challengers: dict[str, float]  # their scores, by label


def explain_score(run: Run, payment_id: int) -> Explanation:
    payment = _row(run, "payments", payment_id, _COLUMNS) if 0 <= payment_id < 2**63 else {}
    if not payment:
        last = run.summary["payments"] - 1
        raise InputError(f"There is no payment {payment_id:,}. This run has 0 to {last:,}.")
    scores = _row(run, "scores", payment_id)
    models = run.models["models"]
    return Explanation(
        payment_id,
        payment["amount_minor"],
        payment["category"],
        payment["channel"],
        FraudType.parse(payment["fraud_type"]),
        payment["fraud_score"],
        Decision.parse(payment["decision"]) if payment["decision"] else None,
        _reasons(scores, run.models["features"]),
        {model["label"]: scores[model["name"]] for model in models if model["name"] in scores},
    )


def _row(run: Run, table: str, payment_id: int, columns: list[str] | None = None) -> dict[str, Any]:
    rows = run.arrow(table, columns, [("payment_id", "==", payment_id)]).to_pylist()
    return rows[0] if rows else {}


def _reasons(scores: dict[str, Any], names: list[str]) -> list[Reason]:
    reasons = []
    for column in (f"reason_{rank + 1}" for rank in range(REASONS)):
        if abs(share := scores.get(f"{column}_share", 0)) >= 0.005:
            _, unit, label = FEATURES[POSITIONS[names[scores[column]]]]
            reasons.append(Reason(label, unit.spell(scores[f"{column}_value"]), share))
    return reasons
