"""What turns rows of features into margins: numbers that rise with suspicion, like log-odds."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ...core.columns import Array
from .trees import Forest

SMOOTHING = 1e-4  # keeps the log-odds of a unanimous vote finite


class Scorer(Protocol):
    def by_row(self, features: Array) -> Callable[[int], float]:
        """A function that scores one row of this array, as it stands at each call."""
        ...

    def each(self, features: Array) -> Array: ...

    def pushes(self, features: Array) -> Array:
        """How far each feature moves each row's margin from a typical one."""
        ...


def log_odds(probability: Any) -> Any:
    return np.log((probability + SMOOTHING) / (1 - probability + SMOOTHING))


class Votes(Forest):
    """Trees whose sum is a probability."""

    def by_row(self, features: Array) -> Callable[[int], float]:
        share = super().by_row(features)
        return lambda row: log_odds(share(row))

    def each(self, features: Array) -> Array:
        return log_odds(super().each(features))


class Formula:
    """Any function of a batch of rows.

    It is explained by the straight line that follows it best over `sample`, on a logarithmic
    scale. For the logistic regressions that line is the model itself.
    """

    def __init__(
        self, margins: Callable[[Array], Array], sample: Array, one_thread: Callable
    ) -> None:
        self._margins, self._one_thread = margins, one_thread
        scaled = np.arcsinh(sample, dtype=float)
        self._centre = scaled.mean(axis=0).astype(np.float32)
        target = self.each(sample)
        weights, *_ = np.linalg.lstsq(scaled - self._centre, target - target.mean(), rcond=1e-5)
        self._weights = weights.astype(np.float32)

    def by_row(self, features: Array) -> Callable[[int], float]:
        return lambda row: float(self._margins(features[row : row + 1])[0])

    def each(self, features: Array) -> Array:
        parts = np.array_split(features, len(features) // 1_024 + 1)  # each stays in the cache
        with self._one_thread():
            return np.concatenate([self._margins(part) for part in parts], dtype=float)

    def pushes(self, features: Array) -> Array:
        return (np.arcsinh(features) - self._centre) * self._weights
