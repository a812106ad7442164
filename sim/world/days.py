"""Purchases from several sources as one stream, a calendar day at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil, floor

from ...core.units import DAY
from ...core.world import Purchases
from ...fraud.attacks.campaign import add_false_reports
from ..scenario.schema import Scenario
from .checkout import check_details

# Gives a day's purchases, in several batches and in no order.
Source = Callable[[int], Iterable[Purchases]]


def by_day(
    scenario: Scenario, sources: Sequence[Source], start: float, end: float
) -> Iterator[Purchases]:
    for day in range(floor(start / DAY), ceil(end / DAY)):
        batch = Purchases.concat([each for source in sources for each in source(day)])
        order = batch.time.argsort(kind="stable")
        batch = batch.take(order[slice(*batch.time.searchsorted([start, end], sorter=order))])
        check_details(batch)
        add_false_reports(batch, scenario.fraud.false_reports, scenario.seed)
        yield batch
