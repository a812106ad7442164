"""Anonymous load: the rest of the network's traffic, in the same queues but with no money."""

from collections.abc import Iterator
from math import nan

import numpy as np

from ...core.streams import stream
from ...core.units import resolve
from ...core.vocabulary import Category, Channel
from ..actor import Context
from ..back_office.card_file import CardFile
from ..engine.clock import Timetable
from ..messages.payment import ANONYMOUS, Payment
from ..pos import Pos
from ..settings import BackgroundLoad

_BLOCK = 4_096
_SALE = Category.RETAIL, 3_000, Channel.CHIP, -1, nan


def add_background(
    context: Context, loads: list[BackgroundLoad], pos: Pos, cards: CardFile
) -> None:
    for number, load in enumerate(loads):
        Timetable(context.agenda.env, _arrivals(context, number, load, cards), pos.start)


def _arrivals(
    context: Context, number: int, load: BackgroundLoad, cards: CardFile
) -> Iterator[tuple[float, Payment]]:
    """A Poisson stream at the highest rate, thinned to the rate of each moment."""
    random = stream(context.seed, "background", number)
    start = now = resolve(load.start, context.intervals.start)
    end, peak = min(start + load.duration, context.intervals.end), max(load.rates)
    while peak and now < end:
        times = now + random.exponential(1 / peak, _BLOCK).cumsum()
        rates = np.interp(times, [start, start + load.duration], load.rates)
        now, times = times[-1], times[(random.random(_BLOCK) * peak < rates) & (times < end)]
        ids = random.integers(-(2**62), 0, len(times)).tolist()
        # Borrowing real cards' numbers spreads the load over networks and issuers as cards are.
        shown = random.integers(len(cards.details), size=len(times)).tolist()
        for time, purchase_id, card in zip(times.tolist(), ids, shown, strict=True):
            yield (
                time,
                Payment(purchase_id, time, ANONYMOUS, ANONYMOUS, *_SALE, cards.details[card]),
            )
