"""When another plan would be cheaper: the two curves and their break-even points."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from ....core import formats
from ....fees.explorer.comparison import PlanComparison
from ....fees.explorer.curves import Curve, ticket_curve, volume_curve
from ....fees.plans import Plan
from .. import charts, colours, parts
from ..elements import Node, element
from ..tables import Column, Table
from . import wording
from .ranking import keyed

_EVERY = 10  # of a curve's points are drawn
_MOST_LINES = 6


def section(comparison: PlanComparison) -> Node:
    if not comparison.has_rivals:
        return None
    by_volume, by_ticket = curves = volume_curve(comparison), ticket_curve(comparison)
    mine = (comparison.current or comparison.costs[0]).plan
    shown = _worth_drawing(comparison, curves, mine)
    rows = [
        (plan.label, *(curve.when_cheaper(plan, than=mine).capitalize() for curve in curves))
        for plan in by_volume.plans
        if plan is not mine
    ]
    never = [row[0] for row in rows if set(row[1:]) == {"Never"}]
    titles = ("Plan", "With card sales a month", "With an average sale")
    covered = " and ".join(
        " to ".join(formats.money(end, curve.currency, 0) for end in curve.points[[0, -1]]) + unit
        for curve, unit in zip(curves, (" a month", " a sale"), strict=True)
    )
    return parts.section(
        "When to switch",
        element(".key", map(keyed, (plan.label for plan in shown), cycle(colours.SERIES))),
        parts.grid(
            _chart("If you sold more or less", by_volume, shown, "Card sales a month"),
            _chart("If your sales were larger or smaller", by_ticket, shown, "Average sale"),
        ),
        Table(
            f"When another plan beats {mine.label}",
            [*map(Column, titles)],
            [row for row in rows if row[0] not in never],
            f"Each column changes one figure and keeps the other, from {covered}."
            + f" Never cheaper: {'; '.join(never)}." * bool(never),
            nothing=f"Never, from {covered}",
        ),
        note="The lowest line is the cheapest plan. Dots are break-even points.",
    )


def _worth_drawing(comparison: PlanComparison, curves: Sequence[Curve], mine: Plan) -> list[Plan]:
    """Every winner and the user's own plan, then quotes and runners-up while there is room."""
    plans = curves[0].plans
    winners = [stretch.plan for curve in curves for stretch in curve.cheapest()]
    shown = {plan.name: plan for plan in (plans[0], mine, *winners)}
    quotes = [plan for plan in plans if plan not in comparison.tariff.plans]
    lines = {plan.name: rates for plan, rates in zip(plans, curves[1].rates, strict=True)}
    for plan in (*quotes, *plans[:4]):
        is_hidden = any(np.allclose(lines[plan.name], lines[name]) for name in shown)
        if len(shown) < _MOST_LINES and not is_hidden:
            shown[plan.name] = plan
    return list(shown.values())


def _chart(title: str, curve: Curve, plans: list[Plan], axis: str) -> Node:
    points, lowest = curve.points, curve.rates.min(axis=0)
    drawn = np.r_[0 : len(points) : _EVERY, -1]
    rates = np.array([curve.rates[curve.plans.index(plan)] for plan in plans])
    series = [charts.Series(p.label, line[drawn]) for p, line in zip(plans, rates, strict=True)]
    # High enough to show every line where the merchant is, without the steep ends of the losers.
    top = max(lowest.max() * 1.2, rates[:, points.searchsorted(curve.now)].max() * 1.1)
    up = charts.PERCENT("Cost as a share of sales", range=(lowest.min() * 0.85, top))
    across = charts.money_in(curve.currency)(axis, kind="log", ticks="~s", hover=",.3r")
    figure = charts.mark(charts.lines(points[drawn], series, up, across), "You", x=curve.now)
    name = {"text": "You", "textangle": 0, "textposition": "end", "xanchor": "left"}
    figure["layout"]["shapes"][-1]["label"] = name | {"yanchor": "top"}
    figure["layout"]["showlegend"] = False  # the two charts share one key
    ends = [float(stretch.end) for stretch in curve.cheapest() if stretch.end]
    look = {"mode": "markers", "marker": {"color": colours.INK, "size": 8}, "hoverinfo": "skip"}
    figure["data"].append({"x": ends, "y": np.interp(ends, points, lowest), **look})
    return parts.card(title, parts.plot(figure, title), element("p", wording.describe_curve(curve)))
