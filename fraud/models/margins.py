"""Asking a fitted estimator for its margins, the right way up, whatever kind it is."""

from typing import Any

import numpy as np
from sklearn.base import DensityMixin, OutlierMixin
from sklearn.ensemble import IsolationForest
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KernelDensity
from sklearn.pipeline import Pipeline

from ...core.columns import Array
from .estimators import Estimator
from .scorers import log_odds

_DETECTORS = OutlierMixin, DensityMixin, KernelDensity


def margins(estimator: Estimator, features: Array) -> Array:
    """The estimator's own answer, rising with suspicion."""
    features, last = features.copy(), innermost(estimator)  # it may write on what it is given
    if isinstance(last, IsolationForest):
        return np.log2(-estimator.score_samples(features))
    if isinstance(last, _DETECTORS):  # these score how ordinary a row is, on any scale
        score = getattr(estimator, "decision_function", None) or estimator.score_samples
        return -np.arcsinh(score(features))
    if hasattr(estimator, "decision_function"):
        return _of_fraud(estimator.decision_function(features))
    if type(last) is GaussianNB:
        # Its log-odds run to hundreds, as it counts related features twice; arcsinh tames them.
        return np.arcsinh(np.diff(estimator.predict_log_proba(features))[:, 0])
    if hasattr(estimator, "predict_proba"):
        return log_odds(_of_fraud(estimator.predict_proba(features)))
    return _of_fraud(estimator.predict(features))


def _of_fraud(answer: Any) -> Array:
    """One number a row, or a column for each class with fraud's last."""
    return np.asarray(answer, float).reshape(len(answer), -1)[:, -1]


def innermost(estimator: Estimator) -> Estimator:
    """What answers in the end, inside scikit-learn's pipelines and searches."""
    if isinstance(estimator, Pipeline):
        return innermost(estimator.steps[-1][1])
    if isinstance(estimator, GridSearchCV | RandomizedSearchCV | FrozenEstimator):
        return innermost(vars(estimator).get("best_estimator_", estimator.estimator))
    return estimator


def is_detector(estimator: Estimator) -> bool:
    """Whether it finds outliers or low densities, and so needs no labels."""
    return isinstance(innermost(estimator), _DETECTORS)


def is_upside_down(estimator: Estimator, frauds: Array, others: Array) -> bool:
    """A user's own wrapper may or may not turn a detector's scores over. Only labels can tell."""
    if is_detector(estimator) or not _hides_a_detector(estimator, np.vstack([frauds, others])):
        return False
    return np.sign(margins(estimator, frauds)[:, None] - margins(estimator, others)).sum() < 0


def _hides_a_detector(estimator: Estimator, features: Array) -> bool:
    parts = getattr(innermost(estimator), "__dict__", {}).values()
    members = (each for part in parts for each in (part if isinstance(part, list) else [part]))
    if any(map(is_detector, members)):
        return True
    # Labels are 0 and 1, so an answer of -1 is a detector's word for an outlier.
    return hasattr(estimator, "predict") and -1 in np.asarray(estimator.predict(features))
