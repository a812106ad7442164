"""From a model's margin to the probability of fraud, by Platt's method."""

from collections.abc import Callable
from math import exp
from typing import NamedTuple, Self

import numpy as np

from ...core.columns import Array

_FLATTEST = 0.01  # a slope for each standard deviation; it keeps even a useless model's order


class Calibration(NamedTuple):
    """The log-odds of fraud are `slope * margin + intercept`."""

    slope: float = 1.0
    intercept: float = 0.0

    @classmethod
    def fit(cls, margins: Array, is_fraud: Array, weights: Array, reported_share: float) -> Self:
        """`weights` say how many attempts each row stands for, which restores the true rate.

        Only `reported_share` of frauds are labelled, so a suspect row with no label is counted
        partly as fraud (Elkan and Noto, 2008).
        """
        centre, spread = margins.mean(), margins.std() or 1.0
        terms = np.array([(margins - centre) / spread, np.ones(len(margins))])
        frauds, genuine = weights[is_fraud].sum(), weights[~is_fraud].sum()
        # Targets just short of 0 and 1 keep the slope finite when the classes do not overlap.
        labels = np.where(is_fraud, (frauds + 1) / (frauds + 2), 1 / (genuine + 2))

        def loss(line: Array, targets: Array) -> float:
            odds = line[0] * terms[0] + line[1]
            return (weights * (np.logaddexp(0, odds) - targets * odds)).sum()

        flat = np.array([_FLATTEST, np.log((frauds + 1) / (genuine + 1))])
        line = flat
        for _ in range(50):  # Newton's method, halving any step that overshoots
            chances = sigmoid(line[0] * terms[0] + line[1])
            unreported = (1 - reported_share) * chances
            targets = labels + (1 - labels) * unreported / (unreported + 1 - chances + 1e-12)
            gradient = (terms * weights * (chances - targets)).sum(axis=1)
            curvature = np.einsum("in,jn->ij", terms * weights * chances * (1 - chances), terms)
            step = np.linalg.solve(curvature + 1e-9 * np.eye(2), gradient)
            before = loss(line, targets)
            while abs(step).max() > 1e-3 and loss(line - step, targets) > before:
                step /= 2
            line = line - step
            if abs(step).max() <= 1e-3:
                break
        slope, intercept = line if line[0] > _FLATTEST else flat
        return cls(float(slope / spread), float(intercept - slope * centre / spread))

    def by_row(self, margin: Callable[[int], float]) -> Callable[[int], float]:
        slope, intercept = self

        def probability(row: int) -> float:
            odds = slope * margin(row) + intercept
            return 1 / (1 + exp(-odds)) if odds > -700 else 0.0

        return probability

    def each(self, margins: Array) -> Array:
        return sigmoid(self.slope * margins + self.intercept)


def sigmoid(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-np.maximum(log_odds, -700)))
