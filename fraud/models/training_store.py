"""The bounded store of past attempts that models learn from."""

from dataclasses import dataclass

import numpy as np

from ...core.columns import Array, Columns
from ...core.streams import KeyedDraws
from ...core.units import DAY
from ..features.catalogue import FEATURES
from ..features.history import News, find
from .examples import Examples

MOST_CASES_A_DAY = 12_000
SAMPLE_ROWS = 50_000
AWAIT_REPORT = 30 * DAY
MOST_REPEATS = 3
HALF_LIFE = 14 * DAY


@dataclass
class Cases(Columns):
    payment_id: Array
    time: Array
    card: Array
    features: Array
    in_sample: Array
    is_declined: Array
    is_fraud: Array

    def labelled(self, until: float) -> "Cases":
        # Counting a declined attempt as genuine would teach the next model to let it through.
        is_known = self.is_fraud | (self.in_sample & ~self.is_declined)
        return self.take(is_known & (self.time <= until))


class TrainingStore:
    """Every attempt is kept while a report is likely; after that, only frauds and a sample."""

    def __init__(
        self, attempts_a_day: float, start: float, span: float, maturity: float, seed: int
    ) -> None:
        """The warm-up is the `span` before `start`."""
        # However short the warm-up, its first half is learned from, with the reports in so far.
        self._mid_warm_up = start - span / 2
        self._span = max(span, maturity + AWAIT_REPORT)
        self._maturity = maturity
        cases = min(attempts_a_day, MOST_CASES_A_DAY) * (self._span - maturity) / DAY
        self._sampled_share = min(1.0, SAMPLE_ROWS / cases)
        self._draws = KeyedDraws(seed, "casebook")  # another name would give a seed other models
        self._open: list[Cases] = []
        self._closed: list[Cases] = []
        self._added_today = 0
        none = np.zeros(0, int)
        features = np.zeros((0, len(FEATURES)), np.float32)
        # The warm-up stays for good: it alone shows the frauds that are now being stopped.
        self._warm_up = [Cases(none, none, none, features, none > 0, none > 0, none > 0)]
        self._reported: list[Array] = [none]
        self._kept_share = min(1.0, MOST_CASES_A_DAY / attempts_a_day)

    def add_past(self, attempts: Array, features: Array, is_ever_reported: Array) -> None:
        """Warm-up traffic, where it is already plain which rows could ever be needed."""
        in_sample = self._draws.each(attempts["payment_id"]) < self._sampled_share
        self._warm_up.append(_cases(attempts, features, in_sample, in_sample | is_ever_reported))

    def add(self, attempts: Array, features: Array) -> None:
        luck = self._draws.each(attempts["payment_id"]) / self._kept_share
        self._open.append(_cases(attempts, features, luck < self._sampled_share, luck < 1))
        self._added_today += 1

    def close_day(self, now: float, news: News) -> None:
        self._reported.append(news.reported)
        for cases in self._open[len(self._open) - self._added_today :]:
            cases.is_declined[find(cases.payment_id, news.declined)] = True
        self._added_today = 0
        while self._open and not (self._open[0].time > now - AWAIT_REPORT).any():
            cases = self._open.pop(0)
            self._label([cases])
            self._closed.append(cases.take(cases.in_sample | cases.is_fraud))
        while self._closed and not (self._closed[0].time > now - self._span).any():
            self._closed.pop(0)

    def examples(self, now: float) -> Examples:
        """What may be learned from now: matured attempts, with the reports that have arrived."""
        self._warm_up = [Cases.concat(self._warm_up)]
        batches = self._warm_up + self._closed + self._open
        self._label(batches)
        self._reported = self._reported[:1]
        until = max(now - self._maturity, self._mid_warm_up)
        cases = Cases.concat([each.labelled(until) for each in batches])
        # The run's latest frauds are repeated, or months of old tactics would drown a new one.
        freshness = 0.5 ** ((until - cases.time) / HALF_LIFE)
        is_news = cases.is_fraud & (cases.payment_id >= 0)
        repeats = 1 + np.rint(MOST_REPEATS * freshness * is_news).astype(int)
        weight = np.where(cases.is_fraud, 1 / repeats, 1 / self._sampled_share)
        examples = Examples(cases.features, cases.card, cases.is_fraud, cases.in_sample, weight)
        return examples.take(np.repeat(np.arange(len(cases)), repeats))

    def _label(self, batches: list[Cases]) -> None:
        reported = np.concatenate(self._reported)
        for cases in batches:
            cases.is_fraud[find(cases.payment_id, reported)] = True


def _cases(attempts: Array, features: Array, in_sample: Array, keep: Array) -> Cases:
    ids, times, cards = attempts["payment_id"], attempts["time"], attempts["card"]
    is_declined, is_fraud = attempts["is_declined"], np.zeros(len(ids), bool)
    return Cases(ids, times, cards, features, in_sample, is_declined, is_fraud).take(keep)
