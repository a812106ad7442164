"""Which plan each merchant is on, and what each processor adds, at any time of a run."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.columns import Array
from ...core.money import MICRO_PER_CENT, MILLION, divide_half_up
from ...fees.prices import Price


class Terms(NamedTuple):
    since: float
    plans: Array  # of each merchant
    processor_prices: Sequence[Price]


class Contracts:
    def __init__(self, terms: Sequence[Terms]) -> None:
        """The first terms hold from before the run."""
        self._terms, self._plans = terms, np.array([each.plans for each in terms])
        self._since = np.array([each.since for each in terms])
        self.plan_changes = self._since[1:][(np.diff(self._plans, axis=0) != 0).any(axis=1)]

    def plan(self, merchant: Array | slice, time: Array | float) -> Array:
        return self._plans[self._era(time), merchant]

    def processor_fee_minor(self, processor: Array, time: Array, amount_minor: Array) -> Array:
        """On sales, each rounded once."""
        fee_micro, era = np.zeros(len(time), np.int64), self._era(time)
        for number in np.unique(era):
            for place, price in enumerate(self._terms[number].processor_prices):
                rows = (era == number) & (processor == place)
                share = divide_half_up(
                    amount_minor[rows] * price.rate_ppm, MILLION // MICRO_PER_CENT
                )
                fee_micro[rows] = (share + price.fixed_micro).clip(
                    price.minimum_micro or 0, price.cap_micro
                )
        return divide_half_up(fee_micro, MICRO_PER_CENT)

    def _era(self, time: Array | float) -> Array:
        return self._since.searchsorted(time, "right") - 1  # pyright: ignore[reportReturnType]
