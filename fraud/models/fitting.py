"""From an unfitted estimator to a scorer: its quick copy if it has one, or else itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from sklearn.base import ClusterMixin

from ...core.columns import Array
from ...core.errors import InputError
from .copies import Step, quick_copy
from .estimators import Estimator, one_thread
from .examples import Examples
from .margins import innermost, is_upside_down, margins
from .scorers import Scorer
from .trees import Forest


class Formula:
    """Any function of a batch of rows.

    It is explained by the straight line that follows it best over `sample`, on a logarithmic
    scale. For the logistic regressions that line is the model itself.
    """

    def __init__(self, score: Step, sample: Array) -> None:
        self._margins = score
        scaled = np.arcsinh(sample, dtype=float)
        self._centre = scaled.mean(axis=0).astype(np.float32)
        target = self.each(sample)
        weights, *_ = np.linalg.lstsq(scaled - self._centre, target - target.mean(), rcond=1e-5)
        self._weights = weights.astype(np.float32)

    def by_row(self, features: Array) -> Callable[[int], float]:
        return lambda row: float(self._margins(features[row : row + 1])[0])

    def each(self, features: Array) -> Array:
        parts = np.array_split(features, len(features) // 1_024 + 1)  # each stays in the cache
        with one_thread():
            return np.concatenate([self._margins(part) for part in parts], dtype=float)

    def pushes(self, features: Array) -> Array:
        return (np.arcsinh(features) - self._centre) * self._weights


def fitted_scorer(
    estimator: Estimator, examples: Examples, sample: Array, users_label: str | None = None
) -> Scorer:
    """Fits `estimator`. With a `users_label` it is a user's own, whose faults are bad input."""
    if isinstance(innermost(estimator), ClusterMixin):
        raise InputError(f"{users_label} gives cluster numbers, not scores. Use a classifier.")
    with _blaming(users_label):
        estimator.fit(examples.features.copy(), examples.is_fraud.astype(int))
        sign = -1 if users_label and is_upside_down(estimator, *examples.some_of_each()) else 1
        score = _quickest(estimator, sample)
    if isinstance(score, Forest):
        return score
    if users_label:
        score = partial(_checked, score, sign, users_label)
    return Formula(score, sample)


def _quickest(estimator: Estimator, sample: Array) -> Forest | Step:
    if copy := quick_copy(estimator, sample):
        # Some copies read private attributes, whose meaning a new scikit-learn could change.
        copied = copy.each(sample) if isinstance(copy, Forest) else copy(sample)
        if np.allclose(copied, margins(estimator, sample), rtol=1e-3, atol=2e-3):
            return copy
    return partial(margins, estimator)


def _checked(score: Step, sign: int, label: str, features: Array) -> Array:
    with _blaming(label):
        answer = sign * score(features).reshape(len(features))
    if not np.isfinite(answer).all():
        raise InputError(f"{label} gave a score that is not a finite number. Fix the model.")
    return answer


@contextmanager
def _blaming(label: str | None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if label is None:
            raise
        raise InputError(f"{label} failed: {error!r}. Fix the model.") from error
