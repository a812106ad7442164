"""Quick copies of fitted estimators. scikit-learn spends up to 2 ms on checking a single row.

A copy does the estimator's own arithmetic, for the classes and options named here alone, and only
on finite float32 rows. Everything else goes to the estimator itself.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...core.columns import Array
from .estimators import Estimator, TailBins, squared_distances
from .margins import margins
from .scorers import Votes, log_odds
from .trees import Forest, Tree

Step = Callable[[Array], Array]


def quick_copy(estimator: Estimator, sample: Array) -> Forest | Step | None:
    """Trees that read the features as they are, or a function of rows, or None with no copy."""
    is_pipeline = _kind(estimator) == "Pipeline"
    *before, last = [step for _, step in estimator.steps] if is_pipeline else [estimator]
    if len(before) == 1 and isinstance(before[0], TailBins):  # ours, before boosting
        return Forest([_unbinned(tree, before[0].edges_) for tree in _boosted(last)])
    forest = _forest(last)
    if forest and not before:
        return forest
    finish = forest.each if forest else _formula(last)
    if not (finish or before):
        return None
    prepare = _preparation(estimator[:-1], sample) if before else np.asarray

    def copy(features: Array) -> Array:
        rows = prepare(features.copy())
        return finish(rows) if finish and _is_plain(rows) else margins(last, rows)

    return copy


def _is_plain(rows: Any) -> bool:
    return type(rows) is np.ndarray and rows.dtype == np.float32 and bool(np.isfinite(rows).all())


def _kind(estimator: Estimator) -> str | None:
    """The name of a scikit-learn class. A subclass may do anything, so it has none."""
    kind = type(estimator)
    return kind.__name__ if kind.__module__.startswith("sklearn.") else None


def _preparation(pipeline: Estimator, sample: Array) -> Step:
    """The steps before the last: copied if each treats one cell at a time, and to the last bit."""
    steps = [step for _, each in pipeline.steps if (step := _cell_by_cell(each))]

    def in_turn(rows: Array) -> Array:
        for step in steps:
            rows = step(rows)
        return rows

    if len(steps) == len(pipeline):
        expected = pipeline.transform(sample.copy())
        if _is_plain(expected) and np.array_equal(in_turn(sample), expected):
            return in_turn
    return pipeline.transform


def _cell_by_cell(step: Estimator) -> Step | None:
    match _kind(step):
        case "FunctionTransformer" if isinstance(step.func, np.ufunc) and not step.kw_args:
            return step.func
        case "StandardScaler" if step.with_mean and step.with_std:
            mean, scale = step.mean_.astype(np.float32), step.scale_.astype(np.float32)
            return lambda rows: (rows - mean) / scale
    return None


def _forest(model: Estimator) -> Forest | None:
    match _kind(model):
        case "HistGradientBoostingClassifier" if model.is_categorical_ is None:
            return Forest(_boosted(model))
        case "GradientBoostingClassifier" if model.init is None and model.loss == "log_loss":
            rate, (genuine, fraud) = model.learning_rate, model.init_.class_prior_
            trees = [_tree(member, rate * member.tree_.value[:, 0, 0]) for (member,) in model]
            return Forest(_shifted(trees, np.log(fraud / genuine)))
        case "DecisionTreeClassifier":
            return Votes([_tree(model, _fraud_shares(model))])
        case "RandomForestClassifier" | "ExtraTreesClassifier":
            return Votes([_tree(member, _fraud_shares(member) / len(model)) for member in model])
        case "AdaBoostClassifier" if _kind(model[0]) == "DecisionTreeClassifier":
            says = 2 * model.estimator_weights_ / model.estimator_weights_.sum()
            votes = [
                np.where(_fraud_shares(member) > 0.5, say, -say)
                for member, say in zip(model, says, strict=False)
            ]
            return Forest(list(map(_tree, model, votes)))
        case "IsolationForest" if len(model.estimators_features_[0]) == model.n_features_in_:
            scale = -len(model) * _unbuilt_depth(np.array(model.max_samples_))
            return Forest([_tree(member, _path_lengths(member) / scale) for member in model])
    return None


def _tree(model: Estimator, values: Array) -> Tree:
    tree = model.tree_
    left, right = tree.children_left, tree.children_right
    return Tree(tree.feature, tree.threshold, left, right, values, tree.n_node_samples)


def _fraud_shares(model: Estimator) -> Array:
    return model.tree_.value[:, 0, 1]


def _path_lengths(model: Estimator) -> Array:
    return model.tree_.compute_node_depths() - 1 + _unbuilt_depth(model.tree_.n_node_samples)


def _unbuilt_depth(rows: Array) -> Array:
    """The mean depth of a random tree over this many rows (Liu, Ting and Zhou, 2008)."""
    harmonic = np.log(np.maximum(rows - 1, 1)) + np.euler_gamma
    return np.where(rows > 2, 2 * harmonic - 2 * (rows - 1) / rows, rows - 1)


def _boosted(model: Estimator) -> list[Tree]:
    # scikit-learn has no public view of these trees. A check on a sample guards their meaning.
    fields = "feature_idx", "num_threshold", "left", "right", "value", "count"
    trees = [Tree(*(tree.nodes[field] for field in fields)) for (tree,) in model._predictors]
    return _shifted(trees, model._baseline_prediction.item())


def _shifted(trees: list[Tree], constant: float) -> list[Tree]:
    return [replace(trees[0], value=trees[0].value + constant), *trees[1:]]


def _unbinned(tree: Tree, edges: list[Array]) -> Tree:
    splits = zip(tree.feature, tree.threshold, strict=True)
    return replace(tree, threshold=np.array([edges[f][int(at)] for f, at in splits]))


def _formula(model: Estimator) -> Step | None:
    match _kind(model):
        case "LogisticRegression" | "LinearSVC" | "SGDClassifier":
            weights, intercept = model.coef_[0], np.ravel(model.intercept_)[0]
            return lambda rows: rows @ weights + intercept
        case "GaussianNB":
            return _naive_bayes(model)
        case "MLPClassifier" if model.activation == "relu":
            return partial(_network, list(zip(model.coefs_, model.intercepts_, strict=True)))
        case "SVC" if model.kernel == "rbf" and not model._sparse:
            distances, weights = squared_distances(model.support_vectors_), model.dual_coef_[0]
            return lambda rows: np.exp(-model._gamma * distances(rows)) @ weights + model.intercept_
    return None


def _naive_bayes(model: Estimator) -> Step:
    mean, variance = model.theta_.astype(float), model.var_.astype(float)
    constant = np.log(model.class_prior_) - np.log(variance).sum(axis=1) / 2

    def log_odds_tamed(rows: Array) -> Array:
        genuine, fraud = (constant[c] - (rows - mean[c]) ** 2 @ (0.5 / variance[c]) for c in (0, 1))
        return np.arcsinh(fraud - genuine)

    return log_odds_tamed


def _network(layers: list[tuple[Array, Array]], rows: Array) -> Array:
    for weights, biases in layers[:-1]:
        rows = np.maximum(rows @ weights + biases, 0)
    weights, biases = layers[-1]
    return log_odds((1 + np.tanh((rows @ weights + biases)[:, 0] / 2, dtype=float)) / 2)
