"""The two ways of shopping, in person and remotely. Each is a `Market` for attacks too."""

from collections.abc import Sequence

import numpy as np

from ...core.columns import Array
from ...core.streams import KeyedDraws, stream
from ...core.units import DAY, MINUTE
from ...core.vocabulary import Category, Channel
from ...core.world import Purchases
from ...fraud.attacks.market import Visits
from .checkout import Checkout
from .economy import Economy
from .prices import as_priced
from .rhythm import Rhythm
from .society import MONTH_DAYS
from .spending import HABITUAL, IN_PERSON_HOURS, REGULAR, REMOTE_HOURS
from .weighted import evenly

# All assumed. An errand is a purchase made soon after another, and a spree is a run of them.
ERRAND_SHARE = 0.15
SPREE_SHARE = 0.04
SPREE_LENGTH = 8
ERRAND_GAP = 12 * MINUTE
SAME_MERCHANT_SHARE = 0.25
BOOKED_DAYS_AHEAD = 60  # the most, for a flight


class Shopping:
    def __init__(self, seed: int, economy: Economy, checkout: Checkout, remote: bool) -> None:
        self.name = "remote" if remote else "in-person"
        self.daily = economy.monthly[int(remote)] / MONTH_DAYS
        self.category, self.is_chain = economy.shops.category, economy.shops.town < 0
        self.issuer = economy.wallets.issuer
        at_tills = Rhythm.leaning(IN_PERSON_HOURS, economy.shares[0])
        self.rhythm = Rhythm.of(REMOTE_HOURS) if remote else at_tills
        self.moments = self.rhythm.moments
        self._seed, self._economy, self._checkout, self._remote = seed, economy, checkout, remote
        self._habits = economy.remote if remote else economy.local
        self._directory, self._loyalties = self._habits.directory, KeyedDraws(seed, "loyalties")
        self._trips_a_day = np.sum(economy.shops_around / economy.people.trip_every_days)

    def visits(self, day: int) -> Visits:
        """Who goes where on an ordinary day."""
        rng = stream(self._seed, "visits", self.name, day)
        trips = (self._for_trips(rng, day, each) for each in (Category.HOTEL, Category.TRAVEL))
        return Visits.concat([self._outings(rng, day), self._regular(rng, day), *trips])

    def cards(self, rng: np.random.Generator, count: int) -> Array:
        return self._economy.wallets.pick(rng, self._economy.shoppers.pick(rng.random(count)))

    def usual_merchants(self, rng: np.random.Generator, card: Array, time: Array) -> Array:
        person = self._economy.wallets.cardholder[card]
        market = self._market_on(person, (time // DAY).astype(int))
        category = self._directory.categories(rng.random(len(card)))
        favourite = self._habits.pick(rng, person, market)
        return np.where(HABITUAL[category], favourite, self._own(rng, person, category, market))

    def merchants(
        self, rng: np.random.Generator, near: Array, time: Array, categories: Sequence[Category]
    ) -> Array:
        market = self._market_on(self._economy.wallets.cardholder[near], (time // DAY).astype(int))
        kind, which = rng.random((2, len(near)))
        category = self._directory.categories(kind, np.isin(list(Category), categories))
        return self._directory.pick(which, category, market)

    def price(self, rng: np.random.Generator, merchant: Array, amount_minor: Array) -> Array:
        return as_priced(rng, self._economy.shops, merchant, amount_minor)

    def pay(
        self,
        rng: np.random.Generator,
        visits: Visits,
        near: Array | None = None,
        channel: Array | Channel | None = None,
    ) -> Purchases:
        if self._remote:
            return self._checkout.remotely(rng, visits, channel)
        return self._checkout.in_person(rng, visits, visits.card if near is None else near)

    def _outings(self, rng: np.random.Generator, day: int) -> Visits:
        economy, usual_days = self._economy, self.rhythm.between(day * DAY, (day + 1) * DAY)
        count = rng.poisson(self.daily * (self._directory.shares @ HABITUAL) * usual_days)
        first = _first_of_outing(rng, count)
        person = economy.shoppers.pick(np.sort(rng.random(count)))[first]  # sorted reads faster
        merchant = self._habits.pick(rng, person, self._market_on(person, day))
        again = np.flatnonzero(rng.random(count, np.float32) < SAME_MERCHANT_SHARE)
        merchant[again] = merchant[first[again]]

        clock = self.rhythm.time_of_day(self.category[merchant], rng.random(count))
        later = np.flatnonzero(first != np.arange(count))
        elapsed = np.zeros(count)
        elapsed[later] = rng.lognormal(np.log(ERRAND_GAP), 1.0, len(later))
        elapsed = elapsed.cumsum()
        clock[later] = (clock[first[later]] + elapsed[later] - elapsed[first[later]]) % DAY
        card = economy.wallets.pick(rng, person)[first]
        return Visits(_on(day, clock), card, merchant.astype(np.intp))

    def _regular(self, rng: np.random.Generator, day: int) -> Visits:
        """Fill-ups and bills. Each person's turn comes round at even gaps."""
        done = [self.rhythm.done_by(each * DAY) for each in (day, day + 1)]
        turns = np.outer(self.daily * self._directory.shares[REGULAR], done).astype(np.uint64)
        turn = np.concatenate([np.arange(*span, dtype=np.uint64) for span in turns])
        category = np.repeat(REGULAR, np.diff(turns).ravel().astype(int))
        start = self._loyalties.each(category, 1 + self._remote)
        person = self._economy.shoppers.pick(evenly(turn, start))
        merchant = self._own(rng, person, category, self._market_on(person, day))
        return self._visit(rng, day, self._economy.wallets.pick(rng, person), merchant)

    def _for_trips(self, rng: np.random.Generator, day: int, category: Category) -> Visits:
        """A hotel is paid on the day of arrival, in the town visited, and a flight weeks before."""
        economy, people, is_hotel = self._economy, self._economy.people, category is Category.HOTEL
        leaves = (
            people.phase_days + day + (0 if is_hotel else people.phase_days % BOOKED_DAYS_AHEAD)
        )
        person = np.flatnonzero((leaves % people.trip_every_days == 0) & economy.shops_around)
        # The two ways of shopping take opposite ends of one draw, so that no trip is booked twice.
        draw = KeyedDraws(self._seed, category.slug, day).each(person)
        chance = self.daily * self._directory.shares[category] / self._trips_a_day
        person = person[(draw if self._remote else 1 - draw) < chance]
        directory, market = self._directory, self._market_on(person, day)
        if is_hotel:
            directory, market = economy.local.directory, economy.town_on(person, day)
        merchant = directory.pick(rng.random(len(person)), np.full(len(person), category), market)
        # Credit cards come later in a wallet, so the last of two picks leans to them.
        card = np.maximum(*(economy.wallets.pick(rng, person) for _ in range(2)))
        return self._visit(rng, day, card, merchant)

    def _own(
        self, rng: np.random.Generator, person: Array, category: Array, market: Array
    ) -> Array:
        """Mostly each person's own merchant of that kind."""
        loyal, other = rng.random((2, len(person)))
        own = self._loyalties.each(person.astype(np.int64) * len(Category) + category)
        which = np.where(loyal < self._habits.loyalty, own, other)
        return self._directory.pick(which, category, market)

    def _visit(self, rng: np.random.Generator, day: int, card: Array, merchant: Array) -> Visits:
        clock = self.rhythm.time_of_day(self.category[merchant], rng.random(len(card)))
        return Visits(_on(day, clock), card, merchant)

    def _market_on(self, person: Array, day: Array | int) -> Array:
        return np.zeros(len(person), int) if self._remote else self._economy.town_on(person, day)


def _on(day: int, clock: Array) -> Array:
    return np.minimum(day * DAY + clock, np.nextafter((day + 1) * DAY, -np.inf))


def _first_of_outing(rng: np.random.Generator, count: int) -> Array:
    """For each purchase, the position of the one that began its outing."""
    spree = np.repeat(rng.random(count // SPREE_LENGTH + 1) < SPREE_SHARE, SPREE_LENGTH)[:count]
    follows = rng.random(count, np.float32) < np.where(spree, 0.8, ERRAND_SHARE)
    return np.maximum.accumulate(np.arange(count) * ~follows)
