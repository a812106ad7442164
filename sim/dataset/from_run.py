"""A saved run's attempts, read back in the shape that the generator gives them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...actors.messages.card_numbers import RANGE_DIGITS
from ...core.columns import Array, Rows
from ...core.units import DAY
from ...core.world import Purchases
from ..store.run import Run
from ..store.tables import ORDER

_COLUMNS = (
    *("purchase_id", "time", "card_id", "merchant_id", "amount_minor", "channel", "device"),
    *("distance_km", "approved", "fraud_type", "episode", "reported", *ORDER),
)


class Ids(NamedTuple):
    """What the ids of a data set's merchants and cards stand for."""

    category: Array
    product: Array
    country: Array
    range: Array  # each card's place in `ranges`
    ranges: list[str]


def ids(run: Run) -> Ids:
    cards = run.read("cards", "card", "country", "number")
    ranges, place = np.unique(cards.number.astype(f"U{RANGE_DIGITS}"), return_inverse=True)
    category = run.read("merchants", "category").category
    return Ids(category, cards.card, cards.country, place, ranges.tolist())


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
    episode, mistaken = rows.episode, np.fmin(rows.reported, np.inf)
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
        **{name: getattr(rows, name) for name in ORDER},
        fraud_type=rows.fraud_type,
        episode=episode,
        report_time=np.where(episodes[place] == episode, reported[place], mistaken),
    )
