"""Judging models on a labelled file, by the protocol of the Fraud Detection Handbook.

Train on some days, wait while their labels arrive, then test on the days that follow.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from ..core.columns import Array
from ..core.errors import InputError
from ..core.streams import stream
from ..core.units import DAY, moment_at, parse_date, parse_duration, seconds_at
from .defence_settings import Model
from .examples import FEWEST_FRAUDS, FEWEST_LABELS, Examples
from .labelled import Labelled, read_labelled
from .metrics import Ranking, card_precision
from .own_model import check_estimator
from .profiles import Profiles
from .training import label_of, name_of, train

BATCH_ROWS = 16_384
MOST_GENUINE_EXAMPLES = 100_000
MOST_DAYS = 36_500


@dataclass
class Period:
    first_day: date
    last_day: date
    rows: int
    frauds: int


@dataclass
class Result:
    model: str
    label: str
    average_precision: float | None
    roc_auc: float | None
    card_precision_at_100: float | None


@dataclass
class Evaluation:
    columns: dict[str, str]  # the file's name for each role
    features: list[str]  # the further columns used
    train: Period
    test: Period
    results: list[Result]  # one for each model, in the order given
    rows: Array  # the test rows' positions in the file, from 0
    scores: Array  # a row for each model, a column for each test row


def evaluate(
    file: str | Path,
    train_start: str | date | None = None,
    *,
    train_days: int = 7,
    delay_days: int = 7,
    test_days: int = 7,
    models: Sequence[Any] = (Model.GRADIENT_BOOSTING,),
    columns: Mapping[str, str] | None = None,
    features: Sequence[str] = (),
    day_first: bool | None = None,
    time_unit: str | None = None,
    seed: int = 1,
) -> Evaluation:
    """`models` are names or scikit-learn estimators. `features` are further numeric columns.

    With no `train_start`, the test ends on the file's last day.
    """
    models = [_checked(model) for model in models]
    days = _days(train_days, delay_days, test_days)
    start = None if train_start is None else _option(_day_of, train_start, "--train-start")
    unit = None if time_unit is None else _option(_unit_of, time_unit, "--time-unit")
    data = read_labelled(Path(file).expanduser(), columns or {}, features, day_first, unit)
    attempts, has_cards = data.attempts, "card" in data.columns
    if start is None:
        first, last = attempts["time"][[0, -1]] // DAY
        start = max(first, last + 1 - days[-1])
    edges = (start + days) * DAY
    train_from, train_to, test_from, test_to = attempts["time"].searchsorted(edges)
    is_tested = np.zeros(len(attempts), bool)
    is_tested[test_from:test_to] = True
    if has_cards:
        is_tested[train_from:] &= ~_known_compromised(attempts[train_from:], delay_days)
    tested = attempts[is_tested]
    training = _period(attempts[train_from:train_to], *edges[:2])
    testing = _period(tested, *edges[2:])
    _check_periods(data, training, testing, models)

    replay = _Replay(data, delay_days * DAY)
    examples = _examples(data, replay, train_from, train_to, seed)
    trained = [train(model, examples, seed) for model in models]
    batches = [
        features[is_tested[rows]]
        for rows, features in replay.features(test_from, test_to)
        if is_tested[rows].any()
    ]
    scores = np.hstack([[model.scores(batch) for model in trained] for batch in batches])
    results = [_result(*pair, tested, has_cards) for pair in zip(models, scores, strict=True)]
    in_file_order = data.rows[is_tested].argsort()
    rows = data.rows[is_tested][in_file_order]
    scores = scores[:, in_file_order]
    return Evaluation(data.columns, data.features, training, testing, results, rows, scores)


class _Replay:
    """The file through the feature routine, once, with each label arriving `delay` late."""

    def __init__(self, data: Labelled, delay: float) -> None:
        self._attempts, self._extras = data.attempts, data.extras
        sizes = (int(data.attempts[role].max()) + 1 for role in ("card", "merchant", "device"))
        self._profiles = Profiles(*sizes)
        # A hair later, so that even with no delay an attempt cannot see its own label.
        self._known_times = np.nextafter(data.attempts["time"] + delay, np.inf)
        self._seen = self._known = 0

    def features(self, first: int, last: int) -> Iterator[tuple[slice, Array]]:
        while self._seen < last:
            is_wanted = self._seen >= first
            rows = slice(self._seen, min(self._seen + BATCH_ROWS, last if is_wanted else first))
            batch = self._attempts[rows]
            due = slice(self._known, self._known_times.searchsorted(batch["time"][-1], "right"))
            features = self._profiles.replay(batch, self._attempts[due], self._known_times[due])
            self._seen, self._known = rows.stop, due.stop
            if is_wanted:
                yield rows, np.hstack([features, self._extras[rows]])


def _examples(data: Labelled, replay: _Replay, first: int, last: int, seed: int) -> Examples:
    share = min(1.0, MOST_GENUINE_EXAMPLES / (last - first))
    random = stream(seed, "examples")
    batches = []
    for rows, features in replay.features(first, last):
        is_fraud, in_sample = (
            data.attempts["is_reported"][rows],
            random.random(len(features)) < share,
        )
        cards = data.attempts["card"][rows]
        if "card" not in data.columns:
            cards = np.arange(rows.start, rows.stop)
        batch = Examples(features, cards, is_fraud, in_sample, np.where(is_fraud, 1, 1 / share))
        batches.append(batch.take(is_fraud | in_sample))
    return Examples.concat(batches)


def _known_compromised(attempts: Array, delay_days: int) -> Array:
    """Whether a fraud on the card was known before the day began. It would have been blocked."""
    day, card, is_fraud = attempts["time"] // DAY, attempts["card"], attempts["is_reported"]
    first_fraud = np.full(card.max(initial=0) + 1, np.inf)
    np.minimum.at(first_fraud, card[is_fraud], day[is_fraud])
    return first_fraud[card] + delay_days < day


def _result(model: Any, scores: Array, tested: Array, has_cards: bool) -> Result:
    is_fraud = tested["is_reported"]
    ranking = Ranking.of(is_fraud, scores)
    cards = card_precision(tested["time"] // DAY, tested["card"], is_fraud, scores)
    return Result(
        name_of(model),
        label_of(model),
        ranking.average_precision,
        ranking.roc_auc,
        cards if has_cards and is_fraud.any() else None,
    )


def _checked(model: Any) -> Any:
    if not isinstance(model, str | Model):
        return check_estimator(model, "The estimator")
    if (model := Model.parse(model)) is Model.NONE:
        raise InputError('The model "none" gives no scores to judge. Choose another.')
    return model


def _days(train_days: int, delay_days: int, test_days: int) -> Array:
    """The days, from 0, on which training, the wait and the test begin and the test is over."""
    lengths = ("train", train_days, 1), ("delay", delay_days, 0), ("test", test_days, 1)
    for name, days, least in lengths:
        if not least <= days <= MOST_DAYS:
            raise InputError(f"must be from {least} to {MOST_DAYS:,}.", source=f"--{name}-days")
    return np.cumsum([0, train_days, delay_days, test_days])


def _option(parse: Callable[[object], float], typed: object, name: str) -> float:
    try:
        return parse(typed)
    except ValueError as error:
        raise InputError(str(error), source=name) from None


def _day_of(typed: object) -> float:
    if not 1900 <= (start := parse_date(typed)).year <= 2200:
        raise ValueError("must be between the years 1900 and 2200.")
    return seconds_at(start) // DAY


def _unit_of(typed: object) -> float:
    if not (seconds := parse_duration(typed)):
        raise ValueError("must be above 0, as in 1h.")
    return seconds


def _period(attempts: Array, start: float, end: float) -> Period:
    days = moment_at(start).date(), moment_at(end - DAY).date()
    return Period(*days, len(attempts), int(attempts["is_reported"].sum()))


def _check_periods(data: Labelled, training: Period, testing: Period, models: list[Any]) -> None:
    for name, period in ("train", training), ("test", testing):
        if not period.rows:
            first, last = (moment_at(data.attempts["time"][at]).date() for at in (0, -1))
            counted = " Times that are plain numbers count from 1970." * (first.year == 1970)
            raise InputError(
                f"has no rows to {name} on from {period.first_day} to {period.last_day}. It runs"
                f" from {first} to {last}.{counted} Change --train-start, --train-days,"
                " --delay-days or --test-days.",
                source=data.source,
            )
    needs_labels = any(m is not Model.RULES and m is not Model.ISOLATION_FOREST for m in models)
    genuine = training.rows - training.frauds
    if needs_labels and (training.frauds < FEWEST_FRAUDS or genuine < FEWEST_LABELS):
        fix = "Raise --train-days."
        if not data.attempts["is_reported"].any():
            fix = f'No row of the file is marked as fraud in "{data.columns["label"]}".'
        raise InputError(
            f"has too little to learn from between {training.first_day} and {training.last_day}:"
            f" {training.frauds:,} fraudulent and {genuine:,} genuine rows, where {FEWEST_FRAUDS}"
            f" and {FEWEST_LABELS} are the least. {fix}",
            source=data.source,
        )
