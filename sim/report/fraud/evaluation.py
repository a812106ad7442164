"""How models did on a labelled file, as lines of text and one table."""

from collections.abc import Iterator

from ....core import formats
from ....fraud.evaluation import Evaluation
from ..tables import Column, Table, columns


def evaluation_lines(done: Evaluation) -> Iterator[str | Table | None]:
    yield "Columns: " + ", ".join(f"{role}={name}" for role, name in done.columns.items())
    yield f"Also:    {', '.join(done.features)}" if done.features else None
    for name, period in ("Train:", done.train), ("Test:", done.test):
        yield f"{name:8} {period}, {period.rows:,} rows, {period.frauds:,} of them fraud"
    yield from (f"Unused:  {_left_out(done)}", *done.notes, "")
    ranked = sorted(done.results, key=lambda each: -(each.average_precision or 0))
    figures = columns(_figure, "Average precision", "ROC AUC", "Card precision at 100")
    rows = [(r.label, r.average_precision, r.roc_auc, r.card_precision_at_100) for r in ranked]
    yield Table(None, [Column("Model"), *figures], rows)
    guess = formats.fixed(done.test.frauds / done.test.rows)
    yield f"\nGuessing has an average precision of {guess}."
    yield from (result.untrained or None for result in done.results)


def _figure(value: float | None) -> str:
    return "undefined" if value is None else formats.fixed(value)


def _left_out(done: Evaluation) -> str:
    rows = done.left_out
    reasons = {
        "before training": rows.before_training,
        "in the delay": rows.in_delay,
        "after the test": rows.after_test,
    }
    parts = [f"{count:,} {reason}" for reason, count in reasons.items() if count]
    if "card" in done.columns:
        parts.append(f"{rows.blocked:,} in the test, on cards blocked after a known fraud")
    return "; ".join(parts) or "no rows"
