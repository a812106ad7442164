"""A comparison as page parts, for both the Compare page and report.html."""

from dataclasses import replace
from typing import Any

from ....core import formats
from ...whatif.comparisons import Change, Comparison
from ...whatif.intervals import Verdict
from ...whatif.measures import MONEY, PROFITS
from .. import charts, colours, document, parts
from ..breakdown.changes import folded_changes
from ..elements import Node, element
from ..run.assumptions import MOST_SETTINGS
from ..tables import Column, Table, as_is, columns, csv_button
from . import basis, findings
from .basis import GROUPS, Group

NOT_SET = "not set"
_HEADLINES = ("approval_rate", "lost_sales", "merchant_fees", "issuer_profit", "fraud_losses")
_FIGURES = [Column("Measure"), *columns(as_is, "A", "B", "Change")]
_CSV = ("label", "unit", "a", "b", "change", "low", "high", "verdict")


def comparison_page(comparison: Comparison) -> str:
    body = comparison_parts(comparison, folded_changes(comparison))
    return document.report(comparison.title, findings.sides(comparison), body)


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    sentences = [findings.conclusion(comparison), *findings.comparison_findings(comparison)]
    return comparison.as_json() | {"findings": sentences, "cautions": findings.cautions(comparison)}


def comparison_parts(comparison: Comparison, breakdown: Node) -> list[Node]:
    sentences = findings.comparison_findings(comparison)
    tone = "warning" if comparison.audit_passed else "bad"
    cautions = [element("p", caution) for caution in findings.cautions(comparison)]
    records = [
        basis.provenance(f"{letter}: {s.name}", s.scenario, s.runs, s.rate_dates, s.made_with)
        for letter, s in (("A", comparison.a), ("B", comparison.b))
    ]
    assumptions = basis.assumptions(comparison.a.scenario, comparison.b.scenario)
    return [
        parts.answer(findings.conclusion(comparison)),
        parts.notice(cautions, tone=tone) if cautions else None,
        parts.headlines(*(_headline(comparison.changes[key]) for key in _HEADLINES)),
        parts.card("Findings", parts.sentences(sentences)) if sentences else None,
        parts.grid(_settings(comparison), _profits(comparison)),
        *(_table(comparison, group) for group in GROUPS),
        parts.section("Breakdown", breakdown),
        parts.section("Assumptions and audit", parts.grid(*records), assumptions),
    ]


def _tone(change: Change) -> parts.Tone:
    if not (change.verdict.is_clear and change.measure.best):
        return ""
    improves = (change.verdict is Verdict.HIGHER) == (change.measure.best == "highest")
    return "good" if improves else "bad"


def _headline(change: Change) -> Node:
    measure, verdict = change.measure, change.verdict
    if verdict is Verdict.UNCHANGED:
        return parts.headline(measure.label, "Same", f"{measure.unit.spell(change.a)} in A and B")
    note = {Verdict.UNTESTED: "More pairs are needed"}.get(verdict, verdict.capitalize())
    note = f"{note} in B, beyond noise" if verdict.is_clear else note
    value = measure.unit.spell_change(change.estimate.mean)
    return parts.headline(measure.label, value, note, _tone(change))


def settings_table(comparison: Comparison, most: int) -> Table:
    rows = [(key, a or NOT_SET, b or NOT_SET) for key, a, b in comparison.differences]
    note = f"The first {most} of {formats.count(len(rows))}." if len(rows) > most else None
    return Table(None, [Column("Setting"), Column("A"), Column("B")], rows[:most], note)


def changes_table(comparison: Comparison) -> Table:
    """In brief: only the measures that changed."""

    def cells(change: Change) -> list[str]:
        unit, margin = change.measure.unit, change.estimate.margin
        if margin is None:
            spread = "more pairs needed" * (change.verdict is Verdict.UNTESTED)
        else:
            noise = ", noise" * (change.verdict is Verdict.WITHIN_NOISE)
            spread = f"± {unit.spell_size(margin)}{noise}"
        return [*_figures(change), *[spread] * paired]

    paired = comparison.runs > 1
    titles = [*_FIGURES, *[Column("95% interval")] * paired]
    changed = (c for c in comparison.changes.values() if c.verdict is not Verdict.UNCHANGED)
    return Table(None, titles, [*map(cells, changed)])


def _figures(change: Change) -> list[str]:
    unit = change.measure.unit
    sides = map(unit.spell, (change.a, change.b))
    return [change.measure.label, *sides, unit.spell_change(change.estimate.mean)]


def _settings(comparison: Comparison) -> Node:
    title, table = "Settings that differ", settings_table(comparison, MOST_SETTINGS)
    if not table.note:
        return replace(table, title=title, nothing="A and B have the same settings")
    csv = csv_button(title, [column.title for column in table.columns], comparison.differences)
    return parts.card(title, table, note=f"{table.note} The CSV has all.", action=csv)


def _profits(comparison: Comparison) -> Node:
    title = "What each party gains or loses in B"
    moved = [
        c for m in PROFITS if (c := comparison.changes[m.key]).verdict is not Verdict.UNCHANGED
    ]
    if not moved:
        return parts.chart(title, None, nothing="No party gains or loses")

    def colour(change: Change) -> str:
        if comparison.runs > 1 and not change.verdict.is_clear:
            return colours.MUTED
        return colours.GAIN if (change.estimate.mean or 0) > 0 else colours.LOSS

    estimates = [change.estimate for change in moved]
    axis = charts.MONEY("", spell=MONEY.spell_change)
    labels = [change.measure.label.partition("'")[0] for change in moved]
    figure = charts.bars(labels, [e.mean for e in estimates], axis, [*map(colour, moved)])
    if comparison.runs == 1:
        return parts.chart(title, figure, "From one pair of runs, so part of this may be noise.")
    margins = [estimate.margin for estimate in estimates]
    whiskers = ["NaN" if margin is None else margin for margin in margins]  # None draws as 0
    figure["data"][0]["error_x"] = {"array": whiskers, "color": colours.INK, "thickness": 1.5}
    more = " With no whisker, it needs more pairs." if None in margins else ""
    note = f"Whiskers are 95% intervals. A grey bar may be only noise.{more}"
    return parts.chart(title, figure, note)


def _table(comparison: Comparison, group: Group) -> Node:
    def cells(change: Change) -> list[Node]:
        unit, estimate = change.measure.unit, change.estimate
        if change.verdict is Verdict.UNCHANGED:
            return [*_figures(change), *[formats.DASH] * paired, "Unchanged"]
        spread = [findings.interval(estimate, unit.spell_change)] * paired
        is_short = change.verdict is Verdict.UNTESTED
        verdict = "More pairs needed" if is_short else change.verdict.capitalize()
        badge = parts.badge(verdict, _tone(change)) if change.verdict.is_clear else verdict
        return [*_figures(change), *spread, badge]

    paired = comparison.runs > 1
    changes = [comparison.changes[measure.key] for measure in group.measures]
    titles = [*_FIGURES, *[Column("95% interval", as_is)] * paired]
    plain = [[figures[key] for key in _CSV] for figures in (c.as_json() for c in changes)]
    return parts.card(
        group.title,
        Table(None, [*titles, Column("Verdict", as_is, False)], [*map(cells, changes)]),
        note=group.note,
        action=csv_button(group.title, ("measure", *_CSV[1:]), plain),
    )
