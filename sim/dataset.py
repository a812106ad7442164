"""Labelled attempts for other people's models, from the generator or from a saved run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..core.columns import Array
from ..core.errors import InputError
from ..core.units import DAY
from ..core.vocabulary import CARD_PRESENT, FUNDING_OF, Category, Channel, FraudType, Funding, Term
from ..core.world import Population, Purchases
from .parquet import TableWriter, moments, optional, words
from .results import FILES, Run, is_run
from .scenario import Scenario
from .scenario_files import Overrides, load_scenario
from .world import World

FEATURE_WARM_UP = 30 * DAY  # the longest window of any feature

Table = Mapping[str, Any]


@dataclass
class Dataset:
    """What was written."""

    path: Path
    columns: list[str]
    attempts: int = 0
    frauds: int = 0
    reported: int = 0  # the frauds whose label ever arrives


def write_dataset(
    source: str | Path | Scenario | Run = "baseline",
    out: str | Path = "dataset.parquet",
    *,
    features: bool = False,
    seed: int | None = None,
    overrides: Overrides = (),
) -> Dataset:
    """Write a row for each attempt to a CSV or Parquet file, a day at a time.

    A scenario gives undefended traffic straight from the generator. A run, or its folder, gives
    the attempts that were really made, after its defence and its retries.
    """
    dataset = Dataset(Path(out), columns=[])
    run = _as_run(source, changed=seed is not None or bool(overrides))
    scenario = load_scenario(
        source.scenario if isinstance(source, Run) else source, seed, overrides
    )
    with _writer(dataset.path) as write:
        world = World(scenario)
        days = _saved(run) if run else world.purchases(scenario.start_time, scenario.end_time)
        features_of = _feature_routine(scenario, world) if features else lambda _: {}
        for day in days:
            table = {**_columns(day, dataset.attempts, world.population), **features_of(day)}
            write(table)
            dataset.columns = list(table)
            dataset.attempts += len(day)
            dataset.frauds += int(np.count_nonzero(day.fraud_type))
            dataset.reported += int(np.isfinite(day.report_time).sum())
    return dataset


def _as_run(source: str | Path | Scenario | Run, changed: bool) -> Run | None:
    if isinstance(source, Scenario) or not (isinstance(source, Run) or is_run(Path(source))):
        return None
    run = source if isinstance(source, Run) else Run(source)
    if changed:
        raise InputError(
            "is a finished run, so its seed and settings cannot change. To generate new attempts,"
            f" give {run.folder / 'scenario.toml'}.",
            source=run.folder,
        )
    return run


def _saved(run: Run) -> Iterator[Purchases]:
    """A run's attempts in the generator's shape, a calendar day or less at a time."""
    episodes = run.arrow("episodes").sort_by("episode")
    known = np.append(episodes["episode"].to_numpy(), np.iinfo(np.int64).max)
    reported = np.append(_seconds(episodes["reported"]), np.inf)
    for table in run.batches("payments"):
        time, episode = _seconds(table["time"]), table["episode"].to_numpy()
        place = known.searchsorted(episode)
        unused = np.zeros(len(time))
        attempts = Purchases(
            purchase_id=table["payment_id"].to_numpy(),
            time=time,
            card=table["card_id"].to_numpy(),
            merchant=table["merchant_id"].to_numpy(),
            amount_minor=table["amount_minor"].to_numpy(),
            channel=_codes(table["channel"], Channel),
            device=table["device"].to_numpy(),
            distance_km=table["distance_km"].to_numpy(),
            flaw=~table["approved"].to_numpy(),  # the profiles ask only whether it was refused
            details_time=unused,
            charge_delay=unused,
            fraud_type=_codes(table["fraud_type"], FraudType),
            episode=episode,
            report_delay=unused,
            report_time=np.where(known[place] == episode, reported[place], np.inf),
        )
        midnights = np.flatnonzero(np.diff(time // DAY) > 0) + 1
        for first, last in pairwise([0, *midnights, len(time)]):
            yield attempts.take(slice(first, last))


def _seconds(column: pa.ChunkedArray) -> Array:
    """Null is never."""
    return np.nan_to_num(column.cast(pa.int64()).to_numpy() / 1e6, nan=np.inf)


def _codes(column: pa.ChunkedArray, term: type[Term]) -> Array:
    known = column.combine_chunks()
    return np.array([term.parse(word) for word in known.dictionary.to_pylist()], np.int8)[
        known.indices.to_numpy()
    ]


def _columns(day: Purchases, first_id: int, population: Population) -> Table:
    return {
        "payment_id": np.arange(first_id, first_id + len(day)),
        "time": moments(day.time),
        "card_id": day.card,
        "merchant_id": day.merchant,
        "category": words(population.merchants.category[day.merchant], Category.slugs()),
        "channel": words(day.channel, Channel.slugs()),
        "card_present": CARD_PRESENT[day.channel],
        "funding": words(FUNDING_OF[population.cards.product[day.card]], Funding.slugs()),
        "amount_minor": day.amount_minor,
        "device": day.device,
        "distance_km": optional(day.distance_km.round(1).astype(np.float32)),
        "is_fraud": day.fraud_type != FraudType.NONE,
        "fraud_type": words(day.fraud_type, FraudType.slugs()),
        "fraud_episode": day.episode,
        "label_time": moments(np.maximum(day.time, day.report_time)),
    }


def _feature_routine(scenario: Scenario, world: World) -> Callable[[Purchases], Table]:
    """The live model's own features, with profiles warmed on the month before the first row."""
    from ..fraud.features import PROFILED
    from ..fraud.history import History

    history = History(world.population, scenario.fraud.label_maturity)

    def replay(day: Purchases) -> Array:
        if len(day):
            history.close_day(day.time[0] // DAY * DAY)  # last night's reports
        return history.replay(history.attempts_of(day))

    def features_of(day: Purchases) -> Table:
        columns = np.ascontiguousarray(replay(day)[:, : len(PROFILED)].T)
        return {f"feature_{f.name}": column for f, column in zip(PROFILED, columns, strict=True)}

    start = scenario.start_time
    for earlier in world.purchases(start - min(FEATURE_WARM_UP, scenario.fraud.warm_up), start):
        replay(earlier)
    return features_of


@contextmanager
def _writer(path: Path) -> Iterator[Callable[[Table], None]]:
    """The file appears whole or not at all."""
    writer = {".csv": _CsvWriter, ".parquet": TableWriter}.get(path.suffix.lower())
    if writer is None or path.is_dir():
        raise InputError("is not a file name that ends in .csv or .parquet.", source=path)
    if path.name.lower() in FILES and is_run(path.parent):
        raise InputError("is one of a run's own files. Choose another name.", source=path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
        with writer(Path(folder, path.name)) as file:
            yield file.write
        Path(folder, path.name).replace(path)


class _CsvWriter:
    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")

    def __enter__(self) -> "_CsvWriter":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def write(self, columns: Table) -> None:
        if not self._file.tell():
            self._file.write((",".join(columns) + "\n").encode())
        # Every text is one of our own words, so none needs quotes.
        options = pyarrow.csv.WriteOptions(
            include_header=False, batch_size=8_192, quoting_style="none"
        )
        pyarrow.csv.write_csv(pa.table(dict(columns)), self._file, options)
