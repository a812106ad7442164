"""A slider for the threshold, which moves the matrix and the money together."""

import dash_mantine_components as dmc
from dash import Input, Output, State, callback

from ....core.errors import InputError
from ....fraud.settings import Model
from ....sim.fraud_review import FraudReview
from ....sim.fraud_review.costs import CutOff
from ....sim.report.fraud import thresholds as words
from ....sim.scenario.files import load_scenario
from ....sim.store.run import Run
from ... import kit
from ...progress import start_run, watch
from ...visit import QUERY, Visit
from ...workspace import workspace
from .reviews import review_of

_MARKED = 0.0001, 0.001, 0.01, 0.1, 0.5


def section(run: Run, review: FraudReview) -> kit.Node:
    cut_offs, cheapest = review.cut_offs, review.cut_offs.index(review.cheapest)
    marks = [
        {"value": at, "label": words.percent(cut_off)}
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
            kit.element("p", words.verdict(review)),
            slider,
            kit.slot("fraud-cut-off", words.outcome(review, review.cheapest)),
            kit.row(rerun),
        ),
        kit.slot("fraud-rerunning"),
        note="A threshold is a plain cut-off laid over the scores of this run. It ignores feedback:"
        " retries, the issuer's own declines, and fraudsters who go lower or give up."
        f" {words.prices(run)}",
    )


@callback(
    Output("fraud-cut-off", "children"),
    Input("fraud-threshold", "value"),
    QUERY,
    prevent_initial_call=True,
)
@kit.shows_errors
def move(position: int, search: str) -> kit.Node:
    review = review_of(Visit(search).run)
    return words.outcome(review, _chosen(review, position))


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
    setting = f"fraud.threshold={words.percent(_chosen(review_of(run), position))}"
    if run.models["live"] not in Model.slugs():
        raise InputError(
            "This run used your own model, which only the command line can load."
            f" Run it again there with --set {setting}."
        )
    scenario = load_scenario(run.scenario, overrides=[setting])
    return watch(start_run(workspace(), scenario, page="/fraud"))


def _chosen(review: FraudReview, position: object) -> CutOff:
    if not isinstance(position, int) or not 0 <= position < len(review.cut_offs):
        raise InputError("That threshold is not on the slider. Load the page again.")
    return review.cut_offs[position]
