"""A saved run's attempts, read back in the shape that the generator gives them."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ..core.columns import Array
from ..core.units import DAY
from ..core.vocabulary import Card, Category, Channel, FraudType, Term
from ..core.world import Purchases
from .results import Run


def categories_and_products(run: Run) -> tuple[Array, Array]:
    """The category of each merchant, and the product of each card."""
    category, product = run.arrow("merchants", ["category"]), run.arrow("cards", ["card"])
    return _codes(category["category"], Category), _codes(product["card"], Card)


def attempts(run: Run) -> Iterator[Purchases]:
    """In time order, a calendar day or less at a time."""
    episodes = run.arrow("episodes", ["episode", "reported"]).sort_by("episode")
    # One more row, which every search can land on.
    known = np.append(episodes["episode"].to_numpy(), np.iinfo(np.int64).max)
    reported = np.append(_seconds(episodes["reported"]), np.inf)
    for table in run.batches("payments"):
        with run.reading("payments.parquet"):
            batch = _as_purchases(table, known, reported)
        midnights = np.flatnonzero(np.diff(batch.time // DAY)) + 1
        for first, last in pairwise([0, *midnights, len(batch)]):
            yield batch.take(slice(first, last))


def _as_purchases(table: pa.Table, episodes: Array, reported: Array) -> Purchases:
    episode, unknown = table["episode"].to_numpy(), np.full(len(table), np.nan)
    place = episodes.searchsorted(episode)
    return Purchases(
        purchase_id=table["purchase_id"].to_numpy(),
        time=_seconds(table["time"]),
        card=table["card_id"].to_numpy(),
        merchant=table["merchant_id"].to_numpy(),
        amount_minor=table["amount_minor"].to_numpy(),
        channel=_codes(table["channel"], Channel),
        device=table["device"].to_numpy(),
        distance_km=table["distance_km"].to_numpy(),
        flaw=~table["approved"].to_numpy(),  # the profiles ask only whether it was refused
        details_time=unknown,
        charge_delay=unknown,
        fraud_type=_codes(table["fraud_type"], FraudType),
        episode=episode,
        report_delay=unknown,
        report_time=np.where(episodes[place] == episode, reported[place], np.inf),
    )


def _seconds(times: pa.ChunkedArray) -> Array:
    """Null is never."""
    seconds = times.cast(pa.int64()).to_numpy() / 1e6
    return np.where(np.isnan(seconds), np.inf, seconds)


def _codes(texts: pa.ChunkedArray, term: type[Term]) -> Array:
    words = texts.combine_chunks()
    codes = np.array([term.parse(word) for word in words.dictionary.to_pylist()], np.int8)
    return codes[words.indices.to_numpy()]
