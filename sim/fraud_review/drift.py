"""How the deciding model fared from one part of the run to the next."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from ...core.columns import Array
from ...core.units import DAY, HOUR, MINUTE
from ...fraud.metrics import Confusion, Ranking, share, stability_by_chance, stability_index
from .attempts import Reviewed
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


def periods(scored: Reviewed, start: float, duration: float) -> list[DriftPeriod]:
    length = next(length for length in _LENGTHS if duration / length <= MOST_PERIODS)
    starts = start + length * np.arange(ceil(duration / length))
    # Rows are in order of id, which is the order in which attempts began.
    edges = [0, *scored.time.searchsorted(starts[1:].astype(np.uint32)), len(scored)]
    parts = [scored.take(slice(*ends)) for ends in pairwise(edges)]
    first = _histogram(parts[0])

    def period(begins: float, part: Reviewed) -> DriftPeriod:
        histogram = _histogram(part)
        index = stability_index(first, histogram)
        drift = max(0, (index or 0) - stability_by_chance(first, histogram, len(parts)))
        # Scores follow the clock, so only whole days can be compared.
        is_whole_days = min(length, start + duration - begins) % DAY == 0
        return DriftPeriod(
            begins,
            Confusion.of(part.is_fraud, part.is_flagged),
            Ranking.of(part.is_fraud, part.score).average_precision,
            share(float(part.score.sum(dtype=float)), len(part)),
            index,
            drift if is_whole_days else 0,
        )

    return list(map(period, starts.tolist(), parts))


def _histogram(scored: Reviewed) -> Array:
    return np.bincount(band_of(scored.score), minlength=len(BAND_EDGES))
