"""Means over seeds, with 95% intervals by Student's t."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

CONFIDENCE = 0.95


class Verdict(StrEnum):
    HIGHER = "higher"
    LOWER = "lower"
    WITHIN_NOISE = "within noise"
    UNCHANGED = "unchanged"
    UNTESTED = "cannot tell"  # one pair has no spread to judge by
    UNDEFINED = "undefined"

    @property
    def is_clear(self) -> bool:
        return self in (Verdict.HIGHER, Verdict.LOWER)


@dataclass(frozen=True)
class Estimate:
    """One run gives no interval. A figure that any run leaves undefined has no mean either."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, values: Sequence[Any]) -> "Estimate":
        if not values or None in values:
            return cls()
        mean, count = float(statistics.mean(values)), len(values)
        if count == 1:
            return cls(mean)
        from scipy.special import stdtrit

        standard_error = float(statistics.stdev(values)) / math.sqrt(count)
        margin = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) * standard_error
        return cls(mean, mean - margin, mean + margin)

    @classmethod
    def of_change(cls, before: Sequence[Any], after: Sequence[Any]) -> "Estimate":
        """Taken pair by pair, which cancels the luck that the two runs of a seed share."""
        pairs = zip(before, after, strict=True)
        return cls.of([None if a is None or b is None else b - a for a, b in pairs])

    @property
    def margin(self) -> float | None:
        """How far the interval reaches on either side of the mean."""
        return None if self.low is None or self.high is None else (self.high - self.low) / 2

    @property
    def verdict(self) -> Verdict:
        """What can be said of a change."""
        if self.mean is None:
            return Verdict.UNDEFINED
        if not (self.mean or self.low or self.high):
            return Verdict.UNCHANGED
        if self.low is None or self.high is None:
            return Verdict.UNTESTED
        if self.low <= 0 <= self.high:
            return Verdict.WITHIN_NOISE
        return Verdict.HIGHER if self.mean > 0 else Verdict.LOWER
