"""Recall by attack, and the merchants that defrauded cards have in common."""

from ....core import formats
from ....core.money import major
from ....fraud.common_points import Finding
from ...fraud_review import FraudReview
from .. import parts
from ..elements import Node, element
from ..tables import Column, Table, csv_button


def recall(review: FraudReview) -> Node:
    columns = [
        Column("Attack"),
        Column("Recall", formats.percent),
        Column("Recall by value", formats.percent),
        Column("Attempts", formats.count),
        Column("Scored", formats.count),
        Column("Challenged", formats.count),
        Column("Declined", formats.count),
        Column("Stopped", formats.count),
        Column("Got through", formats.money),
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
    return Table("Recall by attack", columns, rows, note)


def common_points(review: FraudReview, attack: str) -> Node:
    if not (points := review.common_points.get(attack)):
        return parts.empty("No merchant stands out", "None has three victims and a lift above 1.")
    columns = [
        Column("Merchant", lambda merchant: f"No. {merchant}", numeric=False),
        Column("Category", formats.words),
        Column("Cards", formats.count),
        Column("Victims", formats.count),
        Column("Support", lambda support: formats.percent(support, 2)),
        Column("Confidence", formats.percent),
        Column("Lift", lambda lift: f"{lift:,.1f}×"),
        Column("Verdict", _verdict, numeric=False),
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
    terms = element(
        "p.note",
        "Support: its victims as a share of all active cards. Confidence: its victims as a share of"
        " its own cards. Lift: that confidence against the share of all cards that were defrauded."
        " A merchant that only shares victims with a suspect, as its neighbours do, is cleared.",
    )
    download = csv_button("Common points of purchase", [c.title for c in columns], rows)
    return [Table(None, columns, rows), terms, parts.row(download)]


def _verdict(words: str) -> Node:
    return parts.badge(words, "bad" if words == Finding.SUSPECT.label else "")
