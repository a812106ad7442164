"""Why one payment of a saved run scored as it did."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ...core.errors import InputError
from ...core.vocabulary import Decision, FraudType
from ...fraud.features.catalogue import FEATURES, POSITIONS, REASONS
from ...fraud.settings import Model
from ..store.run import Run

_COLUMNS = (
    "payment_id time attempt card_id amount_minor category channel fraud_score decision"
    " fraud_type response_code approved authenticated at_network_ms dispute"
)


class Unscored(Enum):
    """Why an attempt has no score."""

    NO_MODEL = auto()
    NOT_AT_NETWORK = auto()
    LEARNING = auto()
    NO_AMOUNT = auto()
    PASSED_CHALLENGE = auto()
    BLOCKED_CARD = auto()


@dataclass
class Answer:
    """What became of one attempt."""

    payment_id: int
    response_code: str
    approved: bool
    authenticated: bool
    is_same_card: bool  # as the attempt being explained
    dispute: str


@dataclass
class ScoreReason:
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
    reasons: list[ScoreReason]  # the strongest first
    challengers: dict[str, float]  # their scores, by label
    unscored: Unscored | None
    answers: list[Answer]  # to this attempt, and then to each later one at the same purchase


def explain_score(run: Run, payment_id: int) -> Explanation:
    """One attempt's score, the reasons for it, and what became of the attempt."""
    its_own = [("payment_id", "==", payment_id)]
    found = 0 <= payment_id < 2**63 and run.read("payments", "purchase_id", filters=its_own)
    if not found:
        last = run.summary["payments"] - 1
        raise InputError(f"There is no payment {payment_id:,}. This run has 0 to {last:,}.")
    scores = next(iter(run.arrow("scores", filters=its_own).to_pylist()), {})
    models = run.models["models"]
    same_purchase = [("purchase_id", "==", found.purchase_id[0])]
    tries = run.arrow("payments", _COLUMNS.split(), same_purchase).sort_by("attempt").to_pylist()
    payment = next(each for each in tries if each["payment_id"] == payment_id)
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
        _why_unscored(run, payment, tries) if payment["fraud_score"] is None else None,
        [
            _answer(each, payment)
            for each in tries
            if each["payment_id"] == payment_id or each["attempt"] > payment["attempt"]
        ],
    )


def _answer(row: dict[str, Any], payment: dict[str, Any]) -> Answer:
    names = "payment_id", "response_code", "approved", "authenticated", "dispute"
    is_same_card = row["card_id"] == payment["card_id"]
    return Answer(**{name: row[name] for name in names}, is_same_card=is_same_card)


def _why_unscored(run: Run, payment: dict[str, Any], tries: list[dict[str, Any]]) -> Unscored:
    if payment["at_network_ms"] is None:
        return Unscored.NOT_AT_NETWORK
    if run.models["live"] == Model.NONE.slug:
        return Unscored.NO_MODEL
    trainings = run.models["trainings"]
    if not trainings or payment["time"].isoformat() < trainings[0]["time"]:
        return Unscored.LEARNING
    if not payment["amount_minor"]:
        return Unscored.NO_AMOUNT
    earlier = [each["decision"] for each in tries if each["attempt"] < payment["attempt"]]
    if payment["authenticated"] and Decision.CHALLENGE.slug in earlier:
        return Unscored.PASSED_CHALLENGE
    return Unscored.BLOCKED_CARD


def _reasons(scores: dict[str, Any], names: list[str]) -> list[ScoreReason]:
    reasons = []
    for column in (f"reason_{rank + 1}" for rank in range(REASONS)):
        if abs(share := scores.get(f"{column}_share", 0)) >= 0.005:
            _, unit, label = FEATURES[POSITIONS[names[scores[column]]]]
            reasons.append(ScoreReason(label, unit.spell(scores[f"{column}_value"]), share))
    return reasons
