"""What the defence did, and what a plain cut-off would have done."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, total_by
from ...core.vocabulary import Decision, FraudType
from ...fraud.common_points import CommonPoints, Visits
from ...fraud.defence_settings import DefenceSettings
from ...fraud.metrics import Confusion
from .attempts import Attempts, Scored

# Round scores from 0.01% to 95%, about evenly spread over the log-odds.
THRESHOLDS = [
    *(step / scale for scale in (100_000, 10_000, 1_000) for step in (10, 15, 20, 30, 40, 50, 70)),
    *(percent / 100 for percent in (10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90, 95)),
]


@dataclass
class Verdicts:
    count: Confusion
    value_minor: Confusion
    challenged: Confusion  # its positives are the challenges alone
    third_party: Confusion  # without first-party fraud


@dataclass
class Attack:
    kind: FraudType
    attempts: int
    challenged: int
    declined: int
    count: Confusion  # of its scored attempts
    value_minor: Confusion
    approved_minor: int


@dataclass
class CutOff:
    threshold: float
    count: Confusion
    value_minor: Confusion
    missed_cost_minor: int
    false_decline_cost_minor: int

    @property
    def cost_minor(self) -> int:
        return self.missed_cost_minor + self.false_decline_cost_minor


def verdicts(scored: Scored) -> Verdicts:
    is_fraud, is_flagged = scored.is_fraud, scored.is_flagged
    third_party = scored.fraud_type != int(FraudType.FIRST_PARTY)
    return Verdicts(
        Confusion.of(is_fraud, is_flagged),
        Confusion.of(is_fraud, is_flagged, scored.amount_minor),
        Confusion.of(is_fraud, scored.decision == int(Decision.CHALLENGE)),
        Confusion.of(is_fraud[third_party], is_flagged[third_party]),
    )


def attacks(frauds: Attempts) -> list[Attack]:
    found = []
    for kind in map(FraudType, np.unique(frauds.fraud_type)):
        attempts = frauds.take(frauds.fraud_type == kind)
        scored = attempts.scored()
        found.append(
            Attack(
                kind,
                attempts=len(attempts),
                challenged=int((scored.decision == Decision.CHALLENGE).sum()),
                declined=int((scored.decision == Decision.DECLINE).sum()),
                count=Confusion.of(scored.is_fraud, scored.is_flagged),
                value_minor=Confusion.of(scored.is_fraud, scored.is_flagged, scored.amount_minor),
                approved_minor=int(attempts.amount_minor[attempts.approved].sum()),
            )
        )
    return found


def cut_offs(scored: Scored, costs: DefenceSettings) -> list[CutOff]:
    """Each threshold applied to the attempts as they were, whatever anyone would then have done."""
    thresholds = sorted({*THRESHOLDS, costs.threshold or THRESHOLDS[0]})
    size = len(thresholds) + 1
    cell = np.array(thresholds, np.float32).searchsorted(scored.score, "right")
    cell[scored.is_fraud] += size
    counts = np.bincount(cell, minlength=2 * size).reshape(2, size).cumsum(axis=1)
    values = total_by(cell, scored.amount_minor, 2 * size).reshape(2, size).cumsum(axis=1)
    found = []
    for at, threshold in enumerate(thresholds):
        count, value = _cut(counts, at), _cut(values, at)
        missed = value.fn + costs.missed_fraud_cost_minor * count.fn
        wronged = costs.false_decline_share * value.fp + costs.false_decline_cost_minor * count.fp
        found.append(CutOff(threshold, count, value, missed, round(wronged)))
    return found


def _cut(running_totals: Array, at: int) -> Confusion:
    (tn, genuine), (fn, frauds) = running_totals[:, [at, -1]].tolist()
    return Confusion(frauds - fn, genuine - tn, fn, tn)


def common_points(attempts: Attempts, frauds: Attempts) -> dict[str, CommonPoints]:
    genuine = np.flatnonzero(attempts.approved & ~attempts.is_fraud)
    visits = Visits(attempts.time[genuine], attempts.card[genuine], attempts.merchant[genuine])
    frauds = frauds.take(frauds.fraud_type != FraudType.FIRST_PARTY)
    groups = {"all": frauds} | {
        FraudType(kind).slug: frauds.take(frauds.fraud_type == kind)
        for kind in np.unique(frauds.fraud_type)
    }
    return {name: visits.common_points(group.time, group.card) for name, group in groups.items()}


def examples(scored: Scored) -> dict[str, int]:
    is_fraud, is_flagged = scored.is_fraud, scored.is_flagged
    wanted = {
        "Largest fraud caught": (is_fraud & is_flagged, scored.amount_minor),
        "Largest fraud missed": (is_fraud & ~is_flagged, scored.amount_minor),
        "Worst false alarm": (~is_fraud & is_flagged, scored.score),
        "Largest genuine payment let through": (~is_fraud & ~is_flagged, scored.amount_minor),
    }
    return {
        name: int(scored.payment_id[np.where(rows, size, -1).argmax()])
        for name, (rows, size) in wanted.items()
        if rows.any()
    }
