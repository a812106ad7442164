"""A sweep's report.html: a line with its band for one key, and a heat map for more."""

from math import inf

from ....core import formats
from ...store.versions import installed, made_with
from ...whatif.intervals import Estimate
from ...whatif.measures import PROFITS, Measure
from ...whatif.sweeps import Sweep
from .. import charts, document, parts
from ..elements import Node
from ..tables import Column, Table, csv_button
from . import basis, findings
from .basis import GROUPS

MOST_ROWS = 200
MOST_PROBLEMS = 10
_AXES = {
    "dollars": charts.MONEY,
    "count": charts.NUMBER,
    "fraction": charts.PERCENT,
    "milliseconds": charts.MILLISECONDS,
}


def sweep_page(sweep: Sweep) -> str:
    first = next(p for p in sweep.points if any(key in sweep.study.rows for key in p.keys))
    scenario, rows = first.scenarios[0], [sweep.study.rows[row["run"]] for row in sweep.rows]
    title = f"{scenario.name}, by {' and '.join(sweep.varied)}"
    rate_dates = sweep.study.rate_dates[sweep.rows[0]["run"]]
    record = basis.provenance(
        f"At {first.label}", first.data, rows, rate_dates, made_with(installed())
    )
    return document.report(
        title,
        findings.extent(sweep),
        _shortfall(sweep),
        parts.card("Findings", parts.sentences(findings.sweep_findings(sweep))),
        _charts(sweep, sweep.leading),
        _table(sweep),
        _other_charts(sweep),
        parts.card("What the measures mean", parts.facts((g.title, g.note) for g in GROUPS)),
        parts.section("Assumptions and audit", parts.grid(record, basis.assumptions(first.data))),
    )


def _shortfall(sweep: Sweep) -> Node:
    if sweep.problems:
        title = f"{formats.counted(len(sweep.problems), 'run')} failed"
        return parts.error(sweep.problems[:MOST_PROBLEMS], title)
    if missing := len(sweep.points) * sweep.runs - len(sweep.rows):
        still = formats.counted(missing, "run")
        return parts.notice(f"This sweep was stopped with {still} still to do.", tone="warning")
    return None


def _charts(sweep: Sweep, measures: list[Measure]) -> list[Node]:
    """Two in a row, under a wide one if their number is odd."""
    cards, odd = [_chart(sweep, measure) for measure in measures], len(measures) % 2
    return [*cards[:odd], *(parts.grid(*cards[n : n + 2]) for n in range(odd, len(cards), 2))]


def _chart(sweep: Sweep, measure: Measure) -> Node:
    estimates = [sweep.estimate(point, measure) for point in sweep.points]
    if all(estimate.mean is None for estimate in estimates):
        return parts.chart(measure.label, None, nothing="No point has this figure")
    is_grid = len(sweep.varied) > 1
    axis = _AXES[measure.unit.name]("", spell=measure.unit.spell)
    has_band = all(each.low is not None for each in estimates if each.mean is not None)
    figure = _heat_map(sweep, estimates, axis) if is_grid else _line(sweep, measure, axis, has_band)
    figure["layout"]["xaxis"] |= {"tickangle": "auto"}
    if sweep.runs == 1:
        return parts.chart(measure.label, figure, "One run a point.")
    band = ", with its 95% interval" if has_band else ". More runs are needed for an interval"
    note = f"Mean of {sweep.runs} runs{'' if is_grid else band}."
    return parts.chart(measure.label, figure, note)


def _line(sweep: Sweep, measure: Measure, axis: charts.Axis, has_band: bool) -> charts.Figure:
    """Values stand evenly spaced in the order given, which suits doublings as well as words."""
    (key,) = sweep.varied
    estimates = {point.settings[key]: sweep.estimate(point, measure) for point in sweep.points}
    known = {value: each for value, each in estimates.items() if each.mean is not None}
    floor = -inf if measure in PROFITS else 0  # nothing else can be negative
    lows = [max(each.low or 0, floor) for each in known.values()]
    band = (lows, [each.high for each in known.values()]) if has_band else None
    series = charts.Series("Mean", [each.mean for each in known.values()], band=band)
    figure = charts.lines(list(known), [series], axis, charts.CATEGORY(key))
    figure["layout"]["yaxis"]["rangemode"] = "normal"
    return figure


def _heat_map(sweep: Sweep, estimates: list[Estimate], axis: charts.Axis) -> charts.Figure:
    """The first key runs across, and each combination of the others has a row."""
    key, *others = sweep.varied
    across = list(dict.fromkeys(point.settings[key] for point in sweep.points))
    height = len(sweep.points) // len(across)
    down = [" / ".join(point.settings[k] for k in others) for point in sweep.points[:height]]
    cells = [[estimate.mean for estimate in estimates[row::height]] for row in range(height)]
    axes = charts.CATEGORY(key), charts.CATEGORY(" / ".join(others))
    figure = charts.heat_map(across, down, cells, axis, *axes)
    figure["data"][0]["showscale"] = "texttemplate" not in figure["data"][0]
    return figure


def _other_charts(sweep: Sweep) -> Node:
    others = [measure for measure in sweep.moved if measure not in sweep.leading]
    folds = [
        parts.folded(group.title, _charts(sweep, measures))
        for group in GROUPS
        if (measures := [measure for measure in group.measures if measure in others])
    ]
    return parts.section("Other measures that moved", *folds) if folds else None


def points_table(sweep: Sweep, most: int) -> Table:
    columns = [*map(Column, sweep.varied), *(Column(m.label, numeric=True) for m in sweep.leading)]
    rows = [
        [*point.settings.values(), *(findings.spell_point(sweep, point, m) for m in sweep.leading)]
        for point in sweep.points[:most]
    ]
    note = f"The first {most} points are shown." if len(sweep.points) > most else None
    return Table(None, columns, rows, note)


def _table(sweep: Sweep) -> Node:
    table, header = points_table(sweep, MOST_ROWS), list(sweep.rows[0])
    margins = findings.margins_note(sweep) if sweep.runs > 1 else None
    note = " ".join(filter(None, [margins, table.note, "The CSV has every measure of every run."]))
    csv = csv_button("Results", header, (list(row.values()) for row in sweep.rows))
    return parts.card("Point by point", table, note=note, action=csv)
