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
from ..core.units import DAY, parse_date, parse_duration, parse_number, seconds_at
from .features.profiles import Profiles
from .labelled import Labelled, read_labelled, windows
from .labelled.windows import LeftOut, Split, Window
from .metrics import Ranking, card_precision
from .models.examples import FEWEST_FRAUDS, FEWEST_LABELS, Examples
from .models.own_model import check_estimator
from .models.training import Trained, label_of, name_of, train
from .models.untrained import why_untrained
from .settings import Model

BATCH_ROWS = 16_384
MOST_GENUINE_EXAMPLES = 100_000
MOST_DAYS = 36_500

Length = float | str  # a number of days, or a duration such as "12h"


@dataclass
class Result:
    model: str
    label: str
    average_precision: float | None
    roc_auc: float | None
    card_precision_at_100: float | None
    untrained: str | None  # why it learned nothing, if so


@dataclass
class Evaluation:
    """How each model did on the test period of a labelled file."""

    columns: dict[str, str]  # the file's name for each role
    features: list[str]  # the further columns used
    train: Window
    test: Window
    results: list[Result]  # one for each model, in the order given
    rows: Array  # the test rows' positions in the file, from 0
    scores: Array  # a row for each model, a column for each test row
    left_out: LeftOut
    notes: list[str]  # on how the file was read


def evaluate(
    file: str | Path,
    train_start: str | date | None = None,
    *,
    train_days: Length = 7,
    delay_days: Length = 7,
    test_days: Length = 7,
    models: Sequence[Any] = (Model.GRADIENT_BOOSTING,),
    columns: Mapping[str, str] | None = None,
    features: Sequence[str] = (),
    day_first: bool | None = None,
    time_unit: str | None = None,
    encoding: str | None = None,
    seed: int = 1,
) -> Evaluation:
    """`models` are names or scikit-learn estimators. `features` are further numeric columns.

    Lengths are days, or durations such as "12h". With no `train_start`, the test ends the file.
    """
    models = [_checked(model) for model in models]
    typed = {"train": train_days, "delay": delay_days, "test": test_days}
    lengths = np.array([_length(name, days) for name, days in typed.items()], float)
    start = None if train_start is None else _option(_moment_of, train_start, "--train-start")
    unit = None if time_unit is None else _option(_unit_of, time_unit, "--time-unit")
    path = Path(file).expanduser()
    data = read_labelled(path, columns or {}, features, day_first, unit, encoding)
    split = windows.split(data, start, lengths)
    _check_labels(data, split.train, models)

    replay, is_tested = _Replay(data, delay=lengths[1]), split.is_tested
    examples = _examples(data, replay, split.train_rows, seed)
    trained = [train(model, examples, seed) for model in models]
    batches = [
        features[is_tested[rows]]
        for rows, features in replay.features(split.test_rows.start, split.test_rows.stop)
        if is_tested[rows].any()
    ]
    scores = np.hstack([[model.scores(batch) for model in trained] for batch in batches])
    results = [_result(data, split, *each) for each in zip(models, trained, scores, strict=True)]
    in_file_order = data.rows[is_tested].argsort()
    return Evaluation(
        data.columns,
        data.features,
        split.train,
        split.test,
        results,
        rows=data.rows[is_tested][in_file_order],
        scores=scores[:, in_file_order],
        left_out=split.left_out,
        notes=data.notes,
    )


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


def _examples(data: Labelled, replay: _Replay, window: slice, seed: int) -> Examples:
    first, last = window.start, window.stop
    share = min(1.0, MOST_GENUINE_EXAMPLES / (last - first))
    random = stream(seed, "examples")
    batches = []
    for rows, features in replay.features(first, last):
        is_fraud = data.attempts["is_reported"][rows]
        in_sample = random.random(len(features)) < share
        cards = data.attempts["card"][rows]
        if "card" not in data.columns:
            cards = np.arange(rows.start, rows.stop)
        batch = Examples(features, cards, is_fraud, in_sample, np.where(is_fraud, 1, 1 / share))
        batches.append(batch.take(is_fraud | in_sample))
    return Examples.concat(batches)


def _result(data: Labelled, split: Split, model: Any, trained: Trained, scores: Array) -> Result:
    tested, label, period = data.attempts[split.is_tested], label_of(model), split.train
    is_fraud = tested["is_reported"]
    ranking = Ranking.of(is_fraud, scores)
    cards = card_precision(split.test_day, tested["card"], is_fraud, scores)
    untrained = (
        f"{why_untrained(label, period.frauds, period.rows - period.frauds)}, so it gave every row"
        " the same score and its figures are those of guessing. Train on more rows."
    )
    return Result(
        name_of(model),
        label,
        ranking.average_precision,
        ranking.roc_auc,
        cards if "card" in data.columns and is_fraud.any() else None,
        None if trained.has_learned else untrained,
    )


def _checked(model: Any) -> Any:
    if not isinstance(model, str | Model):
        return check_estimator(model, "The estimator")
    if (model := Model.parse(model)) is Model.NONE:
        raise InputError('The model "none" gives no scores to judge. Choose another.')
    return model


def _option(parse: Callable[[object], float], typed: object, name: str) -> float:
    try:
        return parse(typed)
    except ValueError as error:
        raise InputError(str(error), source=name) from None


def _length(name: str, typed: Length) -> int:
    """In seconds."""
    option, least = f"--{name}-days", "0" if name == "delay" else "1s"
    has_unit = str(typed).strip()[-1:].isalpha()
    seconds = _option(parse_duration if has_unit else _days_of, typed, option)
    if not parse_duration(least) <= seconds <= MOST_DAYS * DAY:
        raise InputError(f"must be from {least} to {MOST_DAYS:,} days.", source=option)
    return round(seconds)


def _days_of(typed: object) -> float:
    return float(parse_number(typed)) * DAY


def _moment_of(typed: object) -> float:
    if not 1900 <= (start := parse_date(typed)).year <= 2200:
        raise ValueError("must be between the years 1900 and 2200.")
    return seconds_at(start)


def _unit_of(typed: object) -> float:
    if not (seconds := parse_duration(typed)):
        raise ValueError("must be above 0, as in 1h.")
    return seconds


def _needs_labels(model: Any) -> bool:
    from .models.margins import is_detector

    return model not in (Model.RULES, Model.ISOLATION_FOREST) and not is_detector(model)


def _check_labels(data: Labelled, training: Window, models: list[Any]) -> None:
    genuine = training.rows - training.frauds
    is_too_little = training.frauds < FEWEST_FRAUDS or genuine < FEWEST_LABELS
    if is_too_little and any(map(_needs_labels, models)):
        fix = "Raise --train-days."
        if not data.attempts["is_reported"].any():
            fix = f'No row of the file is marked as fraud in "{data.columns["label"]}".'
        raise InputError(
            f"has too little to learn from in {training}:"
            f" {training.frauds:,} fraudulent and {genuine:,} genuine rows, where {FEWEST_FRAUDS}"
            f" and {FEWEST_LABELS} are the least. {fix}",
            source=data.source,
        )
