"""People, merchants and the ties between them: all that stays the same from day to day."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...core.columns import Array, Columns
from ...core.streams import stream
from ...core.units import HOUR
from ...core.vocabulary import Category
from ..scenario.world import PopulationSettings, TrafficSettings
from .merchants import custom, draw_shops, draw_towns
from .people import UsualMerchants, draw_people
from .spending import shares_by_way
from .wallets import Wallets
from .weighted import WeightedDraws

MONTH_DAYS = 30
SMALLEST_AMOUNT_MINOR = 50


@dataclass
class Subscriptions(Columns):
    """Monthly charges, in order of the day on which they fall."""

    day: Array  # due when the day since 1970 leaves this remainder in a month
    time_of_day: Array
    card: Array
    merchant: Array
    amount_minor: Array


class Economy:
    def __init__(self, seed: int, population: PopulationSettings, traffic: TrafficSettings) -> None:
        rng = partial(stream, seed, "society")  # another name would give a seed other people
        self.towns_km = draw_towns(rng("towns"), population.merchants)
        self.shops = draw_shops(
            rng("shops"), population.merchants, self.towns_km, population.uses_3ds
        )
        self.people = draw_people(rng("people"), population.cardholders, self.towns_km)
        self.wallets = Wallets(rng("wallets"), self.people, population)
        self.shoppers = WeightedDraws(self.people.activity)

        self.shares = shares_by_way(traffic.remote_share)
        payments = traffic.payments_a_month * population.cardholders
        # Payments a month in person, remotely and by subscription.
        self.monthly = payments * self.shares.sum(axis=1)
        country = np.zeros(population.merchants, int)
        self._markets = [
            custom(self.shops, market, shares, payments)
            for market, shares in zip((self.shops.town, country, country), self.shares, strict=True)
        ]
        local, remote, recurring = self._markets
        town, habits = self.people.town, rng("habits")
        self.local = UsualMerchants(habits, local, town, count=16, loyalty=0.75)
        self.remote = UsualMerchants(habits, remote, np.zeros_like(town), count=8, loyalty=0.6)
        self.subscriptions = self._subscribe(rng("subscriptions"), recurring)

    def town_on(self, person: Array, day: Array | int) -> Array:
        """Where each person is on a day: at home, or on a trip."""
        people = self.people
        trip, into = np.divmod(people.phase_days[person] + day, people.trip_every_days[person])
        away, town = np.flatnonzero(into < people.trip_days[person]), people.town[person]
        towns = self.towns_km.shape[1]
        town[away] = (town[away] + 1 + trip[away] * 7_919 % max(1, towns - 1)) % towns
        return town

    def amounts(self, rng: np.random.Generator, person: Array, merchant: Array) -> Array:
        """What each person spends on one visit."""
        normal = rng.standard_normal(len(person))
        normal = np.minimum(normal, 6.4 - normal)  # folds back the tail that nobody puts on a card
        typical = self.shops.log_ticket_minor[merchant] + self.people.log_ticket[person]
        amount_minor = np.exp(typical + normal * self.shops.ticket_spread[merchant])
        return self.price(rng, merchant, amount_minor)

    def price(self, rng: np.random.Generator, merchant: Array, amount_minor: Array) -> Array:
        """Amounts as tills show them: apps end in 99 cents, gifts and a few others are round."""
        category = self.shops.category[merchant]
        price = np.maximum(amount_minor, SMALLEST_AMOUNT_MINOR).astype(np.int64)
        digital = category == Category.DIGITAL
        rounded = digital | (category == Category.CHARITY) | (rng.random(len(price)) < 0.1)
        rows = np.flatnonzero(rounded)
        price[rows] = (price[rows] + 50) // 100 * 100 - digital[rows]
        return price

    def monthly_minor_by_card(self) -> Array:
        """What each card is expected to spend in a month."""
        ticket, people, wallets = self.shops.mean_ticket_minor(), self.people, self.wallets
        in_person, remote, _ = self.monthly
        spent = in_person * self.local.expect(ticket) + remote * self.remote.expect(ticket)
        spent *= self.shoppers.chances * np.exp(people.log_ticket)
        due = self.subscriptions
        bills = np.bincount(due.card, due.amount_minor, len(wallets.use))
        return spent[wallets.cardholder] * wallets.use + bills

    def monthly_minor_by_merchant(self) -> Array:
        """What the cardholders are expected to bring each merchant in a month."""
        payments = sum(
            count * market.chances / market.chances.sum()
            for count, market in zip(self.monthly, self._markets, strict=True)
        )
        return payments * self.shops.mean_ticket_minor()

    def _subscribe(self, rng: np.random.Generator, market: WeightedDraws) -> Subscriptions:
        count = rng.poisson(self.monthly[2])
        person, merchant = self.shoppers.pick(rng.random(count)), market.pick(rng.random(count))
        # A merchant bills all its subscribers in one run, at its own hour.
        billing_run = rng.uniform(0, 23 * HOUR, len(self.shops))[merchant]
        return Subscriptions(
            day=np.sort(rng.integers(MONTH_DAYS, size=count)),
            time_of_day=billing_run + rng.uniform(0, HOUR / 6, count),
            card=self.wallets.pick(rng, person),
            merchant=merchant,
            amount_minor=self.amounts(rng, person, merchant),
        )
