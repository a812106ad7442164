"""People, merchants and the ties between them: all that stays the same from day to day."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ...core.columns import Array, Columns
from ...core.streams import stream
from ...core.units import HOUR
from ..scenario.world import CARDHOLDERS_A_MERCHANT, PopulationSettings, TrafficSettings
from .merchants import Directory, draw_shops, draw_towns
from .people import Habits, draw_people
from .prices import draw_amounts, mean_ticket_minor
from .spending import shares_by_way
from .wallets import Wallets
from .weighted import WeightedDraws

MONTH_DAYS = 30
# Whatever it drew, a merchant's true volume has room for this many payments a cardholder.
_ROOM_FOR_PAYMENTS = 45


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
        rng, merchants = partial(stream, seed, "society"), population.merchant_count
        self.towns_km = draw_towns(rng("towns"), merchants)
        towns = self.towns_km.shape[1]
        self.shops = draw_shops(rng("shops"), merchants, towns, population.uses_3ds)
        self.people = draw_people(
            rng("people"), population.cardholders, self.towns_km, population.foreign_cards
        )
        self.wallets = Wallets(rng("wallets"), self.people, population)
        self.shoppers = WeightedDraws(self.people.activity)

        self._credit_share, self.shares = (
            population.credit_share,
            shares_by_way(traffic.remote_share),
        )
        # Payments a month in person, remotely and by subscription.
        self.monthly = traffic.payments_a_month * population.cardholders * self.shares.sum(axis=1)
        self._directories = local, remote, recurring = [
            Directory(self.shops, markets, shares)
            for markets, shares in zip((towns, 1, 1), self.shares, strict=True)
        ]
        town, habits = self.people.town, rng("habits")
        self.local = Habits(habits, local, town, count=16, loyalty=0.75)
        self.remote = Habits(habits, remote, np.zeros_like(town), count=8, loyalty=0.6)
        self.subscriptions = self._subscribe(rng("subscriptions"), recurring)

    def town_on(self, person: Array, day: Array | int) -> Array:
        """Where each person is on a day: at home, or on a trip."""
        people = self.people
        trip, into = np.divmod(people.phase_days[person] + day, people.trip_every_days[person])
        away, town = np.flatnonzero(into < people.trip_days[person]), people.town[person]
        towns = self.towns_km.shape[1]
        town[away] = (town[away] + 1 + trip[away] * 7_919 % max(1, towns - 1)) % towns
        return town

    def amounts(self, rng: np.random.Generator, card: Array, merchant: Array) -> Array:
        """What is spent on each card in one visit."""
        log_ticket = self.people.log_ticket[self.wallets.cardholder[card]]
        return draw_amounts(rng, self.shops, merchant, log_ticket, self.wallets.is_credit[card])

    def monthly_minor_by_card(self) -> Array:
        """What each card is expected to spend in a month."""
        wallets, due, (in_person, remote, _) = self.wallets, self.subscriptions, self.monthly
        spent = np.array(
            [
                in_person * self.local.expect(t) + remote * self.remote.expect(t)
                for t in self._tickets
            ]
        )
        spent *= self.shoppers.chances * np.exp(self.people.log_ticket)
        bills = np.bincount(due.card, due.amount_minor, len(wallets.use))
        return spent[wallets.is_credit.view(np.int8), wallets.cardholder] * wallets.use + bills

    def merchant_volumes_minor(self) -> tuple[Array, Array]:
        """Each merchant's true sales in a month, and those expected of the cardholders."""
        chances = self.shares.sum(axis=1) @ [each.chances for each in self._directories]
        a_payment = chances * ([1 - self._credit_share, self._credit_share] @ self._tickets)
        least = a_payment * _ROOM_FOR_PAYMENTS * CARDHOLDERS_A_MERCHANT * len(self.shops)
        true_minor = np.maximum(self.shops.monthly_volume_minor, least).astype(np.int64)
        return true_minor, a_payment * self.monthly.sum()

    @cached_property
    def _tickets(self) -> Array:
        return mean_ticket_minor(self.shops.log_ticket_minor, self.shops.ticket_spread)

    def _subscribe(self, rng: np.random.Generator, directory: Directory) -> Subscriptions:
        count = rng.poisson(self.monthly[2])
        who, kind, which = rng.random((3, count))
        card = self.wallets.pick(rng, self.shoppers.pick(who))
        merchant = directory.pick(which, directory.categories(kind))
        # A merchant bills all its subscribers in one run, at its own hour.
        billing_run = rng.uniform(0, 23 * HOUR, len(self.shops))[merchant]
        return Subscriptions(
            day=np.sort(rng.integers(MONTH_DAYS, size=count)),
            time_of_day=billing_run + rng.uniform(0, HOUR / 6, count),
            card=card,
            merchant=merchant,
            amount_minor=self.amounts(rng, card, merchant),
        )
