"""The confusion matrix, its measures, and why accuracy misleads."""

from ....core import formats
from ....core.units import format_percent
from ....fraud.metrics import Confusion
from ....fraud.settings import Model
from ...fraud_review import FraudReview
from ...store.run import Run
from .. import parts
from ..elements import Node, element
from ..tables import Column, Table, columns, rate
from .matrix import matrix

RARE = 0.25  # with more fraud than this, accuracy is no longer an empty measure
MEASURES = {
    "accuracy": ("Accuracy", "Of all attempts, those judged rightly"),
    "misclassification_rate": ("Misclassification rate", "Of all attempts, those judged wrongly"),
    "sensitivity": ("Sensitivity, or recall", "Of the frauds, those flagged"),
    "specificity": ("Specificity", "Of the genuine attempts, those left alone"),
    "precision": ("Precision", "Of the flagged attempts, those that were fraud"),
    "f1": ("F1", "The harmonic mean of precision and recall"),
}


def section(review: FraudReview) -> Node:
    count, value = review.verdicts.count, review.verdicts.value_minor
    drawn = matrix(count, value, "Flagged", "Not flagged")
    note = "Scored attempts, by count and by value"
    left = parts.card("Confusion matrix", drawn, _asides(review), note=note)
    return [parts.grid(left, _measures(count, value)), _base_rate_lesson(count)]


def _asides(review: FraudReview) -> Node:
    verdicts, stopped = review.verdicts, review.in_force.count
    count, challenged, third_party = verdicts.count, verdicts.challenged, verdicts.third_party

    def split(flagged: int, challenges: int, stops: int) -> str:
        declines = formats.count(flagged - challenges)
        passed = f", of which {formats.count(flagged - stops)} passed" if challenges else ""
        return f"{declines} declined, {formats.count(challenges)} challenged{passed}"

    facts = [
        ("Frauds flagged", split(count.tp, challenged.tp, stopped.tp)),
        ("Genuine flagged", split(count.fp, challenged.fp, stopped.fp)),
    ]
    if (first_party := count.total - third_party.total) and third_party.base_rate:
        aside = (
            f"{formats.counted(first_party, 'attempt')} by a cardholder who meant to dispute"
            f" the purchase. For other fraud, recall is {formats.percent(third_party.sensitivity)}."
        )
        facts.append(("First-party fraud", aside))
    return parts.facts(facts)


def _measures(count: Confusion, value: Confusion) -> Node:
    meanings = dict(MEASURES.values())

    def named(title: str) -> Node:
        return [title, element("p.note.fraud-meaning", meanings[title])]

    titles = [Column("Measure", named, numeric=False), *columns(rate, "By count", "By value")]
    rows = [(MEASURES[key][0], share, value.rates()[key]) for key, share in count.rates().items()]
    return Table("Measures of the matrix", titles, rows)


def _base_rate_lesson(count: Confusion) -> Node:
    if not count.base_rate or count.base_rate > RARE:
        return None
    idle = rate(1 - count.base_rate)
    return parts.notice(
        element("strong", f"Why {idle} accuracy means nothing. "),
        f"{rate(count.base_rate)} of the scored attempts are fraud. A model that"
        f" approved everything would be {idle} accurate and catch nothing; this one is"
        f" {rate(count.accuracy)} accurate. Judge by precision, recall and money.",
    )


def policy(run: Run) -> str | None:
    if run.models["live"] == Model.NONE.slug:
        return None
    if threshold := run.scenario.fraud.threshold:
        return (
            "The network scores authorizations for fraud. In this run it declines from a score of"
            f" {format_percent(threshold)}, and never challenges."
        )
    return (
        "The network scores authorizations for fraud, and takes the action of least expected cost."
        " It flags a suspect one by declining it or, online, by challenging the payer to prove who"
        " they are."
    )


def answer(review: FraudReview) -> str:
    flagged, stopped = review.verdicts.count, review.in_force.count
    challenged = review.verdicts.challenged.fp
    price = (
        f"Of {formats.counted(flagged.fp + flagged.tn, 'genuine attempt')}, it challenged"
        f" {formats.count(challenged)} and declined {formats.count(flagged.fp - challenged)}."
    )
    if flagged.sensitivity is None:
        return f"The network had no fraud to catch. {price}"
    passed = (
        f" It flagged {formats.percent(flagged.sensitivity)}, but"
        f" {formats.count(flagged.tp - stopped.tp)} then passed a challenge."
    )
    return (
        f"The network stopped {formats.percent(stopped.sensitivity)} of the"
        f" {formats.counted(stopped.tp + stopped.fn, 'fraud attempt')} that it scored"
        f" ({formats.percent(review.in_force.value_minor.sensitivity)} by value)."
        f"{passed if flagged.tp > stopped.tp else ''} {price}"
    )
