"""A run's scorecard, in words and tables."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from ....core import formats
from ...store.run import Run
from ...validation import TOLERANCE, Score, Scorecard
from .. import parts
from ..elements import Node, element
from ..tables import Column, Table, as_is

_UNITS: dict[str, Callable[[float], str]] = {
    "share": lambda share: formats.percent(share, 2 if share < 0.03 else 1),
    "dollars": lambda amount: formats.money(amount, places=0),
    "number": lambda number: formats.fixed(number, 1),
    "basis-points": lambda share: f"{formats.fixed(share * 10_000, 1)} bp",
    "seconds": formats.duration,
}
_TONES: dict[str, parts.Tone] = {"Holds": "good", "Too low": "bad", "Too high": "bad"}

METHOD = (
    "A fitted figure shows only that the simulator reproduces what it was tuned to. Nothing was"
    " tuned to an independent one, so those are the real test. A single published"
    f" figure is given {formats.percent(TOLERANCE, 0)} either side."
)


def verdict(card: Scorecard) -> str:
    (fitted, of_fitted), (independent, of_independent) = card.count(True), card.count(False)
    unmeasured = len(card.rows) - of_fitted - of_independent
    rest = f" The run has nothing to measure for {unmeasured} more." * bool(unmeasured)
    return (
        f"{independent} of {of_independent} independent figures and {fitted} of {of_fitted} fitted"
        f" ones are within their reference ranges.{rest}"
    )


def caveat(run: Run) -> str:
    frauds = run.summary["fraud"]["approved"]
    misses = "a scenario that sets out to differ should miss some"
    if run.summary["log"] or run.scenario.population.merchants == 0:
        misses = "a run of one log or of named merchants should miss many, with no fault in it"
    return (
        f"The references describe ordinary US traffic, so {misses}. Figures"
        " for fraud vary much from seed to seed: these rest on"
        f" {formats.counted(frauds, 'approved fraud')}."
    )


def tables(card: Scorecard, badge: Callable[[str], Any] = str, sources: bool = True) -> list[Table]:
    columns = [
        Column("Figure"),
        Column("This run", as_is),
        Column("Reference", as_is),
        Column("Result", badge, numeric=False),
        Column("Test"),
        *[Column("Source")] * sources,
    ]
    topics = groupby(card.rows, lambda row: row.reference.topic)
    return [Table(t, columns, [_cells(row)[: len(columns)] for row in rows]) for t, rows in topics]


def sources(card: Scorecard) -> Table:
    rows = [(row.reference.label, _source(row)) for row in card.rows]
    return Table("Sources", [Column("Figure"), Column("Source")], rows)


def scorecard(run: Run, card: Scorecard) -> Node:
    drawn = tables(card, lambda word: parts.badge(word, _TONES.get(word, "")))
    return [element("p.note", f"{METHOD} {caveat(run)}"), drawn]


def _cells(row: Score) -> list[str]:
    reference, spell = row.reference, _UNITS[row.reference.unit]
    low, high = reference.bounds
    if row.value is None:
        value, result = formats.DASH, "No data"
    else:
        value = spell(row.value)
        result = "Holds" if row.holds else "Too low" if row.value < low else "Too high"
    test = "Fitted" if reference.fitted else "Independent"
    return [reference.label, value, f"{spell(low)} to {spell(high)}", result, test, _source(row)]


def _source(row: Score) -> str:
    return f"{row.reference.source} ({row.reference.status.slug})"
