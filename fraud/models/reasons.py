"""Why a model scores as it does: for one attempt, and on the whole."""

from typing import Any

import numpy as np

from ...core.columns import Array
from ..compiling import compiled
from ..features.catalogue import FEATURES, REASONS
from ..rules import RULES, read_tree
from ..settings import Model
from .examples import Examples
from .scorers import Votes, log_odds
from .training import Trained, label_of, name_of


def reason_columns(model: Trained, features: Array) -> dict[str, Array]:
    """Each row's strongest features, their values, and their signed shares of all the pushing."""
    chosen, values, shares = _strongest(model.scorer.pushes(features), features, REASONS)
    columns = {}
    for rank in range(REASONS):
        name = f"reason_{rank + 1}"
        columns[name] = chosen[rank]
        columns[f"{name}_value"], columns[f"{name}_share"] = values[rank], shares[rank]
    return columns


@compiled
def _strongest(pushes: Array, features: Array, count: int) -> tuple[Array, Array, Array]:
    chosen = np.zeros((count, len(pushes)), np.int8)
    values = np.zeros((count, len(pushes)), np.float32)
    shares = np.zeros((count, len(pushes)), np.float32)
    for row in range(len(pushes)):
        total = 1e-12
        for feature in range(pushes.shape[1]):
            total += abs(pushes[row, feature])
        for rank in range(count):
            best, most = 0, -1.0
            for feature in range(pushes.shape[1]):
                if abs(pushes[row, feature]) > most:
                    best, most = feature, abs(pushes[row, feature])
            chosen[rank, row], values[rank, row] = best, features[row, best]
            shares[rank, row] = pushes[row, best] / total
            pushes[row, best] = 0
    return chosen, values, shares


def describe(model: Model | Any, trained: Trained, examples: Examples) -> dict[str, Any]:
    return {
        "name": name_of(model),
        "label": label_of(model),
        "had_labels": trained.had_labels,
        "importances": _importances(trained, examples),
        "rules": _rules(model, trained),
    }


def _importances(trained: Trained, examples: Examples) -> dict[str, float]:
    """Each feature's share of the pushing, over the latest frauds and as many other attempts."""
    frauds = np.flatnonzero(examples.is_fraud)[-1_000:]
    others = np.flatnonzero(~examples.is_fraud)[-(len(frauds) or 1_000) :]
    pushes = trained.scorer.pushes(examples.features[np.concatenate([frauds, others])])
    totals = abs(pushes).sum(axis=0, dtype=float)
    ranked = np.argsort(-totals, kind="stable")
    return {FEATURES[f].name: round(totals[f] / totals.sum(), 4) for f in ranked if totals[f]}


def _rules(model: Model | Any, trained: Trained) -> list[dict[str, Any]]:
    if model is Model.RULES:
        return [{"conditions": list(map(str, r.conditions)), "points": r.points} for r in RULES]
    if model is not Model.DECISION_TREE or not isinstance(trained.scorer, Votes):
        return []
    leaves = sorted(read_tree(trained.scorer), key=lambda leaf: -leaf.points)
    scores = trained.calibration.each(log_odds(np.array([leaf.points for leaf in leaves])))
    return [
        {"conditions": list(map(str, leaf.conditions)), "score": score}
        for leaf, score in zip(leaves, scores.tolist(), strict=True)
    ]
