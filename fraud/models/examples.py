"""What a model learns from."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns

FEWEST_FRAUDS = 2  # to learn from
FEWEST_LABELS = 10  # of each class, to calibrate on
SAMPLE_ROWS = 500


@dataclass
class Examples(Columns):
    """The known frauds, and a random sample of all attempts."""

    features: Array
    card: Array
    is_fraud: Array
    in_sample: Array
    weight: Array  # the attempts that the row stands for: many if sampled, under 1 if repeated

    @property
    def can_teach(self) -> bool:
        return FEWEST_FRAUDS <= self.is_fraud.sum() <= len(self) - FEWEST_LABELS

    @property
    def can_calibrate(self) -> bool:
        return self.can_teach and self.is_fraud.sum() >= FEWEST_LABELS

    def some_of_each(self) -> tuple[Array, Array]:
        """The features of some frauds, and of some other attempts."""
        frauds, others = np.flatnonzero(self.is_fraud), np.flatnonzero(~self.is_fraud)
        return self.features[frauds[-SAMPLE_ROWS:]], self.features[others[-SAMPLE_ROWS:]]
