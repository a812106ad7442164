"""The fraud check with models: one decides live, and challengers score the same features later."""

from collections.abc import Callable
from dataclasses import replace
from math import inf, nan
from typing import Any

import numpy as np

from ..core.columns import Array
from ..core.units import moment_at
from ..core.vocabulary import Decision
from .costs import LeastCost
from .detector import Detector
from .features.catalogue import ATTEMPT, FEATURES
from .features.history import History
from .models.reasons import describe, reason_columns
from .models.training import Trained, name_of, train
from .models.training_store import TrainingStore
from .settings import DefenceSettings, Model

BATCH_ROWS = 4_096


class ModelDetector(Detector):
    def __init__(
        self,
        live: Model | Any,
        challengers: list[Model],
        policy: LeastCost,
        history: History,
        store: TrainingStore,
        start: float,
        end: float,
        seed: int,
        learns_until: float | None = None,
    ) -> None:
        """With `learns_until`, it only watches until the night after that time, and then trains."""
        self.approve_below = policy.approve_below
        self._policy, self._history, self._store, self._seed = policy, history, store, seed
        self.name = name_of(live)
        self._models = {name_of(m): m for m in [live, *challengers] if m is not Model.NONE}
        self._retrain_every = policy.settings.retrain_every or inf
        self._next_training, self._end = learns_until or start, end
        self._trainings: list[dict[str, Any]] = []

        self._categories: list[int] = history.categories.tolist()
        self._attempts = np.zeros(BATCH_ROWS, ATTEMPT)
        self._features = np.zeros((BATCH_ROWS, len(FEATURES)), np.float32)
        self._observe = history.profiles.observer(self._attempts, self._features)
        self._filled = 0
        self._batches: list[dict[str, Array]] = []
        self._live: Trained | None = None
        self._challengers: dict[str, Trained] = {}
        self._descriptions: list[dict[str, Any]] = []
        self._score_row: Callable[[int], float] = lambda _: nan
        self.learns_from_log = learns_until is not None
        if learns_until is None:
            self._train(start)

    def score(
        self,
        payment_id: int,
        time: float,
        card: int,
        merchant: int,
        amount_minor: int,
        channel: int,
        device: int,
        distance_km: float,
    ) -> float:
        if self._filled == BATCH_ROWS:
            self._close_batch()
        row = self._filled
        self._filled = row + 1
        amount, category = amount_minor / 100, self._categories[merchant]
        self._observe(
            row, payment_id, time, card, merchant, amount, channel, category, device, distance_km
        )
        return self._score_row(row)

    def decide(self, score: float, amount_minor: int, can_challenge: bool) -> Decision:
        if not (self._live and self._live.has_learned):
            return Decision.APPROVE
        return self._policy.decide(score, amount_minor, can_challenge)

    def configure(self, settings: DefenceSettings) -> None:
        self._policy = replace(self._policy, settings=settings)
        self.approve_below = self._policy.approve_below

    def note_decline(self, payment_id: int) -> None:
        self._history.note_decline(payment_id)

    def report(self, time: float, payment_ids: list[int]) -> None:
        self._history.report(time, payment_ids)

    def close_day(self, time: float) -> dict[str, Array]:
        if self._filled:
            self._close_batch()
        news = self._history.close_day(time)
        if self._next_training < inf:
            self._store.close_day(time, news)
            if self._next_training <= time < self._end:
                self._train(time)
        batches, self._batches = self._batches, []
        names = batches[0] if batches else ()
        return {name: np.concatenate([batch[name] for batch in batches]) for name in names}

    def describe(self) -> dict[str, Any]:
        return {
            "live": self.name,
            "models": self._descriptions,
            "trainings": self._trainings,
            "features": [feature.name for feature in FEATURES],
        }

    def _close_batch(self) -> None:
        attempts, features = self._attempts[: self._filled].copy(), self._features[: self._filled]
        self._history.remember(attempts)
        if self._next_training < inf:
            self._store.add(attempts, features)
        columns = {"payment_id": attempts["payment_id"]}
        for name, challenger in self._challengers.items():
            columns[name] = challenger.scores(features).astype(np.float32)
        if self._live:
            columns |= reason_columns(self._live, features)
        if self._trainings:
            self._batches.append(columns)
        features[:] = 0
        self._filled = 0

    def _train(self, now: float) -> None:
        examples = self._store.examples(now)
        trained = {
            name: train(model, examples, self._seed, self._policy.settings.reported_share)
            for name, model in self._models.items()
        }
        self._descriptions = [describe(self._models[n], t, examples) for n, t in trained.items()]
        self._live = trained.pop(self.name, None)
        self._score_row = self._live.by_row(self._features) if self._live else lambda _: nan
        self._challengers = trained
        self._trainings.append(
            {
                "time": moment_at(now).isoformat(timespec="seconds"),
                "frauds": round(examples.weight[examples.is_fraud].sum()),
                "others": int((~examples.is_fraud).sum()),
                "learned": bool(self._live and self._live.has_learned),
            }
        )
        self._next_training += self._retrain_every
