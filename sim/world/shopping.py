"""The two ways of shopping, in person and remotely. Each is a `Market` for attacks too."""

from collections.abc import Sequence

import numpy as np

from ...core.columns import Array
from ...core.streams import stream
from ...core.units import DAY, MINUTE
from ...core.vocabulary import Category
from ...core.world import Purchases
from ...fraud.attacks.market import Visits
from .checkout import Checkout
from .economy import MONTH_DAYS, Economy
from .rhythm import Rhythm
from .spending import IN_PERSON_HOURS, REMOTE_HOURS
from .weighted import WeightedDraws

# All assumed. An errand is a purchase made soon after another, and a spree is a run of them.
ERRAND_SHARE = 0.13
SPREE_SHARE = 0.04
SPREE_LENGTH = 8
ERRAND_GAP = 12 * MINUTE
SAME_MERCHANT_SHARE = 0.25


class Shopping:
    def __init__(self, seed: int, economy: Economy, checkout: Checkout, remote: bool) -> None:
        self.name = "remote" if remote else "in-person"
        self.daily = economy.monthly[int(remote)] / MONTH_DAYS
        self.category = economy.shops.category
        self.issuer = economy.wallets.issuer
        self.price = economy.price
        hours = REMOTE_HOURS if remote else IN_PERSON_HOURS
        self.rhythm = Rhythm(hours, economy.shares[int(remote)], contrast=0.0 if remote else 1.0)
        self.moments = self.rhythm.moments
        self._seed, self._economy, self._checkout, self._remote = seed, economy, checkout, remote
        self._usual = economy.remote if remote else economy.local

    def visits(self, day: int) -> Visits:
        """Who goes where on an ordinary day."""
        rng, economy = stream(self._seed, "visits", self.name, day), self._economy
        count = rng.poisson(self.daily * self.rhythm.between(day * DAY, (day + 1) * DAY))
        first = _first_of_outing(rng, count)
        person = economy.shoppers.pick(np.sort(rng.random(count)))[first]  # sorted reads faster
        merchant = self._usual.pick(rng, person, self._market_on(person, day))
        again = np.flatnonzero(rng.random(count, np.float32) < SAME_MERCHANT_SHARE)
        merchant[again] = merchant[first[again]]

        clock = self.rhythm.time_of_day(self.category[merchant], rng.random(count))
        later = np.flatnonzero(first != np.arange(count))
        elapsed = np.zeros(count)
        elapsed[later] = rng.lognormal(np.log(ERRAND_GAP), 1.0, len(later))
        elapsed = elapsed.cumsum()
        clock[later] = (clock[first[later]] + elapsed[later] - elapsed[first[later]]) % DAY
        time = np.minimum(day * DAY + clock, np.nextafter((day + 1) * DAY, -np.inf))
        return Visits(time, economy.wallets.pick(rng, person)[first], merchant.astype(np.intp))

    def cards(self, rng: np.random.Generator, count: int) -> Array:
        return self._economy.wallets.pick(rng, self._economy.shoppers.pick(rng.random(count)))

    def usual_merchants(self, rng: np.random.Generator, card: Array, time: Array) -> Array:
        person = self._economy.wallets.cardholder[card]
        return self._usual.pick(rng, person, self._market_on(person, (time // DAY).astype(int)))

    def merchants(
        self, rng: np.random.Generator, near: Array, time: Array, categories: Sequence[Category]
    ) -> Array:
        person = self._economy.wallets.cardholder[near]
        wanted = np.isin(self.category, categories or list(Category))
        # A trace of weight on the others, for a town that has none of these categories.
        weights = self._usual.market.chances * (wanted + 1e-12)
        draws = WeightedDraws(weights, None if self._remote else self._economy.shops.town)
        market = self._market_on(person, (time // DAY).astype(int))
        return draws.pick(rng.random(len(near)), market)

    def pay(self, rng: np.random.Generator, visits: Visits, phone: bool = False) -> Purchases:
        if self._remote:
            return self._checkout.remotely(rng, visits, phone)
        return self._checkout.in_person(rng, visits)

    def _market_on(self, person: Array, day: Array | int) -> Array:
        return np.zeros(len(person), int) if self._remote else self._economy.town_on(person, day)


def _first_of_outing(rng: np.random.Generator, count: int) -> Array:
    """For each purchase, the position of the one that began its outing."""
    spree = np.repeat(rng.random(count // SPREE_LENGTH + 1) < SPREE_SHARE, SPREE_LENGTH)[:count]
    follows = rng.random(count, np.float32) < np.where(spree, 0.8, ERRAND_SHARE)
    return np.maximum.accumulate(np.arange(count) * ~follows)
