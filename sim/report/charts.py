"""Plotly figures as plain dictionaries, which are a hundred times quicker to build than objects.

Fonts, axes and margins come from the template in assets/charts.js, which also turns each
`var(--colour)` into its light or dark value. Every label is escaped here, as Plotly reads HTML.
"""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from typing import Any, Self

import numpy as np

from ...core import formats
from ...core.money import SYMBOLS
from . import colours

HEIGHT = 280

Figure = dict[str, Any]
Values = Any  # a sequence or an array of numbers, Decimals or decimal strings


@dataclass(frozen=True)
class Axis:
    """What an axis measures. `ticks` and `hover` are d3 formats; `spell` labels a bar."""

    title: str = ""
    spell: formats.Format = formats.number
    ticks: str = ",~r"
    hover: str = ",.3~r"
    prefix: str = ""
    suffix: str = ""
    kind: str = "linear"
    range: tuple[float, float] | None = None

    def __call__(self, title: str, **changes: Any) -> Self:
        """This unit under a title, as in `COUNT("Payments an hour", kind="log")`."""
        return replace(self, title=title, **changes)

    def layout(self) -> Figure:
        dollar = "$" * (self.prefix == "$")  # d3 knows this one symbol, and puts a minus before it
        return {
            "type": self.kind,
            "tickformat": dollar + self.ticks,
            "hoverformat": dollar + self.hover,
            "tickprefix": "" if dollar else label(self.prefix),
            "ticksuffix": label(self.suffix),
            **({"title": {"text": label(self.title)}} if self.title else {}),
            **({"range": self.range} if self.range else {}),
            **({"dtick": 1} if self.kind == "log" else {}),
        }

    def place(self, values: Values) -> list[Any]:
        if self.kind == "category":
            return [label(value) for value in values]
        numbers = np.asarray(values, float)
        numbers = np.rint(numbers * 1_000) if self.kind == "date" else numbers.round(8)
        return [value if np.isfinite(value) else None for value in numbers.tolist()]


def money_in(currency: str) -> Axis:
    """Amounts in major units."""
    spell = partial(formats.round_money, currency=currency)
    return Axis("", spell, ",~r", ",.2f", SYMBOLS.get(currency, f"{currency} "))


NUMBER = Axis()
COUNT = Axis(spell=formats.count, hover=",.0f")
PERCENT = Axis(spell=formats.percent, ticks="~%", hover=".2~%")  # of fractions
MONEY = money_in("USD")
MILLISECONDS = Axis(spell=formats.milliseconds, suffix=" ms")
TIME = Axis(ticks="", hover="%a %-d %b, %H:%M:%S", kind="date")  # of seconds since 1970
CATEGORY = Axis(ticks="", hover="", kind="category")


@dataclass(frozen=True)
class Series:
    name: str
    values: Values
    colour: str | None = None
    dashed: bool = False
    band: tuple[Values, Values] | None = None  # the low and high ends of an interval
    x: Values = None  # where it differs from the chart's


def label(text: object) -> str:
    return html.escape(str(text), quote=False)


def lines(
    x: Values, series: Sequence[Series], y_axis: Axis, x_axis: Axis = TIME, filled: bool = False
) -> Figure:
    """With `filled`, the series are areas piled on one another."""
    traces = []
    for one, colour in _coloured(series):
        places = x_axis.place(x if one.x is None else one.x)
        if one.band:
            low, high = map(y_axis.place, one.band)
            traces.append(_band(places, low, high, colour))
        width = 0 if filled else 1.5 if len(places) > 300 else 2
        look = {
            "line": {"color": colour, "width": width, "dash": "dash" if one.dashed else "solid"},
            "mode": "lines" if len(places) > 12 else "lines+markers",
            **({"stackgroup": "all", "fillcolor": colour} if filled else {}),
        }
        traces.append(_trace("scatter", one, places, y_axis.place(one.values), **look))
    return _figure(traces, x_axis, y_axis, len(series) > 1, hovermode="x unified")


def bars(
    labels: Sequence[str], values: Values, axis: Axis, colour: str | Sequence[str] = colours.ACCENT
) -> Figure:
    """Level bars from the top down, each with its value written beside it."""
    lengths = axis.place(values)
    figure = stacked_bars(labels, [Series("", lengths)], axis)
    figure["data"][0] |= {"marker": {"color": colour}, "hoverinfo": "skip"}
    # The values stand in a column of their own, where no bar can push them out of the picture.
    figure["data"].append({"type": "bar", "orientation": "h", "yaxis": "y2", "x": [], "y": []})
    figure["layout"]["yaxis2"] = figure["layout"]["yaxis"] | {
        "overlaying": "y",
        "side": "right",
        "ticktext": [label(axis.spell(value)) for value in values],
    }
    figure["layout"]["xaxis"] |= {"showticklabels": False, "showgrid": False}
    figure["layout"]["height"] -= 24
    return figure


def bars_with_tails(
    labels: Sequence[str], values: Values, tails: Values, axis: Axis, colour: Sequence[str]
) -> Figure:
    """Level bars, each of which goes on faintly to a second, larger value."""
    figure = bars(labels, values, axis, colour)
    pairs = list(zip(values, tails, strict=True))
    beyond = axis.place([tail - value for value, tail in pairs])
    figure["data"].insert(1, figure["data"][0] | {"x": beyond, "opacity": 0.3})
    figure["layout"]["yaxis2"]["ticktext"] = [
        label(f"{axis.spell(value)} / {axis.spell(tail)}") for value, tail in pairs
    ]
    return figure


def stacked_bars(labels: Sequence[str], series: Sequence[Series], axis: Axis) -> Figure:
    """Level bars from the top down, each made of parts."""
    rows = list(range(len(labels)))
    traces = [
        _trace("bar", one, axis.place(one.values), rows, orientation="h", marker={"color": colour})
        for one, colour in _coloured(series)
    ]
    legend = len(series) > 1
    height = 32 * len(rows) + 44 + 28 * bool(axis.title) + 36 * legend
    figure = _figure(traces, axis, NUMBER, legend, barmode="relative", hovermode="y unified")
    figure["layout"] |= {"height": height, "bargap": 0.35}
    figure["layout"]["xaxis"] |= {"showgrid": True, "showline": False, "zeroline": True}
    figure["layout"]["yaxis"] = {
        "tickvals": rows,
        "ticktext": [label(text) for text in labels],
        "tickfont": {"color": colours.INK},
        "range": [len(rows) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
    }
    return figure


def heat_map(
    x: Values, y: Values, rows: Values, axis: Axis, x_axis: Axis = CATEGORY, y_axis: Axis = CATEGORY
) -> Figure:
    """`rows[i][j]` is the value at `y[i]` and `x[j]`. Values of both signs get two hues."""
    cells = [axis.place(row) for row in rows]
    known = [cell for row in cells for cell in row if cell is not None]
    signed = min(known, default=0) < 0 < max(known, default=0)
    hues = [colours.LOSS] * signed + ["var(--wash)", colours.ACCENT]
    scale = {key: axis.layout()[key] for key in ("tickformat", "tickprefix", "ticksuffix")}
    trace = {
        "type": "heatmap",
        "x": x_axis.place(x),
        "y": y_axis.place(y),
        "z": cells,
        "text": [[label(axis.spell(cell)) for cell in row] for row in cells],
        "hovertemplate": "%{x}, %{y}: %{text}<extra></extra>",
        "colorscale": [[n / (len(hues) - 1), hue] for n, hue in enumerate(hues)],
        "colorbar": scale | {"title": {"text": label(axis.title), "side": "right"}},
        **({"zmid": 0} if signed else {}),
        **({"texttemplate": "%{text}", "xgap": 2, "ygap": 2} if len(known) <= 64 else {}),
    }
    figure = _figure([trace], x_axis, y_axis, False)
    figure["layout"]["yaxis"]["showgrid"] = False
    return figure


def shade(figure: Figure, periods: Iterable[tuple[float, float]], name: str = "Incident") -> Figure:
    """Tint these periods of a chart over time."""
    for number, period in enumerate(periods):
        start, end = TIME.place(period)
        place = {"type": "rect", "x0": start, "x1": end, "yref": "paper", "y0": 0, "y1": 1}
        look = {"fillcolor": "var(--shade)", "line": {"color": "var(--shade)", "width": 2}}
        legend = {"name": label(name), "showlegend": number == 0, "legendgroup": "shaded"}
        figure["layout"].setdefault("shapes", []).append(place | look | legend | {"layer": "below"})
        figure["layout"]["showlegend"] = True
    return figure


def mark_times(figure: Figure, times: Iterable[float], name: str = "Change") -> Figure:
    """Upright lines on a chart over time, under one name."""
    for number, time in enumerate(times):
        mark(figure, name, x=time)["layout"]["shapes"][-1] |= {
            "showlegend": number == 0,
            "legendgroup": "marked",
        }
    return figure


def mark(figure: Figure, text: str, x: float | None = None, y: float | None = None) -> Figure:
    """Draw a named dotted line, upright at `x` or level at `y`."""
    along, across, value = ("y", "x", y) if x is None else ("x", "y", x)
    (at,) = Axis(kind=figure["layout"][f"{along}axis"].get("type", "linear")).place([value])
    place = {f"{along}0": at, f"{along}1": at, f"{across}ref": "paper"}
    ends = {f"{across}0": 0, f"{across}1": 1}
    look = {"type": "line", "line": {"color": "var(--muted)", "width": 1.5, "dash": "dot"}}
    legend = {"name": label(text), "showlegend": True}
    figure["layout"].setdefault("shapes", []).append(place | ends | look | legend)
    figure["layout"]["showlegend"] = True
    return figure


def _coloured(series: Sequence[Series]) -> list[tuple[Series, str]]:
    pairs = zip(series, cycle(colours.SERIES))
    return [(one, one.colour or spare) for one, spare in pairs]


def _trace(kind: str, series: Series, x: list[Any], y: list[Any], **look: Any) -> Figure:
    return {"type": kind, "name": label(series.name), "x": x, "y": y, **look}


def _band(x: list[Any], low: list[Any], high: list[Any], colour: str) -> Figure:
    outline = {"x": x + x[::-1], "y": high + low[::-1], "mode": "none", "fill": "toself"}
    look = {"fillcolor": colour, "opacity": 0.18, "hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", **outline, **look}


def _figure(traces: list[Figure], x: Axis, y: Axis, legend: bool, **layout: Any) -> Figure:
    axes = {"xaxis": x.layout(), "yaxis": y.layout()}
    if not legend:  # a shape may yet ask for one, in which a lone series needs no entry
        traces = [trace | {"showlegend": False} for trace in traces]
    return {"data": traces, "layout": {"height": HEIGHT, "showlegend": legend, **axes, **layout}}
