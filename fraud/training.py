"""Training a model and calibrating its scores."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import log
from typing import Any

import numpy as np

from ..core.columns import Array, Columns
from ..core.errors import InputError
from ..core.streams import stream
from .calibration import Calibration
from .defence_settings import Model
from .rules import RULES, STARTING_POINTS, scorecard
from .scorers import Scorer

FEWEST_FRAUDS = 2  # to learn from
FEWEST_LABELS = 10  # of each class, to calibrate on
SCARCE_LABELS = 1_000  # with fewer frauds, none can be spared for calibration alone
SAMPLE_ROWS = 500


@dataclass
class Examples(Columns):
    """The known frauds, and a random sample of all attempts."""

    features: Array
    card: Array
    is_fraud: Array
    in_sample: Array
    weight: Array  # the attempts that the row stands for: many if sampled, under 1 if repeated

    @property
    def can_teach(self) -> bool:
        return FEWEST_FRAUDS <= self.is_fraud.sum() <= len(self) - FEWEST_LABELS

    @property
    def can_calibrate(self) -> bool:
        return self.can_teach and self.is_fraud.sum() >= FEWEST_LABELS


@dataclass
class Trained:
    scorer: Scorer
    calibration: Calibration
    had_labels: bool
    has_learned: bool = True  # or else every attempt gets the same score

    def scores(self, features: Array) -> Array:
        return self.calibration.each(self.scorer.each(features))

    def by_row(self, features: Array) -> Callable[[int], float]:
        return self.calibration.by_row(self.scorer.by_row(features))


def name_of(model: Model | Any) -> str:
    return model.slug if isinstance(model, Model) else "own"


def label_of(model: Model | Any) -> str:
    if isinstance(model, Model):
        return model.label
    last = model.steps[-1][1] if hasattr(model, "steps") else model
    return f"Your model ({type(last).__name__})"


def train(model: Model | Any, examples: Examples, seed: int, reported_share: float = 1) -> Trained:
    """`model` is one of those on offer or an unfitted scikit-learn estimator."""
    if model is Model.RULES:
        rules = scorecard(RULES)
        if not examples.can_calibrate:
            return Trained(rules, Calibration(), had_labels=False)
        return Trained(rules, _calibrate(rules, examples, reported_share), had_labels=True)
    if examples.can_teach or (
        model is Model.ISOLATION_FOREST and examples.in_sample.sum() >= 2 * FEWEST_LABELS
    ):
        trained = _learn(model, examples, seed, reported_share)
        # With too few rows to fill two leaves, a tree never forks.
        frauds, others = (
            np.flatnonzero(rows)[:SAMPLE_ROWS] for rows in (examples.is_fraud, ~examples.is_fraud)
        )
        if np.ptp(trained.scorer.each(examples.features[np.append(frauds, others)])):
            return trained
    return Trained(scorecard([]), Calibration(), had_labels=False, has_learned=False)


def _learn(model: Model | Any, examples: Examples, seed: int, reported_share: float) -> Trained:
    from .copies import scorer_of
    from .estimators import MOST_ROWS, fresh, one_thread, recipe

    estimator, most_rows = recipe(model) if isinstance(model, Model) else (model, MOST_ROWS)
    random = stream(seed, "training")
    sample = examples.features[random.permutation(len(examples))[:SAMPLE_ROWS]]
    estimator_seed = int(random.integers(2**31))

    def fit(rows: Array) -> Scorer:
        fitted = fresh(estimator, estimator_seed)
        try:
            fitted.fit(examples.features[rows], examples.is_fraud[rows].astype(int))
            return scorer_of(fitted, sample)
        except Exception as error:
            if isinstance(model, Model):
                raise
            raise InputError(f"{label_of(model)} failed: {error!r}. Fix the model.") from error

    with one_thread(), warnings.catch_warnings():
        if isinstance(model, Model):
            warnings.filterwarnings("ignore", module="sklearn")  # training is cut short on purpose
        if model is Model.ISOLATION_FOREST:
            return _unsupervised(fit(examples.in_sample), examples, reported_share)
        chosen = _thin(examples.is_fraud, most_rows, random)
        # One attack's attempts are alike, so a card's rows all fall on the same side.
        is_held_out = examples.card % 5 == 0
        held_out = examples.take(is_held_out)
        if not (held_out.can_calibrate and examples.take(~is_held_out).can_calibrate):
            scorer = fit(chosen)
            return Trained(scorer, _calibrate(scorer, examples, reported_share), had_labels=True)
        scorer = fit(chosen & ~is_held_out)
        trained = Trained(scorer, _calibrate(scorer, held_out, reported_share), had_labels=True)
        is_scarce = examples.is_fraud.sum() < SCARCE_LABELS
        return replace(trained, scorer=fit(chosen)) if is_scarce else trained


def _thin(is_fraud: Array, most_rows: int, random: np.random.Generator) -> Array:
    """About `most_rows` rows. Frauds are the last to go, until they make up a third."""
    frauds = is_fraud.sum()
    kept = min(frauds, most_rows / 3)
    shares = np.where(is_fraud, kept / frauds, (most_rows - kept) / (len(is_fraud) - frauds))
    return random.random(len(is_fraud)) < shares


def _calibrate(scorer: Scorer, examples: Examples, reported_share: float) -> Calibration:
    margins = scorer.each(examples.features)
    return Calibration.fit(margins, examples.is_fraud, examples.weight, reported_share)


def _unsupervised(scorer: Scorer, examples: Examples, reported_share: float) -> Trained:
    """Labels never shape the ranking. If there are any, they say what an oddity is worth."""
    if examples.can_calibrate:
        return Trained(scorer, _calibrate(scorer, examples, reported_share), had_labels=True)
    typical, odd = np.quantile(scorer.each(examples.features), [0.5, 0.999])
    slope = (log(0.1) - STARTING_POINTS) / (
        odd - typical or 1
    )  # the oddest 0.1% score 9% (assumed)
    return Trained(scorer, Calibration(slope, STARTING_POINTS - slope * typical), had_labels=False)
