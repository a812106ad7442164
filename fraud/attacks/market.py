"""What an attack needs to know of the genuine world that it hides in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...core.columns import Array, Columns
from ...core.orders import COUNTRIES, HOME
from ...core.vocabulary import Category, Channel
from ...core.world import Purchases

SHORT_IDS = 2**48  # for devices and episodes: few enough digits to survive a spreadsheet
# All assumed.
ABROAD_KM, FARTHEST_KM = 1_600, 20_000
_EMAIL_SHARES = np.cumsum(  # in the order of EMAIL_DOMAINS, but for the last
    [[0.45, 0.2, 0.1, 0.12, 0.1, 0.03, 0], [0.35, 0.22, 0.18, 0, 0, 0, 0.15]], axis=1
).round(9)


def far_address(uniform: Array) -> tuple[Array, Array]:
    """The distance and the country of an internet address far from home: a VPN's, or a thief's."""
    distance_km = (1_200 * (uniform / (1 - uniform)) ** 0.45).clip(max=FARTHEST_KM)
    return distance_km, np.where(distance_km > ABROAD_KM, foreign_country(uniform * 997 % 1), HOME)


def foreign_country(uniform: Array) -> Array:
    """The same for the honest and the dishonest, so that no country is made to look guilty."""
    return 1 + (uniform**2 * (len(COUNTRIES) - 1)).astype(np.int8)


def email_domain(uniform: Array, is_spare: Array | bool) -> Array:
    """A person's main address, or a spare one, which may be made to be thrown away."""
    main, spare = (shares.searchsorted(uniform) for shares in _EMAIL_SHARES)
    return np.where(is_spare, spare, main)


@dataclass
class Visits(Columns):
    time: Array
    card: Array
    merchant: Array


class Market(Protocol):
    """One way of shopping: in person, or remotely."""

    category: Array  # of each merchant
    is_chain: Array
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

    def pay(
        self,
        rng: np.random.Generator,
        visits: Visits,
        near: Array | None = None,
        channel: Array | Channel | None = None,
    ) -> Purchases:
        """The purchases that the cards' own holders might make on these visits.

        In person they are made near the holders of the cards in `near`, and remotely by `channel`.
        """
        ...


class GenuineTraffic(Protocol):
    @property
    def in_person(self) -> Market: ...

    @property
    def remote(self) -> Market: ...

    def exposure(self, remote: bool) -> float:
        """How much of the traffic is of this way, against the usual."""
        ...

    def expected(self, start: float, end: float, /) -> float:
        """How many genuine purchases a period holds on average."""
        ...
