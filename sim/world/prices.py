"""What one purchase costs, and how each kind of merchant spells its prices. All assumed."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns
from ...core.vocabulary import Category
from .merchants import Shops

SMALLEST_AMOUNT_MINOR = 50
# Large purchases go on credit. Amounts above the usual spread this much, on debit and on credit.
UPPER_SPREAD = np.array([0.80, 1.12])
_FOLD = 3.2  # standard deviations, beyond which nobody puts a purchase on a card


@dataclass
class Prices(Columns):
    """A row for each `Category`."""

    rounded: Array  # the share of amounts that are round
    round_to_minor: Array
    less_minor: Array  # 1 where a round price ends in 99
    step: Array  # above 0, a merchant has a short list of prices, this far apart in logarithms
    drift: Array  # the spread of a subscription's logarithm from month to month


_ROWS = {
    Category.RETAIL: (0.08, 100, 1, 0, 0),
    Category.ELECTRONICS: (0.3, 1_000, 1, 0, 0),
    Category.SUPERMARKET: (0.02, 100, 0, 0, 0),
    Category.FUEL: (0.22, 500, 0, 0, 0),
    Category.DIGITAL: (1, 100, 1, 0.45, 0),
    Category.TELECOM: (0.3, 500, 0, 0, 0.04),
    Category.ENTERTAINMENT: (0.6, 100, 0, 0.35, 0),
    Category.SERVICES: (0.5, 500, 0, 0, 0),
    Category.MEDICAL: (0.6, 500, 0, 0, 0),
    Category.UTILITY: (0, 100, 0, 0, 0.25),
    Category.TRANSIT: (1, 25, 0, 0.9, 0),
    Category.CHARITY: (1, 500, 0, 0.7, 0),
}
PRICES = Prices(*np.array([_ROWS.get(each, (0.1, 100, 0, 0, 0)) for each in Category]).T)


def draw_amounts(
    rng: np.random.Generator, shops: Shops, merchant: Array, log_ticket: Array, on_credit: Array
) -> Array:
    """`log_ticket` is how much more than others each payer spends."""
    spread = _skewed(rng.standard_normal(len(merchant)), UPPER_SPREAD[on_credit.view(np.int8)])
    typical = shops.log_ticket_minor[merchant] + log_ticket
    return as_priced(rng, shops, merchant, np.exp(typical + spread * shops.ticket_spread[merchant]))


def as_priced(
    rng: np.random.Generator, shops: Shops, merchant: Array, amount_minor: Array
) -> Array:
    """Amounts as these merchants would charge them: a fare, an app at 99 cents, a round gift."""
    category, price = shops.category[merchant], amount_minor.astype(float)
    rows = np.flatnonzero(PRICES.step[category])
    base, step = shops.log_ticket_minor[merchant[rows]], PRICES.step[category[rows]]
    price[rows] = np.exp(base + np.rint((np.log(price[rows]) - base) / step) * step)

    rows = np.flatnonzero(rng.random(len(price), np.float32) < PRICES.rounded[category])
    unit = PRICES.round_to_minor[category[rows]]
    unit = np.where(price[rows] < 2 * unit, np.minimum(unit, 100), unit)
    price[rows] = np.rint(price[rows] / unit).clip(1) * unit - PRICES.less_minor[category[rows]]
    return np.maximum(price, SMALLEST_AMOUNT_MINOR).astype(np.int64)


def as_billed(rng: np.random.Generator, category: Array, usual_minor: Array) -> Array:
    """This month's charges for some subscriptions."""
    drift = PRICES.drift[category]
    billed_minor = np.rint(usual_minor * rng.lognormal(-(drift**2) / 2, drift))
    return billed_minor.clip(SMALLEST_AMOUNT_MINOR).astype(np.int64)


def mean_ticket_minor(log_ticket_minor: Array, spread: Array) -> Array:
    """By merchant, in a row for debit and a row for credit."""
    normal, spreads = np.linspace(-6, 6, 241), np.linspace(0, 3, 121)
    weights = np.exp(-(normal**2) / 2)
    means = (np.exp(np.outer(spreads, _skewed(normal, up))) @ weights for up in UPPER_SPREAD)
    factors = [np.interp(spread, spreads, mean / weights.sum()) for mean in means]
    return np.exp(log_ticket_minor) * factors


def _skewed(normal: Array, upper_spread: Array) -> Array:
    folded = np.minimum(normal, 2 * _FOLD - normal)
    return np.where(folded > 0, folded * upper_spread, folded)
