"""Means over seeds, with 95% intervals: Student's t, widened where rare events matter."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

CONFIDENCE = 0.95
UNSEEN_OVER_SEEN = 2  # a run to come may stray this many times as far as the farthest so far


class Verdict(StrEnum):
    HIGHER = "higher"
    LOWER = "lower"
    WITHIN_NOISE = "within noise"
    UNCHANGED = "unchanged"
    UNTESTED = "cannot tell"  # more pairs are needed
    UNDEFINED = "undefined"

    @property
    def is_clear(self) -> bool:
        return self in (Verdict.HIGHER, Verdict.LOWER)


@dataclass(frozen=True)
class Estimate:
    """Too few runs give no interval. A figure that any run leaves undefined has no mean either."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None
    is_always_zero: bool = False

    @classmethod
    def of(cls, values: Sequence[Any], episode: float = 0) -> "Estimate":
        """`episode` is how far one rare event could move a value, if any can.

        Student's t knows only the spread that it has seen. So the interval also leaves room for
        what one such event, or a value far beyond those seen, would do to the mean.
        """
        if not values or None in values:
            return cls()
        count, is_always_zero = len(values), not any(values)
        mean = float(sum(values) / count)
        if count == 1:
            return cls(mean, is_always_zero=is_always_zero)
        from scipy.special import stdtrit

        deviations = [abs(float(value) - mean) for value in values]
        standard_error = math.hypot(*deviations) / math.sqrt(count * (count - 1))
        seen = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) * standard_error
        unseen = max(episode, UNSEEN_OVER_SEEN * max(deviations)) / count if episode else 0
        margin = seen + unseen
        if not is_always_zero and abs(mean) <= margin and seen < episode / count:
            return cls(mean)  # the interval would be mostly allowance, and would settle nothing
        return cls(mean, mean - margin, mean + margin, is_always_zero)

    @classmethod
    def of_change(
        cls, before: Sequence[Any], after: Sequence[Any], episode: float = 0
    ) -> "Estimate":
        """Taken pair by pair, which cancels the luck that the two runs of a seed share."""
        pairs = zip(before, after, strict=True)
        return cls.of([None if a is None or b is None else b - a for a, b in pairs], episode)

    @property
    def margin(self) -> float | None:
        """How far the interval reaches on either side of the mean."""
        return None if self.low is None or self.high is None else (self.high - self.low) / 2

    @property
    def verdict(self) -> Verdict:
        """What can be said of a change."""
        if self.is_always_zero:
            return Verdict.UNCHANGED
        if self.mean is None:
            return Verdict.UNDEFINED
        if self.low is None or self.high is None:
            return Verdict.UNTESTED
        if self.low <= 0 <= self.high:
            return Verdict.WITHIN_NOISE
        return Verdict.HIGHER if self.mean > 0 else Verdict.LOWER
