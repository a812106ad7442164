"""The authorization stage: one scenario's actors, wired together on one SimPy clock."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from math import inf
from typing import Any, Protocol, Self

import numpy as np
import simpy

from ..actors.actor import Context
from ..actors.back_office.accounts import Accounts
from ..actors.back_office.calendar import day_of
from ..actors.back_office.card_file import CardFile
from ..actors.back_office.clearing import BusinessDay, Clearing
from ..actors.back_office.lifecycle import Lifecycle
from ..actors.customers.background import add_background
from ..actors.customers.customers import Customers
from ..actors.customers.three_d_secure import ThreeDSecure
from ..actors.customers.victims import Victims
from ..actors.engine.clock import Agenda
from ..actors.engine.meter import Intervals
from ..actors.gateway import Gateway
from ..actors.issuer import Issuer
from ..actors.messages.card_numbers import card_ranges
from ..actors.network import Network
from ..actors.policies import (
    LoggedAnswers,
    Policies,
    RetryPolicy,
    RoutingPolicy,
    ScreeningPolicy,
)
from ..actors.pos import Pos
from ..actors.processor import Processor
from ..actors.risk import RiskFile, RiskPolicy
from ..actors.settings import (
    PROCESSORS,
    IssuerSettings,
    NetworkSettings,
    ProcessorSettings,
    processor_role,
)
from ..core.settings import slug
from ..core.units import DAY
from ..core.vocabulary import BRAND_OF, Brand
from ..core.world import Population, Purchases
from ..fraud.attacks.fraudsters import Fraudsters
from ..fraud.detector import Detector
from .scenario.parties import inheriting
from .scenario.schema import Scenario


class TrafficSource(Protocol):
    """The people of a run and what they set out to buy: a drawn world, a log, or a lesson's few."""

    @property
    def account(self) -> dict[str, Any] | None:
        """Of a log: what was read, skipped and assumed."""
        ...

    @property
    def population(self) -> Population: ...

    def purchases(self, start: float, end: float) -> Iterable[Purchases]: ...


@dataclass(frozen=True)
class Roster:
    """The actors of which there are several, by name, each with its own settings."""

    processors: dict[str, ProcessorSettings]  # in the gateway's order of preference
    networks: dict[str, NetworkSettings]  # one for each brand
    issuers: dict[str, IssuerSettings]  # in the population's order

    @classmethod
    def of(cls, scenario: Scenario, population: Population) -> Self:
        processors = {
            each.name: inheriting(scenario.processor, each) for each in scenario.processors
        }
        named, issuers = {slug(each.name): each for each in scenario.issuers}, {}
        new = {each.name for each in scenario.new_issuers}
        for rank, name in enumerate(population.issuers):
            risk = scenario.issuer.risk if name in new else scenario.issuer.risk.of_issuer(rank)
            issuers[name] = scenario.issuer.model_copy(update={"risk": risk})
            if own := named.get(slug(name)):
                issuers[name] = inheriting(issuers[name], own)
        return cls(
            processors or dict.fromkeys(PROCESSORS, scenario.processor),
            dict.fromkeys(Brand.slugs(), scenario.network),
            issuers,
        )


class Authorization:
    def __init__(
        self,
        scenario: Scenario,
        traffic: TrafficSource,
        detector: Detector,
        policies: Policies,
        roster: Roster,
    ) -> None:
        self.scenario, self.roster, population = scenario, roster, traffic.population
        start, end, seed = scenario.start_time, scenario.end_time, scenario.seed
        self.env = simpy.Environment(start)
        agenda = Agenda(self.env)
        self.context = Context(agenda, seed, Intervals(start, end), scenario.incidents)
        self.cards = CardFile(population, agenda)
        self.accounts = Accounts(population.cards, agenda)
        self.pos = self._connect(population, detector, policies)
        self.victims = Victims(agenda, self.cards, detector)
        lifecycle = Lifecycle(scenario.lifecycle, seed)
        self.clearing = Clearing(
            self.pos.journal,
            self.victims,
            self.accounts,
            population.merchants,
            lifecycle,
            scenario.disputes,
            scenario.settlement.cutoff,
            end,
        )

        add_background(self.context, scenario.background, self.pos, self.cards)
        challenges = [issuer.three_d_secure for issuer in roster.issuers.values()]
        self._three_d_secure = ThreeDSecure(challenges, seed, self.cards, population)
        self._population, self._longest_wait = population, scenario.pos.timeout
        Customers(
            self.context,
            scenario.customers,
            population,
            self.pos,
            self.cards,
            Fraudsters(scenario.fraud, seed),
            self.victims,
            self._three_d_secure,
            lifecycle,
        ).shop(traffic.purchases(start, end))

    def change_at(self, time: float, scenario: Scenario) -> None:
        """Have every actor take its settings from `scenario` at that time."""
        self._longest_wait = max(self._longest_wait, scenario.pos.timeout)
        self.context.agenda.add(time, self._configure, scenario)

    def nights(
        self, hand_over: Callable[[BusinessDay], None]
    ) -> Generator[simpy.Event, None, None]:
        """A process that clears each business day, until no message or charge is on its way."""
        cutoff = self.scenario.settlement.cutoff
        day = int(day_of(np.array(self.env.now), cutoff))
        while self.clearing.busy or self.env.peek() < inf:
            # By then every attempt that began before the cut-off has an answer or has timed out.
            yield self.env.timeout(day * DAY + cutoff + self._longest_wait + 1 - self.env.now)
            hand_over(self.clearing.close(day))
            day += 1

    def _configure(self, scenario: Scenario) -> None:
        roster = Roster.of(scenario, self._population)
        by_role = {
            "pos": {"pos": scenario.pos},
            "gateway": {"gateway": scenario.gateway},
            **dict.fromkeys(map(processor_role, range(3)), roster.processors),
            "network": roster.networks,
            "issuer": roster.issuers,
        }
        for actor in self.context.actors:
            actor.configure(by_role[actor.role][actor.name])
        self._three_d_secure.by_issuer = [each.three_d_secure for each in roster.issuers.values()]

    def _connect(self, population: Population, detector: Detector, policies: Policies) -> Pos:
        """Build the chain from the far end, since each actor knows only the next."""
        scenario, context, roster = self.scenario, self.context, self.roster
        cards, risks = population.cards, RiskFile(population, scenario.seed)
        issuers = []
        for name, settings in roster.issuers.items():
            policy = policies.authorization or RiskPolicy(settings.risk, risks)
            if len(population.logged_answers):
                policy = LoggedAnswers(population.logged_answers, policy)
            issuers.append(Issuer(context, name, settings, self.cards, self.accounts, policy))
        place, all_ranges = card_ranges(cards)
        examples = cards.take(np.unique(place, return_index=True)[1])
        screening = policies.screening or ScreeningPolicy(detector)
        networks: dict[str, Network] = {}
        for name, settings in roster.networks.items():
            carried = np.flatnonzero(BRAND_OF[examples.product] == Brand.parse(name))
            ranges = {all_ranges[each]: issuers[examples.issuer[each]] for each in carried}
            networks |= dict.fromkeys(
                ranges, Network(context, name, settings, ranges, self.cards, screening)
            )
        processors = [
            Processor(context, name, processor_role(place), settings, networks)
            for place, (name, settings) in enumerate(roster.processors.items())
        ]
        routing = policies.routing or RoutingPolicy(scenario.gateway, list(roster.processors))
        gateway = Gateway(context, scenario.gateway, processors, routing)
        retry = policies.retry or RetryPolicy(scenario.pos, scenario.seed)
        return Pos(context, scenario.pos, gateway, retry)
