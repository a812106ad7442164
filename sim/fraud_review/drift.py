"""How the deciding model fared from one part of the run to the next."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from ...core.columns import Array
from ...core.units import DAY, HOUR, MINUTE
from ...fraud.metrics import Confusion, Ranking, share, stability_by_chance, stability_index
from .attempts import Scored
from .standings import BAND_EDGES, band_of

MOST_PERIODS = 18
_LENGTHS = [MINUTE, 10 * MINUTE, HOUR, 4 * HOUR, *(DAY * n for n in (1, 3, 7, 14, 30, 91, 365))]


@dataclass
class DriftPeriod:
    start: float
    count: Confusion
    average_precision: float | None
    mean_score: float | None
    stability_index: float | None  # of its scores, against the first period's
    drift: float  # the part of that index which chance cannot explain


def periods(scored: Scored, start: float, duration: float) -> list[DriftPeriod]:
    length = next(length for length in _LENGTHS if duration / length <= MOST_PERIODS)
    starts = start + length * np.arange(ceil(duration / length))
    # Rows are in order of id, which is the order in which attempts began.
    edges = [0, *scored.time.searchsorted(starts[1:].astype(np.uint32)), len(scored)]
    parts = [scored.take(slice(edges[at], edges[at + 1])) for at in range(len(starts))]
    histograms = [np.bincount(band_of(part.score), minlength=len(BAND_EDGES)) for part in parts]
    # Scores follow the clock, so only whole days can be compared.
    is_whole_days = np.minimum(length, start + duration - starts) % DAY == 0
    return [
        DriftPeriod(
            float(begins),
            Confusion.of(part.is_fraud, part.is_flagged),
            Ranking.of(part.is_fraud, part.score).average_precision,
            share(float(part.score.sum(dtype=float)), len(part)),
            stability_index(histograms[0], histogram),
            _drift(histograms[0], histogram, len(starts)) if is_whole else 0,
        )
        for begins, part, histogram, is_whole in zip(
            starts, parts, histograms, is_whole_days, strict=True
        )
    ]


def _drift(first: Array, later: Array, comparisons: int) -> float:
    index = stability_index(first, later) or 0
    return max(0, index - stability_by_chance(first, later, comparisons))
