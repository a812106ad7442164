"""A slider for the threshold, which moves the matrix and the money together."""

import dash_mantine_components as dmc
from dash import Input, Output, State, callback

from ....core.errors import InputError
from ....core.money import major
from ....core.units import format_percent
from ....fraud.defence_settings import Model
from ....sim.fraud_review import FraudReview
from ....sim.fraud_review.costs import CutOff
from ....sim.report import charts, colours, formats
from ....sim.report.matrix import matrix
from ....sim.results import Run
from ....sim.scenario_files import load_scenario
from ... import kit
from ...progress import start_run, watch
from ...visit import QUERY, Visit
from ...workspace import workspace
from .policies import name_of
from .reviews import review_of

_MARKED = 0.0001, 0.001, 0.01, 0.1, 0.5


def section(run: Run, review: FraudReview) -> kit.Node:
    cut_offs, cheapest = review.cut_offs, review.cut_offs.index(review.cheapest)
    marks = [
        {"value": at, "label": _percent(cut_off)}
        for at, cut_off in enumerate(cut_offs)
        if cut_off.threshold in _MARKED
    ]
    star = {"value": cheapest, "label": kit.element("span.fraud-cheapest", "Cheapest threshold")}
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
            None,
            kit.element("p", _verdict(review)),
            slider,
            kit.slot("fraud-cut-off", _outcome(review, cheapest)),
            kit.row(rerun),
        ),
        kit.slot("fraud-rerunning"),
        note="A threshold is a plain cut-off laid over the scores of this run. It ignores feedback:"
        " retries, the issuer's own declines, and fraudsters who go lower or give up."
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
    setting = f"fraud.threshold={_percent(_chosen(review_of(run), position))}"
    if run.models["live"] not in Model.slugs():
        raise InputError(
            "This run used your own model, which only the command line can load."
            f" Run it again there with --set {setting}."
        )
    scenario = load_scenario(run.scenario, overrides=[setting])
    return watch(start_run(workspace(), scenario, page="/fraud"))


def _verdict(review: FraudReview) -> str:
    own, cheapest = review.in_force, review.cheapest
    spent = f"This run's policy, {name_of(own).lower()}, cost {_money(own.cost_minor)}."
    gap_minor = cheapest.cost_minor - own.cost_minor
    if not gap_minor:
        return f"{spent} No threshold on the slider would have cost less."
    return (
        f"{spent} The cheapest threshold in hindsight, {_percent(cheapest)}, would have cost"
        f" {_money(abs(gap_minor))} {'more' if gap_minor > 0 else 'less'}."
    )


def _chosen(review: FraudReview, position: object) -> CutOff:
    if not isinstance(position, int) or not 0 <= position < len(review.cut_offs):
        raise InputError("That threshold is not on the slider. Load the page again.")
    return review.cut_offs[position]


def _outcome(review: FraudReview, position: int) -> kit.Node:
    chosen, cheapest, own = _chosen(review, position), review.cheapest, review.in_force
    extra_minor = chosen.cost_minor - cheapest.cost_minor
    against = f"{_money(extra_minor)} more than at {_percent(cheapest)}"
    figures = kit.headlines(
        kit.headline(
            "Decline from",
            _percent(chosen),
            f"recall {formats.percent(chosen.count.sensitivity, 0)},"
            f" precision {formats.percent(chosen.count.precision, 0)}",
        ),
        kit.headline("Missed fraud", _money(chosen.missed_cost_minor)),
        kit.headline("False declines", _money(chosen.false_decline_cost_minor)),
        kit.headline(
            "Cost of decisions",
            _money(chosen.cost_minor),
            against if extra_minor else "the cheapest threshold",
            "good" if chosen.cost_minor < own.cost_minor else "",
        ),
        kit.headline("This run's own cost", _money(own.cost_minor), name_of(own).lower()),
    )
    drawn = matrix(chosen.count, chosen.value_minor, "Declined", "Approved")
    curve = kit.plot(_cost_curve(review, chosen, cheapest), "Cost of decisions by threshold")
    is_cut = review.cut_offs[0].cost_minor > _top_minor(review, chosen)
    why = kit.element("p.note", "Lower thresholds turn away so many that they run off the chart.")
    return [figures, kit.grid(drawn, kit.stack(curve, why if is_cut else None))]


def _top_minor(review: FraudReview, chosen: CutOff) -> float:
    shown = review.cut_offs[-1], review.in_force, chosen
    return 1.15 * max(*(each.cost_minor for each in shown), 2 * review.cheapest.cost_minor, 100)


def _cost_curve(review: FraudReview, chosen: CutOff, cheapest: CutOff) -> charts.Figure:
    def series(name: str, cut_offs: list[CutOff], colour: str) -> charts.Series:
        costs = [major(cut_off.cost_minor) for cut_off in cut_offs]
        return charts.Series(name, costs, colour, x=[cut_off.threshold for cut_off in cut_offs])

    figure = charts.lines(
        None,
        [
            series("Cost of decisions", review.cut_offs, colours.ACCENT),
            series("Cheapest", [cheapest], "var(--green)"),
        ],
        charts.MONEY("Cost of decisions", range=(0, _top_minor(review, chosen) / 100)),
        charts.PERCENT("Threshold", kind="log"),
    )
    figure["data"][1] |= {"mode": "markers", "marker": {"size": 11, "color": "var(--green)"}}
    figure["layout"]["height"] = 250
    charts.mark(figure, "This run", y=float(major(review.in_force.cost_minor)))
    figure["layout"]["shapes"][-1]["line"] |= {"color": "var(--ink)", "dash": "dash"}
    return charts.mark(figure, "Chosen", x=chosen.threshold)


def _costs(run: Run) -> str:
    settings = run.scenario.fraud
    return (
        f"The scenario prices a missed fraud at its amount plus"
        f" {_money(settings.missed_fraud_cost_minor)}, and a false decline at"
        f" {format_percent(settings.false_decline_share)} of its amount plus"
        f" {_money(settings.false_decline_cost_minor)}. A challenge costs"
        f" {formats.money(major(settings.challenge_cost_minor))}; a thief who passes it counts as"
        " missed, and a customer who gives up as falsely declined. These costs judge the network's"
        " decisions, so a fraud that it missed counts even if the issuer then declined it. A"
        " comparison's total cost of fraud counts only what went through."
    )


def _percent(cut_off: CutOff) -> str:
    return format_percent(cut_off.threshold or 0)


def _money(amount_minor: int) -> str:
    return formats.round_money(major(amount_minor))
