"""All the fraud of a scenario, planned a week at a time so that each attack fills its quota."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from math import floor

import numpy as np

from ...core.streams import KeyedDraws, stream
from ...core.units import DAY, WEEK, resolve
from ...core.vocabulary import BadDetails
from ...core.world import Purchases
from .attack import LONGEST_EPISODE, Attack
from .market import GenuineTraffic
from .settings import AttackSettings, Tactics

BACKGROUND = -1  # in place of a wave's number
NEXT_STATEMENT = 35 * DAY  # at the latest, on which a purchase may puzzle its payer

# An attack, the period in which its episodes begin, its odds against a genuine attempt, and its
# difficulty.
Bout = tuple[Attack, tuple[float, float], float, float]


class Campaign:
    def __init__(
        self, seed: int, traffic: GenuineTraffic, settings: AttackSettings, start: float, name: str
    ) -> None:
        """Each campaign of a run has a `name` of its own, and so its own draws."""
        self._name = name
        self._seed, self._traffic, self._settings, self._start = seed, traffic, settings, start
        self._eras = settings.eras(start)
        # A day's attempts come from episodes begun in two weeks at most, or three of a wave.
        self._week = lru_cache(3 * (1 + len(settings.waves)))(self._plan_week)

    def on(self, day: int) -> Iterator[Purchases]:
        """The day's attempts, in several batches and in no order."""
        start, end = day * DAY, (day + 1) * DAY
        for number in range(BACKGROUND, len(self._settings.waves)):
            origin = self._origin(number)
            first = floor((start - LONGEST_EPISODE - origin) / WEEK)
            for week in range(first, -floor((origin - end) / WEEK)):
                if planned := self._week(number, origin + week * WEEK):
                    yield planned.take(slice(*planned.time.searchsorted([start, end])))

    def _origin(self, number: int) -> float:
        """The moment from which weeks are counted."""
        if number == BACKGROUND:
            return 0.0
        return resolve(self._settings.waves[number].start, self._start)

    def _plan_week(self, number: int, start: float) -> Purchases | None:
        bouts = self._background(start) if number == BACKGROUND else self._wave(number, start)
        batches = []
        for attack, period, odds, difficulty in bouts:
            rng = stream(self._seed, self._name, number, attack.kind.slug, floor(period[0]))
            quota = odds * self._traffic.expected(*period)
            if batch := attack.plan(rng, self._traffic, period, quota, difficulty):
                batches.append(batch)
        if not batches:
            return None
        purchases = Purchases.concat(batches)
        return purchases.take(purchases.time.argsort())

    def _background(self, start: float) -> Iterator[Bout]:
        changes = {since for since, _ in self._eras if start < since < start + WEEK}
        for period in pairwise(sorted({start, *changes, start + WEEK})):
            tactics = self._tactics_at(period[0])
            weights = [
                each.weight * self._traffic.exposure(each.remote) for each in tactics.attacks
            ]
            if not any(weights):  # the attacks that were asked for are of a way that it lacks
                weights = [each.weight for each in tactics.attacks]
            for attack, weight in zip(tactics.attacks, weights, strict=True):
                if tactics.rate and weight:
                    odds = tactics.rate / (1 - tactics.rate) * weight / sum(weights)
                    yield attack, period, odds, tactics.difficulty

    def _wave(self, number: int, start: float) -> Iterator[Bout]:
        wave, origin = self._settings.waves[number], self._origin(number)
        end = min(start + WEEK, origin + wave.duration)
        if origin <= start < end and wave.rate:
            tactics = self._tactics_at(origin)
            odds = wave.rate / (1 - wave.rate)
            yield wave.attack_under(tactics), (start, end), odds, tactics.difficulty

    def _tactics_at(self, time: float) -> Tactics:
        return next(tactics for since, tactics in reversed(self._eras) if since <= time)


def add_false_reports(purchases: Purchases, share: float, seed: int) -> None:
    """Have a few genuine purchases reported too, so that some labels are wrong."""
    draws = KeyedDraws(seed, "false reports")
    rows = np.flatnonzero(draws.each(purchases.purchase_id) < share)
    rows = rows[(purchases.episode[rows] < 0) & (purchases.flaw[rows] == BadDetails.NONE)]
    purchases.report_delay[rows] = draws.each(purchases.purchase_id[rows], 1) * NEXT_STATEMENT
    purchases.report_time[rows] = purchases.time[rows] + purchases.report_delay[rows]
