"""The models on offer, as scikit-learn estimators. A new one needs a `Model` and a case here."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.ensemble import (
    AdaBoostClassifier,
    HistGradientBoostingClassifier,
    IsolationForest,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import ThreadpoolController

from ...core.columns import Array
from ..settings import Model

Estimator = Any
MOST_ROWS = 60_000

_THREADS = ThreadpoolController()


def one_thread() -> Any:
    """A context in which sums are added in one order, whatever the number of cores."""
    return _THREADS.limit(limits=1)


def recipe(model: Model) -> tuple[Estimator, int]:
    """An unfitted estimator, and the most training rows that are worth its time."""
    match model:
        case Model.GRADIENT_BOOSTING:
            boosting: Estimator = HistGradientBoostingClassifier(
                max_iter=68, max_depth=5, learning_rate=0.12, l2_regularization=15, max_features=0.3
            )
            return make_pipeline(TailBins(), boosting.set_params(early_stopping=False)), MOST_ROWS
        case Model.LOGISTIC_REGRESSION:
            return _scaled(LogisticRegression(C=0.3, tol=1e-3)), 15_000
        case Model.LOGISTIC_L1:
            return _scaled(LogisticRegression(C=0.3, l1_ratio=1, solver="saga", tol=0.01)), 15_000
        case Model.LOGISTIC_ELASTIC_NET:
            return _scaled(LogisticRegression(C=0.3, l1_ratio=0.5, solver="saga", tol=0.01)), 15_000
        case Model.DECISION_TREE:
            tree = DecisionTreeClassifier(
                criterion="entropy", max_leaf_nodes=20, max_depth=6, min_samples_leaf=10
            )
            return tree, 20_000
        case Model.RANDOM_FOREST:
            return RandomForestClassifier(60, max_depth=14, min_samples_leaf=3), 30_000
        case Model.ADABOOST:
            stump = DecisionTreeClassifier(max_depth=2, max_features=0.3)
            return AdaBoostClassifier(stump, n_estimators=60, learning_rate=0.5), 15_000
        case Model.SVM:
            return _scaled(SVC(C=2, gamma="auto")), 5_000
        case Model.NAIVE_BAYES:
            return _scaled(GaussianNB(var_smoothing=0.5)), 15_000
        case Model.NEAREST_NEIGHBOURS:
            return _scaled(NearestNeighbours()), 3_000
        case Model.NEURAL_NETWORK:
            network = MLPClassifier((24,), alpha=0.05, learning_rate_init=0.005, max_iter=25)
            return _scaled(network), 30_000
        case Model.ISOLATION_FOREST:
            return IsolationForest(), MOST_ROWS
    raise ValueError(f"{model.label} is not learned from data.")


def fresh(estimator: Estimator, seed: int) -> Estimator:
    """An unfitted copy, with a seed wherever its author left that to chance."""
    copy: Estimator = clone(estimator, safe=False)
    if isinstance(copy, BaseEstimator):
        unset = [name for name, value in copy.get_params().items() if value is None]
        copy.set_params(**{name: seed for name in unset if name.endswith("random_state")})
    return copy


def _scaled(estimator: Estimator) -> Estimator:
    """Amounts, counts and times span many powers of ten, which only trees take in their stride."""
    return make_pipeline(FunctionTransformer(np.arcsinh), StandardScaler(), estimator)


class TailBins(TransformerMixin, BaseEstimator):
    """Each feature as a bin number, with narrow bins where the frauds are and in the far tail.

    Boosting's own bins hold equal numbers of rows, so its last one would mix the frauds with
    the largest genuine values.
    """

    def fit(self, features: Array, is_fraud: Array) -> Self:
        even = np.linspace(0, 1, 100, endpoint=False)[1:]
        tail = np.concatenate([even, 1 - 0.5 ** np.arange(7, 16), [1]])
        marks = []
        for rows, quantiles in (features[is_fraud == 0], tail), (features[is_fraud == 1], even):
            ordered = np.sort(np.ascontiguousarray(rows.T))
            marks.append(ordered[:, (quantiles * (len(rows) - 1)).astype(int)])
        self.edges_ = [np.unique(column) for column in np.hstack(marks)]
        return self

    def transform(self, features: Array) -> Array:
        pairs = zip(self.edges_, features.T, strict=True)
        return np.array([np.searchsorted(edges, column) for edges, column in pairs], np.uint8).T


class NearestNeighbours(BaseEstimator):
    """The nearest 9 vote, each by the inverse of its distance. Quick on a single row."""

    def fit(self, features: Array, is_fraud: Array) -> Self:
        self.squared_distances_, self.is_fraud_ = squared_distances(features), is_fraud
        return self

    def predict_proba(self, features: Array) -> Array:
        distances = self.squared_distances_(features)
        nearest = np.argpartition(distances, 8)[:, :9]
        weights = np.maximum(np.take_along_axis(distances, nearest, axis=1), 1e-18) ** -0.5
        fraud = (weights * self.is_fraud_[nearest]).sum(axis=1) / weights.sum(axis=1)
        return np.column_stack([1 - fraud, fraud])


def squared_distances(points: Array) -> Callable[[Array], Array]:
    """A function that measures from each of its rows to each of the points."""
    doubled, lengths = -2 * points.T.astype(float), np.square(points, dtype=float).sum(axis=1)
    return lambda rows: rows @ doubled + lengths + np.square(rows, dtype=float).sum(axis=1)[:, None]
