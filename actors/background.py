"""Anonymous load: the rest of the network's traffic, in the same queues but with no money."""

from collections.abc import Iterator

import numpy as np

from ..core.streams import stream
from ..core.units import resolve
from ..core.vocabulary import Channel
from .accounts import Accounts
from .actor import Stage
from .clock import Timetable
from .messages import ANONYMOUS, Payment
from .pos import Pos
from .settings import BackgroundLoad

_BLOCK = 4_096
_AMOUNT_MINOR = 3_000


def add_background(stage: Stage, loads: list[BackgroundLoad], pos: Pos, accounts: Accounts) -> None:
    for number, load in enumerate(loads):
        Timetable(stage.env, _arrivals(stage, number, load, accounts), pos.start)


def _arrivals(
    stage: Stage, number: int, load: BackgroundLoad, accounts: Accounts
) -> Iterator[tuple[float, Payment]]:
    """A Poisson stream at the highest rate, thinned to the rate of each moment."""
    random = stream(stage.seed, "background", number)
    start = now = resolve(load.start, stage.intervals.start)
    end, peak = min(start + load.duration, stage.intervals.end), max(load.rates)
    while peak and now < end:
        times = now + random.exponential(1 / peak, _BLOCK).cumsum()
        rates = np.interp(times, [start, start + load.duration], load.rates)
        now, times = times[-1], times[(random.random(_BLOCK) * peak < rates) & (times < end)]
        ids = random.integers(-(2**62), 0, len(times)).tolist()
        # Borrowing real cards' numbers spreads the load over networks and issuers as cards are.
        cards = random.integers(len(accounts.details), size=len(times)).tolist()
        for time, purchase_id, card in zip(times.tolist(), ids, cards, strict=True):
            payment = Payment(purchase_id, time, ANONYMOUS, ANONYMOUS, _AMOUNT_MINOR, Channel.CHIP)
            payment.details = accounts.details[card]
            yield time, payment
