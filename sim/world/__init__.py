"""The world of a scenario: who lives in it, and what they and the fraudsters set out to buy.

It is drawn before any actor has its say, from streams of its own. So a change of fees, defence or
capacity leaves the same people making the same purchases.
"""

from collections.abc import Iterator
from math import ceil, floor

import numpy as np

from ...core.columns import Array
from ...core.streams import stream
from ...core.units import DAY
from ...core.world import Cardholders, Cards, Merchants, Population, Purchases
from ...fees.rewards import Rewards
from ...fees.tariff import Tariff
from ...fraud.attacks.campaign import Campaign
from ..scenario.schema import Scenario
from ..stages import WORLD
from .checkout import check_details
from .economy import MONTH_DAYS, Economy
from .funds import draw_funds
from .names import draw_names
from .traffic import Traffic
from .turnover import draw_turnover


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
        scenario, people, wallets = self._scenario, self._economy.people, self._economy.wallets
        turnover, period = (
            scenario.population.card_turnover,
            (scenario.start_time, scenario.end_time),
        )
        expires, changes = draw_turnover(scenario.seed, len(wallets.product), turnover, *period)
        cardholders = Cardholders(people.income_minor, people.credit_score)
        cards, merchants = self._cards(expires), self._merchants()
        return Population(cardholders, cards, merchants, wallets.issuers, changes)

    def purchases(self, start: float, end: float) -> Iterator[Purchases]:
        """Genuine and fraudulent purchases in time order, one batch a calendar day."""
        for day in range(floor(start / DAY), ceil(end / DAY)):
            batch = Purchases.concat([*self._traffic.on(day), *self._campaign.on(day)])
            order = batch.time.argsort()
            batch = batch.take(order[slice(*batch.time.searchsorted([start, end], sorter=order))])
            check_details(batch)
            self._campaign.add_false_reports(batch)
            yield batch

    def _cards(self, expires: Array) -> Cards:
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
            country=wallets.country,
            expires=expires,
            monthly_spend_minor=monthly_minor.astype(np.int64),
            **vars(funds),
        )

    def _merchants(self) -> Merchants:
        shops, seed = self._economy.shops, self._scenario.seed
        volume_minor, sampled_minor = self._economy.merchant_volumes_minor()
        uniform = stream(seed, "plans").random(len(shops))
        name, mcc = draw_names(stream(seed, "names"), shops.category, shops.town < 0)
        return Merchants(
            name=name,
            category=shops.category,
            mcc=mcc,
            plan=Tariff(self._scenario.fees).choose_plans(shops.category, volume_minor, uniform),
            monthly_volume_minor=volume_minor,
            sampled_share=sampled_minor / volume_minor,
            has_chip_reader=shops.has_chip_reader,
            uses_3ds=shops.uses_3ds,
        )
