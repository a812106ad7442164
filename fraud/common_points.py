"""Common points of purchase: where defrauded cards had been used before their first fraud.

Each merchant is the association rule "was used here, so was defrauded", with a card as a basket.
"""

from dataclasses import dataclass

import numpy as np

from ..core.columns import Array, Columns

FEWEST_VICTIMS = 3


@dataclass
class CommonPoints(Columns):
    """The merchants least likely to be chance come first."""

    merchant: Array
    cards: Array  # used there
    victims: Array  # used there, and defrauded afterwards
    support: Array  # the victims, as a share of all active cards
    confidence: Array  # the victims, as a share of the merchant's cards
    lift: Array  # the confidence over that of all active cards
    chance: Array  # a bound on the probability that luck gives some merchant such an excess


class Visits:
    """Genuine purchases, in which common points can be sought for any set of frauds."""

    def __init__(self, time: Array, card: Array, merchant: Array) -> None:
        self._time, self._card, self._merchant = time, card, merchant
        self._merchants = int(merchant.max(initial=0)) + 1
        self._is_active = np.bincount(card) > 0
        self._cards = self._cards_by_merchant(slice(None))

    def common_points(self, fraud_time: Array, fraud_card: Array) -> CommonPoints:
        first_fraud = np.full(max(len(self._is_active), fraud_card.max(initial=0) + 1), np.inf)
        np.minimum.at(first_fraud, fraud_card, fraud_time)
        is_victim = np.isfinite(first_fraud)
        rows = np.flatnonzero(is_victim[self._card])
        victims = self._cards_by_merchant(rows[self._time[rows] < first_fraud[self._card[rows]]])
        # A victim who came only afterwards is evidence neither way.
        cards = self._cards - self._cards_by_merchant(rows) + victims
        active = self._is_active.sum()
        base_rate = is_victim[: len(self._is_active)][self._is_active].sum() / max(active, 1)

        merchant = np.flatnonzero((victims >= FEWEST_VICTIMS) & (victims > cards * base_rate))
        cards, victims = cards[merchant], victims[merchant]
        confidence = victims / cards
        lift = confidence / base_rate
        # Chernoff's bound on a count's upper tail, times the number of merchants tried.
        surprise = victims * (np.log(lift) - 1 + 1 / lift)
        chance = np.minimum(np.exp(-surprise) * np.count_nonzero(self._cards), 1)
        points = CommonPoints(merchant, cards, victims, victims / active, confidence, lift, chance)
        return points.take(np.argsort(-surprise, kind="stable"))

    def _cards_by_merchant(self, rows: Array | slice) -> Array:
        pairs = np.sort(self._card[rows].astype(np.int64) * self._merchants + self._merchant[rows])
        distinct = pairs[np.diff(pairs, prepend=-1) > 0]
        return np.bincount(distinct % self._merchants, minlength=self._merchants)
