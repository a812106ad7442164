"""A comparison as page parts, for both the Compare page and report.html."""

from typing import TYPE_CHECKING

from ..report import charts, colours, document, formats, parts
from ..report.assumptions import MOST_SETTINGS
from ..report.elements import Node, element
from ..report.parts import Column
from . import basis, findings
from .intervals import Verdict
from .measures import GROUPS, MONEY, PROFITS, Group

if TYPE_CHECKING:
    from .comparisons import Change, Comparison

NOT_SET = "not set"
_HEADLINES = ("approval_rate", "lost_sales", "merchant_fees", "issuer_profit", "fraud_losses")
_CSV = ("label", "unit", "a", "b", "change", "low", "high", "verdict")


def comparison_page(comparison: "Comparison") -> str:
    context = "A simulation by fourparty"
    header = parts.header(comparison.title, findings.sides(comparison), context=context)
    return document.page(f"{comparison.title} · fourparty", header, comparison_parts(comparison))


def comparison_parts(comparison: "Comparison") -> list[Node]:
    sentences = findings.comparison_findings(comparison)
    tone = "warning" if comparison.audit_passed else "bad"
    cautions = [element("p", caution) for caution in findings.cautions(comparison)]
    records = [
        basis.provenance(
            f"{letter}: {side.name}",
            side.scenario,
            side.runs,
            side.rate_dates,
            side.made_with,
        )
        for letter, side in (("A", comparison.a), ("B", comparison.b))
    ]
    return [
        parts.answer(findings.conclusion(comparison)),
        parts.notice(cautions, tone=tone) if cautions else None,
        parts.headlines(*(_headline(comparison.changes[key]) for key in _HEADLINES)),
        parts.card("Findings", parts.sentences(sentences)) if sentences else None,
        parts.grid(_settings(comparison), _profits(comparison)),
        *(_table(comparison, group) for group in GROUPS),
        parts.section("Assumptions and audit", parts.grid(*records), basis.assumptions()),
    ]


def _tone(change: "Change") -> parts.Tone:
    if not (change.verdict.is_clear and change.measure.best):
        return ""
    improves = (change.verdict is Verdict.HIGHER) == (change.measure.best == "highest")
    return "good" if improves else "bad"


def _headline(change: "Change") -> Node:
    measure, verdict = change.measure, change.verdict
    if verdict is Verdict.UNCHANGED:
        return parts.headline(measure.label, "Same", f"{measure.unit.spell(change.a)} in A and B")
    note = {Verdict.UNTESTED: "More pairs are needed"}.get(verdict, verdict.capitalize())
    note = f"{note} in B, beyond noise" if verdict.is_clear else note
    value = measure.unit.spell_change(change.estimate.mean)
    return parts.headline(measure.label, value, note, _tone(change))


def _settings(comparison: "Comparison") -> Node:
    rows = [(key, a or NOT_SET, b or NOT_SET) for key, a, b in comparison.differences]
    title, columns = "Settings that differ", [Column("Setting"), Column("A"), Column("B")]
    if len(rows) <= MOST_SETTINGS:
        return parts.table(title, columns, rows, nothing="A and B have the same settings")
    return parts.card(
        title,
        parts.bare_table(columns, rows[:MOST_SETTINGS]),
        note=f"The first {MOST_SETTINGS} of {formats.count(len(rows))}. The CSV has all.",
        action=parts.csv_button(title, [column.title for column in columns], rows),
    )


def _profits(comparison: "Comparison") -> Node:
    title = "What each party gains or loses in B"
    moved = [
        c for m in PROFITS if (c := comparison.changes[m.key]).verdict is not Verdict.UNCHANGED
    ]
    if not moved:
        return parts.chart(title, None, nothing="No party gains or loses")

    def colour(change: "Change") -> str:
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


def _table(comparison: "Comparison", group: Group) -> Node:
    def cells(change: "Change") -> list[Node]:
        unit, estimate = change.measure.unit, change.estimate
        figures = [unit.spell(change.a), unit.spell(change.b), unit.spell_change(estimate.mean)]
        if change.verdict is Verdict.UNCHANGED:
            return [change.measure.label, *figures, *[formats.DASH] * paired, "Unchanged"]
        spread = [findings.interval(estimate, unit.spell_change)] * paired
        is_short = change.verdict is Verdict.UNTESTED
        verdict = "More pairs needed" if is_short else change.verdict.capitalize()
        badge = parts.badge(verdict, _tone(change)) if change.verdict.is_clear else verdict
        return [change.measure.label, *figures, *spread, badge]

    def as_is(cell: Node) -> Node:
        return cell

    paired = comparison.runs > 1
    changes = [comparison.changes[measure.key] for measure in group.measures]
    numbers = [Column(title, as_is) for title in ["A", "B", "Change", *["95% interval"] * paired]]
    columns = [Column("Measure"), *numbers, Column("Verdict", as_is, numeric=False)]
    plain = [[figures[key] for key in _CSV] for figures in (c.as_json() for c in changes)]
    return parts.card(
        group.title,
        parts.bare_table(columns, map(cells, changes)),
        note=group.note,
        action=parts.csv_button(group.title, ("measure", *_CSV[1:]), plain),
    )
