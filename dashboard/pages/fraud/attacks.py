"""Recall by attack, and the merchants that defrauded cards have in common."""

from dash import Input, Output, callback

from ....core.money import major
from ....fraud.common_points import Finding
from ....sim.fraud_review import FraudReview
from ....sim.report import formats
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
        _recall(review),
        kit.card(
            "Merchants that defrauded cards have in common",
            kit.row(victims),
            kit.slot("fraud-common-points", _common_points(review, "all")),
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
    return _common_points(review_of(Visit(search).run), str(attack))


def _recall(review: FraudReview) -> kit.Node:
    columns = [
        kit.Column("Attack"),
        kit.Column("Recall", formats.percent),
        kit.Column("Recall by value", formats.percent),
        kit.Column("Attempts", formats.count),
        kit.Column("Scored", formats.count),
        kit.Column("Challenged", formats.count),
        kit.Column("Declined", formats.count),
        kit.Column("Stopped", formats.count),
        kit.Column("Got through", formats.money),
    ]
    rows = [
        (
            attack.kind.label,
            attack.count.sensitivity,
            attack.value_minor.sensitivity,
            attack.attempts,
            attack.count.total,
            attack.challenged,
            attack.declined,
            attack.stopped,
            major(attack.approved_minor),
        )
        for attack in review.attacks
    ]
    note = (
        "Recall is the share of scored attempts that were flagged. Stopped leaves out those that"
        " passed their challenge. Got through is all that was approved in the end."
    )
    return kit.table("Recall by attack", columns, rows, note)


def _common_points(review: FraudReview, attack: str) -> kit.Node:
    if not (points := review.common_points.get(attack)):
        return kit.empty("No merchant stands out", "None has three victims and a lift above 1.")
    columns = [
        kit.Column("Merchant", lambda merchant: f"No. {merchant}", numeric=False),
        kit.Column("Category", formats.words),
        kit.Column("Cards", formats.count),
        kit.Column("Victims", formats.count),
        kit.Column("Support", lambda support: formats.percent(support, 2)),
        kit.Column("Confidence", formats.percent),
        kit.Column("Lift", lambda lift: f"{lift:,.1f}×"),
        kit.Column("Verdict", _verdict, numeric=False),
    ]
    merchants = points.merchant.tolist()
    rows = list(
        zip(
            merchants,
            [review.categories[merchant] for merchant in merchants],
            *(column.tolist() for column in (points.cards, points.victims, points.support)),
            *(column.tolist() for column in (points.confidence, points.lift)),
            [Finding(finding).label for finding in points.finding],
            strict=True,
        )
    )
    terms = kit.element(
        "p.note",
        "Support: its victims as a share of all active cards. Confidence: its victims as a share of"
        " its own cards. Lift: that confidence against the share of all cards that were defrauded."
        " A merchant that only shares victims with a suspect, as its neighbours do, is cleared.",
    )
    download = kit.csv_button("Common points of purchase", [c.title for c in columns], rows)
    return [kit.bare_table(columns, rows), terms, kit.row(download)]


def _verdict(words: str) -> kit.Node:
    return kit.badge(words, "bad" if words == Finding.SUSPECT.label else "")
