"""Quick copies of fitted estimators. scikit-learn spends up to 2 ms on checking a single row."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.ensemble import IsolationForest

from ..core.columns import Array
from .estimators import Estimator, TailBins, one_thread
from .scorers import Formula, Scorer, Votes, log_odds
from .trees import Forest, Tree

Step = Callable[[Array], Array]


def margins(estimator: Estimator, features: Array) -> Array:
    """The estimator's own answer, which a copy must equal."""
    if isinstance(estimator, IsolationForest):
        return np.log2(-estimator.score_samples(features))
    if hasattr(estimator, "decision_function"):
        return estimator.decision_function(features)
    if _kind(_steps(estimator)[-1]) == "GaussianNB":
        return np.arcsinh(np.diff(estimator.predict_log_proba(features))[:, 0])
    if hasattr(estimator, "predict_proba"):
        return log_odds(np.asarray(estimator.predict_proba(features))[:, 1])
    return np.asarray(estimator.predict(features), float)


def scorer_of(estimator: Estimator, sample: Array) -> Scorer:
    """A copy if there is one that agrees on `sample`; otherwise the estimator, called as it is."""
    expected = margins(estimator, sample)
    with suppress(AttributeError, TypeError, ValueError):  # an option that no copy knows
        copy = quick_copy(estimator, sample)
        if copy and np.allclose(copy.each(sample), expected, atol=0.01):
            return copy
    return Formula(partial(margins, estimator), sample, one_thread)


def quick_copy(estimator: Estimator, sample: Array) -> Scorer | None:
    *before, last = _steps(estimator)
    if len(before) == 1 and isinstance(before[0], TailBins):
        return Forest([_unbinned(tree, before[0].edges_) for tree in _boosted(last)])
    steps = [_formula(step) or step.transform for step in before]
    if forest := _forest(last):
        if not before:
            return forest
        steps += [partial(np.ascontiguousarray, dtype=np.float32), forest.each]
    elif formula := _formula(last):
        steps.append(formula)
    else:
        return None
    return Formula(partial(_in_turn, steps), sample, one_thread)


def _in_turn(steps: list[Step], rows: Array) -> Array:
    for step in steps:
        rows = step(rows)
    return rows


def _steps(estimator: Estimator) -> list[Estimator]:
    return [step for _, step in estimator.steps] if _kind(estimator) == "Pipeline" else [estimator]


def _kind(estimator: Estimator) -> str | None:
    """The name of a scikit-learn class. A subclass may do anything, so it has none."""
    kind = type(estimator)
    return kind.__name__ if kind.__module__.startswith("sklearn.") else None


def _forest(model: Estimator) -> Forest | None:
    match _kind(model):
        case "HistGradientBoostingClassifier":
            return Forest(_boosted(model))
        case "GradientBoostingClassifier":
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
        case "IsolationForest":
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
    # scikit-learn has no public view of these trees. The check in `scorer_of` guards their meaning.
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
        case "FunctionTransformer" if not model.kw_args:
            return model.func
        case "StandardScaler" if model.with_mean and model.with_std:
            mean, scale = model.mean_.astype(np.float32), model.scale_.astype(np.float32)
            return lambda rows: (rows - mean) / scale
        case "LogisticRegression" | "LinearSVC" | "SGDClassifier":
            weights, intercept = model.coef_[0], model.intercept_[0]
            return lambda rows: rows @ weights + intercept
        case "GaussianNB":
            return _naive_bayes(model)
        case "MLPClassifier":
            return partial(_network, list(zip(model.coefs_, model.intercepts_, strict=True)))
        case "SVC" if model.kernel == "rbf":
            distances, weights = _squared_distances(model.support_vectors_), model.dual_coef_[0]
            return lambda rows: np.exp(-model._gamma * distances(rows)) @ weights + model.intercept_
        case "KNeighborsClassifier":
            return partial(_neighbours, model, _squared_distances(model._fit_X))
    return None


def _naive_bayes(model: Estimator) -> Step:
    """Its log-odds run to hundreds, as it counts related features twice; arcsinh tames them."""
    mean, variance = model.theta_.astype(float), model.var_.astype(float)
    constant = np.log(model.class_prior_) - (np.log(variance) + mean**2 / variance).sum(axis=1) / 2
    square, line = (
        np.diff(part.T)[:, 0].astype("f4") for part in (-0.5 / variance, mean / variance)
    )
    return lambda rows: np.arcsinh((rows * rows) @ square + rows @ line + constant[1] - constant[0])


def _network(layers: list[tuple[Array, Array]], rows: Array) -> Array:
    for weights, biases in layers[:-1]:
        rows = np.maximum(rows @ weights + biases, 0)
    weights, biases = layers[-1]
    return log_odds((1 + np.tanh((rows @ weights + biases)[:, 0] / 2, dtype=float)) / 2)


def _squared_distances(points: Array) -> Step:
    doubled, lengths = -2 * points.T.astype(float), np.square(points, dtype=float).sum(axis=1)
    return lambda rows: rows @ doubled + lengths + np.square(rows, dtype=float).sum(axis=1)[:, None]


def _neighbours(model: Estimator, squared_distances: Step, rows: Array) -> Array:
    distances = squared_distances(rows)
    nearest = np.argpartition(distances, model.n_neighbors - 1)[:, : model.n_neighbors]
    weights = np.ones(nearest.shape)
    if model.weights == "distance":
        weights = np.maximum(np.take_along_axis(distances, nearest, axis=1), 1e-18) ** -0.5
    return log_odds((weights * model._y[nearest]).sum(axis=1) / weights.sum(axis=1))
