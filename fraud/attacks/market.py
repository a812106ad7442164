"""What an attack needs to know of the genuine world that it hides in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...core.columns import Array, Columns
from ...core.vocabulary import Category
from ...core.world import Purchases

SHORT_IDS = 2**48  # for devices and episodes: few enough digits to survive a spreadsheet
FARTHEST_KM = 20_000


def far_km(uniform: Array) -> Array:
    """Distances to internet addresses far from home: a VPN's, or a fraudster's (assumed)."""
    return (1_200 * (uniform / (1 - uniform)) ** 0.45).clip(max=FARTHEST_KM)


@dataclass
class Visits(Columns):
    time: Array
    card: Array
    merchant: Array


class Market(Protocol):
    """One way of shopping: in person, or remotely."""

    category: Array  # of each merchant
    issuer: Array  # of each card

    def visits(self, day: int) -> Visits:
        """The genuine visits of a day since 1970."""
        ...

    def moments(self, position: Array, start: float, end: float) -> Array:
        """The times by which these shares of the period's shopping are done."""
        ...

    def cards(self, rng: np.random.Generator, count: int) -> Array:
        """Cards, drawn in proportion to their use."""
        ...

    def usual_merchants(self, rng: np.random.Generator, card: Array, time: Array) -> Array:
        """Where the cards' own holders might shop at these times."""
        ...

    def merchants(
        self, rng: np.random.Generator, near: Array, time: Array, categories: Sequence[Category]
    ) -> Array:
        """Merchants of these categories, within reach of the holders of the cards in `near`."""
        ...

    def price(self, rng: np.random.Generator, merchant: Array, amount_minor: Array) -> Array:
        """The amounts, rounded as these merchants round their prices."""
        ...

    def pay(self, rng: np.random.Generator, visits: Visits) -> Purchases:
        """The purchases that the cards' own holders might make on these visits."""
        ...


class GenuineTraffic(Protocol):
    @property
    def in_person(self) -> Market: ...

    @property
    def remote(self) -> Market: ...

    def expected(self, start: float, end: float) -> float:
        """How many genuine purchases a period holds on average."""
        ...
