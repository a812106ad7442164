"""Traffic that attacks know only by a sample of its purchases: a log's, or named merchants'."""

from collections.abc import Callable, Sequence

import numpy as np

from ...core.columns import Array
from ...core.units import DAY
from ...core.vocabulary import CARD_PRESENT, BadDetails, Category, Channel
from ...core.world import Population, Purchases
from ...fraud.attacks.market import Visits
from .prices import SMALLEST_AMOUNT_MINOR
from .rhythm import Rhythm
from .spending import IN_PERSON_HOURS, REMOTE_HOURS

_USUAL_REMOTE_SHARE = 0.28  # for which the attacks' weights were set
_VISITS_A_DAY = 2_000


class SampledTraffic:
    def __init__(
        self, sample: Purchases, population: Population, expected: Callable[[float, float], float]
    ) -> None:
        is_remote, self.expected = ~CARD_PRESENT[sample.channel], expected
        self._remote_share = float(is_remote.mean())
        self.in_person, self.remote = (
            SampledMarket(sample.take(rows) if rows.any() else sample, population, remote)
            for remote, rows in ((False, ~is_remote), (True, is_remote))
        )

    def exposure(self, remote: bool) -> float:
        if remote:
            return self._remote_share / _USUAL_REMOTE_SHARE
        return (1 - self._remote_share) / (1 - _USUAL_REMOTE_SHARE)


class SampledMarket:
    """A thief's purchase borrows an amount from the merchant, and the rest from the victim."""

    def __init__(self, sample: Purchases, population: Population, remote: bool) -> None:
        self._sample, self._remote = sample, remote
        self.category, self.issuer = population.merchants.category, population.cards.issuer
        self.is_chain = np.zeros(len(self.category), bool)
        self.moments = Rhythm.of(REMOTE_HOURS if remote else IN_PERSON_HOURS).moments
        self._of_card, self._of_merchant = _rows_of(sample.card), _rows_of(sample.merchant)
        self._dearest_minor = np.zeros(len(self.category))
        np.maximum.at(self._dearest_minor, sample.merchant, sample.amount_minor)

    def visits(self, day: int) -> Visits:
        some = self._sample.take(slice(None, None, len(self._sample) // _VISITS_A_DAY + 1))
        return Visits(day * DAY + some.time % DAY, some.card, some.merchant)

    def cards(self, rng: np.random.Generator, count: int) -> Array:
        return rng.choice(self._sample.card, count)

    def usual_merchants(self, rng: np.random.Generator, card: Array, time: Array) -> Array:
        return self._sample.merchant[self._of_card(rng, card)]

    def merchants(
        self, rng: np.random.Generator, near: Array, time: Array, categories: Sequence[Category]
    ) -> Array:
        visited = self._sample.merchant
        wanted = visited[np.isin(self.category, categories)[visited]]
        return rng.choice(wanted if len(wanted) else visited, len(near))

    def price(self, rng: np.random.Generator, merchant: Array, amount_minor: Array) -> Array:
        """Nobody can spend more in a shop than it ever sells for, so those who would spend less."""
        dearest_minor = self._dearest_minor[merchant]
        within = dearest_minor * rng.uniform(0.4, 1, len(merchant))
        price = np.where(amount_minor > dearest_minor, within, amount_minor)
        return np.maximum(price, SMALLEST_AMOUNT_MINOR).astype(np.int64)

    def pay(
        self,
        rng: np.random.Generator,
        visits: Visits,
        near: Array | None = None,
        channel: Array | Channel | None = None,
    ) -> Purchases:
        """In the channels that the traffic has, whichever the attack would choose."""
        own = self._sample.take(self._of_card(rng, visits.card))
        own.purchase_id = rng.integers(2**40, 2**62, len(visits))
        own.time, own.merchant = visits.time, visits.merchant.astype(own.merchant.dtype)
        amount_minor = self._sample.amount_minor[self._of_merchant(rng, visits.merchant)]
        own.amount_minor, own.flaw[:] = amount_minor.clip(SMALLEST_AMOUNT_MINOR), BadDetails.NONE
        wrong_way = CARD_PRESENT[own.channel] == self._remote
        own.channel[wrong_way] = Channel.ONLINE if self._remote else Channel.CHIP
        return own


def _rows_of(ids: Array) -> Callable[[np.random.Generator, Array], Array]:
    """A function that draws one of the rows that have each of some ids."""
    order = ids.argsort(kind="stable")
    ordered = ids[order]

    def draw(rng: np.random.Generator, wanted: Array) -> Array:
        return order[
            rng.integers(ordered.searchsorted(wanted), ordered.searchsorted(wanted, "right"))
        ]

    return draw
