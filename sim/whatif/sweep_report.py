"""A sweep's report.html: a line with its band for one key, and a heat map for more."""

from importlib.metadata import version
from typing import TYPE_CHECKING

from ..report import charts, document, formats, parts
from ..report.elements import Node
from ..report.parts import Column
from ..scenario_files import scenario_data
from . import basis, findings
from .measures import GROUPS, Measure

if TYPE_CHECKING:
    from .sweeps import Sweep

MOST_ROWS = 200
MOST_PROBLEMS = 10


def sweep_page(sweep: "Sweep") -> str:
    first = next(p for p in sweep.points if any(key in sweep.study.rows for key in p.keys))
    scenario, rows = first.scenarios[0], [sweep.study.rows[row["run"]] for row in sweep.rows]
    title = f"{scenario.name}, by {' and '.join(sweep.varied)}"
    rate_dates = sweep.study.rate_dates[sweep.rows[0]["run"]]
    record = basis.provenance(
        f"At {first.label}", scenario_data(scenario), rows, rate_dates, version("fourparty")
    )
    return document.page(
        f"{title} · fourparty",
        parts.header(title, findings.extent(sweep), context="A simulation by fourparty"),
        _shortfall(sweep),
        parts.card("Findings", parts.sentences(findings.sweep_findings(sweep))),
        parts.grid(*(_chart(sweep, measure) for measure in sweep.leading)),
        _table(sweep),
        _other_charts(sweep),
        parts.section("Assumptions and audit", parts.grid(record, basis.assumptions())),
    )


def _shortfall(sweep: "Sweep") -> Node:
    if sweep.problems:
        title = f"{formats.counted(len(sweep.problems), 'run')} failed"
        return parts.error(sweep.problems[:MOST_PROBLEMS], title)
    if missing := len(sweep.points) * sweep.runs - len(sweep.rows):
        still = formats.counted(missing, "run")
        return parts.notice(f"This sweep was stopped with {still} still to do.", tone="warning")
    return None


def _chart(sweep: "Sweep", measure: Measure) -> Node:
    estimates = [sweep.estimate(point, measure) for point in sweep.points]
    means = [estimate.mean for estimate in estimates]
    if all(mean is None for mean in means):
        return parts.chart(measure.label, None, nothing="Not defined at any point")
    key, *others = sweep.varied
    across = list(dict.fromkeys(point.settings[key] for point in sweep.points))
    x_axis, y_axis = charts.CATEGORY(key), measure.unit.axis("", spell=measure.unit.spell)
    note = f"Mean of {sweep.runs} runs" if sweep.runs > 1 else "One run a point"
    if others:
        height = len(sweep.points) // len(across)
        down = [" / ".join(p.settings[k] for k in others) for p in sweep.points[:height]]
        cells = [means[row::height] for row in range(height)]
        side = charts.CATEGORY(" / ".join(others))
        figure = charts.heat_map(across, down, cells, y_axis, x_axis, side)
        return parts.chart(measure.label, figure, f"{note}.")
    figure = charts.lines(across, [charts.Series(measure.label, means)], y_axis, x_axis)
    figure["layout"]["xaxis"] |= {"categoryarray": x_axis.place(across), "tickangle": "auto"}
    figure["layout"]["yaxis"]["rangemode"] = "normal"
    if sweep.runs > 1:  # the band's outline must have no gaps, so it skips unfinished points
        known = [
            (x, e.low, e.high) for x, e in zip(across, estimates, strict=True) if e.low is not None
        ]
        places, lows, highs = zip(*known, strict=True)
        banded = charts.lines(places, [charts.Series("", lows, band=(lows, highs))], y_axis, x_axis)
        figure["data"].insert(0, banded["data"][0])
        note += ", with its 95% interval"
    return parts.chart(measure.label, figure, f"{note}.")


def _other_charts(sweep: "Sweep") -> list[Node]:
    sections = []
    for group in GROUPS:
        moved = [m for m in group.measures if m in sweep.moved and m not in sweep.leading]
        if moved:
            figures = parts.grid(*(_chart(sweep, measure) for measure in moved))
            sections.append(parts.section(group.title, figures, note=group.note))
    return sections


def _table(sweep: "Sweep") -> Node:
    columns = [*map(Column, sweep.varied), *(Column(m.label, numeric=True) for m in sweep.leading)]
    rows = [
        [*point.settings.values(), *(findings.spell_point(sweep, point, m) for m in sweep.leading)]
        for point in sweep.points[:MOST_ROWS]
    ]
    notes = {
        "Means, ± the reach of the 95% interval.": sweep.runs > 1,
        f"The first {MOST_ROWS} points are shown.": len(sweep.points) > MOST_ROWS,
        "The CSV has every measure of every run.": True,
    }
    header = list(sweep.rows[0])
    return parts.card(
        "Point by point",
        parts.bare_table(columns, rows),
        note=" ".join(note for note, applies in notes.items() if applies),
        action=parts.csv_button("Results", header, (list(row.values()) for row in sweep.rows)),
    )
