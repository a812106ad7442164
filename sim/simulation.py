"""A run under way: it can be advanced a step at a time, and then finished."""

import gc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..actors.back_office.clearing import BusinessDay
from ..actors.back_office.contracts import Contracts, Terms
from ..actors.back_office.office import BackOffice
from ..actors.back_office.pricing import Pricing
from ..actors.policies import Policies
from ..core.world import Population
from ..fees.rewards import Rewards
from ..fees.tariff import DatedTariff
from ..fraud.detector import Detector
from .auditing import audit
from .authorization import Authorization, Roster, TrafficSource
from .scenario.schema import Scenario
from .stages import AUTHORIZATION, BOOKS
from .store.lookups import Lookups
from .store.recorder import Recorder
from .store.run import Run
from .world.named import plans_under

_STEPS = 100


class Simulation(ExitStack):
    """Writes into an empty folder. Leave it, as a context manager, to close the files."""

    def __init__(
        self,
        scenario: Scenario,
        traffic: TrafficSource,
        detector: Detector,
        folder: Path,
        policies: Policies | None = None,
        roster: Roster | None = None,
    ) -> None:
        super().__init__()
        self.scenario, self._detector, population = scenario, detector, traffic.population
        settings = AUTHORIZATION.settings(scenario)
        roster = roster or Roster.of(settings, population)
        actors = Authorization(settings, traffic, detector, policies or Policies(), roster)
        self._actors, self._env = actors, actors.env
        for since, era in scenario.eras()[1:]:
            actors.change_at(since, AUTHORIZATION.settings(era))
            actors.context.agenda.add(since, detector.configure, era.fraud)
        self._office = _open_books(BOOKS.eras(scenario), population)
        lookups = Lookups(
            population, self._office.pricing, [*roster.processors], actors.context.actors
        )
        self._recorder = self.enter_context(
            Recorder(scenario, lookups, actors.context.intervals, folder, traffic.account)
        )
        self._env.process(actors.nights(self._close_day))

    def advance(self, seconds: float) -> None:
        """Let time pass, but not beyond the end of traffic."""
        if (until := min(self._env.now + seconds, self.scenario.end_time)) > self._env.now:
            self._env.run(until)

    def finish(self) -> Run:
        """Run on until no message or money is on its way, then save and audit the run."""
        self._env.run()
        for postings in self._office.wind_up():
            self._recorder.add(movements=postings.movements, ledger=postings.lines)
        actors = self._actors
        run = self._recorder.finish(actors.cards, actors.accounts, actors.victims, self._detector)
        return self._recorder.sign(run, audit(run).as_json())

    def _close_day(self, today: BusinessDay) -> None:
        postings, recorder = self._office.close(today), self._recorder
        recorder.add(movements=postings.movements, ledger=postings.lines)
        recorder.add(events=[self._actors.context.events.drain()])
        recorder.traffic.add_background(self._actors.pos.journal.background.drain())
        if today.holds is not None:
            recorder.add(holds=[today.holds])
        if today.attempts is not None:
            recorder.add(payments=[today.attempts])
            recorder.add_scores(self._detector.close_day(self._env.now))


def _open_books(eras: list[tuple[float, Scenario]], population: Population) -> BackOffice:
    scenario, tariff = eras[0][1], DatedTariff([(since, era.fees) for since, era in eras])
    contracts = Contracts(
        [
            Terms(
                since,
                plans_under(era, population.merchants.plan),
                [p.price for p in era.processors],
            )
            for since, era in eras
        ]
    )
    rewards = Rewards(scenario.rewards, scenario.fees, scenario.issuing)
    pricing = Pricing(population, tariff, contracts, rewards, scenario.settlement)
    return BackOffice(pricing, scenario.start_time, scenario.end_time)


def simulate(
    scenario: Scenario,
    traffic: TrafficSource,
    detector: Detector,
    folder: Path,
    progress: Callable[[float], None] = lambda done: None,
) -> Run:
    """A whole simulation. `progress` is told the share of the traffic that is behind it."""
    with _own_garbage():
        return _in_steps(Simulation(scenario, traffic, detector, folder), progress)


def _in_steps(simulation: Simulation, progress: Callable[[float], None]) -> Run:
    with simulation:
        for step in range(_STEPS):
            progress(step / _STEPS)
            simulation.advance(simulation.scenario.duration / _STEPS)
        progress(1.0)
        return simulation.finish()


@contextmanager
def _own_garbage() -> Iterator[None]:
    """Actors refer to each other, so run after run they would pile up. Looking for them among all
    that the libraries hold would take a third of a second."""
    gc.freeze()
    try:
        yield
        gc.collect()
    finally:
        gc.unfreeze()
