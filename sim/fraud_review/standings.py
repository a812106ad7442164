"""How well the models rank attempts: against each other, and against the truth."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array
from ...fraud.metrics import Ranking, share
from ..store.run import Run
from .attempts import Reviewed

ALERT_SHARE = 0.005  # the same workload for every model on the leaderboard
BAND_EDGES = [0, 0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 0.7, 1]
CURVE_POINTS = 120


@dataclass
class ModelStanding:
    name: str
    label: str
    is_live: bool
    average_precision: float | None
    roc_auc: float | None
    recall_at_alerts: float | None  # within the top ALERT_SHARE of its scores
    # Points along its curves
    recall: Array
    precision: Array
    false_positive_rate: Array


@dataclass
class Band:
    """The attempts with scores in one range."""

    low: float
    high: float
    attempts: int
    mean_score: float
    fraud_share: float


def leaderboard(run: Run, attempts: Reviewed, scored: Reviewed) -> list[ModelStanding]:
    labels, live = {m["name"]: m["label"] for m in run.models["models"]}, run.models["live"]
    challengers = [name for name in labels if name != live]
    rankings = {live: Ranking.of(scored.is_fraud, scored.score)}
    if challengers and next(run.pieces("scores", "payment_id")):  # an empty file names none
        scores = vars(run.read("scores", "payment_id", *challengers))
        frauds = attempts.payment_id[attempts.is_fraud]
        is_fraud = np.isin(scores["payment_id"], frauds, kind="table")
        rankings |= {name: Ranking.of(is_fraud, scores[name]) for name in challengers}
    standings = [
        _standing(name, labels[name], name == live, ranking)
        for name, ranking in rankings.items()
        if len(ranking)
    ]
    return sorted(standings, key=lambda standing: -(standing.average_precision or 0))


def _standing(name: str, label: str, is_live: bool, ranking: Ranking) -> ModelStanding:
    flagged, frauds, genuine = ranking.tp + ranking.fp, int(ranking.tp[-1]), int(ranking.fp[-1])
    caught = np.interp(ALERT_SHARE * flagged[-1], np.append(0, flagged), np.append(0, ranking.tp))
    drawn = ranking.take(np.unique(np.linspace(0, len(ranking) - 1, CURVE_POINTS).astype(int)))
    return ModelStanding(
        name,
        label,
        is_live,
        ranking.average_precision,
        ranking.roc_auc,
        recall_at_alerts=share(float(caught), frauds),
        recall=drawn.tp / max(frauds, 1),
        precision=drawn.tp / (drawn.tp + drawn.fp),
        false_positive_rate=drawn.fp / max(genuine, 1),
    )


def bands(scored: Reviewed) -> list[Band]:
    band, size = band_of(scored.score), len(BAND_EDGES) - 1
    attempts, scores = np.bincount(band, minlength=size), np.bincount(band, scored.score, size)
    frauds = np.bincount(band[scored.is_fraud], minlength=size)
    return [
        Band(BAND_EDGES[at], BAND_EDGES[at + 1], int(count), scores[at] / count, frauds[at] / count)
        for at, count in enumerate(attempts)
        if count
    ]


def band_of(scores: Array) -> Array:
    return sum((scores >= edge for edge in BAND_EDGES[1:-1]), np.zeros(len(scores), np.int8))
