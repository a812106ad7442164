"""The purchases at all of a scenario's named merchants."""

from collections.abc import Iterator

import numpy as np

from ...core.columns import Array
from ...core.streams import stream
from ...core.vocabulary import CARD_PRESENT
from ...core.world import Population, Purchases
from ...fees.rate_files import rate_book
from ...fraud.attacks.market import Visits
from ..scenario.schema import Scenario
from .business import NamedBusiness
from .checkout import Checkout
from .economy import Subscriptions
from .samples import SampledTraffic
from .society import MONTH_DAYS, Society

_SAMPLE_SIZE = 20_000


class NamedTraffic:
    def __init__(
        self,
        scenario: Scenario,
        society: Society,
        businesses: list[NamedBusiness],
        population: Population,
    ) -> None:
        self._seed, self._businesses, self._population = scenario.seed, businesses, population
        self._start = scenario.start_time
        self._checkout = Checkout(scenario.seed, society, scenario.traffic)
        for each in businesses:
            each.settle(population.cards)
        self._subscriptions = Subscriptions.concat([each.subscriptions for each in businesses])

    def on(self, day: int) -> Iterator[Purchases]:
        rng, due = stream(self._seed, "named", day), self._subscriptions.day == day % MONTH_DAYS
        yield self._pay(rng, [each.on(day) for each in self._businesses])
        yield self._checkout.bill(rng, self._subscriptions.take(due), day)

    def as_attacked(self) -> SampledTraffic | None:
        """Each merchant counts by its fraud pressure as well as its purchases."""
        weights = np.array([each.monthly * each.pressure for each in self._businesses])
        if not weights.any():
            return None
        rng, counts = (
            stream(self._seed, "named sample"),
            np.ceil(_SAMPLE_SIZE * weights / weights.sum()),
        )
        samples = zip(self._businesses, counts.astype(int), strict=True)
        sample = self._pay(rng, [each.sample(rng, count, self._start) for each, count in samples])

        def expected(start: float, end: float) -> float:
            days = [each.rhythm.between(start, end) for each in self._businesses]
            return float(weights @ days) / MONTH_DAYS

        return SampledTraffic(sample, self._population, expected)

    def _pay(self, rng: np.random.Generator, parts: list[tuple[Visits, Array, Array]]) -> Purchases:
        visited, ways, amounts = zip(*parts, strict=True)
        visits, way, amount_minor = Visits.concat(visited), *map(np.concatenate, (ways, amounts))
        at_till = CARD_PRESENT[way]
        in_person = self._checkout.in_person(rng, visits.take(at_till), visits.card[at_till])
        remote = self._checkout.remotely(rng, visits.take(~at_till), way[~at_till])
        in_person.amount_minor, remote.amount_minor = amount_minor[at_till], amount_minor[~at_till]
        return Purchases.concat([in_person, remote])


def plans_under(scenario: Scenario, chosen: Array) -> Array:
    """Each merchant's plan: the one that the scenario gives it, or else the one that it chose."""
    book, plans = rate_book(scenario.fees.rates), chosen.copy()
    names = [*book.plans]
    for row, merchant in enumerate(scenario.merchants, len(plans) - len(scenario.merchants)):
        if merchant.plan:
            plans[row] = names.index(book.plan(merchant.plan).name)
    if scenario.fees.plan:
        plans[:] = names.index(book.plan(scenario.fees.plan).name)
    return plans
