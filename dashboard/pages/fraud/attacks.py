"""The attacks of a run, with a choice of whose victims to trace."""

from dash import Input, Output, callback

from ....core import formats
from ....sim.fraud_review import FraudReview
from ....sim.report.fraud import attacks as words
from ... import kit
from ...visit import QUERY, Visit
from .reviews import review_of

ALL_ATTACKS = "All but first-party"


def section(review: FraudReview) -> kit.Node:
    if not review.attacks:
        return kit.section("Attacks", kit.card(None, kit.empty("There was no fraud in this run")))
    choices = {name: formats.words(name) for name in review.common_points}
    victims = kit.choice("fraud-victims", "Victims of", choices | {"all": ALL_ATTACKS}, "all")
    return kit.section(
        "Attacks",
        words.recall(review),
        kit.card(
            "Merchants that defrauded cards have in common",
            kit.row(victims),
            kit.slot("fraud-common-points", words.common_points(review, "all")),
            note="Where the victims had paid, during this run, before their first fraud."
            " A skimmer shows as a merchant with far more of them than its size explains.",
        ),
    )


@callback(
    Output("fraud-common-points", "children"),
    Input("fraud-victims", "value"),
    QUERY,
    prevent_initial_call=True,
)
@kit.shows_errors
def choose_victims(attack: str, search: str) -> kit.Node:
    return words.common_points(review_of(Visit(search).run), str(attack))
