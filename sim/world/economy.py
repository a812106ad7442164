"""The ties between people and the made-up merchants, which stay the same from day to day."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns
from ...core.units import HOUR
from ..scenario.schema import Scenario
from ..scenario.world import CARDHOLDERS_A_MERCHANT
from .merchants import Directory
from .people import Habits
from .prices import mean_ticket_minor
from .society import MONTH_DAYS, Society
from .spending import shares_by_way
from .weighted import WeightedDraws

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


class Economy(Society):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        population, traffic, rng = scenario.population, scenario.traffic, self.rng
        self.shoppers = WeightedDraws(self.people.activity * self.shops_around)
        shops, towns = self.shops.take(slice(self.made_up)), self.towns_km.shape[1]
        self._tickets = mean_ticket_minor(shops.log_ticket_minor, shops.ticket_spread)

        self._credit_share, self.shares = (
            population.credit_share,
            shares_by_way(traffic.remote_share),
        )
        # Payments a month in person, remotely and by subscription.
        self.monthly = traffic.payments_a_month * population.cardholders * self.shares.sum(axis=1)
        self._directories = local, remote, recurring = [
            Directory(shops, markets, shares)
            for markets, shares in zip((towns, 1, 1), self.shares, strict=True)
        ]
        town, habits = self.people.town, rng("habits")
        self.local = Habits(habits, local, town, count=16, loyalty=0.75)
        self.remote = Habits(habits, remote, np.zeros_like(town), count=8, loyalty=0.6)
        self.subscriptions = self._subscribe(rng("subscriptions"), recurring)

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
        least = a_payment * _ROOM_FOR_PAYMENTS * CARDHOLDERS_A_MERCHANT * self.made_up
        true_minor = np.maximum(self.shops.monthly_volume_minor[: self.made_up], least).astype(
            np.int64
        )
        return true_minor, a_payment * self.monthly.sum()

    def _subscribe(self, rng: np.random.Generator, directory: Directory) -> Subscriptions:
        count = rng.poisson(self.monthly[2])
        who, kind, which = rng.random((3, count))
        card = self.wallets.pick(rng, self.shoppers.pick(who))
        merchant = directory.pick(which, directory.categories(kind))
        # A merchant bills all its subscribers in one run, at its own hour.
        billing_run = rng.uniform(0, 23 * HOUR, self.made_up)[merchant]
        return Subscriptions(
            day=np.sort(rng.integers(MONTH_DAYS, size=count)),
            time_of_day=billing_run + rng.uniform(0, HOUR / 6, count),
            card=card,
            merchant=merchant,
            amount_minor=self.amounts(rng, card, merchant),
        )
