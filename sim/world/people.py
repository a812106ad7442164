"""Cardholders: their means and their habits. Every figure here is assumed."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns
from ...core.orders import HOME
from ...fraud.attacks.market import foreign_country
from .merchants import Directory
from .spending import HABITUAL

MEDIAN_INCOME_MINOR = 7_500_000
INCOME_SPREAD = 0.75
HOME_RADIUS_KM = 8.0
# Log payments and log amounts rise by this much with a standard deviation of income.
ACTIVITY_BY_INCOME = 0.2
TICKET_BY_INCOME = 0.15
STANDING_BY_INCOME = 0.6  # their correlation

# Credit scores by standard deviations from the middle: most are high, with a long tail below.
_SCORES = ([-3.5, -2, -1, 0, 1, 2, 3], [350, 530, 630, 730, 795, 830, 850])


@dataclass
class People(Columns):
    """Cardholders, in order of town."""

    town: Array
    country: Array  # of their bank. Visitors and newcomers keep the cards that they came with
    home_x_km: Array
    home_y_km: Array
    income_minor: Array
    credit_score: Array
    standing: Array  # how a lender sees score and income together, as a standard normal
    activity: Array  # how often they pay, against an average of 1
    log_ticket: Array  # how much more than others they spend each time
    taps: Array  # the chance that they tap where they could insert the card
    # Trips and new devices come round on cycles of their own, counted from `phase_days`.
    phase_days: Array
    trip_every_days: Array
    trip_days: Array
    device_days: Array

    def from_home_km(self, person: Array, x_km: Array, y_km: Array) -> Array:
        return np.sqrt((x_km - self.home_x_km[person]) ** 2 + (y_km - self.home_y_km[person]) ** 2)


def draw_people(rng: np.random.Generator, count: int, towns_km: Array, foreign: float) -> People:
    town = (np.arange(count) * towns_km.shape[1] // count).astype(np.int32)
    home_x_km, home_y_km = rng.normal(towns_km[:, town], HOME_RADIUS_KM)
    income, conduct = rng.standard_normal((2, count))
    standing = STANDING_BY_INCOME * income + np.sqrt(1 - STANDING_BY_INCOME**2) * conduct
    activity = rng.lognormal(ACTIVITY_BY_INCOME * income, 0.5)
    activity /= activity.mean()
    log_ticket = TICKET_BY_INCOME * income
    origin = rng.random(count)
    return People(
        town=town,
        country=np.where(origin < foreign, foreign_country(rng.random(count)), HOME).astype(
            np.int8
        ),
        home_x_km=home_x_km,
        home_y_km=home_y_km,
        income_minor=(MEDIAN_INCOME_MINOR * np.exp(INCOME_SPREAD * income)).astype(np.int64),
        credit_score=np.interp(0.35 * income + 0.94 * conduct, *_SCORES).astype(np.int16),
        standing=standing,
        activity=activity,
        log_ticket=log_ticket - np.log(np.average(np.exp(log_ticket), weights=activity)),
        taps=rng.beta(0.6, 0.6, count),
        phase_days=rng.integers(100_000, size=count, dtype=np.int32),
        trip_every_days=rng.lognormal(np.log(130) - 0.3 * income, 0.6).clip(14).astype(np.int32),
        trip_days=rng.integers(2, 9, count, dtype=np.int32),
        device_days=rng.integers(150, 900, count, dtype=np.int32),
    )


class Habits:
    """Where each cardholder shops out of habit: mostly at their favourites, sometimes anywhere."""

    def __init__(
        self,
        rng: np.random.Generator,
        directory: Directory,
        home: Array,
        count: int,
        loyalty: float,
    ) -> None:
        self.directory, self.loyalty, self._home = directory, loyalty, home
        self._favourites = np.array([self._any(rng, home) for _ in range(count)], np.int32).T.copy()

    def pick(self, rng: np.random.Generator, person: Array, market: Array) -> Array:
        """A merchant for each person, who is in `market` today."""
        count = self._favourites.shape[1]
        uniform, loyal = rng.random((2, len(person)))
        merchant = self._favourites.take(person * count + (uniform * uniform * count).astype(int))
        exploring = np.flatnonzero((loyal >= self.loyalty) | (market != self._home[person]))
        merchant[exploring] = self._any(rng, market[exploring])
        return merchant

    def expect(self, by_merchant: Array) -> Array:
        """Each person's average of a figure, over all that they buy in this way."""
        count, directory = self._favourites.shape[1], self.directory
        chances = np.diff(np.sqrt(np.arange(count + 1) / count))  # of a squared uniform
        loyal = self.loyalty * (directory.shares @ HABITUAL)
        favourites, average = (
            by_merchant[self._favourites] @ chances,
            by_merchant @ directory.chances,
        )
        return np.maximum(average + loyal * (favourites - favourites.mean()), 0)

    def _any(self, rng: np.random.Generator, market: Array) -> Array:
        kind, which = rng.random((2, len(market)))
        return self.directory.pick(which, self.directory.categories(kind, HABITUAL), market)
