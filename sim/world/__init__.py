"""The world of a scenario: who lives in it, and what they and the fraudsters set out to buy.

It is drawn before any actor has its say, from streams of its own. So a change of fees, defence or
capacity leaves the same people making the same purchases.
"""

from collections.abc import Iterator
from math import ceil, floor

import numpy as np

from ...core.streams import stream
from ...core.units import DAY
from ...core.world import Cardholders, Cards, Merchants, Population, Purchases
from ...fees.rewards import Rewards
from ...fees.tariff import Tariff
from ...fraud.attacks.campaign import Campaign
from ..scenario.schema import Scenario
from ..stages import WORLD
from .economy import MONTH_DAYS, Economy
from .funds import draw_funds
from .traffic import Traffic


class World:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario = WORLD.settings(scenario)
        seed, start = scenario.seed, scenario.start_time
        self._economy = Economy(seed, scenario.population, scenario.traffic)
        self._traffic = Traffic(seed, self._economy, scenario.traffic, start)
        self._campaign = Campaign(seed, self._traffic, scenario.fraud, start)
        self._population: Population | None = None

    @property
    def population(self) -> Population:
        """Drawn on first use, since a data set needs only the purchases."""
        self._population = self._population or self._draw_population()
        return self._population

    def _draw_population(self) -> Population:
        people, issuers = self._economy.people, self._economy.wallets.issuers
        cardholders = Cardholders(
            people.home_x_km, people.home_y_km, people.income_minor, people.credit_score
        )
        return Population(cardholders, self._cards(), self._merchants(), issuers)

    def purchases(self, start: float, end: float) -> Iterator[Purchases]:
        """Genuine and fraudulent purchases in time order, one batch a calendar day."""
        for day in range(floor(start / DAY), ceil(end / DAY)):
            batch = Purchases.concat([*self._traffic.on(day), *self._campaign.on(day)])
            order = batch.time.argsort()
            yield batch.take(order[slice(*batch.time.searchsorted([start, end], sorter=order))])

    def _cards(self) -> Cards:
        scenario, people, wallets = self._scenario, self._economy.people, self._economy.wallets
        monthly_minor = self._economy.monthly_minor_by_card()
        funds = draw_funds(
            stream(scenario.seed, "funds"),
            people,
            wallets,
            daily_minor=monthly_minor / MONTH_DAYS,
            stretched_share=scenario.population.stretched,
            first_day=floor(scenario.start_time / DAY),
        )
        programme = Rewards(scenario.rewards, scenario.fees).offer(
            wallets.product,
            people.credit_score[wallets.cardholder],
            funds.limit_minor,
            stream(scenario.seed, "programmes").random(len(funds)),
        )
        return Cards(
            cardholder=wallets.cardholder,
            product=wallets.product,
            issuer=wallets.issuer,
            programme=programme,
            backup=wallets.backup,
            monthly_spend_minor=monthly_minor.astype(np.int64),
            **vars(funds),
        )

    def _merchants(self) -> Merchants:
        shops, sampled_minor = self._economy.shops, self._economy.monthly_minor_by_merchant()
        volume_minor = np.maximum(shops.monthly_volume_minor, sampled_minor).astype(np.int64) + 1
        uniform = stream(self._scenario.seed, "plans").random(len(shops))
        return Merchants(
            category=shops.category,
            x_km=shops.x_km,
            y_km=shops.y_km,
            plan=Tariff(self._scenario.fees).choose_plans(shops.category, volume_minor, uniform),
            monthly_volume_minor=volume_minor,
            sampled_share=sampled_minor / volume_minor,
            has_chip_reader=shops.has_chip_reader,
            uses_3ds=shops.uses_3ds,
        )
