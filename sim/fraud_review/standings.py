"""How well the models rank attempts: against each other, against the truth, and over time."""

from dataclasses import dataclass
from math import ceil

import numpy as np
import pyarrow.parquet as pq

from ...core.columns import Array
from ...core.units import DAY, HOUR, MINUTE
from ...fraud.metrics import Confusion, Ranking, share, stability_index
from ..results import Run
from .attempts import Attempts, Scored

ALERT_SHARE = 0.005  # the same workload for every model on the leaderboard
BAND_EDGES = [0, 0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 0.7, 1]
CURVE_POINTS = 120
MOST_PERIODS = 18
_LENGTHS = [MINUTE, 10 * MINUTE, HOUR, 4 * HOUR, *(DAY * n for n in (1, 3, 7, 14, 30, 91, 365))]


@dataclass
class Standing:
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


@dataclass
class Period:
    start: float
    count: Confusion
    average_precision: float | None
    mean_score: float | None
    stability_index: float | None  # of its scores, against the first period's


def leaderboard(run: Run, attempts: Attempts, scored: Scored) -> list[Standing]:
    labels, live = {m["name"]: m["label"] for m in run.models["models"]}, run.models["live"]
    challengers = [name for name in labels if name != live]
    rankings = {live: Ranking.of(scored.is_fraud, scored.score)}
    with run.open("scores") as file:
        has_scores = pq.read_metadata(file).num_rows > 0  # an empty file names no challengers
    if challengers and has_scores:
        table = run.arrow("scores", ["payment_id", *challengers])
        frauds = attempts.payment_id[attempts.is_fraud]
        is_fraud = np.isin(table["payment_id"].to_numpy(), frauds, kind="table")
        rankings |= {name: Ranking.of(is_fraud, table[name].to_numpy()) for name in challengers}
    standings = [
        _standing(name, labels[name], name == live, ranking)
        for name, ranking in rankings.items()
        if len(ranking)
    ]
    return sorted(standings, key=lambda standing: -(standing.average_precision or 0))


def _standing(name: str, label: str, is_live: bool, ranking: Ranking) -> Standing:
    flagged, frauds, genuine = ranking.tp + ranking.fp, int(ranking.tp[-1]), int(ranking.fp[-1])
    caught = np.interp(ALERT_SHARE * flagged[-1], np.append(0, flagged), np.append(0, ranking.tp))
    drawn = ranking.take(np.unique(np.linspace(0, len(ranking) - 1, CURVE_POINTS).astype(int)))
    return Standing(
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


def bands(scored: Scored) -> list[Band]:
    band, size = _band_of(scored.score), len(BAND_EDGES) - 1
    attempts, scores = np.bincount(band, minlength=size), np.bincount(band, scored.score, size)
    frauds = np.bincount(band[scored.is_fraud], minlength=size)
    return [
        Band(BAND_EDGES[at], BAND_EDGES[at + 1], int(count), scores[at] / count, frauds[at] / count)
        for at, count in enumerate(attempts)
        if count
    ]


def _band_of(scores: Array) -> Array:
    return sum((scores >= edge for edge in BAND_EDGES[1:-1]), np.zeros(len(scores), np.int8))


def periods(scored: Scored, start: float, duration: float) -> list[Period]:
    length = next(length for length in _LENGTHS if duration / length <= MOST_PERIODS)
    starts = start + length * np.arange(ceil(duration / length))
    # Rows are in order of id, which is the order in which attempts began.
    edges = [0, *scored.time.searchsorted(starts[1:].astype(np.uint32)), len(scored)]
    parts = [scored.take(slice(edges[at], edges[at + 1])) for at in range(len(starts))]
    histograms = [np.bincount(_band_of(part.score), minlength=len(BAND_EDGES)) for part in parts]
    return [
        Period(
            float(begins),
            Confusion.of(part.is_fraud, part.is_flagged),
            Ranking.of(part.is_fraud, part.score).average_precision,
            share(float(part.score.sum(dtype=float)), len(part)),
            stability_index(histograms[0], histogram),
        )
        for begins, part, histogram in zip(starts, parts, histograms, strict=True)
    ]
