"""Training a model and calibrating its scores."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import log
from typing import Any

import numpy as np

from ...core.columns import Array
from ...core.streams import stream
from ..rules import RULES, STARTING_POINTS, scorecard
from ..settings import Model
from .calibration import Calibration
from .examples import FEWEST_LABELS, SAMPLE_ROWS, Examples
from .scorers import Scorer

SCARCE_LABELS = 1_000  # with fewer frauds, none can be spared for calibration alone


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
    while isinstance(steps := getattr(model, "steps", None), list):
        model = steps[-1][1]
    return f"Your model ({type(model).__name__})"


def train(model: Model | Any, examples: Examples, seed: int, reported_share: float = 1) -> Trained:
    """`model` is one of those on offer or an unfitted scikit-learn estimator."""
    if model is Model.RULES:
        rules = scorecard(RULES)
        if not examples.can_calibrate:
            return Trained(rules, Calibration(), had_labels=False)
        return _calibrated(rules, examples, reported_share)
    trained = _learn(model, examples, seed, reported_share) if len(examples) else None
    # With too few rows to fill two leaves, a tree never forks.
    if trained and np.ptp(trained.scorer.each(np.vstack(examples.some_of_each()))):
        return trained
    return Trained(scorecard([]), Calibration(), had_labels=False, has_learned=False)


def _learn(
    model: Model | Any, examples: Examples, seed: int, reported_share: float
) -> Trained | None:
    from .estimators import MOST_ROWS, fresh, one_thread, recipe
    from .fitting import fitted_scorer
    from .margins import is_detector

    estimator, most_rows = recipe(model) if isinstance(model, Model) else (model, MOST_ROWS)
    random = stream(seed, "training")
    sample = examples.features[random.permutation(len(examples))[:SAMPLE_ROWS]]
    estimator_seed = int(random.integers(2**31))
    culprit = None if isinstance(model, Model) else label_of(model)

    def fit(rows: Array) -> Scorer:
        return fitted_scorer(fresh(estimator, estimator_seed), examples.take(rows), sample, culprit)

    with one_thread(), warnings.catch_warnings():
        if isinstance(model, Model):
            warnings.filterwarnings("ignore", module="sklearn")  # training is cut short on purpose
        if is_detector(estimator):  # it must see fraud as rare as it really is
            rows = random.permutation(np.flatnonzero(examples.in_sample))[:most_rows]
            if len(rows) < 2 * FEWEST_LABELS:
                return None
            return _unsupervised(fit(np.sort(rows)), examples, reported_share)
        if not examples.can_teach:
            return None
        chosen = _thin(examples.is_fraud, most_rows, random)
        # One attack's attempts are alike, so a card's rows all fall on the same side.
        is_held_out = examples.card % 5 == 0
        held_out = examples.take(is_held_out)
        if not (held_out.can_calibrate and examples.take(~is_held_out).can_calibrate):
            return _calibrated(fit(chosen), examples, reported_share)
        trained = _calibrated(fit(chosen & ~is_held_out), held_out, reported_share)
        is_scarce = examples.is_fraud.sum() < SCARCE_LABELS
        return replace(trained, scorer=fit(chosen)) if is_scarce else trained


def _thin(is_fraud: Array, most_rows: int, random: np.random.Generator) -> Array:
    """About `most_rows` rows. Frauds are the last to go, until they make up a third."""
    frauds = is_fraud.sum()
    kept = min(frauds, most_rows / 3)
    shares = np.where(is_fraud, kept / frauds, (most_rows - kept) / (len(is_fraud) - frauds))
    return random.random(len(is_fraud)) < shares


def _calibrated(scorer: Scorer, examples: Examples, reported_share: float) -> Trained:
    margins = scorer.each(examples.features)
    calibration = Calibration.fit(margins, examples.is_fraud, examples.weight, reported_share)
    return Trained(scorer, calibration, had_labels=True)


def _unsupervised(scorer: Scorer, examples: Examples, reported_share: float) -> Trained:
    """Labels never shape the ranking. If there are any, they say what an oddity is worth."""
    if examples.can_calibrate:
        return _calibrated(scorer, examples, reported_share)
    typical, odd = np.quantile(scorer.each(examples.features), [0.5, 0.999])
    # The oddest 0.1% score 9% (assumed).
    slope = (log(0.1) - STARTING_POINTS) / (odd - typical or 1)
    return Trained(scorer, Calibration(slope, STARTING_POINTS - slope * typical), had_labels=False)
