"""When cards expire, go missing or are closed. All but the yearly rate is assumed."""

from math import ceil

import numpy as np

from ...core.columns import Array
from ...core.streams import KeyedDraws
from ...core.units import DAY, YEAR
from ...core.vocabulary import CardChange
from ...core.world import NEVER_EXPIRES, CardChanges

OLDEST_DETAILS = YEAR  # no stored or stolen details are older
_KINDS = np.cumsum([0.76, 0.11])  # renewed, lost, and the rest closed
# A renewed card is taken into use up to this long before the old one expires, or by some after.
EARLY, LATE, LATE_SHARE = 45 * DAY, 20 * DAY, 0.15


def draw_turnover(
    seed: int, cards: int, turnover: float, start: float, end: float
) -> tuple[Array, CardChanges]:
    """Each card's first expiry date, and its changes. One falls due every 1 / `turnover` years."""
    life, since = YEAR / max(turnover, 1e-9), start - OLDEST_DETAILS
    draws, card = KeyedDraws(seed, "card turnover"), np.arange(cards)[:, None]
    phase = draws.each(card) * life
    cycle = np.ceil((since - phase) / life) + np.arange(ceil((end + EARLY - since) / life) + 1)
    due, key = np.minimum(phase + cycle * life, NEVER_EXPIRES), card << 16 | cycle.astype(int)
    kind, pace = _KINDS.searchsorted(draws.each(key, 1)), draws.each(key, 2)

    is_renewal = kind == CardChange.RENEWED
    expires = _end_of_month(due + ~is_renewal * YEAR)
    lateness = np.interp(pace, [0, 1 - LATE_SHARE, 1], [-EARLY, 0, LATE])
    time = np.where(is_renewal, expires + lateness, due)
    changed, nth = np.nonzero(time[:, :-1] < end)
    changes = CardChanges(
        time[changed, nth], changed, kind[changed, nth], expires[changed, nth + 1]
    )
    return expires[:, 0], changes.take(changes.time.argsort())


def _end_of_month(time: Array) -> Array:
    next_month = time.astype("datetime64[s]").astype("datetime64[M]") + 1
    return next_month.astype("datetime64[s]").astype(float) - 1
