"""Recall by attack, and the merchants that defrauded cards have in common."""

from ....core import formats
from ....core.money import major
from ....fraud.common_points import Finding
from ...fraud_review import FraudReview
from .. import parts
from ..elements import Node, element
from ..tables import Column, Table, rate


def recall(review: FraudReview) -> Node:
    attacks = review.attacks
    cells = {
        Column("Attack"): [a.kind.label for a in attacks],
        Column("Recall", formats.percent): [a.count.sensitivity for a in attacks],
        Column("Recall by value", formats.percent): [a.value_minor.sensitivity for a in attacks],
        Column("Attempts", formats.count): [a.attempts for a in attacks],
        Column("Scored", formats.count): [a.count.total for a in attacks],
        Column("Challenged", formats.count): [a.challenged for a in attacks],
        Column("Declined", formats.count): [a.declined for a in attacks],
        Column("Stopped", formats.count): [a.stopped for a in attacks],
        Column("Got through", formats.money): [major(a.approved_minor) for a in attacks],
    }
    note = (
        "Recall is the share of scored attempts that were flagged. Stopped leaves out those that"
        " passed their challenge. Got through is all that was approved in the end."
    )
    return Table.by_column("Recall by attack", cells, note=note)


def common_points(review: FraudReview, attack: str) -> Node:
    if not (points := review.common_points.get(attack)):
        return parts.empty("No merchant stands out", "None has three victims and a lift above 1.")
    merchants = points.merchant.tolist()
    cells = {
        Column("Merchant"): [review.merchants[each] for each in merchants],
        Column("Id", str): merchants,
        Column("Category", formats.words): [review.categories[each] for each in merchants],
        Column("Cards", formats.count): points.cards.tolist(),
        Column("Victims", formats.count): points.victims.tolist(),
        Column("Support", rate): points.support.tolist(),
        Column("Confidence", formats.percent): points.confidence.tolist(),
        Column("Lift", lambda lift: f"{lift:,.1f}×"): points.lift.tolist(),
        Column("Verdict", _verdict, numeric=False): [Finding(f).label for f in points.finding],
    }
    terms = element(
        "p.note",
        "Support: its victims as a share of all active cards. Confidence: its victims as a share of"
        " its own cards. Lift: that confidence against the share of all cards that were defrauded."
        " A merchant that only shares victims with a suspect, as its neighbours do, is cleared.",
    )
    table = Table.by_column(None, cells)
    return [table, terms, parts.row(table.download("Common points of purchase"))]


def _verdict(words: str) -> Node:
    return parts.badge(words, "bad" if words == Finding.SUSPECT.label else "")
