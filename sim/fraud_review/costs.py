"""What the defence cost, and what a plain cut-off would have, both at the scenario's prices."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...core.columns import Array, total_by
from ...core.vocabulary import Decision
from ...fraud.costs import FraudCost
from ...fraud.metrics import Confusion
from ...fraud.settings import DefenceSettings
from .attempts import Reviewed

# Round scores from 0.01% to 95%, about evenly spread over the log-odds.
THRESHOLDS = [
    *(step / scale for scale in (100_000, 10_000, 1_000) for step in (10, 15, 20, 30, 40, 50, 70)),
    *(percent / 100 for percent in (10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90, 95)),
]


@dataclass
class CutOff:
    """A policy and its price. Positive means stopped: declined, or lost to a challenge."""

    threshold: float | None  # None for the policy of least expected cost
    count: Confusion
    value_minor: Confusion
    missed_cost_minor: int
    false_decline_cost_minor: int
    challenge_cost_minor: int

    @classmethod
    def priced(
        cls,
        threshold: float | None,
        count: Confusion,
        value: Confusion,
        costs: DefenceSettings,
        challenges: int = 0,
    ) -> Self:
        cost = FraudCost.of(costs, (count.fn, value.fn), (count.fp, value.fp), challenges)
        return cls(threshold, count, value, *map(round, cost))

    @property
    def cost_minor(self) -> int:
        return self.missed_cost_minor + self.false_decline_cost_minor + self.challenge_cost_minor


def in_force(scored: Reviewed, costs: DefenceSettings) -> CutOff:
    """The decisions that the run really took."""
    count = Confusion.of(scored.is_fraud, scored.is_stopped)
    value = Confusion.of(scored.is_fraud, scored.is_stopped, scored.amount_minor)
    challenges = int((scored.decision == int(Decision.CHALLENGE)).sum())
    return CutOff.priced(costs.threshold, count, value, costs, challenges)


def cut_offs(scored: Reviewed, costs: DefenceSettings) -> list[CutOff]:
    """Each threshold applied to the attempts as they were, whatever anyone would then have done."""
    thresholds = sorted({*THRESHOLDS, costs.threshold or THRESHOLDS[0]})
    size = len(thresholds) + 1
    cell = np.array(thresholds, np.float32).searchsorted(scored.score, "right")
    cell[scored.is_fraud] += size
    counts = np.bincount(cell, minlength=2 * size).reshape(2, size).cumsum(axis=1)
    values = total_by(cell, scored.amount_minor, 2 * size).reshape(2, size).cumsum(axis=1)
    return [
        CutOff.priced(threshold, _cut(counts, at), _cut(values, at), costs)
        for at, threshold in enumerate(thresholds)
    ]


def _cut(running_totals: Array, at: int) -> Confusion:
    (tn, genuine), (fn, frauds) = running_totals[:, [at, -1]].tolist()
    return Confusion(frauds - fn, genuine - tn, fn, tn)
