"""Labelled attempts for other people's models, from the generator or from a saved run."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...actors.messages.card_numbers import card_ranges
from ...core.columns import Array
from ...core.errors import InputError
from ...core.units import DAY
from ...core.vocabulary import CARD_PRESENT, FUNDING_OF, Category, Channel, FraudType, Funding
from ...core.world import Purchases
from ..scenario.files import Overrides, load_scenario
from ..scenario.schema import Scenario
from ..store.reader import is_run
from ..store.run import Run
from ..store.schema import FLOAT32, NAME, TIME, Words, as_arrow
from ..store.tables import COUNTRY, ORDER
from ..world import AnyWorld, world_of
from . import from_run
from .files import FEATURE_COLUMNS, Table, writing

FEATURE_WARM_UP = 30 * DAY  # the longest window of any feature


@dataclass
class Dataset:
    """What was written."""

    path: Path
    columns: list[str]
    attempts: int = 0
    frauds: int = 0
    reported: int = 0  # the frauds whose label ever arrives

    def count(self, day: Purchases, columns: list[str]) -> None:
        self.columns = columns
        self.attempts += len(day)
        self.frauds += int(np.count_nonzero(day.fraud_type))
        self.reported += int(np.isfinite(day.report_time[day.fraud_type > 0]).sum())


def write_dataset(
    source: str | Path | Scenario | Run = "baseline",
    out: str | Path = "dataset.parquet",
    *,
    features: bool = False,
    seed: int | None = None,
    overrides: Overrides = (),
    progress: Callable[[str, float], None] = lambda doing, done: None,
) -> Dataset:
    """Write a row for each attempt to a CSV or Parquet file, a day at a time.

    A scenario gives undefended traffic straight from the generator. A run, or its folder, gives
    the attempts that were really made, after its defence and its retries.
    """
    dataset = Dataset(Path(out).expanduser(), columns=[])
    if isinstance(source, str | Path) and is_run(Path(source).expanduser()):
        source = Run(source)
    if not isinstance(source, Run):
        scenario = load_scenario(source, seed, overrides)
    elif seed is None and not overrides:
        scenario = source.scenario
    else:
        raise InputError(
            "is a finished run, so its seed and settings cannot change. To generate new attempts,"
            f" give {source.folder / 'scenario.toml'}.",
            source=source.folder,
        )
    with writing(dataset.path) as write:
        world = world_of(scenario)
        if isinstance(source, Run):
            days, ids = from_run.attempts(source), from_run.ids(source)
        else:
            days = world.purchases(scenario.start_time, scenario.end_time)
            cards, category = world.population.cards, world.population.merchants.category
            ids = from_run.Ids(category, cards.product, cards.country, *card_ranges(cards))
        features_of = _feature_routine(scenario, world, ids) if features else lambda _: {}
        for day in days:
            table = {**_columns(day, dataset.attempts, ids), **features_of(day)}
            write(table)
            dataset.count(day, list(table))
            if len(day):
                done = (day.time[-1] - scenario.start_time) / scenario.duration
                progress("Writing attempts", done)
    return dataset


def _columns(day: Purchases, first_id: int, ids: from_run.Ids) -> Table:
    return {
        "payment_id": as_arrow(np.arange(first_id, first_id + len(day))),
        "time": TIME.write(day.time),
        "card_id": as_arrow(day.card),
        "merchant_id": as_arrow(day.merchant),
        "category": Words(Category).write(ids.category[day.merchant]),
        "channel": Words(Channel).write(day.channel),
        "card_present": as_arrow(CARD_PRESENT[day.channel]),
        "funding": Words(Funding).write(FUNDING_OF[ids.product[day.card]]),
        "card_bin": NAME.write((ids.range[day.card], ids.ranges)),
        "card_country": COUNTRY.write(ids.country[day.card]),
        "amount_minor": as_arrow(day.amount_minor),
        "device": as_arrow(day.device),
        "distance_km": FLOAT32.write(day.distance_km.round(1)),
        **{name: column.type.write(getattr(day, name)) for name, column in ORDER.items()},
        "is_fraud": as_arrow(day.fraud_type != FraudType.NONE),
        "fraud_type": Words(FraudType).write(day.fraud_type),
        "fraud_episode": as_arrow(day.episode),
        "label_time": TIME.write(np.maximum(day.time, day.report_time)),
    }


def _feature_routine(
    scenario: Scenario, world: AnyWorld, ids: from_run.Ids
) -> Callable[[Purchases], Table]:
    """The live model's own features, with profiles warmed on the month before the first row."""
    from ...fraud.features.history import History

    population, start, warm_up = world.population, scenario.start_time, scenario.fraud.warm_up
    same_merchants = np.array_equal(ids.category, population.merchants.category)
    if not (same_merchants and np.array_equal(ids.product, population.cards.product)):
        warm_up = 0
        logging.getLogger("fourparty").warning(
            "This version draws other people for that scenario, so it has no earlier month of"
            " theirs. The features begin with empty profiles."
        )
    history = History(len(ids.product), ids.category, scenario.fraud.label_maturity)

    def replay(day: Purchases) -> Array:
        if len(day):
            history.close_day(day.time[0] // DAY * DAY)  # last night's reports
        return history.replay(day)[1]

    def features_of(day: Purchases) -> Table:
        # The matrix goes on with one-hot copies of the channel and category, which are left out.
        return dict(zip(FEATURE_COLUMNS, map(as_arrow, replay(day).T), strict=False))

    for earlier in world.purchases(start - min(FEATURE_WARM_UP, warm_up), start):
        replay(earlier)
    return features_of
