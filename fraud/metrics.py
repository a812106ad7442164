"""How good a detector is. A measure with nothing to divide by is None, never 0 or NaN."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..core.columns import Array, Columns


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


@dataclass(frozen=True)
class Confusion:
    """Attempts, or their value, by truth and verdict. Positive means challenged or declined."""

    tp: int = 0
    fp: int = 0
    fn: int = 0
    tn: int = 0

    @classmethod
    def of(cls, is_fraud: Array, flagged: Array, weights: Array | None = None) -> Self:
        """Count the rows, or add up their integer `weights`."""
        is_fraud, flagged = np.asarray(is_fraud, bool), np.asarray(flagged, bool)
        cells = is_fraud & flagged, ~is_fraud & flagged, is_fraud & ~flagged, ~is_fraud & ~flagged
        if weights is None:
            return cls(*(int(np.count_nonzero(cell)) for cell in cells))
        return cls(*(int(weights.sum(where=cell)) for cell in cells))

    def __add__(self, other: "Confusion") -> "Confusion":
        return Confusion(*(count + vars(other)[cell] for cell, count in vars(self).items()))

    @property
    def total(self) -> int:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def base_rate(self) -> float | None:
        return share(self.tp + self.fn, self.total)

    @property
    def accuracy(self) -> float | None:
        return share(self.tp + self.tn, self.total)

    @property
    def misclassification_rate(self) -> float | None:
        return share(self.fp + self.fn, self.total)

    @property
    def sensitivity(self) -> float | None:
        return share(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> float | None:
        return share(self.tn, self.tn + self.fp)

    @property
    def precision(self) -> float | None:
        return share(self.tp, self.tp + self.fp)

    @property
    def f1(self) -> float | None:
        return share(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    def rates(self) -> dict[str, float | None]:
        names = "accuracy misclassification_rate sensitivity specificity precision f1"
        return {name: getattr(self, name) for name in names.split()}


@dataclass
class Ranking(Columns):
    """What would be flagged at or above each cut-off, from the highest down.

    The curves bend only at a fraud's score, so the cut-offs lie there and just above.
    """

    threshold: Array
    tp: Array
    fp: Array

    @classmethod
    def of(cls, is_fraud: Array, scores: Array) -> Self:
        scores = np.asarray(scores, np.result_type(np.asarray(scores), np.float32))
        everyone, frauds = np.sort(scores), np.sort(scores[np.asarray(is_fraud, bool)])
        cuts = np.unique(np.concatenate([everyone[:1], frauds, np.nextafter(frauds, np.inf)]))[::-1]
        tp, flagged = (len(group) - group.searchsorted(cuts) for group in (frauds, everyone))
        return cls(cuts, tp, flagged - tp).take(flagged > 0)

    @property
    def average_precision(self) -> float | None:
        """The mean, over the frauds, of the precision at which each is caught."""
        caught = np.diff(self.tp, prepend=0)
        return share(float((caught * self.tp / (self.tp + self.fp)).sum()), int(caught.sum()))

    @property
    def roc_auc(self) -> float | None:
        """The chance that a fraud outscores a genuine attempt, a tie counting as half."""
        caught, wronged = np.diff(self.tp, prepend=0), np.diff(self.fp, prepend=0)
        pairs = int(caught.sum()) * int(wronged.sum())
        return share(float((wronged * (self.tp - caught / 2)).sum()), pairs)


def stability_index(before: Array, after: Array) -> float | None:
    """The population stability index of two histograms: 0 if alike, over 0.25 if far apart."""
    if not (before.sum() and after.sum()):
        return None
    # One more row each, spread like both together, fills empty bins without telling them apart.
    both = before + after
    old, new = (
        (counts + both / both.sum())[both > 0] / (counts.sum() + 1) for counts in (before, after)
    )
    return float(((new - old) * np.log(new / old)).sum())


def stability_by_chance(before: Array, after: Array, comparisons: int = 1) -> float:
    """An index that samples of one population pass in under 5% of sets of so many comparisons.

    The index is about chi-squared times 1/n + 1/m. Laurent and Massart's bound gives its tail.
    """
    freedom, rarity = max(np.count_nonzero(before + after) - 1, 0), np.log(comparisons / 0.05)
    chi_squared = freedom + 2 * np.sqrt(freedom * rarity) + 2 * rarity
    return float(chi_squared * (1 / max(before.sum(), 1) + 1 / max(after.sum(), 1)))


def card_precision(
    day: Array, card: Array, is_fraud: Array, scores: Array, alerts: int = 100
) -> float | None:
    """The share of each day's most suspect cards that were defrauded, averaged over the days.

    A card found on one day is not investigated again.
    """
    found = card[:0]
    precisions = []
    by_day = np.lexsort((-scores, day))
    for rows in np.split(by_day, np.flatnonzero(np.diff(day[by_day])) + 1) if len(day) else []:
        rows = rows[~np.isin(card[rows], found)]
        _, best = np.unique(card[rows], return_index=True)
        suspects = card[rows[np.sort(best)[:alerts]]]
        hits = suspects[np.isin(suspects, card[rows[is_fraud[rows]]])]
        found = np.concatenate([found, hits])
        precisions.append(len(hits) / alerts)
    return share(sum(precisions), len(precisions))
