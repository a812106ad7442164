"""What the network knows so far. Fraud reports come in a nightly file, as in the real system."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.columns import Array
from ...core.vocabulary import BadDetails
from ...core.world import Purchases
from .catalogue import ATTEMPT
from .profiles import Profiles

NO_ATTEMPTS = np.zeros(0, ATTEMPT)


class News(NamedTuple):
    """The payment ids that a day has brought word of."""

    reported: Array
    declined: Array


class History:
    """The profiles, and the attempts that still await a verdict.

    An attempt is fraud on the night after its report, and trusted once it is `maturity` seconds
    old with none. One that was declined and never reported gets no verdict at all.
    """

    def __init__(
        self, cards: int, categories: Array, maturity: float, first_id: int = -(2**61)
    ) -> None:
        """`categories` are the merchants'. Replayed attempts count up from `first_id`, clear of a
        run's own payment ids."""
        self._sizes = cards, len(categories), cards // 2
        self.profiles, self.categories = Profiles(*self._sizes), categories
        self._maturity = maturity
        self._today: list[Array] = []
        self._waiting: deque[tuple[float, Array, Array]] = deque()  # night, ids, attempts
        self._declined: list[int] = []
        self._reports: list[tuple[float, int]] = []
        self._next_replayed_id = first_id

    def forget(self) -> None:
        """Begin the profiles again. Reports that are on their way still arrive."""
        self.profiles = Profiles(*self._sizes)
        self._waiting.clear()

    def replay(self, purchases: Purchases) -> tuple[Array, Array]:
        """Undefended traffic as attempts and features. Its reports are filed to arrive when due."""
        attempts = np.zeros(len(purchases), ATTEMPT)
        attempts["payment_id"] = self._next_replayed_id + np.arange(len(purchases))
        self._next_replayed_id += len(purchases)
        for name in "time", "card", "merchant", "channel", "device", "distance_km":
            attempts[name] = getattr(purchases, name)
        attempts["amount"] = purchases.amount_minor / 100
        attempts["category"] = self.categories[purchases.merchant]
        attempts["is_declined"] = purchases.flaw != BadDetails.NONE
        reported = np.flatnonzero(np.isfinite(purchases.report_time))
        times = np.maximum(purchases.report_time[reported], purchases.time[reported])
        self._reports += zip(times.tolist(), attempts["payment_id"][reported].tolist(), strict=True)
        self.remember(attempts)
        return attempts, self.profiles.replay(attempts, NO_ATTEMPTS, np.zeros(0))

    def remember(self, attempts: Array) -> None:
        """Keep attempts that the profiles have already seen, until their verdicts."""
        self._today.append(attempts)

    def note_decline(self, payment_id: int) -> None:
        self._declined.append(payment_id)

    def report(self, time: float, payment_ids: list[int]) -> None:
        self._reports += ((time, payment_id) for payment_id in payment_ids)

    def close_day(self, now: float) -> News:
        """Pass tonight's verdicts to the profiles."""
        declined, self._declined = np.array(self._declined, np.int64), []
        if self._today:
            attempts = self._today[0] if len(self._today) == 1 else np.concatenate(self._today)
            ids = attempts["payment_id"].copy()
            attempts["is_declined"][find(ids, declined)] = True
            self._waiting.append((now, ids, attempts))
            self._today = []
        reported = np.array([each for time, each in self._reports if time <= now], np.int64)
        self._reports = [report for report in self._reports if report[0] > now]
        for verdicts in self._verdicts(reported, now):
            self.profiles.replay(NO_ATTEMPTS, verdicts, np.full(len(verdicts), now))
        return News(reported, declined)

    def _verdicts(self, reported: Array, now: float) -> Iterator[Array]:
        for _, ids, attempts in self._waiting:
            rows = find(ids, reported)
            if len(rows := rows[~attempts["is_reported"][rows]]):
                attempts["is_reported"][rows] = True
                yield attempts[rows]
        while self._waiting and self._waiting[0][0] + self._maturity <= now:
            _, _, attempts = self._waiting.popleft()
            is_trusted = ~(attempts["is_reported"] | attempts["is_declined"])
            yield attempts.take(np.flatnonzero(is_trusted))


def find(ids: Array, wanted: Array) -> Array:
    """The rows of `ids` that hold one of a few wanted ids."""
    if len(wanted) and len(ids):
        wanted = wanted[(wanted >= ids.min()) & (wanted <= ids.max())]
    return np.flatnonzero(np.isin(ids, wanted)) if len(wanted) else np.zeros(0, int)
