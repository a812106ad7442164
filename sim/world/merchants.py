"""Towns and their merchants: what each sells, how big it is and how much custom it draws.

Small shops, mid-sized firms and national chains each take a set share of every category, so the
number of cardholders never changes who gets the sales.
"""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns
from ...core.vocabulary import Category, Term
from .spending import PRICE_RISE_SINCE_2019, SPENDING
from .weighted import WeightedDraws


class Size(Term):
    SMALL = 0
    MID = 1
    CHAIN = 2


MERCHANTS_A_TOWN = 100
COUNTRY_KM = (4_000, 2_000)
TOWN_RADIUS_KM = 6.0
MOST_CHAINS = 60
_TOWNS_OF_NAMED_MERCHANTS = 10  # where there are no others
# By `Size`. The bounds are $1 million and $100 million a year, and the rest is assumed.
VOLUME_BOUNDS_MINOR = np.array([1_500_00, 83_333_00, 8_333_333_00, 10**12])
MEDIAN_VOLUME_MINOR = np.array([16_000_00, 900_000_00, 300_000_000_00])
# The part of a category's spread of amounts, in standard deviations, that lies between merchants.
PRICE_LEVEL_SPREAD = np.array([0.25, 0.2, 0.05])

_SIZE_MIX = np.array([SPENDING.small, 1 - SPENDING.small - SPENDING.chains, SPENDING.chains])
_BY_POPULARITY = (-SPENDING.share).argsort(kind="stable")


@dataclass
class Shops(Columns):
    """Merchants before they choose a plan."""

    town: Array  # -1 for a chain, which has a branch in each
    size: Array
    category: Array
    x_km: Array  # from the centre of its town
    y_km: Array
    monthly_volume_minor: Array
    log_ticket_minor: Array  # the mean of log amounts
    ticket_spread: Array  # their standard deviation
    has_chip_reader: Array
    uses_3ds: Array


def draw_towns(rng: np.random.Generator, merchants: int) -> Array:
    """The centre of each town, as a row of x and a row of y."""
    return (
        rng.random(
            (max(1, merchants // MERCHANTS_A_TOWN) if merchants else _TOWNS_OF_NAMED_MERCHANTS, 2)
        )
        * COUNTRY_KM
    ).T


def draw_shops(rng: np.random.Generator, count: int, towns: int, uses_3ds: float) -> Shops:
    chains = min(count // 3, len(Category) + count // 40, MOST_CHAINS)
    groups = [(-1, Size.CHAIN, _categories(rng, chains, SPENDING.share * SPENDING.chains))]
    for town, local in enumerate(np.diff(np.arange(towns + 1) * (count - chains) // towns)):
        small = local - min(local // 2, len(Category))
        groups += [
            (town, Size.MID, np.roll(_BY_POPULARITY, -small)[: local - small]),
            (town, Size.SMALL, _categories(rng, small, SPENDING.share * SPENDING.small)),
        ]
    listed = np.hstack([np.broadcast_arrays(*group) for group in groups])
    town, size, category = rng.permutation(listed, axis=1)  # so that an id tells nothing

    volume = rng.lognormal(np.log(MEDIAN_VOLUME_MINOR[size]), 0.9)
    x_km, y_km = rng.normal(0, TOWN_RADIUS_KM, (2, count))
    sigma, between = SPENDING.sigma[category], PRICE_LEVEL_SPREAD[size]
    price_level = rng.normal(SPENDING.mu[category], between * sigma)
    # Fuel pumps were the last terminals to be converted.
    no_reader = np.where(category == Category.FUEL, 0.2, 0.05) * (size != Size.CHAIN)
    return Shops(
        town=town,
        size=size,
        category=category.astype(np.int8),
        x_km=x_km,
        y_km=y_km,
        monthly_volume_minor=_within(volume, *VOLUME_BOUNDS_MINOR[[size, size + 1]]),
        log_ticket_minor=price_level + np.log(100 * PRICE_RISE_SINCE_2019),
        ticket_spread=sigma * np.sqrt(1 - between**2),
        has_chip_reader=rng.random(count) >= no_reader,
        uses_3ds=_evenly(rng, size) < uses_3ds,
    )


class Directory:
    """Who sells what in each market: in every town or, with only one, across the country."""

    def __init__(self, shops: Shops, markets: int, category_shares: Array) -> None:
        chains, local = np.flatnonzero(shops.town < 0), np.flatnonzero(shops.town >= 0)
        merchant = np.append(local, np.tile(chains, markets))
        market = np.append(shops.town[local] % markets, np.arange(markets).repeat(len(chains)))
        is_sold = np.isin(list(Category), shops.category)  # only a tiny world lacks any
        self.shares = category_shares * is_sold / (category_shares @ is_sold)
        self._place, self._kinds = is_sold.cumsum() - 1, is_sold.sum()

        cell = market * self._kinds + self._place[shops.category[merchant]]
        self._merchant, cell = merchant[cell.argsort(kind="stable")], np.sort(cell)
        listed = shops.take(self._merchant)
        alike, pull = cell * len(Size) + listed.size, listed.monthly_volume_minor**0.7
        weights = _SIZE_MIX[listed.size, listed.category] * pull / np.bincount(alike, pull)[alike]
        self._draws = WeightedDraws(weights, cell)
        chances = self._draws.chances * self.shares[listed.category] / markets
        self.chances = np.bincount(self._merchant, chances)  # of each merchant, over all markets

    def pick(self, uniform: Array, category: Array, market: Array | int = 0) -> Array:
        cell = market * self._kinds + self._place[category]
        return self._merchant[self._draws.pick(uniform, cell)]

    def categories(self, uniform: Array, among: Array | bool = True) -> Array:
        """Drawn by their shares, from those that a mask allows unless none of them is sold."""
        weights = self.shares * among
        return WeightedDraws(weights if weights.any() else self.shares).pick(uniform)


def _categories(rng: np.random.Generator, count: int, weights: Array) -> Array:
    """One merchant of each category, and the rest by evenly spaced draws."""
    rest = max(0, count - len(Category))
    drawn = WeightedDraws(weights**0.7).pick((np.arange(rest) + rng.random()) / max(rest, 1))
    return np.append(_BY_POPULARITY[:count], drawn)


def _within(volume: Array, least: Array, most: Array) -> Array:
    """Folded back at the bounds, so that no crowd of merchants sits exactly on one."""
    folded = np.where(volume > most, most**2.0 / volume, np.maximum(volume, least**2.0 / volume))
    return folded.clip(least + 1, most - 1)


def _evenly(rng: np.random.Generator, size: Array) -> Array:
    """Uniform draws that are evenly spaced within each size, as a few chains weigh so much."""
    uniform = np.empty(len(size))
    for rows in (np.flatnonzero(size == each) for each in Size):
        uniform[rng.permutation(rows)] = (np.arange(len(rows)) + rng.random()) / max(len(rows), 1)
    return uniform
