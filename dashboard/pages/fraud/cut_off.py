"""A slider for the threshold, which moves the matrix and the money together."""

import dash_mantine_components as dmc
from dash import Input, Output, State, callback

from ....core.errors import InputError
from ....core.money import major
from ....core.units import format_percent
from ....fraud.defence_settings import Model
from ....sim.fraud_review import FraudReview
from ....sim.fraud_review.outcomes import CutOff
from ....sim.report import charts, colours, formats
from ....sim.report.matrix import matrix
from ....sim.results import Run
from ....sim.scenario_files import load_scenario
from ... import kit
from ...progress import start_run, watch
from ...visit import QUERY, Visit
from ...workspace import workspace
from .reviews import review_of

_MARKED = 0.0001, 0.001, 0.01, 0.1, 0.5


def section(run: Run, review: FraudReview) -> kit.Node:
    cut_offs, cheapest = review.cut_offs, _cheapest(review)
    marks = [
        {"value": at, "label": format_percent(cut_off.threshold)}
        for at, cut_off in enumerate(cut_offs)
        if cut_off.threshold in _MARKED
    ]
    star = {"value": cheapest, "label": kit.element("span.fraud-cheapest", "Cheapest")}
    slider = dmc.Slider(
        id="fraud-threshold",
        min=0,
        max=len(cut_offs) - 1,
        value=cheapest,
        marks=[*marks, star],  # pyright: ignore[reportArgumentType]
        label=None,
        updatemode="drag",
        thumbLabel="Threshold",
        className="fraud-slider",
    )
    rerun = dmc.Button("Rerun with this threshold", id="fraud-rerun", variant="default")
    return kit.section(
        "What a threshold would cost",
        kit.card(
            None, slider, kit.slot("fraud-cut-off", _outcome(review, cheapest)), kit.row(rerun)
        ),
        kit.slot("fraud-rerunning"),
        note="This is a plain cut-off laid over the scores of this run. It ignores feedback:"
        " challenges, retries, the issuer's own declines, and fraudsters who go lower or give up."
        f" {_costs(run)}",
    )


@callback(
    Output("fraud-cut-off", "children"),
    Input("fraud-threshold", "value"),
    QUERY,
    prevent_initial_call=True,
)
@kit.shows_errors
def move(position: int, search: str) -> kit.Node:
    return _outcome(review_of(Visit(search).run), position)


@callback(
    Output("fraud-rerunning", "children"),
    Input("fraud-rerun", "n_clicks"),
    State("fraud-threshold", "value"),
    QUERY,
    prevent_initial_call=True,
)
@kit.shows_errors
def rerun(_: int, position: int, search: str) -> kit.Node:
    run = Visit(search).run
    setting = f"fraud.threshold={format_percent(_chosen(review_of(run), position).threshold)}"
    if run.models["live"] not in Model.slugs():
        raise InputError(
            "This run used your own model, which only the command line can load."
            f" Run it again there with --set {setting}."
        )
    scenario = load_scenario(run.scenario, overrides=[setting])
    return watch(start_run(workspace(), scenario, page="/fraud"))


def _cheapest(review: FraudReview) -> int:
    costs = [cut_off.cost_minor for cut_off in review.cut_offs]
    return costs.index(min(costs))


def _chosen(review: FraudReview, position: object) -> CutOff:
    if not isinstance(position, int) or not 0 <= position < len(review.cut_offs):
        raise InputError("That threshold is not on the slider. Load the page again.")
    return review.cut_offs[position]


def _outcome(review: FraudReview, position: int) -> kit.Node:
    chosen, cheapest = _chosen(review, position), review.cut_offs[_cheapest(review)]
    extra_minor = chosen.cost_minor - cheapest.cost_minor
    against = f"{_money(extra_minor)} more than at {format_percent(cheapest.threshold)}"
    figures = kit.headlines(
        kit.headline(
            "Decline from a score of",
            format_percent(chosen.threshold),
            f"recall {formats.percent(chosen.count.sensitivity, 0)},"
            f" precision {formats.percent(chosen.count.precision, 0)}",
        ),
        kit.headline("Cost of missed fraud", _money(chosen.missed_cost_minor)),
        kit.headline("Cost of false declines", _money(chosen.false_decline_cost_minor)),
        kit.headline(
            "Total cost",
            _money(chosen.cost_minor),
            against if extra_minor else "the cheapest threshold",
            "" if extra_minor else "good",
        ),
    )
    drawn = matrix(chosen.count, chosen.value_minor, "Declined", "Approved")
    curve = kit.plot(_cost_curve(review, chosen, cheapest), "Total cost by threshold")
    why = kit.element("p.note", "Lower thresholds turn away so many that they run off the chart.")
    return [figures, kit.grid(drawn, kit.stack(curve, why))]


def _cost_curve(review: FraudReview, chosen: CutOff, cheapest: CutOff) -> charts.Figure:
    def series(name: str, cut_offs: list[CutOff], colour: str) -> charts.Series:
        costs = [major(cut_off.cost_minor) for cut_off in cut_offs]
        return charts.Series(name, costs, colour, x=[cut_off.threshold for cut_off in cut_offs])

    top_minor = 1.15 * max(
        review.cut_offs[-1].cost_minor, 2 * cheapest.cost_minor, chosen.cost_minor, 100
    )
    figure = charts.lines(
        None,
        [
            series("Total cost", review.cut_offs, colours.ACCENT),
            series("Cheapest", [cheapest], "var(--green)"),
        ],
        charts.MONEY("Total cost", range=(0, top_minor / 100)),
        charts.PERCENT("Threshold", kind="log"),
    )
    figure["data"][1] |= {"mode": "markers", "marker": {"size": 11, "color": "var(--green)"}}
    figure["layout"]["height"] = 250
    return charts.mark(figure, "Chosen", x=chosen.threshold)


def _costs(run: Run) -> str:
    settings = run.scenario.fraud
    return (
        f"The scenario prices a missed fraud at its amount plus"
        f" {_money(settings.missed_fraud_cost_minor)}, and a false decline at"
        f" {format_percent(settings.false_decline_share)} of its amount plus"
        f" {_money(settings.false_decline_cost_minor)}."
    )


def _money(amount_minor: int) -> str:
    return formats.round_money(major(amount_minor))
