"""Common points of purchase: where defrauded cards had been used before their first fraud.

Each merchant is the association rule "was used here, so was defrauded", with a card as a basket.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.columns import Array, Columns
from ..core.vocabulary import Term

FEWEST_VICTIMS = 3
MOST_POINTS = 10
UNLIKELY = 0.05


class Finding(Term):
    SUSPECT = 0
    SHARES_VICTIMS = 1  # with a suspect, as the shop beside a skimmed pump does
    COULD_BE_CHANCE = 2


@dataclass
class CommonPoints(Columns):
    """The merchants least likely to be chance come first."""

    merchant: Array
    cards: Array  # used there
    victims: Array  # used there, and defrauded afterwards
    support: Array  # the victims, as a share of all active cards
    confidence: Array  # the victims, as a share of the merchant's cards
    lift: Array  # the confidence over that of all active cards
    finding: Array  # Finding


class CardVisits:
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
        earlier = rows[self._time[rows] < first_fraud[self._card[rows]]]
        victims = self._cards_by_merchant(earlier)
        # A victim who came only afterwards is evidence neither way.
        cards = self._cards - self._cards_by_merchant(rows) + victims
        active = self._is_active.sum()
        base_rate = is_victim[: len(self._is_active)][self._is_active].sum() / max(active, 1)

        merchant = np.flatnonzero((victims >= FEWEST_VICTIMS) & (victims > cards * base_rate))
        surprise = _surprise(victims[merchant], cards[merchant] * base_rate)
        merchant = merchant[np.argsort(-surprise, kind="stable")[:MOST_POINTS]]
        cards, victims = cards[merchant], victims[merchant]
        findings = self._findings(earlier, merchant, cards, base_rate)
        confidence = victims / cards
        return CommonPoints(
            merchant, cards, victims, victims / active, confidence, confidence / base_rate, findings
        )

    def _findings(self, rows: Array, merchants: Array, cards: Array, base_rate: float) -> Array:
        """A merchant is suspect only for victims whom no stronger suspect explains."""
        beyond_chance = np.log(self._merchants / UNLIKELY)  # every merchant had its chance
        explained: set[int] = set()
        findings = []
        for merchant, customers in zip(merchants, cards, strict=True):
            victims = set(self._card[rows[self._merchant[rows] == merchant]].tolist())
            own, expected = victims - explained, (customers - len(victims & explained)) * base_rate
            if len(own) > expected and _surprise(len(own), expected) > beyond_chance:
                findings.append(Finding.SUSPECT)
                explained |= victims
            elif _surprise(len(victims), customers * base_rate) > beyond_chance:
                findings.append(Finding.SHARES_VICTIMS)
            else:
                findings.append(Finding.COULD_BE_CHANCE)
        return np.array(findings, np.int8)

    def _cards_by_merchant(self, rows: Array | slice) -> Array:
        pairs = np.sort(self._card[rows].astype(np.int64) * self._merchants + self._merchant[rows])
        distinct = pairs[np.diff(pairs, prepend=-1) > 0]
        return np.bincount(distinct % self._merchants, minlength=self._merchants)


def _surprise(count: Any, expected: Any) -> Any:
    """By Chernoff's bound, luck gives so high a count with a chance under exp(-surprise)."""
    return count * np.log(count / expected) - count + expected
