"""People with their cards, and merchants in their towns, before anyone has bought anything."""

from functools import partial

import numpy as np

from ...core.columns import Array
from ...core.streams import stream
from ...core.vocabulary import Category
from ..scenario.parties import NamedMerchant
from ..scenario.schema import Scenario
from .merchants import Shops, Size, draw_shops, draw_towns
from .people import draw_people
from .prices import draw_amounts
from .spending import SPENDING
from .wallets import Wallets

MONTH_DAYS = 30
MOST_PEOPLE = 2_000_000
# All assumed.
_EVERYDAY = Category.SUPERMARKET, Category.FAST_FOOD, Category.FUEL, Category.TRANSIT
_VISITS_A_MONTH = {True: 3, False: 0.5}  # by whether a category is an everyday one
_ONE_SHOPS_SPREAD = 0.65  # of the spread of amounts in its whole category


class Society:
    def __init__(self, scenario: Scenario) -> None:
        self.rng, population = partial(stream, scenario.seed, "society"), scenario.population
        self.made_up = population.merchant_count  # the named merchants come after these
        self.towns_km = draw_towns(self.rng("towns"), self.made_up)
        shops = draw_shops(
            self.rng("shops"), self.made_up, self.towns_km.shape[1], population.uses_3ds
        )
        self.shops = Shops.concat([shops, *map(_as_shop, scenario.merchants)])

        needed = sum(customers_of(each, scenario.traffic.scale) for each in scenario.merchants)
        count = min(max(population.cardholders, needed), MOST_PEOPLE)
        self.people = draw_people(
            self.rng("people"), count, self.towns_km, population.foreign_cards
        )
        self.wallets = Wallets(self.rng("wallets"), self.people, population, scenario.new_issuers)
        # Those who are there only for named merchants are not followed anywhere else.
        followed = population.cardholders * bool(self.made_up)
        self.shops_around = np.diff(np.arange(count + 1) * followed // count) > 0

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


def customers_of(merchant: NamedMerchant, scale: float) -> int:
    usual = merchant.sales_a_month / _VISITS_A_MONTH[merchant.category in _EVERYDAY]
    return max(1, round(scale * (merchant.customers or usual)))


def _as_shop(merchant: NamedMerchant) -> Shops:
    """Like a chain, it is near wherever its customers are."""
    spread = _ONE_SHOPS_SPREAD * SPENDING.sigma[merchant.category]
    row = {
        "town": -1,
        "size": Size.MID.value,
        "category": np.int8(merchant.category),
        "x_km": 0.0,
        "y_km": 0.0,
        "monthly_volume_minor": merchant.monthly_volume_minor,
        "log_ticket_minor": np.log(merchant.ticket_minor) - spread**2 / 2,
        "ticket_spread": spread,
        "has_chip_reader": True,
        "uses_3ds": merchant.uses_3ds,
    }
    return Shops(**{name: np.array([value]) for name, value in row.items()})
