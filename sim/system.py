"""One scenario's actors, wired together on one SimPy clock."""

from collections.abc import Callable, Generator, Iterable
from itertools import repeat
from math import inf
from typing import Protocol

import numpy as np
import simpy

from ..actors.accounts import Accounts
from ..actors.actor import Stage
from ..actors.authentication import ThreeDSecure
from ..actors.back_office import BackOffice, Night
from ..actors.background import add_background
from ..actors.calendar import day_of
from ..actors.clearing import Clearing
from ..actors.clock import Timetable
from ..actors.credentials import card_range
from ..actors.customers import Customers
from ..actors.gateway import Gateway
from ..actors.issuer import Issuer
from ..actors.lifecycle import Lifecycle
from ..actors.meter import Intervals
from ..actors.network import Network
from ..actors.pos import Pos
from ..actors.pricing import Pricing
from ..actors.processor import Processor
from ..actors.victims import Victims
from ..core.units import DAY
from ..core.vocabulary import BRAND_OF, Brand
from ..core.world import Population, Purchases
from ..fees.rewards import Rewards
from ..fees.tariff import Tariff
from ..fraud.detector import Detector
from ..fraud.fraudsters import Fraudsters
from .scenario import Scenario

_TICKS = 100
_CARD_LIFE = 3 * 365 * DAY


class Cast(Protocol):
    """The people of a run and what they set out to buy: a drawn world, or a lesson's few."""

    @property
    def population(self) -> Population: ...

    def purchases(self, start: float, end: float) -> Iterable[Purchases]: ...


class System:
    def __init__(self, scenario: Scenario, cast: Cast, detector: Detector) -> None:
        self.scenario, self.population, self.detector = scenario, cast.population, detector
        start, end, seed = scenario.start_time, scenario.end_time, scenario.seed
        self.env = simpy.Environment(start)
        self.stage = Stage(self.env, seed, Intervals(start, end), scenario.incidents)
        self.accounts = Accounts(
            self.population, scenario.issuer, self.stage.agenda, end + _CARD_LIFE
        )
        self.pos = self._connect()
        self.victims = Victims(self.stage.agenda, self.accounts, detector)

        rewards = Rewards(scenario.rewards, scenario.fees)
        self.pricing = Pricing(self.population, Tariff(scenario.fees), rewards, scenario.settlement)
        lifecycle, merchants = Lifecycle(scenario.lifecycle, seed), self.population.merchants
        clearing = Clearing(lifecycle, scenario.disputes, self.pricing)
        self.office = BackOffice(
            clearing, self.pos.journal, self.victims, self.accounts, start, end
        )

        add_background(self.stage, scenario.background, self.pos, self.accounts)
        Customers(
            self.stage,
            scenario.customers,
            self.pos,
            self.accounts,
            Fraudsters(scenario.fraud, seed),
            self.victims,
            ThreeDSecure(scenario.issuer.three_d_secure, seed, self.accounts, merchants.uses_3ds),
            lifecycle,
            merchants.category,
        ).shop(cast.purchases(start, end))

    def run(self, record: Callable[[Night], None], tick: Callable[[], None]) -> None:
        """Run the clock until no message or money is on its way, ticking while traffic lasts."""
        times = np.linspace(self.scenario.start_time, self.scenario.end_time, _TICKS + 1)
        Timetable(self.env, zip(times.tolist(), repeat(None)), lambda _: tick())
        self.env.process(self._nights(record))
        self.env.run()

    def _nights(self, record: Callable[[Night], None]) -> Generator[simpy.Event, None, None]:
        cutoff = self.scenario.settlement.cutoff
        day = int(day_of(np.array(self.env.now), cutoff))
        while self.office.busy or self.env.peek() < inf:
            # By then every attempt that began before the cut-off has an answer or has timed out.
            yield self.env.timeout(
                day * DAY + cutoff + self.scenario.pos.timeout + 1 - self.env.now
            )
            record(self.office.close(day))
            day += 1

    def _connect(self) -> Pos:
        """Build the chain from the far end, since each actor knows only the next."""
        scenario, stage, cards = self.scenario, self.stage, self.population.cards
        issuers = [
            Issuer(stage, name, scenario.issuer, self.accounts) for name in self.population.issuers
        ]
        networks: dict[str, Network] = {}
        for brand in Brand:
            members = np.unique(cards.issuer[BRAND_OF[cards.product] == brand]).tolist()
            ranges = {card_range(brand, issuer): issuers[issuer] for issuer in members}
            blocked = self.accounts.blocked_numbers
            network = Network(stage, brand.slug, scenario.network, ranges, self.detector, blocked)
            networks |= dict.fromkeys(ranges, network)
        processor = Processor(stage, "processor", scenario.processor, networks)
        backup = Processor(stage, "backup-processor", scenario.processor, networks)
        return Pos(stage, scenario.pos, Gateway(stage, scenario.gateway, processor, backup))
