"""A saved run's attempts, read back in the shape that the generator gives them."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...core.columns import Array, Rows
from ...core.units import DAY
from ...core.world import Purchases
from ..store.run import Run

_COLUMNS = (
    *("purchase_id", "time", "card_id", "merchant_id", "amount_minor", "channel", "device"),
    *("distance_km", "approved", "fraud_type", "episode"),
)


def categories_and_products(run: Run) -> tuple[Array, Array]:
    """The category of each merchant, and the product of each card."""
    return run.read("merchants", "category").category, run.read("cards", "card").card


def attempts(run: Run) -> Iterator[Purchases]:
    """In time order, a calendar day or less at a time."""
    episodes = run.read("episodes")
    episodes = episodes.take(episodes.episode.argsort())
    # One more row, which every search can land on.
    known = np.append(episodes.episode, np.iinfo(np.int64).max)
    reported = np.fmin(np.append(episodes.reported, np.inf), np.inf)  # null is never
    for rows in run.pieces("payments", *_COLUMNS):
        batch = _as_purchases(rows, known, reported)
        midnights = np.flatnonzero(np.diff(batch.time // DAY)) + 1
        for first, last in pairwise([0, *midnights, len(batch)]):
            yield batch.take(slice(first, last))


def _as_purchases(rows: Rows, episodes: Array, reported: Array) -> Purchases:
    episode, unknown = rows.episode, np.full(len(rows), np.nan)
    place = episodes.searchsorted(episode)
    return Purchases(
        purchase_id=rows.purchase_id,
        time=rows.time,
        card=rows.card_id,
        merchant=rows.merchant_id,
        amount_minor=rows.amount_minor,
        channel=rows.channel,
        device=rows.device,
        distance_km=rows.distance_km,
        flaw=~rows.approved,  # the profiles ask only whether it was refused
        details_time=unknown,
        charge_delay=unknown,
        fraud_type=rows.fraud_type,
        episode=episode,
        report_delay=unknown,
        report_time=np.where(episodes[place] == episode, reported[place], np.inf),
    )
