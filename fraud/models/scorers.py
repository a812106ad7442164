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
