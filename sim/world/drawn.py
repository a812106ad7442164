"""A world that is drawn from the seed: made-up merchants, named ones, or both."""

from collections.abc import Iterator
from functools import cached_property
from math import floor
from typing import Any

import numpy as np

from ...core.columns import Array
from ...core.streams import stream
from ...core.trades import USUAL_MCC
from ...core.units import DAY
from ...core.world import Cardholders, Cards, Merchants, Population, Purchases
from ...fees.rewards import Rewards
from ...fees.tariff import Tariff
from ...fraud.attacks.campaign import Campaign
from ..scenario.schema import Scenario
from ..stages import WORLD
from .business import NamedBusiness
from .days import Source, by_day
from .economy import Economy
from .funds import draw_funds
from .named import NamedTraffic, plans_under
from .names import draw_names
from .society import MONTH_DAYS, Society
from .traffic import Traffic
from .turnover import draw_turnover

_USUAL_MONTHLY_SPEND_MINOR = 2_000_00  # the baseline's, for people who are seen at one shop only


class World:
    account: dict[str, Any] | None = None

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario = WORLD.settings(scenario)
        seed, start, attacks = scenario.seed, scenario.start_time, scenario.attacks
        self.purchases_a_day, self._sources = scenario.purchases_a_day, list[Source]()
        self._economy = Economy(scenario) if scenario.population.merchant_count else None
        self._society = society = self._economy or Society(scenario)
        self._named = [NamedBusiness(scenario, society, n) for n in range(len(scenario.merchants))]
        if self._economy:
            traffic = Traffic(seed, self._economy, scenario.traffic, start)
            self._sources += traffic.on, Campaign(seed, traffic, attacks, start, "attacks").on
        if self._named:
            named = NamedTraffic(scenario, society, self._named, self.population)
            self._sources.append(named.on)
            if attacked := named.as_attacked():
                self._sources.append(Campaign(seed, attacked, attacks, start, "named attacks").on)

    @property
    def population(self) -> Population:
        return self._population

    @cached_property
    def _population(self) -> Population:
        scenario, people, wallets = self._scenario, self._society.people, self._society.wallets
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
        return by_day(self._scenario, self._sources, start, end)

    def _monthly_spend_minor(self) -> tuple[Array, Array]:
        """What each card is expected to spend in the run's world, and in all."""
        society, people, wallets = self._society, self._society.people, self._society.wallets
        seen = (
            self._economy.monthly_minor_by_card() if self._economy else np.zeros(len(wallets.use))
        )
        for each in self._named:
            each.add_spending(seen)
        unseen = _USUAL_MONTHLY_SPEND_MINOR * people.activity * np.exp(people.log_ticket)
        return seen, seen + (unseen * ~society.shops_around)[wallets.cardholder] * wallets.use

    def _cards(self, expires: Array) -> Cards:
        scenario, people, wallets = self._scenario, self._society.people, self._society.wallets
        seen_minor, monthly_minor = self._monthly_spend_minor()
        funds = draw_funds(
            stream(scenario.seed, "funds"),
            people,
            wallets,
            daily_minor=monthly_minor / MONTH_DAYS,
            stretched_share=scenario.population.stretched,
            first_day=floor(scenario.start_time / DAY),
        )
        # Spending that the run does not see takes its part of every salary and repayment.
        seen = np.divide(seen_minor, monthly_minor, np.ones(len(funds)), where=monthly_minor > 0)
        funds.top_up_minor = np.ceil(funds.top_up_minor * seen).astype(np.int64)
        programme = Rewards(scenario.rewards, scenario.fees).offer(
            wallets.product,
            people.credit_score[wallets.cardholder],
            funds.limit_minor,
            stream(scenario.seed, "programmes").random(len(funds)),
        )

        def of_holder(by_card: Array) -> Array:
            """A card that lies unused counts as much as its holder's others."""
            return np.bincount(wallets.cardholder, by_card + 1e-9)

        return Cards(
            cardholder=wallets.cardholder,
            product=wallets.product,
            issuer=wallets.issuer,
            programme=programme,
            backup=wallets.backup,
            country=wallets.country,
            expires=expires,
            monthly_spend_minor=monthly_minor.astype(np.int64),
            seen_share=(of_holder(seen_minor) / of_holder(monthly_minor))[wallets.cardholder],
            **vars(funds),
        )

    def _merchants(self) -> Merchants:
        scenario, shops, made_up = self._scenario, self._society.shops, self._society.made_up
        volume_minor = np.array([0] * made_up + [each.volume_minor for each in self._named])
        sampled_share, named = np.ones(len(shops)), scenario.merchants
        if self._economy:
            volume_minor[:made_up], sampled_minor = self._economy.merchant_volumes_minor()
            sampled_share[:made_up] = sampled_minor / volume_minor[:made_up]
        taken = [each.name for each in named]
        rng, own = stream(scenario.seed, "names"), shops.take(slice(made_up))
        name, mcc = draw_names(rng, own.category, own.town < 0, taken)
        uniform = stream(scenario.seed, "plans").random(len(shops))
        uniform[made_up:] = 0.5  # a real business has one plan, whatever the seed
        chosen = Tariff(scenario.fees).choose_plans(shops.category, volume_minor, uniform)
        return Merchants(
            name=np.append(name, np.array(taken, object)),
            category=shops.category,
            mcc=np.append(mcc, np.take(USUAL_MCC, shops.category[made_up:])),
            plan=plans_under(scenario, chosen),
            monthly_volume_minor=volume_minor,
            sampled_share=sampled_share,
            has_chip_reader=shops.has_chip_reader,
            uses_3ds=shops.uses_3ds,
            risk_points=np.array([0.0] * made_up + [each.risk_points for each in named]),
        )
