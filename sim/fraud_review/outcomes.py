"""What the defence did."""

from dataclasses import dataclass

import numpy as np

from ...core.vocabulary import Decision, FraudType
from ...fraud.common_points import CardVisits, CommonPoints
from ...fraud.metrics import Confusion
from .attempts import Reviewed


@dataclass
class Verdicts:
    count: Confusion
    value_minor: Confusion
    challenged: Confusion  # its positives are the challenges alone
    third_party: Confusion  # without first-party fraud


@dataclass
class AttackResult:
    kind: FraudType
    attempts: int
    challenged: int
    declined: int
    stopped: int  # declined, or lost to a challenge
    count: Confusion  # of its scored attempts
    value_minor: Confusion
    approved_minor: int


def verdicts(scored: Reviewed) -> Verdicts:
    is_fraud, is_flagged = scored.is_fraud, scored.is_flagged
    third_party = scored.fraud_type != int(FraudType.FIRST_PARTY)
    return Verdicts(
        Confusion.of(is_fraud, is_flagged),
        Confusion.of(is_fraud, is_flagged, scored.amount_minor),
        Confusion.of(is_fraud, scored.decision == int(Decision.CHALLENGE)),
        Confusion.of(is_fraud[third_party], is_flagged[third_party]),
    )


def attacks(frauds: Reviewed) -> list[AttackResult]:
    return [_attack(FraudType(kind), group) for kind, group in frauds.grouped(frauds.fraud_type)]


def _attack(kind: FraudType, attempts: Reviewed) -> AttackResult:
    scored = attempts.scored()
    return AttackResult(
        kind,
        attempts=len(attempts),
        challenged=int((scored.decision == Decision.CHALLENGE).sum()),
        declined=int((scored.decision == Decision.DECLINE).sum()),
        stopped=int(scored.is_stopped.sum()),
        count=Confusion.of(scored.is_fraud, scored.is_flagged),
        value_minor=Confusion.of(scored.is_fraud, scored.is_flagged, scored.amount_minor),
        approved_minor=int(attempts.amount_minor[attempts.approved].sum()),
    )


def common_points(attempts: Reviewed, frauds: Reviewed) -> dict[str, CommonPoints]:
    genuine = np.flatnonzero(attempts.approved & ~attempts.is_fraud)
    visits = CardVisits(attempts.time[genuine], attempts.card[genuine], attempts.merchant[genuine])
    frauds = frauds.take(frauds.fraud_type != FraudType.FIRST_PARTY)
    groups = {"all": frauds}
    groups |= {FraudType(kind).slug: group for kind, group in frauds.grouped(frauds.fraud_type)}
    return {name: visits.common_points(group.time, group.card) for name, group in groups.items()}


def examples(scored: Reviewed) -> dict[str, int]:
    is_fraud, is_flagged, amount = scored.is_fraud, scored.is_flagged, scored.amount_minor
    went_through = scored.approved & ~is_flagged
    wanted = {
        "Largest fraud stopped": (is_fraud & scored.is_stopped, amount),
        "Largest fraud missed": (is_fraud & went_through, amount),
        "Largest fraud to pass a challenge": (is_fraud & scored.passed_challenge, amount),
        "Worst false alarm": (~is_fraud & is_flagged, scored.score),
        "Largest genuine payment let through": (~is_fraud & went_through, amount),
    }
    return {
        name: int(scored.payment_id[np.where(rows, size, -1).argmax()])
        for name, (rows, size) in wanted.items()
        if rows.any()
    }
