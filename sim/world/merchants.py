"""Towns and their merchants: what each sells, how big it is and how much custom it draws."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns
from ...core.vocabulary import Category
from .spending import PRICE_RISE_SINCE_2019, SPENDING
from .weighted import WeightedDraws

MERCHANTS_A_TOWN = 100
COUNTRY_KM = (4_000, 2_000)
TOWN_RADIUS_KM = 6.0
# All assumed.
SHOP_MONTHLY_VOLUME_MINOR = 3_000_000
SMALLEST_MONTHLY_VOLUME_MINOR = 150_000
CHAIN_TIMES_LARGER = 100
# The part of a category's spread of amounts, in standard deviations, that lies between merchants.
PRICE_LEVEL_SPREAD = 0.25


@dataclass
class Shops(Columns):
    """Merchants before they choose a plan, in order of town."""

    town: Array
    category: Array
    x_km: Array
    y_km: Array
    leads: Array  # the largest of its kind in its town
    monthly_volume_minor: Array
    log_ticket_minor: Array  # the mean of log amounts
    ticket_spread: Array  # their standard deviation
    has_chip_reader: Array
    uses_3ds: Array

    def mean_ticket_minor(self) -> Array:
        return np.exp(self.log_ticket_minor + self.ticket_spread**2 / 2)


def draw_towns(rng: np.random.Generator, merchants: int) -> Array:
    """The centre of each town, as a row of x and a row of y."""
    return (rng.random((max(1, merchants // MERCHANTS_A_TOWN), 2)) * COUNTRY_KM).T


def draw_shops(rng: np.random.Generator, count: int, towns_km: Array, uses_3ds: float) -> Shops:
    town = np.arange(count) * towns_km.shape[1] // count
    category = _categories(rng, town)
    _, first, alike = np.unique(town * len(Category) + category, True, return_counts=True)
    leads, chain = np.zeros((2, count), bool)
    leads[first] = True
    chain[first[alike > 1]] = True
    volume = rng.lognormal(np.log(SHOP_MONTHLY_VOLUME_MINOR), 1.3, count)
    volume = (volume * np.where(chain, CHAIN_TIMES_LARGER, 1)).clip(SMALLEST_MONTHLY_VOLUME_MINOR)
    x_km, y_km = rng.normal(towns_km[:, town], TOWN_RADIUS_KM)
    sigma = SPENDING.sigma[category]
    price_level = rng.normal(SPENDING.mu[category], PRICE_LEVEL_SPREAD * sigma)
    return Shops(
        town=town,
        category=category,
        x_km=x_km,
        y_km=y_km,
        leads=leads,
        monthly_volume_minor=volume,
        log_ticket_minor=price_level + np.log(100 * PRICE_RISE_SINCE_2019),
        ticket_spread=sigma * np.sqrt(1 - PRICE_LEVEL_SPREAD**2),
        # Fuel pumps were the last terminals to be converted.
        has_chip_reader=rng.random(count) > np.where(category == Category.FUEL, 0.15, 0.03),
        uses_3ds=rng.random(count) < uses_3ds,
    )


def custom(shops: Shops, market: Array, category_shares: Array, payments: float) -> WeightedDraws:
    """Where the payments of each `market` (a town, or the whole country) go in a month.

    Larger merchants draw more. A small one is held to a quarter of its true volume, however many
    cardholders there are, and the leading merchants of its kind take the rest.
    """
    cell = market * len(Category) + shops.category

    def split(weights: Array) -> Array:
        return weights / np.bincount(cell, weights)[cell]

    share = category_shares[shops.category]
    cell_minor = payments / (market[-1] + 1) * share * shops.mean_ticket_minor()
    pull = shops.monthly_volume_minor**0.3
    part = np.minimum(split(pull), shops.monthly_volume_minor / 4 / cell_minor)
    part += (1 - np.bincount(cell, part))[cell].clip(0) * split(pull * shops.leads)
    return WeightedDraws(part * share, market)


def _categories(rng: np.random.Generator, town: Array) -> Array:
    """Evenly spaced draws, so that every full town has every kind of merchant."""
    sizes = np.bincount(town)
    place_in_town = np.arange(len(town)) - town.searchsorted(town)
    uniform = (place_in_town + rng.random(len(sizes))[town]) / sizes[town]
    return WeightedDraws(SPENDING.share**0.6).pick(uniform).astype(np.int8)
